"""What a page needs from whoever runs it: the models, their results, and a few facts."""

from collections.abc import Container, Generator, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from ..errors import InputError
from ..experiments.plan import Plan, shipped
from ..families import model_file
from ..families.names import Description, is_stage, shipped_names
from ..messages import Message
from ..runs.batching.batcher import Batcher
from ..runs.card import Card
from ..runs.excerpt import Window
from ..runs.model import MAX_TOKENS, Model
from ..runs.request import Request, Result
from ..text.vocabulary import Token, Vocabulary
from .limits import ALONE
from .teaching.library import LessonLibrary

# What a static site cannot do. "downloads" are of published models, and "classes" stands for
# polls, homework and saving lessons.
Ability = Literal["training", "gradients", "downloads", "classes"]


def needs_full_app(ability: Ability) -> Message:
    return Message("site.full_app", what=Message(f"site.for_{ability}"))


class OwnModel(Protocol):
    @property
    def title(self) -> dict[str, str]: ...  # by language
    @property
    def earlier_pairs(self) -> int: ...


class OwnImage(NamedTuple):
    rgb: bytes
    size: tuple[int, int]  # its height and width
    name: str  # random, and never shown


class Host:
    """This one runs models in the caller's thread, for an export. A server has its own.

    A model's name is only ever looked up, never used as a path.
    """

    lacks: tuple[Ability, ...] = ()
    is_classroom = False
    opens_models = False  # whether its menu takes a hub name or a folder
    library = LessonLibrary()
    limits = ALONE
    keep_days = 0.0  # how long a browser's work is kept

    def __init__(self, offered: Mapping[str, Model] | None = None) -> None:
        self.offered = offered or {}
        self.published: Mapping[str, Description] = {}  # those that are on disk, and read text
        self.picture_models: Mapping[str, Description] = {}
        self.folders: Mapping[str, str] = {}  # those that its menu opened. No page shows a path.
        self.unlisted: Container[str] = ()  # those that were taken off the menu
        self.own: Mapping[str, OwnModel] = {}  # this browser's

    def take_published(self, on_disk: Mapping[str, Description]) -> None:
        """Those that read images are kept apart, so that no page about a sentence meets one."""
        self.picture_models = {name: its for name, its in on_disk.items() if its.reads_pictures}
        self.published = {name: its for name, its in on_disk.items() if not its.reads_pictures}

    def can(self, ability: Ability | None) -> bool:
        """A chapter or a control that `needs` what the host cannot do is left out."""
        return ability not in self.lacks

    def names(self) -> list[str]:
        first = ["en-de", "zh-en", "sentences", "sentences-experts", "dates", "shakespeare"]
        shipped = dict.fromkeys([*first, "quatrains", *shipped_names()])
        return [*shipped, *self.offered, *self.published, *self.own]

    def tunable(self) -> list[str]:
        """The models that the Train page can fine-tune."""
        return ["shakespeare", "quatrains", "en-de", "zh-en", *self.own]

    def best(self, family: str, in_chinese: bool = False) -> str | None:
        """A published model that can guess or write, if any can; for Chinese, one that reads it."""
        alike = {name: its for name, its in self.published.items() if its.family == family}
        able = [name for name, its in alike.items() if its.has_head] or [*alike]
        fitting = (name for name in able if alike[name].reads_chinese == in_chinese)
        return next(fitting, able[0] if able else None)

    def exact(self, name: str) -> str:
        """The whole name of this browser's `mine-N`. Any other name stays as it is."""
        return name

    def examples_of(self, name: str) -> str:
        """The entry of examples.toml that this model opens on, if it has one."""
        return "sums" if is_stage(name) and name != "sums-base" else name

    def about_own(self, name: str, lang: str) -> str:
        """What to say of a link to a learner's model that may not be the one its sender saw."""
        return ""

    def open(self, name: str) -> Model:
        """For its vocabulary, its card and its weights. To run it, ask for `results`."""
        return self.offered.get(name) or model_file.shipped_model(name)

    def card(self, name: str) -> Card:
        """For menus and lists. A static site answers this without fetching the model."""
        return self.open(name).card

    def vocabulary(self, name: str) -> Vocabulary:
        return self.open(name).vocabulary

    def source(self, name: str) -> str:
        """What a request calls this model."""
        return name

    def request(self, name: str, text: str, target: str = "", prefix: str | None = None) -> Request:
        """Greedy, with nothing switched off. Raises InputError if the model refuses the text."""
        text = (model := self.open(name)).task_prefix(text, prefix) + text
        text, target = map(model.with_own_mask, (text, target))
        given, written = model.read_both(text, target if target.strip() else None)
        self.check_length(model, given, written or ())
        words = None if written is None else tuple(written)
        window = Window() if model.limit > MAX_TOKENS else None
        return Request(self.source(name), tuple(given), words, window=window)

    def check_length(self, model: Model, given: Sequence[Token], written: Sequence[Token]) -> None:
        """A class's server may take less than the model does."""
        count = max(len(given), *map(len, model.axes(given, written)[:2]))
        if self.limits.tokens < min(count, model.limit):
            raise InputError.of("runner.server_tokens", count=count, limit=self.limits.tokens)

    def results(self, requests: Sequence[Request]) -> list[Result]:
        return Batcher(self.open).results(requests)

    def write(self, requests: Sequence[Request]) -> Generator[list[Sequence[Token]]]:
        """The tokens of each, as they come. To close it is to abandon them."""
        yield [result.trace.written for result in self.results(requests)]

    def written(self, request: Request) -> Sequence[Token]:
        """As much of its text as is known without running anything."""
        return ()

    def experiments(self) -> dict[str, Plan]:
        return shipped()

    def held_questions(self) -> Container[str]:
        """The interview questions that are set as homework, whose answers must not be sent."""
        return ()

    def has_taught(self) -> bool:
        """Whether someone alone has lessons or homework, and so needs a teacher's tools."""
        return False

    def own_image(self) -> OwnImage | None:
        """The one that this browser has sent for the Pictures page."""
        return None

    def expect_training(self) -> None:
        """The learner may press Start soon."""
