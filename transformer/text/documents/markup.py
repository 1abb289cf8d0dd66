"""The words of a web page, an XML file or subtitles."""

import re
from html.parser import HTMLParser

from ..corpus.table import Remark

_OPENING = re.compile(r"\s*<(?:\?xml\s|!doctype\s|html[\s>]|tmx[\s>])", re.IGNORECASE)
_SUFFIXES = (".html", ".htm", ".xhtml", ".xml")
_UNREAD = ("script", "style", "title", "bpt", "ept", "ph")  # the last three are TMX's formatting
_WITHIN_A_LINE = {*_UNREAD, "a", "b", "i", "u", "em", "strong", "span", "code", "sub", "sup", "hi"}
_ODD_SECTION = re.compile(r"<!\[(?!CDATA\[)")  # the parser raises on one; so it becomes a comment
_TIME = r"(?:\d+:)?\d\d:\d\d[,.]\d{3}"
_CUE = re.compile(rf"^(?:\d+ *\n)?{_TIME} --> {_TIME}.*\n", re.MULTILINE)


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_read = True

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_read = tag not in _UNREAD

    def handle_endtag(self, tag: str) -> None:
        self._is_read = True
        if tag not in _WITHIN_A_LINE:
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if self._is_read:
            self.parts.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))


def from_markup(name: str, text: str) -> tuple[str, list[Remark]] | None:
    if not (_OPENING.match(text) or name.lower().endswith(_SUFFIXES)):
        return None
    words = _Words()
    words.feed(_ODD_SECTION.sub("<!", text) + "\n")
    lines = filter(None, map(str.strip, "".join(words.parts).split("\n")))
    return "".join(f"{line}\n" for line in lines), [Remark.of("text.markup", name=name)]


def from_subtitles(name: str, text: str) -> tuple[str, list[Remark]] | None:
    if not (first := _CUE.search(text, 0, 500)):
        return None
    spoken = re.sub(r"</?[a-z][^<>\n]{0,80}>", "", _CUE.sub("", text[first.start() :]))
    return re.sub("\n\n+", "\n", spoken), [Remark.of("text.subtitles", name=name)]
