"""The words that tell a model such as T5 its task: their menu, and the note that names them."""

from ..page import Page
from ..pictures.view import Data


def prefix_menu(page: Page) -> Data | None:
    model, words, chosen = page.model, page.words["task_prefix"], page.state.task_prefix
    if not model.has("task prefix"):
        return None
    usual, offered = model.prefixes()
    now = (usual if chosen is None else chosen).strip()
    options = [
        {"title": prefix or words["none"], "value": prefix, "is_chosen": prefix == now}
        for prefix in ("", *offered)
    ]
    box = {"name": "task_prefix", "label": words["own"]}
    return {"title": words["title"], "about": words["about"], "options": options, "box": box}


def about_prefix(page: Page) -> list[Data]:
    words, state = page.words["task_prefix"], page.state
    prefix = page.model.task_prefix(state.text, state.task_prefix).strip()
    note = {"text": words["added"].format(prefix=prefix[:200]), "action": words["change"]}
    return [note | {"opens": "task_prefix"}] if prefix else []
