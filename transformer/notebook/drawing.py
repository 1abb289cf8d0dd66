"""Views of a page, as something that Jupyter draws and that can be saved."""

import html
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import lessons
from ..messages import terminal_language
from ..page.pictures.html_file import document
from ..page.pictures.view import Data, View
from ..page.state.parameters import Parameters
from ..page.words import words_for
from ..system.output_files import PAGE, write_whole

_FRAME = (
    '<iframe title="Attention Lab" style="width:100%;height:640px;border:0" '
    'srcdoc="{page}">{without_scripts}</iframe>'
)


@dataclass(repr=False, eq=False)
class Drawing:
    """`views` get the words of one `tab` of a `page`, and open on the choices in `state`.

    `output` is shown beside the state's text. `rewording` names a table of notebook.toml, whose
    words replace the page's.
    """

    page: str
    tab: str
    views: Sequence[View]
    state: Data = field(default_factory=dict)
    output: str | None = None
    rewording: str = ""
    of_model: tuple[str, ...] = ()  # its traits, which choose among the page's words

    def __repr__(self) -> str:
        return "<Drawing: Jupyter draws it, and .save('FILE.html') writes it>"

    def _repr_html_(self) -> str:
        """A frame of its own keeps the notebook's styles and scripts apart from ours."""
        page = self.as_file().replace("&", "&amp;").replace('"', "&quot;")
        advice = lessons.read(f"{terminal_language()}/notebook")["without_scripts"]
        return _FRAME.format(page=page, without_scripts=html.escape(advice))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no network."""
        write_whole(Path(path), PAGE, self.as_file())

    def as_file(self, opens_in: str = "") -> str:
        """In every language. It opens in the terminal's, unless told otherwise."""
        first = opens_in or terminal_language()
        packed = [(view.path, view.packed()) for view in self.views]
        languages = sorted(lessons.LANGUAGES, key=lambda lang: lang != first)
        return document([self._scene(lang, packed) for lang in languages], "")

    def _scene(self, lang: str, packed: list[tuple[str, Data]]) -> Data:
        words = words_for(lang, self.page, self.tab, self.of_model)
        own = lessons.read(f"{lang}/notebook")
        return {
            "title": "",
            "output": self.output,
            "state": Parameters(lang=lang, view=self.tab, gloss=0).parameters() | self.state,
            "query": {"lang": lang},
            "words": words["draws"] | own["draws"] | own.get(self.rewording, {}),
            "views": [{"script": script, "data": data} for script, data in packed],
        }
