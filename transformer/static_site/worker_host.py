"""The host in a visitor's browser, where a page can neither wait for a file nor be interrupted.

So the page stops, the worker does what it was waiting for, and the page's script starts again.
"""

import json
import time
from collections.abc import Iterator, Sequence

from cachetools import LRUCache

from ..errors import InputError
from ..families import model_file
from ..families.names import shipped_names
from ..page.pictures.view import Data
from ..page.teaching.plan import plan_of
from ..runs.batching.batcher import Batcher
from ..runs.card import Card
from ..runs.model import Model
from ..runs.request import Request, Result
from ..runs.rounded_models import BITS, keep_at_most
from ..text.vocabulary import Vocabulary
from .site_host import SiteHost

_REMEMBERED_BYTES = 25_000_000


class MissingPack(BaseException):
    """Its argument names a pack that has yet to be unpacked."""


class Pause(BaseException):
    """The page has run for long enough: the worker must look whether it is still wanted.

    Like an interruption, this passes `except Exception`.
    """


class WorkerHost(SiteHost):
    def __init__(self, site: Data) -> None:
        """`site` has the `cards` of all models, and the teacher's `lessons`."""
        super().__init__({}, {name: plan_of(data) for name, data in site["lessons"].items()})
        self._cards = {name: Card(**card) for name, card in site["cards"].items()}
        self._added = [name for name in self._cards if name not in shipped_names()]
        self._opened: dict[str, Model] = {}
        self._vocabularies: dict[str, Vocabulary] = {}
        self._remembered: LRUCache[Request, Result] = LRUCache(_REMEMBERED_BYTES, lambda r: r.size)
        self._batcher = Batcher(self.open)
        self._outcomes: dict[Request, Result | InputError] = {}  # of the page that is being made
        self.pause_at = 0.0
        # A tab has one learner, and never gives memory back, so it keeps one screen's copies.
        keep_at_most(len(BITS))

    def names(self) -> list[str]:
        return [*super().names(), *self._added]

    def card(self, name: str) -> Card:
        """Without its glosses and rare tokens, which no menu shows."""
        return self._cards[name]

    def open(self, name: str) -> Model:
        """Raises NotFetchedError the first time."""
        if name not in self._opened:
            if name in self._added:
                (file := model_file.shipped_file(name)).touch()
                self._opened[name] = model_file.load(file)
            else:
                self._opened[name] = super().open(name)
        return self._opened[name]

    def vocabulary(self, name: str) -> Vocabulary:
        """To compare tokenizers, a page need not fetch every model's weights."""
        if name in self._opened:
            return self._opened[name].vocabulary
        if name not in self._vocabularies:
            if not (file := model_file.shipped_file(name).with_suffix(".vocabulary")).exists():
                raise MissingPack("vocabularies")
            metadata, languages = json.loads(file.read_bytes()), self._cards[name].languages
            self._vocabularies[name] = model_file.vocabulary_in(metadata, languages)
        return self._vocabularies[name]

    def results(self, requests: Sequence[Request]) -> list[Result]:
        new = [one for one in dict.fromkeys(requests) if one not in self._outcomes]
        for request in new:
            self.open(request.model)  # before anything is added, since it may stop the page
        for request in new:
            if result := self._remembered.get(request):
                self._outcomes[request] = result
            else:
                self._batcher.add(request)
        while self._batcher.busy:
            if time.monotonic() > self.pause_at:
                raise Pause
            next(self.rounds())
        return [_unless_refused(self._outcomes[request]) for request in requests]

    def rounds(self) -> Iterator[None]:
        """Finish the runs that were asked for. It yields after each round of their work."""
        while self._batcher.busy:
            for request, outcome in self._batcher.advance():
                self._outcomes[request] = outcome
                if isinstance(outcome, Result) and outcome.size <= _REMEMBERED_BYTES:
                    self._remembered[request] = outcome
            yield

    def forget_page(self) -> None:
        """Runs that are under way are dropped."""
        self._outcomes.clear()
        if self._batcher.busy:
            self._batcher = Batcher(self.open)


def _unless_refused(outcome: Result | InputError) -> Result:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
