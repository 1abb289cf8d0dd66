"""What a chapter tells the frame about itself, as `CHAPTER` in its folder's `__init__.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from ..runs.model import Model
from ..runs.request import Request
from .host import Ability, Host


@dataclass(frozen=True)
class Chapter:
    views: tuple[str, ...] = ()  # the first is the default
    # The view of a link that names none, if it has a parameter that the first view does not read.
    implies: Mapping[str, str] = field(default_factory=dict)
    borrows: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # a view's (page, view)
    # A view with no tab of its own, and the view whose tab it shares. Buttons choose between them.
    shares_tab: Mapping[str, str] = field(default_factory=dict)
    clears: tuple[str, ...] = ()  # parameters that go when the view changes
    without_target: tuple[str, ...] = ()  # views that set the learner's own translation aside
    # What the host must be able to do: for the whole chapter, or for the views that are named.
    needs: Ability | Mapping[str, Ability] | None = None

    # Which model it shows.
    families: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by view, if it picks
    opens_on: Mapping[str, str] = field(default_factory=dict)  # by view, if the link names none
    suits: Callable[[Model], bool] = lambda _: True
    # (host, the shipped language model, whether the text is Chinese) → one that suits
    stand_in: Callable[[Host, str, bool], str] = lambda _host, shipped, _in_chinese: shipped

    # What it makes of an address.
    selects: str = ""  # "kind" or "sublayer", if the learner is to be told that a model lacks it
    # (state, reader, host): reads parameters of its own, and moves choices into its view
    settle: Callable[[Any, Any, Host], None] = lambda _state, _reader, _host: None
    # (state, the plain request) → the run that its header and pictures show
    request: Callable[[Any, Request], Request] = lambda _state, request: request
    max_new_tokens: int = 64  # that a published decoder writes, unless the address has its own
    draws_the_writing: bool = False  # with its controls, and none of that model's numbers
    # (page) → runs that it will ask for anyway, so that they share the frame's batch
    further_runs: Callable[[Any], list[Request]] = lambda _page: []

    # What it shows of a long text.
    whole_text: tuple[str, ...] = ()  # views that are not about a few tokens, and so have no window
    # (state) → the kind of sublayer that reads the chosen token, and its place from 1, or else 0
    chosen: Callable[[Any], tuple[str, int]] = lambda _state: ("", 0)
    # (page) → the run whose window the frame describes, or None if all of the text is shown
    windowed: Callable[[Any], Request | None] = lambda page: page.request

    def need_of(self, view: str) -> Ability | None:
        return self.needs.get(view) if isinstance(self.needs, Mapping) else self.needs

    def views_on(self, host: Host) -> list[str]:
        return [view for view in self.views if host.can(self.need_of(view))]

    def works_on(self, host: Host) -> bool:
        """Whether menus should list it."""
        return any(host.can(self.need_of(view)) for view in self.views or ("",))

    def implied_by(self, given: Mapping[str, object]) -> str:
        """The view that these parameters mean, if they mean another than the first."""
        return next((view for name, view in self.implies.items() if name in given), "")


def chapter(slug: str) -> Chapter:
    """Chapters import the frame, so the frame finds one by name when it is first needed."""
    return import_module(f"transformer.chapters.{slug or 'start'}").CHAPTER
