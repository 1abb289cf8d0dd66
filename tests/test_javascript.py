"""Runs tests/js/ with Node: the address under random use, polling, and the charts' scale."""

import json
import shutil
import subprocess

import pytest

import transformer
from run import ROOT
from transformer.page.host import Host
from transformer.page.state.parameters import Parameters, rules
from transformer.page.teaching.library import TOUR
from transformer.page.teaching.links import stops

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not NODE, reason="Node is not installed")

# Each is a file of web/address/, a piece of it, and what a slip might leave in its place.
FAULTS = {
    "a late reply is taken for the answer": (
        "reducer.js",
        "if (!answers(address, reply)) return next;",
        "",
    ),
    "a reply sets the box": ("reducer.js", "=> query[name] ?? (", "=> reply.state[name] ?? ("),
    "a reply hides a newer choice": ("reducer.js", "{ ...address.chosen, ...changes }", "{}"),
    "a corrected choice comes back": ("reducer.js", "query[name] === text && ", ""),
    "an edit drops a switch": ("reducer.js", '"sentence" : "text"', '"sentence" : "model"'),
    "typing over keeps a translation": ("reducer.js", "(over || !value)", "!value"),
    "a switch outlives its model": ("reducer.js", "without(older)", "{}"),
    "a reply drops a newer choice": ("reducer.js", "without(older)", "without(belonging)"),
    "Back keeps newer choices": (
        "link.js",
        "moveTo(rules.restored(now, ...inAddressBar()))",
        "moveTo(now)",
    ),
    "a sentence gets no entry": ("reducer.js", " || isAnother) && !where", ") && !where"),
    "the last keystroke is not sent": (
        "link.js",
        "if (isAwaited) sendTimer = setTimeout(request, TYPING_PAUSE);",
        "if (isAwaited) sent = rules.spelled(now);",
    ),
    "every reply is asked for again": (
        "link.js",
        "if (sent !== rules.spelled(now)) catchUp();",
        "request();",
    ),
    "a page opens on no sentence": (
        "reducer.js",
        "query, ...exampleOf(reply) }",
        'query, text: "" }',
    ),
}


@pytest.fixture
def folder(tmp_path):
    """A copy of the scripts, which Node is told are modules, with the server's real rules."""
    for part in ("tests/js", "transformer/web"):
        shutil.copytree(ROOT / part, tmp_path / part)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    served = {
        "rules": rules(transformer.load("dates").config),
        "defaults": Parameters().parameters(),
        "tour": stops(Host().library.find(TOUR, "en"), TOUR),
    }
    (tmp_path / "tests/js/server.json").write_text(json.dumps(served))
    return tmp_path


def run(folder, name):
    command = [NODE, "--test", f"tests/js/{name}"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("name", [path.name for path in sorted(ROOT.glob("tests/js/*.test.js"))])
def test_the_scripts_pass_their_tests(folder, name):
    done = run(folder, name)
    assert done.returncode == 0, done.stdout


@pytest.mark.thorough
@pytest.mark.parametrize("fault", FAULTS)
def test_the_random_sequences_find_a_planted_fault(folder, fault):
    name, right, wrong = FAULTS[fault]
    script = folder / "transformer/web/address" / name
    source = script.read_text(encoding="utf-8")
    assert source.count(right) == 1
    script.write_text(source.replace(right, wrong), encoding="utf-8")
    done = run(folder, "sequences.test.js")
    assert done.returncode == 1 and "Seed " in done.stdout
