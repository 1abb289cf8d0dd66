"""From one or two files to a table, going by their content."""

import os
import re
from pathlib import Path

from ..errors import InputError
from .archives import File, corpus_files, is_zip, unpack
from .charsets import decode, split_lines
from .delimited import find_separator, read_delimited
from .records import is_json, read_records
from .table import MAX_BYTES, MAX_ROWS, Remark, Table, too_big, too_long
from .workbooks import is_workbook, read_workbook


def read_table(paths: tuple[Path, ...]) -> Table:
    if len(paths) not in (1, 2):
        raise InputError(
            "Give one file of sentence pairs, or two aligned files.",
            "请提供一个句对文件，或两个逐行对齐的文件。",
        )
    files = [(path.name, _load(path)) for path in paths]
    if sum(len(data) for _, data in files) > MAX_BYTES:
        raise too_big(" + ".join(name for name, _ in files))
    return _read(files, packed=False)


def _load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        english, chinese = "cannot be opened", "无法打开"
        if isinstance(error, FileNotFoundError):
            english, chinese = "does not exist", "不存在"
        elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can itself raise)
            english, chinese = "is a folder, not a file", "是文件夹，不是文件"
        raise InputError(f"{path.name} {english}.", f"{path.name} {chinese}。") from None


def _read(files: list[File], packed: bool) -> Table:
    if len(files) == 2:
        return _aligned(files)
    [(name, data)] = files
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{name} is an old Office file, or has a password. Save it as .xlsx, with no password.",
            f"{name} 是旧版 Office 文件，或设有密码。请另存为不带密码的 .xlsx 文件。",
        )
    if not is_zip(data):
        return _single(name, data)
    members = unpack(name, data)
    if is_workbook(members):
        return read_workbook(name, members)
    if packed:
        raise InputError(
            f"{name} is a zip inside a zip. Unpack it first.", f"{name} 是嵌套的压缩包，请先解压。"
        )
    table = _read(corpus_files(name, members), packed=True)
    table.remarks.insert(
        0, (f"Took {table.name} from {name}.", f"从 {name} 中取出了 {table.name}。")
    )
    return table


def _single(name: str, data: bytes) -> Table:
    every, remark = _lines(name, data)
    lines = [(number, line) for number, line in enumerate(every, start=1) if line.strip()]
    declared = lines and re.fullmatch(r'"?sep=([\t|;,])"?[\t|;, ]*', lines[0][1], re.IGNORECASE)
    if declared:  # Excel's way to name the separator
        table = read_delimited(name, lines[1:], declared[1])
    else:
        table = read_records(name, lines) if is_json(lines) else read_delimited(name, lines)
    table.remarks.insert(0, remark)
    return table


def _aligned(files: list[File]) -> Table:
    (first, _), (second, _) = files
    (left, one), (right, other) = (_lines(*file) for file in files)
    if all(
        find_separator("\n".join(side[:400])) or is_json([*enumerate(side[:20])])
        for side in (left, right)
    ):
        raise InputError(
            f"{first} and {second} each hold pairs already. Give one of them alone.",
            f"{first} 和 {second} 各自都已包含句对，请只提供其中一个。",
        )
    if len(left) != len(right):
        for side in (left, right):
            while side and not side[-1].strip():
                side.pop()
    if len(left) != len(right):
        raise InputError(
            f"{first} has {len(left):,} lines and {second} has {len(right):,}. "
            "Aligned files need the same number, each line the translation of the other's.",
            f"{first} 有 {len(left):,} 行，{second} 有 {len(right):,} 行。"
            "两个文件的行数必须相同，并且逐行互为译文。",
        )
    lines = enumerate(zip(left, right, strict=True), start=1)
    rows = [(number, [a, b]) for number, (a, b) in lines if a.strip() or b.strip()]
    aligned = ("The two files were paired line by line.", "两个文件已逐行配对。")
    return Table(f"{first} + {second}", rows, [one, other, aligned])


def _lines(name: str, data: bytes) -> tuple[list[str], Remark]:
    text, encoding = decode(data, name)
    if text.count("\n") > 3 * MAX_ROWS:  # before any are split off, though some may be empty
        raise too_long(name)
    lines = split_lines(text)
    if len(lines) > MAX_ROWS and sum(bool(line.strip("\t|;, ")) for line in lines) > MAX_ROWS:
        raise too_long(name)
    return lines, (f"{name} is text in {encoding}.", f"{name} 是 {encoding} 编码的文本。")
