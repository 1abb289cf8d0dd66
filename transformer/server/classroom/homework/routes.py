"""The requests of the Homework page. Most answer with all that the page then shows."""

import json
from sqlite3 import Row

from starlette.requests import Request
from starlette.routing import Route

from ....page.pictures.view import Data
from ...hosting import is_classroom
from ...http.guard import owner_in
from ...http.public_url import public_url
from ...http.routing import Handler, lang, number, one_of, owner, table, with_json
from ..teacher import is_teacher, require_teacher
from . import assignments, sheets, tasks
from .assignments import Assignment
from .tables import TABLES


def routes() -> list[Route]:
    gets: dict[str, Handler] = {"homework": _list, "sheet": _sheet, "results": _results}
    posts: dict[str, Handler] = {
        "sheet-begin": with_json(_begin, 5000),
        "sheet-resume": with_json(_resume, 5000),
        "sheet-answer": with_json(_answer, 5000),
        "sheet-put-down": _put_down,
        "sheet-delete": _delete_sheet,
        "homework": with_json(_create, 20_000),
        "homework-stage": _move,
        "homework-delete": _delete,
    }
    return table(gets, posts)


def _name(request: Request) -> str:
    return request.query_params.get("name", "")


def _text(given: Data, key: str) -> str:
    return value if isinstance(value := given.get(key), str) else ""


def _heading(assignment: Assignment) -> Data:
    return {"name": assignment.name, "title": assignment.title, "stage": assignment.stage}


def _list(request: Request) -> Data:
    """The teacher gets all, and what can be set. A student gets those that they have begun."""
    who, teaches = owner_in(request.cookies), is_teacher(request)
    with TABLES.reading():
        listed = [
            _heading(a) for a in assignments.every() if teaches or sheets.held_by(a.name, who)
        ]
    offer = [{"item": item} | its for item, its in tasks.catalogue(lang(request)).items()]
    return {"list": listed, "teacher": teaches, "offer": offer if teaches else []}


# A student's side


def _sheet(request: Request) -> Data:
    with TABLES.reading():
        assignment = assignments.find(_name(request))
        sheet = sheets.held_by(assignment.name, owner_in(request.cookies))
        rows = sheets.tasks_of(sheet["code"]) if sheet else {}
    solved = assignment.stage == assignments.RELEASED
    if sheet and solved and not sheet["saw_solutions"]:
        sheets.note_solutions_seen(sheet["code"])
    shown = [
        _task(rows[item], lang(request), solved, sheets.counts(assignment, sheet, item))
        for item in assignment.items
        if sheet
    ]
    own = sheet and {"code": sheet["code"], "student": sheet["student"]}
    return _heading(assignment) | {"sheet": own, "tasks": shown, "teacher": is_teacher(request)}


def _task(row: Row, language: str, solved: bool, counts: bool) -> Data:
    """Even right or wrong waits for the solutions, or trying would find them."""
    task = tasks.shown(row["item"], json.loads(row["numbers"]), row["solution"], language, solved)
    task |= {"item": row["item"], "typed": row["typed"] or "", "value": row["value"]}
    if solved:
        return task | {"right": bool(sheets.is_right(row))}
    late = {"typed": row["late_typed"] or "", "value": row["late_value"]}
    return task if counts else task | {"late": late}


def _begin(request: Request, given: Data) -> Data:
    sheets.begin(_name(request), owner(request), _text(given, "student"))
    return _sheet(request)


def _resume(request: Request, given: Data) -> Data:
    sheets.resume(_name(request), owner(request), _text(given, "code"))
    return _sheet(request)


def _answer(request: Request, given: Data) -> Data:
    code, item, typed = (_text(given, key) for key in ("code", "item", "typed"))
    sheets.answer(_name(request), owner(request), code, item, typed, number(request, "waited"))
    return _sheet(request)


def _put_down(request: Request) -> Data:
    sheets.put_down(_name(request), owner(request))
    return _sheet(request)


# The teacher's side


def _results(request: Request) -> Data:
    require_teacher(request)
    with TABLES.reading():
        assignment = assignments.find(_name(request))
        students = [_marks(sheet, assignment) for sheet in sheets.of_class(assignment.name)]
    titles = tasks.catalogue(lang(request))
    items = [
        {"title": titles[item]["title"], "options": tasks.options(item, lang(request))}
        for item in assignment.items
    ]
    link = f"{public_url(request)}/homework?homework={assignment.name}"
    about = {"link": link, "classroom": is_classroom(), "items": items, "students": students}
    return _heading(assignment) | about | {"was_released": assignment.was_released}


def _marks(sheet: Row, assignment: Assignment) -> Data:
    rows = sheets.tasks_of(sheet["code"])
    marks = [
        {key: rows[item][key] for key in ("typed", "solution", "answered", "late_typed")}
        | {"is_right": _mark(rows[item], "value"), "late_right": _mark(rows[item], "late_value")}
        for item in assignment.items
    ]
    return {"student": sheet["student"], "code": sheet["code"], "marks": marks}


def _mark(task: Row, column: str) -> int | None:
    return None if (is_right := sheets.is_right(task, column)) is None else int(is_right)


def _create(request: Request, given: Data) -> Data:
    require_teacher(request)
    return {"name": assignments.create(given.get("title"), given.get("items"))}


def _move(request: Request) -> Data:
    require_teacher(request)
    assignments.move(_name(request), one_of(request, "stage", assignments.STAGES))
    return _results(request)


def _delete_sheet(request: Request) -> Data:
    require_teacher(request)
    sheets.delete(_name(request), request.query_params.get("code", ""))
    return _results(request)


def _delete(request: Request) -> None:
    require_teacher(request)
    assignments.delete(_name(request))
