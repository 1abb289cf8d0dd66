"""Starting, following and pausing a browser's jobs.

They go through HTTP so that a running training costs the server one small answer per poll.
"""

from starlette.requests import Request
from starlette.routing import Route

from ... import lessons
from ...errors import InputError
from ...families.names import shipped_names
from ...families.own_language_model import OwnLanguageModel
from ...page.pictures.view import Data
from ...text.corpus.chats import Record
from ...text.plain_text import TEXTS
from ...text.tasks import TASKS
from ...training.post.recipes import ON_RECORDS, PostRecipe
from ...training.post.scores import lacked_characters, some_of
from ...training.post.shipped import VIEW_OF
from ...training.recipes import Recipe
from .. import hosting
from ..hosting import workspaces
from ..http.routing import Handler, WholeNumber, lang, table
from . import orders
from .tables import WORK, frames_of
from .work_routes import existing_workspace, workspace_of
from .workspace import UserWorkspace

_TASKS = (*TASKS, *TEXTS, "corpus", "text", *ON_RECORDS, *VIEW_OF)
_MOST_FRAMES = 60  # in one answer


def routes() -> list[Route]:
    posts: dict[str, Handler] = {
        "train": _train,
        "experiment": _experiment,
        "pause": _pause,
        "leave": _leave,
    }
    return table({"job": _job, "lacked": _lacked}, posts)


def _job(request: Request, kind: str, id: str = "", since: WholeNumber = 0) -> Data:
    """One of this browser's jobs, with its frames from `since` on if it is still the job `id`."""
    workspace, language = existing_workspace(request), lang(request)
    if not workspace or not (subscription := workspace.jobs.get(kind)):
        return {"job": None}
    job, shown, status = subscription.job, subscription.shown, subscription.status
    since = min(shown, since) if id == job.id else 0
    with WORK.reading() as db:
        frames = frames_of(db, job, since, min(shown, since + _MOST_FRAMES))
        sharers, ahead = workspaces().watchers(db, job), workspaces().ahead_of(db, job)
    problem = job.problem.get(language, "") if status == job.status else ""
    trouble = workspace.trouble or (status != "paused" and workspaces().queue_of(job).trouble(job))
    by_number = {model.number: model for model in workspace.models.values()}
    models = {i: by_number[n] for i, (n, _) in subscription.models.items() if n in by_number}
    titles = subscription.titles
    return {
        "job": {
            "id": job.id,
            "status": status,
            "request": subscription.request,
            "since": since,
            "frames": frames,
            "more": since + len(frames) < shown,
            "sharers": sharers,
            "ahead": ahead,
            "problem": trouble.worded(language) if trouble else problem,
            "facts": job.facts,
            "models": {index: model.name for index, model in models.items()},
            "steps_kept": {index: model.step for index, model in models.items()},
            "title": subscription.name or (titles[0].get(language, "") if titles else ""),
            "is_replay": status == "running" and job.status == "done",
            "is_stopping": status == "paused" and not job.shared_as and job.status == "running",
        }
    }


def _source_of(start: str, workspace: UserWorkspace) -> str:
    """A training may start from a shipped model, or from one of this browser's own."""
    if own := workspace.models.get(start):
        return str(own.file)
    if start not in shipped_names():
        raise InputError.of("requests.not_offered", name="start")
    return start


def _lacked(request: Request, start: str, objective: str) -> Data:
    """The characters of this browser's records that the model `start` has no token for."""
    workspace = existing_workspace(request)
    if not workspace or not (upload := workspace.upload("records")):
        raise InputError.of("jobs.no_records")
    model = Recipe(objective, base=_source_of(start, workspace)).base_model
    if not isinstance(model, OwnLanguageModel):
        raise InputError.of("post.not_a_translator")
    characters = orders.records_for(objective, upload.job)["characters"]
    lacked = lacked_characters(model, [Record((), characters)])
    return {"count": len(lacked), "some": some_of(lacked)}


def _train(
    request: Request, task: str, start: str = "", tunes: bool = False, set: str = ""
) -> None:
    """`start` is the model to go on from, and `set` the settings that are not the usual ones."""
    workspace = workspace_of(request)
    if task not in _TASKS:
        raise InputError.of("requests.not_offered", name="task")
    is_post = task in ON_RECORDS or task in VIEW_OF
    tunes = tunes and not is_post
    needs_base = tunes or task in ON_RECORDS
    start = start if needs_base or task == "corpus" else ""
    source = _source_of(start, workspace) if needs_base or start else ""
    recipe = (PostRecipe if is_post else Recipe)(task, set, source, tunes)
    if source and (task in TASKS or recipe.is_text == recipe.base_model.has("encoder")):
        raise InputError.of("requests.not_offered", name="task")
    usual = recipe.usual()
    parts = [start, "LoRA" * tunes, *sorted(map("=".join, recipe.shown().items() - usual.items()))]
    title = {
        lang: " · ".join([lessons.read(f"{lang}/train")["task"][task], *filter(None, parts)])
        for lang in lessons.LANGUAGES
    }
    workspaces().start(workspace.owner, orders.training(workspace, recipe, title, start))


def _experiment(request: Request, name: str, seed: WholeNumber = 0) -> None:
    if not (plan := hosting.experiments().get(name)):
        raise InputError.of("requests.not_offered", name="name")
    order = orders.experiment(plan, hosting.OFFERED.experiments.get(name, name), seed)
    workspaces().start(workspace_of(request).owner, order)


def _pause(request: Request, kind: str, paused: bool, seen: WholeNumber = 0) -> None:
    """`seen` is how many frames the page shows, which may be fewer than there are by now."""
    workspaces().pause(workspace_of(request).owner, kind, paused, seen)


def _leave(request: Request, kind: str) -> None:
    with (workspace := workspace_of(request)).receiving():
        workspaces().leave(workspace.owner, kind)
