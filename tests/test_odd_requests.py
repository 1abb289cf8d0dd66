"""Every route answers an odd request, or refuses it with a message. None fails with a 500.

Each starts from a request that works. Then every value that the route reads is made odd in turn.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import urlencode

import pytest
from safetensors.torch import save
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.routing import Mount
from starlette.testclient import TestClient

from tests.course import people  # noqa: F401
from tests.test_classroom import TINY
from tests.test_homework import ITEMS
from tests.test_room import LESSON
from transformer.errors import InputError
from transformer.families import model_file
from transformer.server import hosting
from transformer.server.classroom import teacher
from transformer.server.http.guard import Guard
from transformer.server.http.routes import routes
from transformer.server.questions.routes import routes as question_routes
from transformer.server.storage import database

SLOW = {"/export": pytest.mark.thorough}  # it reads every parameter of a page's address
ROUTES = [
    pytest.param(method, route.path.strip("/"), marks=SLOW.get(route.path, ()))
    for route in (*routes(), *teacher.routes(), *question_routes())
    for method in route.methods - {"HEAD"}
]
ODD_TEXTS = ["", "0", "-1", "9999999", "9" * 400, "9" * 5000, "1e999", "nan", "²", "٣", "\0", ".."]
ODD_TEXTS += ["𐐀" * 300, b"\xed\xa0\x80\xff", "d_model:" + "9" * 5000, "rate:nan,heads:²"]
ODD_JSON = ["null", "true", "-1", "0.5", "9" * 19, "9" * 400, "9" * 4400, "1e999", "NaN", '""']
ODD_JSON += ['"\\ud800"', '"\\u0000"', '"²"', '"1e999"', f'"{"9" * 4400}"', "[]", "[[]]", "[{}]"]
ODD_JSON += ["{}", '{"": {}}', *("[" * depth + "]" * depth for depth in (25, 480, 950, 2400))]
PAIRS = "猫\tcat\n狗\tdog\n".encode()
LESSON_FILE = b'title = "Week 4"\n[[step]]\ntitle = "One"\n'


@pytest.fixture
def no_workers():
    hosting.workspaces.cache_clear()
    hosting.workspaces().close()
    yield
    hosting.workspaces.cache_clear()


def working_request(person, host, route):
    """A query and a body, in a class with a poll, homework, and the person's corpus and model."""
    lesson = host.post("lesson", LESSON)["name"]
    room = host.post("lead", lesson=lesson, step=2, starts=1, leader="tab")["room"]
    homework = host.post("homework", {"title": "Week 1", "items": ITEMS})["name"]
    code = person.post("sheet-begin", {"student": "Ann"}, name=homework)["sheet"]["code"]
    model = person.post("model", content=TINY.read_bytes(), name="m", size=TINY.stat().st_size)
    assert not person.post("corpus", content=PAIRS, name="pairs.tsv", size=len(PAIRS))
    person.post("answers", {"items": {}})
    names = {"lesson": lesson, "sheet": homework, "homework": homework, "results": homework}
    names |= {"model": model["model"], "experiment": "heads", "corpus": "a.tsv", "text": "a.txt"}
    if route == "lesson-html":  # it would run every step's page
        names = {}
    query = {"name": names.get(route.partition("-")[0], ""), "size": len(PAIRS), "kind": "read"}
    query |= {"lesson": lesson, "step": 2, "leader": "tab", "poll": room["poll"], "choice": 1}
    query |= {"sitting": room["sitting"], "source": 1, "target": 0, "paused": 1, "shared": 1}
    query |= {"revision": 1, "stage": "closed", "code": code, "task": "sort", "to": "Mine"}
    query |= {"path": "pairs.tsv", "image": "image-0", "start": "sums-base", "objective": "sft"}
    query |= {"vit": "vit-base-patch16-224"}
    query |= {"text": "好" * 100} if route == "export" else model  # refused before a model runs
    step = LESSON["step"][1] | {"note": "A note", "link": {"text": "你好", "layer": 2}}
    answer = {"at": 1e12, "value": {"log": [[1e12, False], [1.1e12, True]]}}
    bodies = {
        "lesson": LESSON | {"step": [step]},
        "homework": {"title": "Week 2", "items": ITEMS[:1]},
        "sheet-begin": {"student": "Bo"},
        "sheet-resume": {"code": code},
        "sheet-answer": {"code": code, "item": ITEMS[0], "typed": "1"},
        "sheet-mark": {"code": code, "item": ITEMS[0], "typed": "1", "is_right": True},
        "preview": {"markdown": "$x$", "lines": ["$y$"]},
        "answers": {"items": {"question/1": answer}},
        "lesson-file": LESSON_FILE,
    }
    return query, bodies.get(route, PAIRS)


def with_a_hole(value):
    """The value with each of its parts in turn, and then the whole, replaced by "HOLE"."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from (value | {key: holed} for holed in with_a_hole(part))
    elif isinstance(value, list):
        for at, part in enumerate(value):
            yield from ([*value[:at], holed, *value[at + 1 :]] for holed in with_a_hole(part))
    yield "HOLE"


@pytest.mark.parametrize(("method", "route"), ROUTES)
def test_no_odd_value_is_a_servers_error(people, no_workers, data, monkeypatch, method, route):  # noqa: F811
    def spying(usual):
        def spy(query, name):
            read.extend({name} - {*read})
            return usual(query, name)

        return spy

    def send(query, content, what):
        """Each request meets the same class, whatever the last one deleted."""
        with closing(sqlite3.connect(data / database.FILE_NAME)) as index:
            saved.backup(index)
        shutil.copytree(data.parent / "saved", data / "workspaces", dirs_exist_ok=True)
        address = f"{route}?{urlencode(query, doseq=True)}"
        try:
            answer = person.send(method, address, None, content=content)
            assert answer.status_code < 500
            return answer.text
        except Exception as error:
            failures[repr(error)[:150]] = what[:150]
            return ""

    person, read, failures = people[1 if route == "vote" else 0], [], {}
    query, body = working_request(person, people[0], route)
    content = body if isinstance(body, bytes) else json.dumps(body)
    shutil.copytree(data / "workspaces", data.parent / "saved")
    monkeypatch.setattr("transformer.server.classroom.room_routes._LONGEST_WAIT", 0)
    for way in ("__getitem__", "getlist"):
        monkeypatch.setattr(QueryParams, way, spying(getattr(QueryParams, way)))
    with closing(sqlite3.connect(":memory:")) as saved:
        with closing(sqlite3.connect(data / database.FILE_NAME)) as index:
            index.backup(saved)
        assert "The request has no" not in send(query, content, "as it should be")
        send({}, b"", "with nothing")
        for name in read:  # it grows as odd values lead the route down other paths
            for odd in ODD_TEXTS:
                send(query | {name: odd}, content, f"{name}={odd!r}")
        if method == "POST" and isinstance(body, dict):
            for holed in map(json.dumps, with_a_hole(body)):
                for odd in ODD_JSON:
                    send(query, holed.replace('"HOLE"', odd), f"{odd[:20]} in {holed[-120:]}")
    assert not failures


@pytest.mark.parametrize("size", ["9" * 5000, "-1", "1.5", ""])
def test_a_size_that_is_no_number_is_named(people, no_workers, size):  # noqa: F811
    said = people[1].post("corpus", content=PAIRS, name="pairs.tsv", size=size)["problem"]
    assert "“size” must be a whole number" in said


@pytest.mark.parametrize(
    ("route", "body", "query", "said"),
    [
        ("lead", None, {"lesson": "tour"}, "The request has no “step”."),
        ("lead", None, {"lesson": "tour", "lang": "zh"}, "请求中缺少“step”。"),
        ("lead", None, {"lesson": "tour", "step": "two"}, "“step” must be a whole number"),
        ("homework-stage", None, {"name": "x", "stage": "due"}, "no such stage"),
        ("homework", {"title": " ", "items": ITEMS}, {}, "120"),
        ("homework", {"title": "Week 1", "items": []}, {}, "50"),
        ("homework", ["Week 1"], {}, "could not be read"),
        ("sheet-begin", {"student": 5}, {"name": "x"}, "no such student"),
        ("answers", {"items": {"key": {"at": -1, "value": {}}}}, {}, "answers that this browser"),
    ],
)
def test_a_value_that_does_not_fit_gets_our_message(people, route, body, query, said):  # noqa: F811
    assert said in people[0].post(route, body, **query)["problem"]


@pytest.mark.parametrize(("is_classroom", "most"), [(False, 20), (True, 10)])
def test_a_text_past_its_limit_is_refused_unread(people, monkeypatch, is_classroom, most):  # noqa: F811
    monkeypatch.setattr(hosting.OFFERED, "classroom", is_classroom)
    hosting.workspaces.cache_clear()
    hosting.workspaces().close()
    over, within = (people[1].post("text", name="a.txt", size=most * 10**6 + n) for n in (1, 0))
    hosting.workspaces.cache_clear()
    assert f"{most} MB" in over["problem"]
    assert within["problem"] == str(InputError.of("uploads.cut_short"))


def test_answers_are_sent_back_at_any_depth_at_which_they_are_taken(people):  # noqa: F811
    for depth in (5, *range(900, 1000)):
        holed = json.dumps({"items": {"key": {"at": depth, "value": {"a": "HOLE"}}}})
        said = people[1].post("answers", content=holed.replace('"HOLE"', "[" * depth + "]" * depth))
        assert ("problem" in said) == (depth > 5)


def test_a_models_card_may_hold_anything(people, no_workers):  # noqa: F811
    weights, metadata = model_file.read(TINY)
    for odd in ODD_JSON:
        card = f'{metadata["card"][:-1]}, "earlier_pairs": {odd}}}'
        file = save(weights, metadata | {"card": card})
        assert people[1].post("model", content=file, name="m", size=len(file))
        assert people[1].get("work")


@pytest.mark.parametrize(
    "header", ["host", "origin", "cookie", "accept-language", "x-forwarded-prefix"]
)
def test_no_odd_header_is_a_servers_error(people, header):  # noqa: F811
    app = Guard(Starlette(routes=[Mount("/lab", routes=[*routes(), *teacher.routes()])]))
    client = TestClient(app, follow_redirects=False)
    for odd in (b"", b"[1]", b"[:::]:1", b"[", b"a:99999", b"\xff\xb2", b"9" * 5000, b'=";;'):
        for route in ("invitations", f"teacher?key={teacher.key()}", "teacher?key=x", "work/"):
            assert client.get(f"/lab/{route}", headers={header: odd}).status_code < 500
