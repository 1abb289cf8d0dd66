"""Attention in tiles against plain attention."""

import math

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention

from transformer.chapters.tiles.walk import memory, walk
from transformer.model.config import Config
from transformer.model.parts.tiled import along_keys, tiled_attention
from transformer.model.parts.variant import build
from transformer.runs.model import Model
from transformer.runs.sites import KINDS, Site
from transformer.runs.switches import Switch, edits_for

MASKS = {
    "none": torch.ones(7, 10, dtype=torch.bool),
    "causal": torch.ones(7, 10, dtype=torch.bool).tril(),
    "first tiles hidden": torch.ones(7, 10, dtype=torch.bool).triu(3),
    "a row with no key": torch.ones(7, 10, dtype=torch.bool).tril(-1),
}


@pytest.mark.parametrize("mask", MASKS)
@pytest.mark.parametrize("size", [1, 3, 4, 16])
@pytest.mark.parametrize("loudness", [1, 300])  # exp(300) overflows
def test_tiles_give_torchs_attention(mask, size, loudness):
    torch.manual_seed(0)
    q, k, v = torch.randn(7, 4) * loudness, torch.randn(10, 4), torch.randn(10, 5)
    tiled = tiled_attention(q / 2, k, v, torch.where(MASKS[mask], 0, -math.inf), size)
    plain = scaled_dot_product_attention(q, k, v, MASKS[mask])
    torch.testing.assert_close(tiled, plain, atol=1e-4, rtol=0)


def test_the_running_numbers_are_those_of_all_keys_so_far():
    torch.manual_seed(0)
    q, k, v = torch.randn(3, 4), torch.randn(10, 4), torch.randn(10, 5)
    for index, (scores, running) in enumerate(along_keys(q, k, v, torch.zeros(3, 10), 4)):
        seen = q @ k[: 4 * index + 4].T
        assert scores.size(1) <= 4
        torch.testing.assert_close(running.maximum[:, 0], seen.amax(1))
        torch.testing.assert_close((running.maximum + running.total.log())[:, 0], seen.logsumexp(1))


@pytest.mark.parametrize("off", ["", "scale", "causal"])
@pytest.mark.parametrize("today", [False, True])
def test_the_page_ends_on_what_the_models_own_head_gave(en_de, today, off):
    model = en_de
    if today:
        torch.manual_seed(0)
        later = {"positions": "rotary", "kv_heads": 2, "qk_norm": True}
        config = Config(len(en_de.vocabulary), 32, 4, 16, 2, 2, **later)
        model = Model(build(config), en_de.vocabulary)
    switches = (Switch(off),) if off else ()
    edits = edits_for(switches, model.config)
    trace = model.run("I met her at the library.", "Ich habe sie dort getroffen.", edits)
    for site in (Site(kind, 1, 3) for kind in KINDS):
        data = walk(model, trace, site, switches, query=5, size=3).data
        own = trace[site.point("heads")][3, 4]
        torch.testing.assert_close(data["tiles"][-1]["output"], own, atol=1e-4, rtol=0)
        assert data["worst"] < 1e-4 < data["tiles"][0]["gap"]


def test_the_plain_grids_bytes_are_those_of_a_real_tensor(en_de):
    trace = en_de.run("I met her at the library.")
    data = memory(en_de, trace, len(trace.source)).data
    assert data["plain"] == trace["encoder.0.self.scores"].half().nbytes
    assert data["vectors"] == 4 * trace["encoder.0.self.q"].half().nbytes
