"""The chapters that are about single tokens show a window on a long text."""

import base64
import gzip
import json
import re
import traceback
from bisect import bisect
from functools import cache

import pytest
from torch.autograd.graph import saved_tensors_hooks

from tests import drawn_windows, hub
from tests.every_view import VIEWS, EveryModelHost
from tests.test_every_view import NO_SENTENCE, assert_draws_or_says_why_not, may_say_why_not
from transformer.page.address import Address
from transformer.page.blocks import Picture
from transformer.page.export import page_file
from transformer.page.scripts import render
from transformer.runs.excerpt import Spans
from transformer.runs.long_backward import LongBackward
from transformer.runs.studies import Backward, Run

LONG_TEXT = " ".join([hub.TEXT] * 5)
OF_THE_WHOLE_TEXT = ("heads", "chat", "causes", "pictures", "experts", *NO_SENTENCE)


@pytest.fixture(scope="module")
def host(published):
    return EveryModelHost(published)


def views(host, slug, model="bert-base-uncased", text=LONG_TEXT, **query):
    query = {"model": model, "text": text} | {name: str(value) for name, value in query.items()}
    page = render(Address(slug, query, "en"), host)
    return {one.view.name: one.view.data for one in page.blocks if isinstance(one, Picture)}


def test_the_frame_and_saved_files_say_which_tokens_are_shown(host):
    count = len(host.open("bert-base-uncased").read(LONG_TEXT))
    shown = views(host, "block", from_source=41)
    [side] = shown["window"]["sides"]
    assert side["title"] == f"Tokens 41–56 of {count}" and len(side["pieces"]) == count
    assert side["title"] in shown["notes"]["altered"][-1]


def test_a_translator_has_a_window_on_each_long_side(host):
    sides = views(host, "block", "t5-small", target=LONG_TEXT, from_target=30)["window"]["sides"]
    assert [(one["name"], one["first"]) for one in sides] == [
        ("from_source", 1),
        ("from_target", 30),
    ]


def test_a_short_text_and_a_view_of_the_whole_text_have_no_window(host):
    assert "window" not in views(host, "block", text=hub.TEXT)
    assert "window" not in views(host, "tokens")


def text_of(model, count):
    """With about so many tokens."""
    words = (f"{hub.TEXT} " * 40).split()
    texts = [" ".join(words[:end]) for end in range(1, len(words))]
    return texts[bisect(texts, count, key=lambda text: len(model.vocabulary.source(text))) - 1]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "tokens", "link"),
    [
        ("roberta", 512, {"token": 300, "query": 301}),
        (
            "bert-base-uncased",
            90,
            {"from_source": 70, "second": 130, "other": 100, "pin": 95, "off": "padding"},
        ),
        ("distilgpt2", 400, {"second": 20}),
        ("distilgpt2", 10, {"target": 100, "from_target": 50, "second": 150, "off": "scale"}),
        ("SmolLM2-135M", 100, {"from_target": 1, "token": 90, "step": 5, "off": "positions"}),
        ("SmolLM2-135M", 75, {"other": 120, "second": 90, "off": "residual"}),
        ("t5-small", 90, {"target": 100, "from_source": 30, "from_target": 60, "step": 999}),
        ("t5-small", 36, {"kind": "decoder", "step": 40, "off": "head.decoder.1.2"}),
        ("classifier", 100, {"from_source": 40}),
        ("reward", 100, {"token": 5}),
        ("tagger", 100, {"from_source": 40, "step": 45, "off": "head.encoder.1.2"}),
        ("embedder", 90, {"other": 100, "off": "scale"}),
    ],
)
def test_each_view_draws_its_part_of_the_whole_run(host, name, tokens, link):
    model, texts = host.open(name), ("target", "second", "other", "pin")
    query = {key: text_of(model, n) if key in texts else str(n) for key, n in link.items()}
    query |= {"model": name, "text": text_of(model, tokens), "layer": "2", "head": "2"}
    # A random T5 never ends, so it writes as much as `run` does. Family opens other models.
    most = model.most_to_write(host.request(name, query["text"]).given)
    limit = {"max_new_tokens": str(most)} if model.has("cross-attention") else {}
    wholes = cache(lambda name, *more: drawn_windows.Wholes(host.loaded_apart(name), *more))
    excused, faults = may_say_why_not(model, "longest", ""), []
    excused -= {"family", ("tokens", "bytes"), *["modern"] * (name == "SmolLM2-135M")}
    excused |= {("output", "beam")} if "target" in link else set()
    for slug, view in VIEWS:
        if slug in OF_THE_WHOLE_TEXT:
            continue
        try:
            page = render(
                Address(slug, query | {"view": view} | ({} if slug == "family" else limit)), host
            )
            shown = [one.view for one in page.blocks if isinstance(one, Picture)]
            sides = [side for one in shown if one.name == "window" for side in one.data["sides"]]

            def runs(*run, sides=sides, target=page.state.target):
                return drawn_windows.WindowRuns(wholes(*run, target), sides)

            drawn = assert_draws_or_says_why_not(page, runs, drawn_windows)
            assert drawn or slug in excused or (slug, view) in excused, "it draws nothing"
        except Exception as fault:
            where = traceback.extract_tb(fault.__traceback__)[-1]
            faults.append(f"/{slug}?view={view}: {fault!r:.300} in {where.name}:{where.lineno}")
    host.remembered.clear()
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_berts_output_is_the_part_around_its_gap(host):
    text = f"{LONG_TEXT} the [MASK] {LONG_TEXT}"
    output = views(host, "block", text=text)["sentence"]["output"]
    assert output[:2] + output[-2:] == "…  …" and len(output) < 100
    assert output[2:-2] in host.loaded_apart("bert-base-uncased").run(text).output


@pytest.mark.parametrize(("slug", "name"), [("block", "token"), ("attention", "query")])
def test_a_link_to_a_token_opens_a_window_that_stays_while_a_neighbour_is_chosen(host, slug, name):
    firsts = [views(host, slug, **{name: at})["window"]["sides"][0]["first"] for at in (50, 49, 64)]
    assert firsts == [49, 49, 49]


def test_a_chosen_token_counts_from_the_start_and_moves_into_the_window(host):
    def chosen(**link):
        data = views(host, "block", token=50, **link)["numbers"]
        return data["tokens"][data["chosen"]]["place"]

    assert [chosen(from_source=first) for first in (40, 45, 10, 70)] == [50, 50, 25, 70]


def test_the_backward_pass_over_a_long_text_holds_on_to_no_weights_of_attention(host):
    model = host.open("SmolLM2-135M")
    given = tuple(model.read(LONG_TEXT))
    run, last = Run(model, given, given[:1], {}), len(given) - 1

    def holds_weights(study):
        shapes = []
        with saved_tensors_hooks(lambda x: shapes.append(x.shape[-2:]) or x, lambda x: x):
            study(run)
        return shapes.count((len(given), len(given))) > 2 * model.config.decoder_layers

    assert holds_weights(Backward(last))
    assert not holds_weights(LongBackward(last, 5, Spans(range(0), range(16))))


def test_a_saved_page_says_which_tokens_it_shows(host):
    query = {"model": "bert-base-uncased", "text": LONG_TEXT, "from_source": "41", "lang": "zh"}
    packed = re.search(r'id="scenes">(.*?)<', page_file(Address("block", query), host))[1]
    scenes = json.loads(gzip.decompress(base64.b64decode(packed)))
    notes = [view["data"] for one in scenes for view in one["views"] if "notes" in view["script"]]
    assert "第 41–56 个词元" in notes[0]["altered"][0] and "Tokens 41–56" in notes[1]["altered"][0]
