"""What the server offers to one browser's pages."""

import re
import uuid
from collections.abc import Callable, Container, Generator, Hashable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..experiments.plan import Plan
from ..families import model_file
from ..families.names import short_name
from ..messages import Message, language_for
from ..page.address import Address
from ..page.host import Host, OwnImage
from ..page.teaching.library import TOUR
from ..runs.model import Model
from ..runs.request import Request, Result
from ..text.vocabulary import Token, Vocabulary
from . import hosting, rerun_queue
from .classroom.browser_library import BrowserLibrary
from .classroom.homework.assignments import every, held_from
from .classroom.saved_lessons import open_to
from .hosting import OFFERED
from .http.guard import owner_in
from .models import model_list, practice_model
from .models.open_models import as_it_is_now, on_disk, open_model
from .models.vocabularies import published_vocabulary
from .models.workers import WORKERS
from .own_images import OWN_IMAGES
from .storage.data_folder import DiskError, keep_days

_GLANCE = 0.1  # seconds between looks at a run that is under way


class BrowserHost(Host):
    library: BrowserLibrary

    def __init__(
        self, cookies: Mapping[str, str], model: str, headers: Container[str] = ()
    ) -> None:
        """`model` is the one that the address names."""
        super().__init__(OFFERED.models)
        try:
            self._workspace, self._is_lost = hosting.workspaces().find(owner_in(cookies)), False
        except DiskError:  # the chapters need no disk
            self._workspace, self._is_lost = None, True
        self.own = self._saved = self._workspace.models if self._workspace else {}
        self.opens_models = hosting.is_at_this_machine(headers)
        self.folders, self.unlisted = model_list.read() if self.opens_models else ({}, set())
        self._folders = OFFERED.published | self.folders
        self.take_published(on_disk(*self._folders.items()))
        self._source_of = cache(as_it_is_now)  # one page shows one version of a folder
        self.library, self._cookies = BrowserLibrary(cookies), cookies
        self.keep_days = keep_days()
        self.is_classroom, self.limits = hosting.is_classroom(), hosting.workspaces().limits
        is_large = short_name(model) in self.published
        self.queue = rerun_queue.LARGE if is_large else rerun_queue.SMALL
        self.is_personal = False  # whether the page has asked something about this very browser
        self.stop_if_outdated: Callable[[], None] = lambda: None  # raises once the learner has left

    def sharing_key(self, address: Address) -> Hashable | None:
        """Equal for students who get the same page, unless drawing it sets `is_personal`."""
        if not self.is_classroom or self._saved or self._is_lost:
            return None
        query, name = address.query, address.query.get("lesson") or TOUR
        lang, lesson = language_for(query.get("lang", address.locale)), None
        if (plan := self.library.find(name, lang)) and (
            whole := self.library.as_written(name, lang)
        ):
            withheld = tuple(step.held for step in plan.steps)  # answers, from this browser
            lesson = whole.title, whole.digest, withheld, self.library.is_led(name)
        published = (*self.published, *self.picture_models)
        return address.page, frozenset(query.items()), lang, published, lesson

    def exact(self, name: str) -> str:
        model = self._workspace.model(name) if self._workspace else None
        return model.name if model else name

    def examples_of(self, name: str) -> str:
        is_practice = practice_model.is_named(name)
        return practice_model.chosen()[0].model if is_practice else super().examples_of(name)

    def about_own(self, name: str, lang: str) -> str:
        if practice_model.is_named(name):
            return practice_model.about().worded(lang)
        if not re.fullmatch(r"mine-\d{1,9}(-\w{1,9})?", name) or name in self._saved:
            return ""
        if model := self._saved.get(self.exact(name)):
            return Message("jobs.own_by_number", name=name, title=model.title[lang]).worded(lang)
        key = "jobs.out_of_reach" if self._is_lost else "jobs.not_yours"
        return Message(key, name=name).worded(lang)

    def open(self, name: str) -> Model:
        return self.offered.get(name) or open_model(self.source(name))

    def vocabulary(self, name: str) -> Vocabulary:
        if name in self.published:
            return published_vocabulary(self.source(name))
        return super().vocabulary(name)

    def source(self, name: str) -> str:
        if practice_model.is_named(name):
            return practice_model.source()
        if name in self._saved:
            return str(self._saved[name].file)
        if name in self._folders:
            return self._source_of(self._folders[name])
        return _copy_of(name) if name in self.offered else name

    def results(self, requests: Sequence[Request]) -> list[Result]:
        with WORKERS.waiting_for(requests) as futures:
            if not all(future.done() for future in futures):
                with self.queue.waiting():
                    while wait(futures, _GLANCE).not_done:
                        self.stop_if_outdated()
        return [future.result() for future in futures]

    def write(self, requests: Sequence[Request]) -> Generator[list[Sequence[Token]]]:
        with self.queue.waiting(), WORKERS.waiting_for(requests) as futures:
            known = [*map(self.written, requests)]
            while wait(futures, _GLANCE).not_done:
                self.stop_if_outdated()
                if (now := [*map(self.written, requests)]) != known:
                    yield (known := now)
            yield [future.result().trace.written for future in futures]

    def written(self, request: Request) -> Sequence[Token]:
        return WORKERS.written(request)

    def experiments(self) -> dict[str, Plan]:
        return hosting.experiments()

    def held_questions(self) -> set[str]:
        self.is_personal = True
        return held_from(self._cookies)

    def has_taught(self) -> bool:
        if self.is_classroom:  # where the teacher's link decides
            return False
        with suppress(DiskError):
            return bool(self.library.offered or open_to(self.library.owners) or every())
        return False

    def own_image(self) -> OwnImage | None:
        self.is_personal = True
        return OWN_IMAGES.of(owner_in(self._cookies))

    def expect_training(self) -> None:
        self.is_personal = True
        hosting.workspaces().trainers.warm()


@cache
def _copy_of(name: str) -> str:
    """For the worker: the file that `serve --model` named may have changed since it was read."""
    model = OFFERED.models[name]
    try:
        folder = _scratch()
        file = Path(folder.name, f"{uuid.uuid4().hex}.safetensors")
        model_file.write(file, model.network.state_dict(), model_file.describe(model))
    except (InputError, OSError):  # with no room for a copy, the file itself will do
        return OFFERED.files[name]
    return str(file)


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="attention-lab-")
