"""Where a learner is. Everything that a page shows follows from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Address:
    page: str  # the last part of the path, which is empty for Start
    query: Mapping[str, str] = field(default_factory=dict)
    locale: str = ""  # the browser's, for an address that names no language

    @classmethod
    def parse(cls, link: str, locale: str = "") -> "Address":
        """From a link such as `/heads?layer=2`."""
        path, _, query = link.partition("?")
        return cls(path.rpartition("/")[2], dict(parse_qsl(query, keep_blank_values=True)), locale)
