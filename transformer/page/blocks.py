"""What a page is made of. A block says what to show, and knows nothing of who draws it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .pictures.view import Data, View


@dataclass(frozen=True)
class Setting:
    """A page's first block, which holds what all the others need."""

    title: str
    link: Data  # the address, the state that was read from it, and the rules for changing it
    words: Data  # that the views draw


@dataclass(frozen=True)
class Picture:
    """One of our own views. A later picture with the same key replaces an earlier one."""

    view: View
    key: str
    whole: Callable[[], list[View]] | None = None  # makes what stands for it in a saved page


@dataclass(frozen=True)
class Heading:
    title: str
    lead: str = ""  # Markdown
    formula: str = ""  # LaTeX
    place: str = ""  # Markdown: the page's number on the path, and what it cites
    card: Picture | None = None  # of the lesson that is being played

    @property
    def markdown(self) -> str:
        return f"# {self.title}\n\n> {self.place}\n\n{self.lead}"


@dataclass(frozen=True)
class Prose:
    """Our own words as Markdown, and so never anything that a learner typed."""

    markdown: str


@dataclass(frozen=True)
class Note:
    """Why there is no picture here. A warning is about something that was refused."""

    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class Code:
    sources: Sequence[str]
    titles: Sequence[str] = ()  # if there are any, the sources stand side by side under them


@dataclass(frozen=True)
class Charts:
    """Plotly figures, row by row, each with the picture that holds its buttons for saving."""

    figures: Sequence[tuple[Data, Picture]]
    columns: int


@dataclass(frozen=True)
class Fold:
    name: str
    title: str
    blocks: "Sequence[Block] | None"  # None while it is closed


@dataclass(frozen=True)
class Progress:
    """A bar for a long study, in place of the one before it. With no share, the bar goes."""

    label: str
    share: float | None


@dataclass(frozen=True)
class Grown:
    """Pictures that replace earlier ones, while a model writes. The rest of the page is whole."""

    pictures: Sequence[Picture]


Block = Setting | Picture | Heading | Prose | Note | Code | Charts | Fold | Progress | Grown
# It is given the new blocks whenever a page has to wait, and may raise to abandon that page.
Screen = Callable[[Sequence[Block]], None]
