"""Every form of a corpus file gives the pairs of the clean one, or a message."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import struct
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from transformer.errors import InputError
from transformer.text import corpus
from transformer.text.corpus import formats, read_corpus, read_text
from transformer.text.corpus.table import MAX_BYTES, MAX_PAIRS

PAIRS = [
    ("我的紫色雨伞在哪里？", "Where is my purple umbrella?"),
    ("“茶凉了。”邮差说。", '"The tea is cold," said the postman.'),
    ("好吧，我们种南瓜；你浇水。", "Well, we plant pumpkins; you water them."),
    ("无", "None"),
    ("NA", "NA"),
    ("007", "007"),
    ("“别碰那架梯子。”", '"Leave that ladder alone."'),
]
PLAIN = [
    PAIRS[0],
    ("屋顶上有九只鸽子。", "Nine pigeons sit on the roof."),
    PAIRS[2],
    ("不，灯还亮着。", "No, the lamp is lit."),
]
NUMBERED = [(str(100 + 7 * i), zh, str(900 - i), en) for i, (zh, en) in enumerate(PAIRS)]
CREDIT = "CC-BY 2.0 (France) Attribution: example.org #1 (a) & #2 (b)"


def joined(rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in rows)


def saved(rows, separator=",", **options):
    """As a spreadsheet writes them."""
    csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def records(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        for name, content in files.items():
            out.writestr(name, content)
    return data.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def columnar(columns, **options):
    parquet.write_table(pyarrow.table(columns), data := io.BytesIO(), **options)
    return data.getvalue()


def memory(units, before=""):
    """TMX, with the source second in each unit."""
    tuv = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(f"<tu>{tuv('en-US', en)}{tuv('zh-CN', zh)}</tu>" for zh, en in units)
    return f'<?xml version="1.0"?>{before}<tmx><header srclang="zh-CN"/><body>{body}</body></tmx>'


def side(index, pairs=PAIRS):
    return "".join(pair[index] + "\n" for pair in pairs)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")

    def read(*contents, **options):
        paths = [folder / name for name in ("one.txt", "two.txt")[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(*paths, **options)

    return read


@pytest.fixture(scope="module")
def refusal(read):
    def refusal(*contents, **options):
        with pytest.raises(InputError) as caught:
            read(*contents, **options)
        assert caught.value.worded("zh") != str(caught.value) and "corpora" not in str(caught.value)
        return str(caught.value)

    return refusal


def said(found):
    return " ".join(english for english, _ in found.remarks)


FORMS = {
    "tabs": joined(PAIRS),
    "commas": saved(PAIRS),
    "semicolons": saved(PAIRS, ";"),
    "bars": joined(PAIRS, " ||| "),
    "tabs from a spreadsheet": saved(PAIRS, "\t"),
    "all quoted": saved(PAIRS, quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\n" + saved(PAIRS, ";"),
    "CRLF": joined(PAIRS).replace("\n", "\r\n"),
    "CR": joined(PAIRS).replace("\n", "\r"),
    "no last line end": joined(PAIRS).strip(),
    "header": "zh\ten\n" + joined(PAIRS),
    "title": "My pairs, second edition\n\n" + saved([("中文", "英文"), *PAIRS]),
    "notes": "Pairs\t\nAuthor:\tLi\nsource\ttarget\n" + joined(PAIRS),
    "empty rows": "\n\t\n" + joined(PAIRS).replace("\n", "\n\n \t \n"),
    "empty cells": ",,\n" + saved(("", *pair, "") for pair in PAIRS) + ",,,\n",
    "attribution": joined((*pair, CREDIT) for pair in PAIRS),
    "Tatoeba's ids": joined(NUMBERED),
    "language tags": joined(("cmn", zh, "eng", en) for zh, en in PAIRS),
    "pandas' index": saved([("", "zh", "en"), *((i, *pair) for i, pair in enumerate(PAIRS))]),
    "pandas' names": saved([("", 0, 1), *((i, *pair) for i, pair in enumerate(PAIRS))]),
    "named among others": saved(
        [("topic", "zh", "who", "en"), *(("a b", z, "c", e) for z, e in PAIRS)]
    ),
    "one very wide row": joined(PAIRS).replace("\n", "\tx" * 50_000 + "\n", 1),
    "JSON Lines": records({"id": 1, "zh": zh, "en": en} for zh, en in PAIRS),
    "nested JSON": records({"translation": {"zh": zh, "en": en}} for zh, en in PAIRS),
    "JSON arrays": records(PAIRS),
    "a JSON array": json.dumps(PAIRS),
    "indented JSON": json.dumps([{"zh": zh, "en": en} for zh, en in PAIRS], indent=2),
    "wrapped JSON": json.dumps({"name": "x", "data": [{"zh": zh, "en": en} for zh, en in PAIRS]}),
    "JSON columns": json.dumps({"zh": [z for z, _ in PAIRS], "en": [e for _, e in PAIRS]}),
    "records in cells": saved(
        [("id", "translation"), *enumerate({"zh": z, "en": e} for z, e in PAIRS)]
    ),
    "records alone in cells": saved([["translation"], *([{"zh": z, "en": e}] for z, e in PAIRS)]),
    "JSON in cells": saved(enumerate(map(json.dumps, PAIRS)), "\t"),
    "gz": gzip.compress(joined(PAIRS).encode()),
    "bz2": bz2.compress(saved(PAIRS).encode()),
    "xz": lzma.compress(records(PAIRS).encode()),
    "Parquet": columnar({"id": range(7), "zh": [z for z, _ in PAIRS], "en": [e for _, e in PAIRS]}),
    "nested Parquet": columnar(
        {"translation": [{"zh": z, "en": e} for z, e in PAIRS]}, row_group_size=3
    ),
    "Parquet lists": columnar({"pair": [[*pair] for pair in PAIRS]}),
    "Parquet deltas": columnar(
        {"zh": [z for z, _ in PAIRS], "en": [e for _, e in PAIRS]},
        use_dictionary=False,
        column_encoding="DELTA_BYTE_ARRAY",
    ),
    "TMX": memory(PAIRS).replace("purple", "<bpt>&lt;b&gt;</bpt><hi>purple</hi>").encode("utf-16"),
    "zipped TMX": gzip.compress(memory(PAIRS, '<!DOCTYPE tmx SYSTEM "tmx14.dtd">').encode()),
    "joined files": "".join(f"\ufeff{joined([pair])}" for pair in PAIRS),
    "xlsx": workbook([["About"]], [["Pairs"], [], ["Chinese", "English"], *PAIRS]),
    "zipped xlsx": zipped({"a.xlsx": workbook(PAIRS)}),
    "manythings": zipped(
        {
            "_about.txt": "About\tthis",
            "cmn.txt": joined((*pair, CREDIT) for pair in PAIRS),
            "__MACOSX/._cmn.txt": "\0",
            ".DS_Store": "\0",
        }
    ),
    "OPUS": zipped(
        {
            "README": "a",
            "LICENSE": "b",
            "T.cmn-en.cmn": side(0),
            "T.cmn-en.en": side(1),
            "T.xml": "",
        }
    ),
} | {
    encoding: joined(PAIRS).encode(encoding)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_pairs_of_the_clean_file(read, form):
    found = read(FORMS[form])
    assert (found.pairs, found.languages, found.skipped) == (PAIRS, ["zh", "en"], [])


WORDS = {
    "gb18030": "我们 老师 邻居 买了 看见 喜欢 红色的 便宜的 这些 苹果 电脑 风筝",
    "big5": "我們 老師 鄰居 買了 看見 喜歡 紅色的 便宜的 這些 蘋果 電腦 風箏",
    "cp1252": "Mädchen Jörg Bären mögen grüßen Äpfel größere süße „schöne“ Öfen Füße Cafés",
}


@pytest.mark.parametrize("count", [3, 20, 200])
@pytest.mark.parametrize(("words", "encoding"), [*((e, e) for e in WORDS), ("big5", "gb18030")])
def test_legacy_encodings_are_told_apart(read, words, encoding, count):
    space, stop = (" ", ".") if encoding == "cp1252" else ("", "。")
    for seed in range(3):
        pick = random.Random(seed).sample
        pairs = [(space.join(pick(WORDS[words].split(), 3)) + stop, "Yes.") for _ in range(count)]
        assert read(joined(pairs).encode(encoding)).pairs == pairs


def test_lines_to_translate_may_be_in_any_encoding_too():
    assert read_text("Hi\r\n\r\nGrüße".encode("cp1252"), "a") == ["Hi", "", "Grüße"]
    assert read_text("我喜欢猫。\n".encode("gb18030"), "a") == ["我喜欢猫。"]
    assert read_text("我喜欢猫。\n".encode("utf-16-le"), "a") == ["我喜欢猫。"]
    assert read_text("a\u2028b\n".encode(), "a") == ["a\u2028b"]
    assert read_text(b"", "a") == []


def test_another_encoding_or_a_mixture_is_refused(refusal):
    assert "save it as UTF-8" in refusal(joined(PAIRS).encode() + b"\xff\tx\n")
    assert "save it as UTF-8" in refusal("Привет, как дела?\tHow are you?\n".encode("cp1251"))


@pytest.mark.parametrize(
    "words", ["ספר כלב חתול שולחן", "βιβλίο σκύλος γάτα τραπέζι", "книга собака кошка стол"]
)
def test_a_word_list_in_utf_8_is_not_taken_for_chinese(read, words):
    pairs = [*zip(words.split(), ["book", "dog", "cat", "table"], strict=True)] * 3
    assert read(joined(pairs)).pairs == pairs


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Go home."', '"Geh heim."')],
        [('"Go home."', '"Geh heim."'), ("Later.", "Später.")],
        [('"Wait. Listen.', '"Warte. Hör zu.'), ('Now go."', 'Nun geh."')],
        [('"Wait.', 'Warte."')],
        [("3 1 4", "4 1 3"), ("1 5", "5 1"), ("007", "700")],
        [("0", "1"), ("1", "2"), ("2", "3"), ("3", "4")],
        [("1", "one"), ("2", "two"), ("3", "three")],
        [("Add one.", '{"do": "add", "n": 1}'), ("Take two.", '{"do": "take", "n": 2}')],
        [("[1] See above.", "[1] Siehe oben."), ("{x}", "{y}")],
    ],
)
def test_what_only_looks_like_quoting_or_numbering_is_kept(read, pairs):
    assert read(joined(pairs)).pairs == pairs


@pytest.mark.parametrize("separator", "\t,;")
def test_a_cell_of_several_lines_becomes_one_and_lines_keep_their_numbers(read, separator):
    found = read(saved([("一\n\n二", "one\ttwo"), *PLAIN, ("alone",)], separator))
    assert (found.pairs, found.skipped) == ([("一 二", "one two"), *PLAIN], [8])


@pytest.mark.parametrize(
    "first",
    [
        *("中文|Chinese", "英语|English", "来源|source", "目标|target", "句子|sentence"),
        *("嗨|Hi", "OK|Okay", "None|NA", "Tom|Tom", "007|James Bond", "中文书|Chinese books"),
    ],
)
def test_a_first_pair_is_no_header(read, first):
    pairs = [tuple(first.split("|")), *PLAIN]
    assert read(joined(pairs)).pairs == pairs


@pytest.mark.parametrize(
    "header",
    [
        *("ZH|EN", "zh-CN|en_US", "Chinese (Simplified)|English", "原文|译文", "中文句子|英文翻译"),
        *("src|tgt", "text|translation", "sentence1|sentence2", "foo_a|foo_b", "Mine|English"),
    ],
)
def test_a_header_is_no_pair(read, header):
    found = read(joined([header.split("|"), *PLAIN]))
    assert (found.pairs, found.columns) == (PLAIN, header.split("|"))


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("en|ar", "ar"),
        ("eng_Latn|hin_Deva", "hi"),
        ("English|Swahili", "sw"),
        ("英文|泰文", "th"),
        ("en-GB|pt-BR", "pt"),
        ("Anglais|Français", "fr"),
    ],
)
def test_any_language_may_head_a_column(read, header, code):
    pairs = [(en, en[::-1]) for _, en in PLAIN]
    found = read(joined([header.split("|"), *pairs]))
    assert (found.pairs, found.languages) == (pairs, ["en", code])


def test_short_words_that_are_also_language_codes_stay_a_pair(read):
    words = [("it", "es"), ("the weather", "das Wetter"), ("with the children", "mit den Kindern")]
    assert read(joined(words)).pairs == words
    assert read(joined([*PLAIN, ("he", "es"), *PLAIN])).pairs == [*PLAIN, ("he", "es"), *PLAIN]


@pytest.mark.parametrize(
    ("header", "row", "chosen"),
    [
        ("source,english_sentence,chinese_sentence", "{label},{en},{zh}", (1, 2)),
        ("source,text,translation", "{label},{en},{zh}", (1, 2)),
        ("source,mine,theirs", "{label},{en},{zh}", (1, 2)),
        ("source,source_notes,target", "{en},Checked by {label} twice.,{zh}", (0, 2)),
        ("source_context,source,target", "It was said on {label}.,{en},{zh}", (1, 2)),
        ("source,source_text,target_text", "{label},{en},{zh}", (1, 2)),
        ("no,en,zh", "{number},{en},{zh}", (1, 2)),
        ("id,en,id", "{number},{en},Saya suka {label}.", (1, 2)),
        ("", "{label},{en},{zh}", (1, 2)),
    ],
)
def test_the_columns_of_the_pair_are_found(read, header, row, chosen):
    labels = zip(PLAIN, ["talks", "news", "wiki", "films"], strict=True)
    rows = [
        [cell.format(label=label, number=7 * len(en), en=en, zh=zh) for cell in row.split(",")]
        for (zh, en), label in labels
    ]
    found = read(saved([header.split(","), *rows]))
    assert (found.chosen, len(found.pairs)) == (chosen, 4)
    assert ("close" in said(found)) == (not header or "mine" in header)


def test_a_close_choice_of_columns_comes_with_a_warning(read):
    rows = [("zh", "en", "de"), *((zh, en, "Die Lampe brennt noch.") for zh, en in PLAIN)]
    assert "column 3 (de) could be meant" in said(read(joined(rows)))
    assert "close" not in said(read(joined(rows), columns=(0, 2)))
    assert "close" not in said(read(joined(NUMBERED))) + said(read(FORMS["attribution"]))


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (
            saved([("source", "target"), *((zh, "") for zh, _ in PLAIN)]),
            "column 2 (target) is empty",
        ),
        (saved([("source", "target"), *([zh] for zh, _ in PLAIN)]), "column 2 (target) is empty"),
        (
            saved([("id", "zh", "en", "who"), *((3, "", en, "Li Na") for _, en in PLAIN)]),
            "2 (zh) is empty",
        ),
        (saved((zh, "") for zh, _ in PLAIN), "column 2 is empty"),
        (saved([("id", "source"), *enumerate(zh for zh, _ in PLAIN)]), "only column 2 (source)"),
        (records({"zh": zh, "en": None} for zh, _ in PLAIN), "column 2 (en) is empty"),
        (saved([["source"], *([zh] for zh, _ in PLAIN)]), "only column 1 (source)"),
        (records({"zh": zh} for zh, _ in PLAIN), "only column 1 (zh)"),
    ],
)
def test_an_empty_or_missing_column_is_named(refusal, content, named):
    assert named in (message := refusal(content)) and "tab" not in message.lower()


def test_a_remark_is_english_and_chinese_by_index(read):
    remark = read(joined(PAIRS)).remarks[1]
    assert remark == ("Columns are separated by tabs.", "各列以制表符分隔。")
    assert remark.worded("zh") == remark[1]


def test_a_row_that_could_be_either_is_asked_about(refusal):
    assert "Line 1 of one.txt could be a header or a pair" in refusal("foo\tbar\n" + joined(PLAIN))


def test_columns_are_shown_and_can_be_chosen(read, refusal):
    found = read(joined(NUMBERED))
    assert (found.columns, found.chosen) == ([""] * 4, (1, 3))
    assert found.preview == [list(row) for row in NUMBERED[:5]]
    swapped = read(joined(NUMBERED), columns=(3, 1))
    assert (swapped.pairs[0], swapped.languages) == (PAIRS[0][::-1], ["en", "zh"])
    for columns in ((0, 4), (-1, 0), (1, 1)):
        assert "from 1 to 4" in refusal(joined(NUMBERED), columns=columns)


def test_skipped_rows_are_counted_and_shown(read):
    found = read(f"zh\ten\n{joined(PLAIN)}alone\n\n\tright only\nzh\ten\n{'x' * 200_000}\ty\n")
    assert (found.pairs, found.skipped) == (PLAIN, [6, 8, 9, 10])
    assert "Skipped 4 lines that hold no pair: 6, 8, 9, 10" in said(found)
    odd = '{"zh": "broken\n{"zh": "\\ud800", "en": "a"}\n{"en": "a", "zh": null}\n'
    assert read(records({"zh": zh, "en": en} for zh, en in PAIRS) + odd).skipped == [8, 9, 10]


def test_a_title_with_a_comma_and_no_header_is_skipped(read):
    found = read("My pairs, second edition\n" + saved(PAIRS))
    assert (found.pairs, found.skipped) == (PAIRS, [1])


def test_few_pairs_come_with_a_warning(read):
    assert "memorise" in said(read(joined(PLAIN * 5)))
    assert "memorise" not in said(read(joined(PLAIN * 50)))


def test_two_aligned_files_pair_line_by_line(read, refusal):
    assert read(side(0).encode("gb18030"), side(1) + "\n").pairs == PAIRS
    assert read(*(gzip.compress(side(i).encode()) for i in (0, 1))).pairs == PAIRS
    found = read("一\n\n三\n四\tx\n", "one\n\n\nfour\n")
    assert (found.pairs, found.skipped) == ([("一", "one"), ("四 x", "four")], [3])
    assert "one.txt has 7 lines and two.txt has 6" in refusal(side(0), side(1, PAIRS[1:]))
    assert "each hold pairs" in refusal(joined(PAIRS), joined(PAIRS))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "zh\ten\n",
        side(0),
        side(1),
        "Yes, the kettle is on.\nNo, it is not.\nWell, then, switch it on.\n",
        "Rain fell; we stayed.\nSnow fell; we left.\n",
        "好吧,我们种南瓜。\n不,你浇水。\n",
        saved([en] for _, en in PAIRS),
        joined((str(3 * i + 5), en) for i, (_, en) in enumerate(PLAIN)),
        joined((str(3 * i + 5), "eng", en) for i, (_, en) in enumerate(PLAIN)),
        records({"id": i, "text": en} for i, (_, en) in enumerate(PLAIN)),
    ],
)
def test_one_language_is_refused_with_an_example(refusal, text):
    message = refusal(text)
    assert "no sentence pairs" in message and "你好。<TAB>Hello." in message


def test_unclear_quoting_is_refused_at_its_line(refusal):
    assert "Line 3 of one.txt has a “,” too many" in refusal(joined(PLAIN, ","))
    assert "Line 1 of one.txt has a “,” too many" in refusal(joined(PLAIN[2:], ","))
    for cell in ('"Hi," he said.', '"Never closed.'):
        text = f"{saved(PLAIN)}嗨,{cell}\n{saved(PLAIN[:2])}"
        assert "Line 5 of one.txt opens a cell" in refusal(text)


def test_what_is_no_corpus_gets_a_message(refusal, tmp_path):
    archive = zipped({"a.tsv": joined(PAIRS)})
    flags = archive.index(b"PK\1\2") + 8
    assert "password" in refusal(archive[:flags] + b"\1" + archive[flags + 1 :])
    assert "damaged" in refusal(archive[:-30])
    assert "damaged" in refusal(zipped({"xl/workbook.xml": "<a/>"}))
    assert "zip inside a zip" in refusal(zipped({"a.zip": archive}))
    for form in ("gz", "xz", "Parquet"):
        assert "damaged" in refusal(FORMS[form][:-30])
    assert "damaged" in refusal(memory(PAIRS)[:-30])
    assert "not valid JSON at line 6" in refusal(FORMS["indented JSON"].replace("},", "}", 1))
    assert "not valid JSON at line 1" in refusal("// mine\n" + FORMS["a JSON array"])
    assert "3: a, b, c" in refusal(zipped(dict.fromkeys("abc", "")))
    assert "not text" in refusal(random.Random(0).randbytes(5000))
    for indent in (None, 2):
        assert "JSON Lines" in refusal(json.dumps([dict([pair]) for pair in PAIRS], indent=indent))
    for path, cause in ((tmp_path, "folder"), (tmp_path / "none", "does not exist")):
        with pytest.raises(InputError, match=cause):
            read_corpus(path)


def test_too_much_is_refused(read, refusal, monkeypatch):
    assert "1,000,000 pairs" in refusal("a\tb\n" * (MAX_PAIRS + 2000))
    archive = zipped({"a.tsv": "a\tb\n" * 1000})
    size = archive.index(b"PK\1\2") + 24
    for stated, cause in ((MAX_BYTES + 1, "100 MB"), (8, "damaged")):
        assert cause in refusal(archive[:size] + struct.pack("<I", stated) + archive[size + 4 :])
    monkeypatch.setattr(corpus, "MAX_PAIRS", len(PAIRS))
    assert read(joined(PAIRS)).pairs == PAIRS
    assert "too many lines" in refusal(joined([*PAIRS, PAIRS[0]]))
    monkeypatch.setattr(formats, "MAX_BYTES", 10)
    assert "100 MB" in refusal(joined(PAIRS))


def test_a_small_packed_file_cannot_fill_the_memory(refusal):
    assert "100 MB" in refusal(gzip.compress(b"a" * 10**6) * 5000)
    shared = pyarrow.DictionaryArray.from_arrays([0] * 5000, ["a" * 10**6])
    for column in (shared, pyarrow.StructArray.from_arrays([shared], ["en"])):
        assert "100 MB" in refusal(
            columnar({"a": column}, store_schema=False, dictionary_pagesize_limit=10**7)
        )
    assert "too many lines" in refusal(columnar({"a": pyarrow.nulls(2 * MAX_PAIRS)}))
    assert "XML entities" in refusal(memory([("&a;", "&a;")], '<!DOCTYPE tmx [<!ENTITY a "x">]>'))


def test_a_small_workbook_cannot_fill_the_memory(refusal):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD100000"] = "far"
    book.save(data := io.BytesIO())
    assert "row 100,000 and column 16,384" in refusal(data.getvalue())
    parts = {
        "xl/workbook.xml": "<workbook/>",
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 30_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": "<a>" + '<row><c t="s"><v>0</v></c></row>' * 4000 + "</a>",
    }
    assert "100 MB" in refusal(zipped(parts))


def test_importing_the_reader_loads_no_pandas():
    late = {"pandas", "pyarrow", "py3langid", "babel", "chardet"}
    code = f"import sys, transformer.text.corpus; print({late} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


SENTENCE = st.text("ab 猫07,;|\"'{[", min_size=1, max_size=12).map(lambda text: f"{text}.".strip())


@given(
    st.lists(st.tuples(SENTENCE, SENTENCE), min_size=1, max_size=8),
    st.sampled_from(["\t", ",", ";", "JSON"]),
    st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_what_is_written_is_read_back(read, pairs, form, encoding):
    if form == "JSON":
        text = records({"source": source, "target": target} for source, target in pairs)
    else:
        text = saved([("source", "target"), *pairs], form)
    assert read(text.encode(encoding)).pairs == pairs


@given(st.binary() | st.text('a猫1\t,;|"{}[]:\n\r ').map(str.encode))
def test_anything_gives_pairs_or_a_message(read, data):
    try:
        pairs = read(data).pairs
    except InputError:
        return
    assert all(text and not {*text} & {*"\t\r\n"} for pair in pairs for text in pair)
