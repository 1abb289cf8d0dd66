"""The words that people put at the top of a column."""

import re

_LANGUAGES = {
    "zh": "zh cn zho chi chs cht cmn chinese mandarin chinesisch hanzi 中文 汉语 漢語 中 汉字",
    "en": "en eng english englisch 英文 英语 英語 英",
    "de": "de deu ger german deutsch 德文 德语 德語",
    "fr": "fr fra fre french français französisch 法文 法语",
    "es": "es spa spanish español spanisch 西班牙语",
    "it": "it ita italian italiano italienisch 意大利语",
    "pt": "pt por portuguese português 葡萄牙语",
    "nl": "nl nld dutch 荷兰语",
    "ru": "ru rus russian russisch 俄文 俄语",
    "ja": "ja jp jpn japanese japanisch 日文 日语 日本語",
    "ko": "ko kor korean 韩文 韩语",
}
_OTHERS = {
    "source": "source src original input question prompt front from quelle quelltext ausgangstext "
    "frage eingabe 原文 源 原句 输入 輸入 问题 問題 来源 正面",
    "target": "target tgt trg translation translated output answer response completion reference "
    "back to ziel zieltext übersetzung antwort ausgabe 译文 譯文 翻译 翻譯 目标 目標 输出 輸出 "
    "答案 回答 背面",
    "aside": "id ids idx index unnamed nr number attribution license licence author note notes "
    "comment comments tag tags category topic date score pinyin url nummer "
    "编号 序号 編號 序號 备注 備註 作者 出处 类别 日期 拼音 注释",
    "": "text texts sentence sentences phrase word line column col field language lang side "
    "simplified traditional hans hant tw us gb satz sprache spalte "
    "句子 文本 语言 語言 语句 内容 例句 单词 简体 簡體 繁体 繁體 列 语",
}
LANGUAGES = frozenset(_LANGUAGES)
_MEANING = {word: key for key, words in (_LANGUAGES | _OTHERS).items() for word in words.split()}
_CHINESE = sorted((word for word in _MEANING if word >= "一"), key=len, reverse=True)
_WORD = re.compile("|".join([*_CHINESE, r"\d+", "[a-zà-ÿ]+", r"[^\W_]", "[.?!。？！](?![a-z0-9])"]))


def meanings(cell: str) -> frozenset[str]:
    """`source_text` → {"source", ""}; `中文` → {"zh"}; nothing if any word is no heading's."""
    words = _WORD.findall(re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:60]).strip().lower())
    others = [word for word in words if word not in _MEANING]
    if others == words or not all(word.isdigit() or word in ("a", "b") for word in others):
        return frozenset()
    return frozenset(_MEANING.get(word, word) for word in words)


def is_header(cells: list[str]) -> bool:
    """Two headings that mean different things. `Chinese | 中文` is a pair, and so is `it | es`."""
    known = [found for cell in cells if (found := meanings(cell))]
    if {"it", "es"} <= {cell.strip().lower() for cell in cells} and len(known) == 2:
        return False
    return len({found - {""} for found in known}) > 1
