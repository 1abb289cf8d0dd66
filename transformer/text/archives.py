"""The files inside a zip, which may be a workbook."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from ..errors import InputError
from .table import MAX_BYTES, too_big

File = tuple[str, bytes]  # its name and its content
# What publishers and operating systems pack beside the sentences.
_BESIDE = re.compile(
    r"(?:^|/)(?:__MACOSX/|\.[^/.]|~\$|(?:_about|readme|licen[sc]e|copying|citation)\b[^/]*$)"
    r"|(?:\.(?:xml|ids|scores|md|pdf|html|ini|db|png|jpg|yaml))$",
    re.IGNORECASE,
)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6"))


def unpack(name: str, data: bytes) -> list[File]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise too_big(name)
            if any(member.flag_bits & 1 for member in members):
                raise InputError(
                    f"{name} is locked with a password. Unpack it first.",
                    f"{name} 设有密码，请先解压。",
                )
            # Only these two methods stop at the size asked for, should the stated one be false.
            if any(
                m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members
            ):
                raise InputError(
                    f"{name} is compressed in an unusual way. Unpack it first.",
                    f"{name} 使用了不常见的压缩方式，请先解压。",
                )
            return [(m.filename, archive.open(m).read(m.file_size + 1)) for m in members]
    except InputError:
        raise
    except Exception:  # damage shows as any of a dozen kinds of error
        raise damaged(name) from None


def corpus_files(name: str, files: list[File]) -> list[File]:
    """The one file of pairs, or the two aligned files."""
    found = [(PurePosixPath(path).name, data) for path, data in files if not _BESIDE.search(path)]
    if len(found) in (1, 2):
        return found
    names = ", ".join(member for member, _ in found[:5]) + ", …" * (len(found) > 5)
    raise InputError(
        f"{name} should hold one file of sentence pairs, or two aligned files, but holds "
        + (f"{len(found):,}: {names}. Unpack it and choose." if found else "neither."),
        f"{name} 中应有一个句对文件，或两个逐行对齐的文件，"
        + (f"实际却有 {len(found):,} 个：{names}。请解压后再选择。" if found else "但都没有找到。"),
    )


def damaged(name: str) -> InputError:
    return InputError(
        f"{name} is damaged or incomplete. Download or save it again.",
        f"{name} 已损坏或不完整，请重新下载或保存。",
    )
