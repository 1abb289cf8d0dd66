"""Listing, editing, opening and saving lessons, for web/teaching/."""

import re
from contextlib import suppress
from dataclasses import replace
from threading import Lock
from typing import Annotated, Any

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ... import lessons
from ...errors import InputError
from ...page.pictures.rich_text import rich_text, with_formulas
from ...page.pictures.view import Data
from ...page.teaching import images, reading, rules, slides, weights
from ...page.teaching.lesson_file import lesson_file
from ...page.teaching.library import shipped
from ...page.teaching.links import standing_alone, stops
from ...page.teaching.plan import WEIGHTS, LessonPlan, as_toml
from ...text.toml_limits import MOST_BYTES
from ..browser_host import BrowserHost
from ..hosting import is_classroom
from ..http.routing import Handler, MostBytes, WholeNumber, attachment, lang, owner, table
from ..storage.data_folder import DiskError
from . import saved_lessons, sittings
from .browser_library import BrowserLibrary
from .tables import TABLES
from .teacher import require_teacher

# An export runs every step's page. The students share one turn, and the teacher has another.
_EXPORTING = {is_teacher: Lock() for is_teacher in (False, True)}


class _Preview(BaseModel):
    markdown: str = Field(max_length=4000)
    lines: list[Annotated[str, Field(max_length=4000)]] = []  # plain, but for their formulas


def routes() -> list[Route]:
    gets: dict[str, Handler] = {
        "lessons": _list,
        "lesson": _lesson,
        "lesson-toml": _toml,
        "lesson-html": _html,
        "lesson-image": _image,
    }
    posts: dict[str, Handler] = {
        "lesson": _save,
        "lesson-file": _upload,
        "lesson-confirm": _confirm,
        "lesson-image": _shrink,
        "preview": _preview,
        "lesson-share": _share,
        "lesson-delete": _delete,
    }
    return table(gets, posts)


def _owner(request: Request) -> str:
    return BrowserLibrary(request.cookies).owner or owner(request)


def _plan(request: Request, library: BrowserLibrary, name: str) -> LessonPlan:
    if not (plan := library.find(name, lang(request))):
        raise InputError.of("lesson.gone")
    return _to_keep(request, plan)


def _to_keep(request: Request, plan: LessonPlan) -> LessonPlan:
    """With its examples written out, and with the fingerprints of its models."""
    return standing_alone(weights.recorded(plan, BrowserHost(request.cookies, "", request.headers)))


def _list(request: Request) -> Data:
    library, language = BrowserLibrary(request.cookies), lang(request)
    rows, last, trouble = [], {}, ""
    leads = library.is_teacher and is_classroom()
    try:
        rows = saved_lessons.open_to(library.owners)
        last = sittings.last_of_each() if leads else {}
    except DiskError as error:
        trouble = error.worded(language)

    def listed(plans: Any) -> list[Data]:
        return [{"name": n, "title": p.title, "steps": len(p.steps)} for n, p in plans.items()]

    def of(is_own: bool) -> list[Data]:
        chosen = (row for row in rows if (row["owner"] in library.owners) == is_own)
        return [{key: row[key] for key in ("name", "title", "steps")} for row in chosen]

    return {
        "own": of(is_own=True),
        "teachers": listed(library.offered) + of(is_own=False),
        "shipped": listed(shipped(language)),
        "leads": leads,
        "last": last,
        "trouble": trouble,
        "weights": WEIGHTS,
        "image_megabytes": images.MOST_MEGABYTES,
        "file_bytes": reading.MOST_FILE_BYTES,
        "words": lessons.read(f"{language}/course")["editor"],
        "pages": lessons.read(f"{language}/frame")["chapter"],
    }


def _lesson(request: Request, name: str) -> Data:
    if BrowserLibrary(request.cookies).own(name):
        with suppress(DiskError):
            saved_lessons.touch(name)
    return _described(request, name)


def _described(request: Request, name: str) -> Data:
    library = BrowserLibrary(request.cookies)
    plan, own = _plan(request, library, name), library.own(name)
    host, language = BrowserHost(request.cookies, "", request.headers), lang(request)
    played = [weights.played(step, plan.language or "en", host) for step in plan.steps]
    # The editor sends the whole lesson with each change, so it has only the images' names.
    named = [replace(step, image=step.image and images.name_of(step.image)) for step in plan.steps]
    described = {
        "name": name,
        "content": replace(plan, steps=named).data(),
        "stops": stops(replace(plan, steps=[one.step for one in played]), name),
        "earlier": [weights.worded(one.remarks, language) for one in played],
        "mistakes": [weights.worded(slides.mistakes(step), language) for step in plan.steps],
        "tallies": {},
        "sittings": [],
        "own": bool(own),
        "is_file": name in library.offered,
        "shared": library.is_shared(name),
        "revision": own.revision if own else 0,
    }
    with suppress(DiskError):
        described |= _votes(library, name, plan) if library.is_teacher else {}
    return described


def _votes(library: BrowserLibrary, name: str, plan: LessonPlan) -> Data:
    """The last sitting's counts by step, and every sitting with its own."""
    if not (every := sittings.of_lesson(name)):
        return {}
    if (written := library.as_written(name)) and written.digest != every[0]["digest"]:
        library.catch_up(name)
    polls = library.polls(name)
    steps = {poll: plan.steps[at - 1] for at, poll in polls.items()}

    def worded(tally: sittings.Tally) -> Data:
        """A shipped lesson's polls are kept in English."""
        step = steps.get(tally["poll"]) if written and written.is_shipped else None
        return {**tally, "question": step.question, "options": step.options} if step else {**tally}

    return {
        "tallies": {
            at: sittings.counts(every[0]["id"], poll, len(steps[poll].options))
            for at, poll in polls.items()
        },
        "sittings": [
            {key: one[key] for key in ("id", "step", "begun")}
            | {"polls": [*map(worded, sittings.tallies(one["id"]))]}
            for one in sittings.of_lesson(name)
        ],
    }


def _save(
    request: Request,
    body: Annotated[Data, MostBytes(3 * MOST_BYTES)],
    name: str = "",
    revision: WholeNumber = 0,
    copy_of: str = "",
) -> Data:
    """A new lesson, or else a change to the `revision` of `name` that the browser last saw."""
    known = _images(request, name or copy_of)

    def image_of(given: str) -> str:
        if given.startswith("image-") and given not in known:
            raise InputError.of("lesson.image_gone")
        return known.get(given) or images.given_in_lesson(given, None)

    try:
        plan = rules.checked(body, image_of)
    except rules.Fault as fault:
        raise InputError.of("lesson.unsaved", cause=fault.cause) from None
    return _store(request, plan, name, revision)


def _confirm(request: Request, name: str, revision: WholeNumber, step: WholeNumber) -> Data:
    plan = _plan(request, BrowserLibrary(request.cookies), name)
    host, language = BrowserHost(request.cookies, "", request.headers), plan.language or "en"
    steps = [
        weights.confirmed(one, language, host) if number == step else one
        for number, one in enumerate(plan.steps, 1)
    ]
    return _store(request, replace(plan, steps=steps), name, revision)


def _store(request: Request, plan: LessonPlan, name: str = "", revision: int = 0) -> Data:
    plan = _to_keep(request, plan)
    library, size = BrowserLibrary(request.cookies), saved_lessons.size_of(plan)
    if not name:
        return _described(request, saved_lessons.add(_owner(request), plan, size))
    with TABLES.writing():
        if not (own := library.own(name)) or own.revision != revision:
            raise InputError.of("lesson.changed")
        library.catch_up(name)
        saved_lessons.change(name, library.owner, plan, size)
        library.catch_up(name)
    return _described(request, name)


def _upload(
    request: Request, name: str, body: Annotated[bytes, MostBytes(reading.MOST_FILE_BYTES)]
) -> Data:
    return _store(request, reading.read(body, name[:200]))


def _images(request: Request, name: str) -> dict[str, str]:
    """Those of a lesson that this browser may read, by their names."""
    plan = BrowserLibrary(request.cookies).find(name, lang(request))
    return {images.name_of(one.image): one.image for one in plan.steps if one.image} if plan else {}


def _image(request: Request, name: str, image: str) -> Response:
    """Its name follows its content, so a browser needs it only once."""
    if not (found := _images(request, name).get(image)):
        return Response(status_code=404)
    kind, content = images.unpacked(found)
    kept = {"cache-control": "private, max-age=31536000, immutable"}
    return Response(content, media_type=kind, headers=kept | {"x-content-type-options": "nosniff"})


def _shrink(_: Request, body: Annotated[bytes, MostBytes(images.MOST_MEGABYTES * 10**6)]) -> Data:
    """Nothing is stored until the step is."""
    return {"image": images.shrunk(body)}


def _preview(request: Request, body: Annotated[_Preview, MostBytes(40_000)]) -> Data:
    return {
        "text": rich_text(body.markdown, keep_lines=True),
        "lines": [*map(with_formulas, body.lines)],
        "mistakes": weights.worded(slides.mistakes_in(body.markdown, body.lines), lang(request)),
    }


def _share(request: Request, name: str, shared: bool) -> Data:
    require_teacher(request)
    library = BrowserLibrary(request.cookies)
    if name in library.offered:
        saved_lessons.share_file(name, library.offered[name], shared)
    elif library.own(name):
        saved_lessons.share(name, shared)
    return _described(request, name)


def _delete(request: Request, name: str) -> None:
    with TABLES.writing():
        if BrowserLibrary(request.cookies).own(name):
            sittings.forget(name)
            saved_lessons.delete(name)


def _file_name(plan: LessonPlan) -> str:
    return re.sub(r"\W+", "-", plan.title).strip("-")[:60] or "lesson"


def _toml(request: Request, name: str) -> Response:
    plan = _plan(request, BrowserLibrary(request.cookies), name)
    heading = lessons.read(f"{lang(request)}/course")["file_heading"]
    return attachment(as_toml(plan, heading), f"{_file_name(plan)}.toml")


def _html(request: Request, name: str) -> Response:
    host, library = (
        BrowserHost(request.cookies, "", request.headers),
        BrowserLibrary(request.cookies),
    )
    plan, exporting = _plan(request, library, name), _EXPORTING[library.is_teacher]
    if not plan.steps:
        raise InputError.of("lesson.no_steps", name=plan.title)
    if not exporting.acquire(blocking=False):
        raise InputError.of("lesson.exporting")
    try:
        file, _ = lesson_file(plan, lang(request), host, host.queue.turn)
    finally:
        exporting.release()
    return attachment(file, f"{_file_name(plan)}.html")
