"""The course's routes in this process, as a teacher's and students' browsers meet them."""

import secrets

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from transformer.server.classroom import teacher
from transformer.server.hosting import OFFERED
from transformer.server.http.guard import COOKIE
from transformer.server.http.routes import routes
from transformer.server.questions.routes import routes as question_routes


class Person:
    def __init__(self, client):
        self.client, self.cookies = client, {COOKIE: secrets.token_hex(16)}

    def send(self, method, route, query, **body):
        headers = {"cookie": f"{COOKIE}={self.cookies[COOKIE]}"}
        return self.client.request(method, f"/lab/{route}", params=query, headers=headers, **body)

    def get(self, route, **query):
        return self.send("GET", route, query).json()

    def post(self, route, json=None, content=None, **query):
        return self.send("POST", route, query, json=json, content=content).json()

    def vote(self, poll, choice):
        """In the sitting that is under way, as the page does."""
        room = self.get("room")["room"]
        return self.post("vote", sitting=room["sitting"] if room else 0, poll=poll, choice=choice)


@pytest.fixture
def people(data, monkeypatch):
    """The teacher, and two students."""
    monkeypatch.setattr(OFFERED, "classroom", True)
    app = Starlette(
        routes=[Mount("/lab", routes=[*routes(), *teacher.routes(), *question_routes()])]
    )
    with TestClient(app, follow_redirects=False) as client:
        everyone = [Person(client) for _ in range(3)]
        assert everyone[0].send("GET", "teacher", {"key": teacher.key()}).status_code == 303
        yield everyone
