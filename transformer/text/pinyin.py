"""Pinyin for each token, read in context, since many characters have several sounds.

pypinyin knows set phrases, and gives any other character its commonest sound. That is wrong for
particles and for verbs such as 教, so those follow rules here. Where no rule decides, the reader
gets both sounds.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from .cleaning import HAN, has_chinese, has_kana

_PERSON = "我你您他她它咱们谁"
_DEGREE = "很真太挺最更较特常么"
_NUMBER = "一二两三四五六七八九十几百千万这那哪每半"
_DOES = (  # verbs and adjectives that are often followed by 得 and how it went
    "跑走说写唱跳做吃喝睡看听学玩长过来起打画讲想开飞游弹穿笑哭考干住读活变弄搞买卖找拿受办教踢"
    "忙累热冷饿气吓疼痛好快慢多高兴觉记认懂晓值显舍免省懒使"
)
_ADVERB = "兴真心力静松细速烈单勤奋动意情切易当接利功貌望奇讶张忙福乐快常断停明确楚全彻底致气然实"

# For each character, its sounds with the places where each is meant. "_" is the character, and
# the first match wins. A last entry without a place is for when nothing else applies.
_RULES: dict[str, list[tuple[str, str]]] = {
    "得": [
        ("de", "[记怪舍恨巴顾]不_"),
        ("dé", "[获取赢难心所博夺求不应彼]_|_(知|罪|意|以|奖|病|益|体|逞|克萨)"),
        ("de", f"[{_DOES}]_"),
        ("dé", "_(了|到|过|分|出|第)"),
        ("děi", f"(?:^|[-{_PERSON}就还也都总可非又天在须])_"),
        ("de", f"_([{_DEGREE}不非好快慢像比要]|这么|那么|怎么|十分|相当|有点)"),
        ("de/děi", ""),
    ],
    "地": [
        ("dì", "[土当本各产场草基陆墓外内天大目的此该落遍满扫种耕湿盆营圣阵工属领空雪]_"),
        ("dì", "_(方(?!便)|球|图|铁|址|区|震|板|毯|面(?!对)|点(?!头|了)|位|理(?!解)|带|狱|道)"),
        ("de", f"([{HAN}])\\1_(?!-|$)|[{_ADVERB}]_(?!-|$)"),
        ("dì", "(?:^|[-在到从了块片])_|_(?:[-上下里的]|$)"),
        ("de/dì", ""),
    ],
    "着": [
        ("zháo", "睡[不得]?_|[找够猜用管犯点][不得]_|[找点猜]_了|_(急|火|凉|迷|魔)"),
        ("zhuó", "[执沉附衣]_|_(陆|重(?!要)|装(?!满))|为.+_想|(?:^|[-始])_手"),
        ("zhe", ""),
    ],
    "教": [
        ("jiào", "[宗佛道督主兰度犹太传请管家助指任执信异]_"),
        ("jiào", "_(师|室|授|育|堂|练|材|科书|训|学|养|程|徒|皇|导|务|父|义|员|士)"),
        ("jiāo", f"[{_PERSON}师在会想要能来去不没以]_|_[{_PERSON}书过了得给会课英中汉数]|_.[语文]"),
        ("jiāo/jiào", ""),
    ],
    "长": [
        (
            "zhǎng",
            "[校家部市班院队组船局首省县镇州生成增助兄学社行董事酋]_|_(大|得|辈|官|满|出|着)",
        ),
        ("cháng", f"[{_DEGREE}多不延擅漫修细]_|_(时间|期|度|途|城|江|发|裙|久|寿|椅|裤|篇|的|-|$)"),
        ("cháng/zhǎng", ""),
    ],
    "还": [
        ("huán", "[归偿退奉交]_|_(给|钱|书|债|款|清|回|了|-|$)"),
        ("hái", ""),
    ],
    "只": [("zhī", f"[{_NUMBER}]_(?!是|有|不过|能|会|要)|船_"), ("zhǐ", "")],
    "干": [
        ("gān", f"[晒擦烘吹变饼若{_DEGREE}]_|_(净|燥|杯|旱|涉|扰|脆|预|洗)|(?<!不)_了(?:-|$)"),
        ("gàn", "[能树骨在想要去]_|_(什么|嘛|吗|活|得|部|完|掉|过)"),
        ("gān/gàn", ""),
    ],
    "背": [("bēi", "_(着.?.?包|包|起|负)"), ("bèi", "")],
    "觉": [("jiào", "[睡午][了个一好懒大]{0,3}_(?!得)|一_"), ("jué", "")],
    "发": [("fà", "[头理白金黑假长短卷毛]_(?![现生明展出表送烧])"), ("fā", "")],
    "数": [("shǔ", "数一_|_(一数|到|不清|羊)")],
    "重": [("chóng", "_(新|复|来|写|做|建|启|逢|返|叠)")],
}


@lru_cache(8192)  # enough for every single token, beside the sentences of a class
def pinyin(labels: tuple[str, ...]) -> list[str]:
    """Nothing for all but Chinese. A token of several characters gets all their sounds."""
    if not any(map(has_chinese, labels)) or any(map(has_kana, labels)):
        return [""] * len(labels)
    pieces = [label if re.fullmatch(f"[{HAN}]+", label) else "-" for label in labels]
    text = "".join(pieces)
    sounds = (_in_context(text, at) or usual for at, usual in enumerate(_reader()(text)))
    return [" ".join(islice(sounds, len(piece))) for piece in pieces]


def _in_context(text: str, at: int) -> str:
    marked = f"{text[:at]}_{text[at + 1 :]}"
    return next(
        (sound for sound, place in _RULES.get(text[at], ()) if re.search(place, marked)), ""
    )


@cache
def _reader() -> Callable[[str], list[str]]:
    """Its tables are large, and only Chinese needs them. Sharing equal syllables saves 20 MB."""
    from pypinyin import Style, lazy_pinyin
    from pypinyin.constants import PHRASES_DICT

    shared: dict[tuple[str, ...], list[str]] = {}
    for syllables in PHRASES_DICT.values():
        syllables[:] = [shared.setdefault(tuple(sounds), sounds) for sounds in syllables]
    blanks: Any = lambda run: [""] * len(run)  # noqa: E731 - its stubs omit that a list will do
    return lambda text: lazy_pinyin(text, Style.TONE, errors=blanks)
