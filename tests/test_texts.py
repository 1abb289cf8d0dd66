"""Texts as people have them: damaged, padded, or inside a file with a syntax of its own."""

import csv
import io
import json
from pathlib import Path

import pytest

from transformer.errors import InputError
from transformer.experiments.plan import find
from transformer.text.corpus import read_corpus
from transformer.text.corpus.charsets import decode
from transformer.text.plain_text import our_text, read_plain_text

POEMS = our_text("quatrains").splitlines()[:30]
VERSE = "".join(f"{poem}\n" for poem in POEMS)
PLAY = our_text("shakespeare")[:3000]
DIALOGUE = "　　“嗯……”\n　　“好，好，好！”\n　　“在渡口等一封信？！”\n" * 40


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.txt"):
        (file := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        text, remarks = read_plain_text(str(file))
        return text, " ".join(english for english, _ in remarks)

    return read


def table(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8", "utf-16"])
def test_a_book_with_padding_or_a_cut_last_byte_is_read(read, encoding):
    assert read(DIALOGUE.encode(encoding))[0] == DIALOGUE
    for ending, kept in (("\0" * 500, ""), ("\0\0\r\n完\n", "\n完\n")):
        text, said = read((VERSE + ending).encode(encoding))
        assert text == VERSE + kept and "NUL" in said
    text, said = read(f"{VERSE}完".encode(encoding)[:-1])
    assert text == VERSE and "middle of a character" in said


def test_pairs_may_end_in_padding_too(tmp_path):
    (file := tmp_path / "a.tsv").write_bytes("我喜欢猫。\tI like cats.\n\0\0\r\n".encode("gb18030"))
    assert read_corpus(file).pairs == [("我喜欢猫。", "I like cats.")]


@pytest.mark.parametrize("stray", [b"\x80", b"\xff"])
@pytest.mark.parametrize("before", [0, 3, 9000])
@pytest.mark.parametrize(
    ("line", "encoding", "name"),
    [
        ("我们的老师喜欢红色的苹果。\n", "gb18030", "GB18030"),
        ("老师喜欢苹果。\tThe teacher said that she is fond of apples.\n", "gb18030", "GB18030"),
        ("我們的老師喜歡紅色的蘋果。\n", "big5", "Big5"),
        ("我们的老师喜欢红色的苹果。\n", "utf-8", "UTF-8"),
        ("It’s the ferryman who waits by the river for the heron.\n", "utf-8", "UTF-8"),
        ("Die Mädchen mögen süße Äpfel.\n", "utf-8", "UTF-8"),
    ],
)
def test_a_stray_byte_is_refused_with_its_place(line, encoding, name, before, stray):
    start, rest = line * before + line[:2], line[2:] + line * 5
    with pytest.raises(InputError) as caught:
        decode(start.encode(encoding) + stray + rest.encode(encoding), "a.txt")
    assert f"{name}, but line {before + 1} has" in str(caught.value)
    assert f"0x{stray.hex().upper()}, at character 3" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("猫\tcat\n狗\tdog\n", "gb18030"),
        ("貓\tcat\n狗\tdog\n", "big5"),
        ("猫\tcat\n", "utf-16-le"),
        ("5 €\t5 euros\n", "cp1252"),
        ("coffee\tcafé", "cp1252"),
        (PLAY.replace("'", "’"), "cp1252"),
        (PLAY * 100 + "我们的老师喜欢红色的苹果。\n", "gb18030"),
    ],
    ids=range(7),
)
def test_a_few_characters_are_enough_to_tell_an_encoding(text, encoding):
    assert decode(text.encode(encoding), "a.txt")[0] == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("안녕하세요, 오늘 날씨가 좋네요.\n", "euc_kr"),
        ("今日は天気がいいですね。\n", "shift_jis"),
        ("Proszę, powiedz mi, gdzie się znajduje najbliższa książka.\n", "cp1250"),
    ],
)
def test_another_encoding_is_not_taken_for_one_of_ours(text, encoding):
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode(text.encode(encoding) * 3, "a.txt")


RECORDS = [
    {"id": f"2f6c48f6-500b-c213-0000-{n:012}", "author": "甲某", "year": 1100, "poem": poem}
    for n, poem in enumerate(POEMS)
]
ROWS = [[*RECORDS[0]], *([*record.values()] for record in RECORDS)]
FILES = {
    "a.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"name": "宋诗", "data": RECORDS}, ensure_ascii=False),
    "by id.json": json.dumps({record["id"]: record for record in RECORDS}),
    "by title.json": json.dumps({f"其{n}": poem for n, poem in enumerate(POEMS)}),
    "strings.json": json.dumps(POEMS),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "strings.jsonl": "\n".join(map(json.dumps, POEMS)),
    "pasted JSON.txt": json.dumps(RECORDS),
    "a.csv": table(ROWS),
    "titled.csv": "My poems\n\n" + table(ROWS, ";"),
    "from a sheet.csv": "My poems,,,\n,,,\n" + table(ROWS).replace(",", ", "),
    "no header.csv": table(ROWS[1:]),
    "one column.csv": table([["poem"], *([poem] for poem in POEMS)]),
    "a.tsv": table(ROWS, "\t"),
    "pasted table.txt": table(ROWS),
    "a.html": "<!DOCTYPE html><style>p {}</style><![odd]>"
    + "".join(f"<p class='x'><b>{poem[:2]}</b>{poem[2:]}</p>" for poem in POEMS),
    "a.xml": "<poems>" + "".join(f"<p><![CDATA[{poem}]]></p>" for poem in POEMS) + "</poems>",
    "a.srt": "".join(f"7\n00:00:01,000 --> 00:00:02,000\n{poem}\n\n" for poem in POEMS),
}


@pytest.mark.parametrize("name", FILES)
def test_only_the_writing_of_a_structured_file_is_taken(read, name):
    text, said = read(FILES[name], name)
    assert text == VERSE and "taken" in said


def test_the_fields_that_were_taken_and_left_out_are_named(read):
    assert read(FILES["a.json"], "a.json")[1].endswith("taken: poem. Left out: id, author, year.")
    talk = [{"role": "user", "content": "Who waits?"}, {"role": "bot", "content": "A grey heron."}]
    text, said = read(f"{json.dumps({'messages': talk})}\n" * 2 + '{"messages": [', "a.jsonl")
    assert text == "Who waits?\nA grey heron.\n\nWho waits?\nA grey heron.\n"
    assert "Skipped 1 line that is not valid JSON, from line 3" in said


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", FILES["a.json"][:40], "not valid JSON at line 3"),
        ("a.json", "[1, 2, 3]", "only numbers"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.json", "[" + "[]," * 1_100_000 + "[]]", "a million records"),
        ("a.csv", 'id,text\n1,"Never closed.\n', "near line 2"),
    ],
    ids=range(5),
)
def test_a_broken_structure_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    "text",
    [
        PLAY,
        VERSE.replace("，", ","),
        "Yes, the kettle is on\nNo, it is not\nWell, switch it on\n",
        "\tThe ferryman slept.\n\tA heron waited.\n\tHer brother sang.\n",
        '["Hello," he said.]\nNobody answered.\n',
        "<Ann> Is it raining?\n<Bo> No.\n",
    ],
    ids=range(6),
)
def test_prose_that_only_looks_structured_is_kept_whole(read, text):
    assert read(text) == (text, "a.txt is text in UTF-8.")


def ebook(book):
    return (
        "The Project Gutenberg eBook of Poems\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK POEMS, WITH A TITLE\nOF TWO LINES ***\n\n"
        f"{book}\n\nEnd of Project Gutenberg's Poems\n\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK POEMS ***\n\n" + "You may copy it.\n" * 50
    )


def test_an_ebook_is_read_without_its_licence(read):
    text, said = read(ebook(VERSE))
    assert text == VERSE and "licence" in said
    assert read(ebook(VERSE) + ebook(DIALOGUE))[0] == f"{VERSE}\n{DIALOGUE}"


def test_a_tab_separated_sentence_may_open_with_a_quotation_mark(read):
    lines = ['"Wait," she said.', '"It is late.', 'Go home."']
    rows = "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))
    assert read(rows, "a.tsv")[0].splitlines() == lines


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_an_experiment_file_may_be_in_any_encoding_too(tmp_path, encoding):
    plan = (Path(__file__).parent / "fixtures/first-release/dropout.toml").read_text("utf-8")
    (file := tmp_path / "mine.toml").write_text(f"# 我们的实验\n{plan}", "utf-8")
    expected = find(str(file))
    file.write_text(f"# 我们的实验\n{plan}", encoding, newline="\r\n")
    assert find(str(file)) == expected
