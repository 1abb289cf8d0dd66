"""A browser's own models. Nothing but their owner, the host or the end of the term deletes them."""

import json
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from safetensors import safe_open

from ...messages import ENGLISH, languages
from ..storage.data_folder import writing_files
from ..storage.database import when_over
from .subscription import Subscription
from .tables import workspace_folder
from .weights import weights_file


@dataclass(frozen=True)
class SavedModel:
    number: int  # each browser counts from 1
    tag: str  # random, so that a link cannot open another browser's model of the same number
    title: dict[str, str]  # by language
    experiment: str  # which variant of which experiment's run it is, if any
    file: Path
    step: int | None  # of its training
    earlier_pairs: int  # as on its card, so that the menu need not load it

    @property
    def short_name(self) -> str:
        return f"mine-{self.number}"

    @property
    def name(self) -> str:
        return f"{self.short_name}-{self.tag}"


def models_of(db: Connection, owner: str) -> dict[str, SavedModel]:
    """Oldest first, by name; those whose files are really there."""
    folder, models = workspace_folder(owner), []
    for row in db.execute("SELECT * FROM saved_models WHERE owner = ? ORDER BY number", (owner,)):
        titles = json.loads(row["titles"])  # the app may have gained a language since
        title = {lang: row["name"] or titles.get(lang, titles[ENGLISH]) for lang in languages()}
        facts = {name: row[name] for name in ("number", "tag", "experiment", "step")}
        file = folder / row["file"]
        models.append(
            SavedModel(**facts, title=title, file=file, earlier_pairs=row["earlier_pairs"])
        )
    return {model.name: model for model in models if model.file.exists()}


def keep(
    db: Connection,
    owner: str,
    title: dict[str, str],
    file: Path,
    step: int | None = None,
    experiment: str = "",
    number: int = 0,
) -> int:
    """Copy a model file in, as newer weights for model `number` if that is still there.

    The copy always gets a new name, since open models and their results are cached by path.
    """
    copy = workspace_folder(owner) / f"{secrets.token_hex(8)}.safetensors"
    query = "SELECT file FROM saved_models WHERE owner = ? AND number = ?"
    replaced = [copy.with_name(name) for (name,) in db.execute(query, (owner, number))]
    when_over(lambda is_committed: _unlink(replaced if is_committed else [copy]))
    with writing_files():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    if not replaced:
        return list_model(db, owner, title, copy, step, experiment)
    update = "UPDATE saved_models SET file = ?, step = ? WHERE owner = ? AND number = ?"
    db.execute(update, (copy.name, step, owner, number))
    return number


def list_model(
    db: Connection,
    owner: str,
    title: dict[str, str],
    file: Path,
    step: int | None = None,
    experiment: str = "",
) -> int:
    """Give a file in the owner's folder the next number."""
    with safe_open(file, "np") as opened:
        earlier = json.loads(opened.metadata().get("card", "{}")).get("earlier_pairs", 0)
    db.execute("UPDATE workspaces SET models_made = models_made + 1 WHERE owner = ?", (owner,))
    [made] = db.execute("SELECT models_made FROM workspaces WHERE owner = ?", (owner,)).fetchone()
    db.execute(
        "INSERT INTO saved_models VALUES (?, ?, ?, ?, '', ?, ?, ?, ?)",
        (
            owner,
            made,
            secrets.token_hex(3),
            json.dumps(title),
            experiment,
            file.name,
            step,
            earlier,
        ),
    )
    return int(made)


def uncollected(db: Connection, subscription: Subscription) -> dict[int, int]:
    """By index, the step of each model of which the job has weights that were not yet kept."""
    due = {}
    for index in range(len(subscription.titles)):
        steps = subscription.steps_saved(db, index)
        _, known = subscription.models.get(str(index), (0, -1))
        if steps and steps[-1] > known:
            due[index] = steps[-1]
    return due


def collect(db: Connection, subscription: Subscription) -> None:
    """Keep the weights that a subscription has reached. An experiment run twice is kept once."""
    owner, job, models = subscription.owner, subscription.job, dict(subscription.models)
    for index, step in uncollected(db, subscription).items():
        number, _ = models.get(str(index), (0, 0))
        experiment = f"{job.shared_as} {index}" if subscription.kind == "experiment" else ""
        if experiment:
            same = (one for one in models_of(db, owner).values() if one.experiment == experiment)
            number = next((one.number for one in same), 0)
        file, title = weights_file(job.folder, index, step), subscription.titles[index]
        models[str(index)] = [keep(db, owner, title, file, step, experiment, number), step]
        if subscription.name:
            rename(db, owner, models[str(index)][0], subscription.name)
    db.execute(
        "UPDATE subscriptions SET models = ? WHERE owner = ? AND kind = ?",
        (json.dumps(models), owner, subscription.kind),
    )


def rename(db: Connection, owner: str, number: int, name: str) -> None:
    """With no name, it has its first title again."""
    update = "UPDATE saved_models SET name = ? WHERE owner = ? AND number = ?"
    db.execute(update, (name, owner, number))


def delete(db: Connection, owner: str, model: SavedModel) -> None:
    with writing_files():  # the file first: a full disk then has space to record this
        model.file.unlink(missing_ok=True)
    db.execute("DELETE FROM saved_models WHERE owner = ? AND number = ?", (owner, model.number))


def _unlink(files: list[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
