"""Every view, with every kind of model, draws the run's own numbers or says why it cannot."""

import base64
import gzip
import json
import random
import re
import traceback
from dataclasses import fields
from functools import cache

import numpy
import pytest
import torch
from torch.testing import assert_close

from tests import drawn_numbers, readers
from tests.drawn import first_picture
from tests.every_view import MODELS, VIEWS, EveryModelHost
from transformer import InputError, lessons
from transformer.page.address import Address
from transformer.page.blocks import Charts, Fold, Heading, Note, Picture, Prose, Setting
from transformer.page.export import page_file, pictures
from transformer.page.pictures.view import PACKAGE, as_json
from transformer.page.scripts import render
from transformer.page.state import State
from transformer.page.state.guides import guide
from transformer.page.state.parameters import Parameters
from transformer.runs.causes import gives_chances
from transformer.runs.model import MAX_TOKENS
from transformer.runs.sites import Site

ODD = "<s> <b>a</b> $x$ *y* a a 鱻🦊"
SENTENCES = ("example", "one token", "longest", "odd")
SWITCHES = (
    "head",
    "positions",
    "scale",
    "ffn",
    "causal",
    "norm",
    "padding",
    "residual",
    "one head",
)
QUICK = {("zh-en", "example"), ("bert-base-uncased", "odd"), ("SmolLM2-135M-Instruct", "one token")}
QUICK |= {("not-a-number", "example"), ("distilgpt2", "longest")}
SAVED = ("bert-base-uncased", "SmolLM2-135M-Instruct", "t5-small", "not-a-number", "roberta")
OF_THE_CACHE = {("cache", view) for view in ("steps", "groups", "latent", "paged")}
RUN_NOTHING = {"cache/calculator"}
PRESENTATION = ("present", "controls")
NO_SENTENCE = ("assistant", "pictures", "train", "experiments", "questions", "homework")


@pytest.fixture(scope="module")
def shared_host(published):
    return EveryModelHost(published)


@pytest.fixture
def host(shared_host):
    yield shared_host
    shared_host.remembered.clear()


def sentence(host, name, kind):
    model, example = host.open(name), guide(name, host)["sentences"]["first"]["text"]
    if kind != "longest":
        return {"example": example, "one token": example[0], "odd": ODD}[kind]
    longest = ""
    # A published model's longest texts are in test_windows.py. T5 writes twice as much as it reads.
    most = MAX_TOKENS // 2 if name == "t5-small" else MAX_TOKENS
    for letter in f"{example} " * model.limit:
        try:
            if len(model.read(model.task_prefix(longest) + longest + letter)) > most:
                return longest
        except InputError:
            return longest
        longest += letter
    raise AssertionError("The limit was never reached.")


def flat(blocks):
    for block in blocks:
        yield block
        if isinstance(block, Fold):
            yield from flat(block.blocks or ())
        if isinstance(block, Charts):
            yield from (buttons for _, buttons in block.figures)


def received(data):
    """Through strict JSON and back, with matrices unpacked as a view's script unpacks them."""

    def unpack(value):
        if "float32" in value and "shape" in value:
            numbers = memoryview(base64.b64decode(value["float32"])).cast("f")
            return torch.from_numpy(numpy.array(numbers)).view(value["shape"])
        return float(value["number"]) if value.keys() == {"number"} else value

    return json.loads(as_json(data), object_hook=unpack, parse_constant=pytest.fail)


def assert_same(drawn, right, what):
    if not isinstance(right, torch.Tensor):
        assert drawn == right, what
        return
    # Rounding grows with the largest number, which can be huge once a norm is switched off.
    size = max(1, right.nan_to_num(0, 0, 0).abs().max()) if right.numel() else 1
    near = {"atol": 5e-4 * float(size), "rtol": 0, "equal_nan": True}
    assert_close(torch.as_tensor(drawn), right, **near, msg=lambda how: f"{what}: {how}")


def assert_says(text, lang):
    assert text and bool(re.search("[\u4e00-\u9fff]", text.replace("鱻", ""))) >= (lang == "zh")
    assert not re.search(r"\{[a-z_]{2,}\}", re.sub(r"\$+[^$]*\$+", "", text)), "a gap is not filled"


def assert_draws_or_says_why_not(page, runs=None, numbers=drawn_numbers):
    """Returns the scripts that drew. With `runs`, their numbers are compared too."""
    state, drawn, reasons = page.state, [], []
    blocks = [*flat(page.blocks)]
    latest = {block.key: block for block in blocks if isinstance(block, Picture)}
    for block in blocks:
        match block:
            case Setting(_, link, _):
                assert received(link)["state"]["lang"] == state.lang
            case Note(text):
                assert_says(text, state.lang)
                reasons.append(text)
            case Prose(markdown) | Heading(_, markdown) if markdown:
                assert_says(markdown, state.lang)
                assert "<b>a" not in markdown
                reasons += [markdown] * (markdown == page.words["invitation"])
            case Picture(view, key) if block is latest[key]:
                assert (PACKAGE / f"{view.path}.js").is_file()
                data = received(view.data)
                if not view.script.startswith("web/") or view.name == "chart":
                    drawn.append(view.script)
                pairs = getattr(numbers, view.script.replace("/", "_"), None)
                if runs and pairs and not page.refusal:
                    run = runs(state.model, state.text, tuple(filter(None, state.off.split(","))))
                    for number, (one, right) in enumerate(pairs(data, run, state), 1):
                        assert_same(one, right, f"{view.script}, pair {number}")
    assert drawn or reasons, "no picture, and no reason"
    return drawn


def sweep(host, views, **query):
    """Returns the views that said why they draw nothing."""

    @cache
    def runs(name, *more):
        return drawn_numbers.Runs(
            host.loaded_apart(name), *more, 12 if name in host.published else None
        )

    query = {"max_new_tokens": "12"} | query  # a random model never ends
    query = {"layer": "2", "head": "2", "open": "deeper,code,table,concat"} | query
    undrawn, faults = set(), []
    for slug, view in views:
        for lang in lessons.LANGUAGES:
            try:
                page = render(Address(slug, query | {"view": view, "lang": lang}), host)
                if not assert_draws_or_says_why_not(page, runs):
                    undrawn.add((slug, view))
            except Exception as fault:
                where = traceback.extract_tb(fault.__traceback__)[-1]
                told = repr(fault)[:300]
                faults.append(f"/{slug}?view={view}&lang={lang}: {told} in {where.name}")
                break
    if faults:
        pytest.fail("\n".join([str(query), *faults]), pytrace=False)
    return undrawn


def cases():
    """Each model is shown intact, then each of its other sentences meets another switch.

    The models that only read have much in common, so they share those sentences out.
    """
    for row, name in enumerate(MODELS):
        switches = [SWITCHES[(row + 3 * column) % len(SWITCHES)] for column in range(3)]
        for kind, off in zip(SENTENCES, ["", *switches], strict=True):
            marks = () if (name, kind) in QUICK else pytest.mark.thorough
            if name not in readers.NAMES or kind in ("example", SENTENCES[1 + row % 3]):
                yield pytest.param(name, kind, off, marks=marks)


def may_say_why_not(model, kind, off):
    """The pages, or views of one, that have nothing to draw. All others must draw."""
    excused = {("causes", "patch")}  # it needs a second sentence, which few examples have
    if not any(map(model.has, ("output layer", "labels", "pooled"))):
        excused |= {"causes"}
    if model.writes == "gaps":
        excused |= {("bits", "draft"), *OF_THE_CACHE, ("output", "beam"), ("output", "training")}
        excused |= {("gradients", "learn"), ("gradients", "update")}
        if not (model.has("labels") or model.has("pooled")):
            excused |= {"output", ("bits", "levels")}
        if not gives_chances(model):
            excused |= {"gradients"}
    if not model.has("output layer"):
        excused |= {
            ("family", "fill" if model.has("encoder") else "continue"),
            ("family", "trained"),
        }
    if off == "causal":
        excused |= {("bits", "draft"), *OF_THE_CACHE}
    if not model.has("card"):
        excused |= {("modern", "stretch")}  # it reads the held-out text on the card
    if kind == "longest":  # these open another model, for which the sentence may be too long
        excused |= {"family", "modern", "chat", ("experts", "routing"), ("tokens", "bytes")}
    return excused


@pytest.mark.parametrize(("name", "kind", "off"), [*cases()])
def test_each_view_draws_the_runs_numbers_or_says_why_not(host, name, kind, off):
    model = host.open(name)
    if off == "one head":
        off = f"head.{'encoder' if model.has('encoder') else 'decoder'}.1.2"
    views = [one for one in VIEWS if kind == "example" or one[0] not in NO_SENTENCE]
    undrawn = sweep(host, views, model=name, text=sentence(host, name, kind), off=off)
    excused = may_say_why_not(model, kind, off)
    assert {one for one in undrawn if one[0] not in excused} <= excused


@pytest.mark.parametrize("text", ["", "tea " * 500], ids=["empty", "too long"])
def test_with_no_sentence_to_run_no_view_draws_a_run_and_each_says_why(host, text):
    for slug, view in VIEWS:
        page = render(Address(slug, {"text": text, "view": view, "lang": "zh"}), host)
        assert bool(page.refusal) == page.has_sentence
        drawn = assert_draws_or_says_why_not(page)
        if page.has_sentence and slug != "tokens":  # which cuts a text, and runs no model
            assert set(drawn) <= RUN_NOTHING, (slug, view)


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["zh-en", "t5-small", "shakespeare", "Qwen3-0.6B"])
def test_a_link_may_put_any_number_of_a_view_at_either_end_of_its_range(host, name):
    """Many at once, since what breaks is usually a pair, such as many heads in a narrow model."""
    ranges = {one.name: one.metadata.get("range") for one in fields(Parameters)}
    ranges = {key: ends for key, ends in ranges.items() if ends and key not in PRESENTATION}
    for seed in range(3):
        dice = random.Random(f"{name} {seed}")
        query = {key: str(dice.choice(ends)) for key, ends in ranges.items()}
        for slug, view in VIEWS:
            link = query | {"model": name, "view": view, "text": "a b", "method": "top-p"}
            assert_draws_or_says_why_not(render(Address(slug, link), host))


@pytest.mark.parametrize("name", ["shakespeare", "t5-small", "Qwen3-0.6B", "bert-base-uncased"])
def test_the_sliders_resize_every_kind_of_model(host, name):
    for d_model, heads in ((32, 1), (32, 32), (96, 3)):
        sizes = {"d_model": str(d_model), "heads": str(heads), "layers": "1"}
        page = render(Address("model", {"model": name, "view": "sizes"} | sizes), host)
        rows = {row[0]: row[1] for row in first_picture(page)["rows"]}
        assert (rows["d_model"], rows["heads"]) == (d_model, heads)


def another_head(monkeypatch):
    monkeypatch.setattr(State, "site", property(lambda s: Site(s.kind, s.layer - 1, s.head)))


def no_switches(monkeypatch):
    monkeypatch.setattr(State, "switches", ())


@pytest.mark.parametrize("plant", [another_head, no_switches])
def test_a_planted_fault_is_found(host, monkeypatch, plant):
    link = {"model": "dates", "text": "3 May 2021", "off": "scale"}
    assert sweep(host, [("attention", "query")], **link) == set()
    plant(monkeypatch)
    with pytest.raises(pytest.fail.Exception, match=r"attention/query, pair \d: Tensor-likes"):
        sweep(host, [("attention", "query")], **link)


@pytest.mark.parametrize(
    "name", ["dates", *(pytest.param(name, marks=pytest.mark.thorough) for name in SAVED)]
)
def test_each_view_is_saved_with_its_picture_in_every_language(host, name):
    for slug, view in VIEWS:
        query = {"model": name, "view": view, "lang": "zh", "open": "concat"}
        address = Address(slug, query | {"max_new_tokens": "20"})
        packed = re.search(r'id="scenes">(.*?)<', page_file(address, host))[1]
        scenes = json.loads(gzip.decompress(base64.b64decode(packed)), parse_constant=pytest.fail)
        assert [scene["state"]["lang"] for scene in scenes] == ["zh", "en"]
        shown = {one.path for one in pictures(render(address, host).blocks) if one.name != "notes"}
        for scene in scenes:
            saved = {one["script"] for one in scene["views"]}
            if slug == "heads":  # a file holds every kind of attention, and both ways to see it
                shown = {re.sub("/(heads|find)$", "/atlas", path) for path in shown}
            assert saved >= (shown or {"web/draw/notice"}), (slug, view)
