"""What Heads is sent of a long text, against a whole trace of the same text."""

import pytest
import torch
from torch.nn.functional import max_pool2d
from torch.testing import assert_close

from tests import hub
from tests.every_view import EveryModelHost
from tests.test_windows import LONG_TEXT, views
from transformer.chapters.heads.grid import stacked_weights
from transformer.page.address import Address
from transformer.page.export import pictures
from transformer.page.scripts import render
from transformer.runs.switches import Switch, edits_for

CASES = [("bert-base-uncased", "encoder"), ("Qwen3-0.6B", "decoder"), ("t5-small", "cross")]


@pytest.fixture(scope="module")
def host(published):
    return EveryModelHost(published)


def target_for(name):
    return hub.TEXT if name == "t5-small" else ""


def every_weight(host, name, kind, text=LONG_TEXT, off=""):
    model, request = host.loaded_apart(name), host.request(name, text, target_for(name))
    written = host.results([request])[0].trace.written
    edits = edits_for([Switch(off)] if off else [], model.config)
    return stacked_weights(model.record([request.given], [written], edits)[0], kind)


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_the_grid_has_each_blocks_largest_weight_and_one_whole_head(host, name, kind):
    data = views(host, "heads", name, kind=kind, layer=2, head=3, target=target_for(name))["heads"]
    weights = every_weight(host, name, kind)
    assert_close(data["shown"]["weights"], weights[1, 2], atol=1e-4, rtol=0)
    block = [-(-size // 20) for size in weights.shape[2:]]
    pooled = max_pool2d(weights, block, ceil_mode=True)
    assert_close(data["thumbnails"]["weights"], pooled, atol=1e-4, rtol=0)
    rows, keys = weights.shape[2:]
    assert len(data["parking"]) == keys
    reach = range(1, keys + 1) if kind == "decoder" else [keys] * rows
    assert data["shown"]["reach"].tolist() == list(reach)
    assert data["thumbnails"]["mask"].bool().all() == (kind != "decoder")


def test_a_short_source_is_drawn_whole_beside_a_long_target(host):
    data = views(host, "heads", "t5-small", "She went", kind="encoder", target=LONG_TEXT)["heads"]
    weights = every_weight(host, "t5-small", "encoder", "She went")
    assert_close(data["weights"], weights, atol=1e-4, rtol=0)


def test_a_switch_reaches_the_grid(host):
    data = views(host, "heads", "distilgpt2", layer=2, head=1, off="causal")["heads"]
    weights = every_weight(host, "distilgpt2", "decoder", off="causal")
    assert_close(data["shown"]["weights"], weights[1, 0], atol=1e-4, rtol=0)
    assert data["shown"]["weights"].triu(1).sum() > 1 and data["thumbnails"]["mask"].all()


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_find_gets_one_row_of_every_head(host, name, kind):
    data = views(host, "heads", name, view="find", kind=kind, query=3, target=target_for(name))[
        "find"
    ]["grid"]
    assert_close(data["weights"], every_weight(host, name, kind)[:, :, 2:3], atol=1e-4, rtol=0)


def test_find_follows_a_token_into_a_short_pinned_text(host):
    name, pin = "bert-base-uncased", hub.TEXT
    long, short = ([token.text for token in host.open(name).read(t)] for t in (LONG_TEXT, pin))
    at = len(long) - 1 - long[::-1].index("book")
    data = views(host, "heads", view="find", query=at + 1, pin=pin)["find"]
    assert (data["grid"]["query"], data["pinned"]["query"]) == (at, short.index("book"))
    row = every_weight(host, name, "encoder", pin)[:, :, [short.index("book")]]
    assert_close(data["pinned"]["weights"], row, atol=1e-4, rtol=0)


def test_the_table_is_about_the_whole_text(host):
    query = {"model": "bert-base-uncased", "text": LONG_TEXT, "open": "table"}
    page = render(Address("heads", query, "en"), host)
    data = next(view.data for view in pictures(page.blocks) if view.name == "table")
    weights = every_weight(host, "bert-base-uncased", "encoder")
    entropy = torch.distributions.Categorical(weights).entropy().mean(-1) / torch.tensor(2).log()
    columns = dict(zip(data["columns"], torch.tensor(data["rows"]).T, strict=True))
    assert_close(columns["entropy"], entropy.flatten(), atol=1e-3, rtol=0)
    assert_close(columns["separator"], weights[..., -1].mean(-1).flatten(), atol=1e-4, rtol=0)
