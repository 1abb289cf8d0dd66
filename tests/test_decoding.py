from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from transformer.model.config import END, START
from transformer.model.decoding import Beam, Drafts, TokenByToken, write
from transformer.model.parts.sampling import Sampler

sources = st.lists(st.integers(4, 19), min_size=1, max_size=8).map(lambda ids: torch.tensor([ids]))
CHANCES = torch.tensor([0.1, 0.5, 0.15, 0.25])


def searched(network, source, search, use_cache=True):
    list(write(Drafts(network, source, use_cache=use_cache), [search]))
    return search


@given(sources)
def test_greedy_and_beam_of_one_agree_with_and_without_a_cache(tiny, source):
    expected = searched(tiny, source, TokenByToken(8), use_cache=False).best()
    assert searched(tiny, source, TokenByToken(8)).best() == expected
    for use_cache in (True, False):
        assert list(searched(tiny, source, Beam(8, 1), use_cache).best()) == expected


@pytest.mark.parametrize("text", ["我昨天在图书馆见到了她。", "如果明天下雨，我们就不去公园了。"])
def test_the_cache_does_not_change_a_real_search(zh_en, text):
    source = torch.tensor([[token.id for token in zh_en.read(text)]])
    cached, plain = (
        searched(zh_en.network, source, Beam(30, 4), use).steps for use in (True, False)
    )
    assert [[h.ids for h in step] for step in cached] == [[h.ids for h in step] for step in plain]
    cached, plain = (
        searched(zh_en.network, source, TokenByToken(30), use) for use in (True, False)
    )
    assert cached.best() == plain.best()


def test_a_wide_beam_finds_what_trying_everything_finds(tiny):
    source = torch.tensor([[4, 5, 6]])

    def score(ids):
        logs = tiny(source, torch.tensor([[START, *ids[:-1]]]))[0].log_softmax(-1)
        return logs[range(len(ids)), ids].sum().item() / ((5 + len(ids)) / 6) ** 0.6

    everything = [(*ids, END) for size in range(3) for ids in product(range(3, 20), repeat=size)]
    steps = searched(tiny, source, Beam(3, 6000)).steps
    finished = [h for step in steps for h in step if h.finished]
    assert {h.ids: h.score() for h in finished} == pytest.approx(
        {i: score(i) for i in everything}, abs=1e-4
    )


def test_decoding_ends_and_says_that_it_hit_the_limit(zh_en):
    def never_end(logits):
        logits[:, END] = -1e9
        return logits

    trace = zh_en.run("你好。", edits={"logits": never_end})
    assert trace.hit_limit
    assert len(trace.predicted) == 2 * 3 + 12
    assert not zh_en.run("你好。").hit_limit


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        (Sampler(), [0.1, 0.5, 0.15, 0.25]),
        (Sampler(temperature=0), [0, 1, 0, 0]),
        (Sampler(temperature=1e-30), [0, 1, 0, 0]),
        (Sampler(temperature=0.5), [0.01 / 0.345, 0.25 / 0.345, 0.0225 / 0.345, 0.0625 / 0.345]),
        (Sampler(top_k=2), [0, 2 / 3, 0, 1 / 3]),
        (Sampler(top_p=0.8), [0, 5 / 9, 1.5 / 9, 2.5 / 9]),
        (Sampler(top_p=0), [0, 1, 0, 0]),
    ],
)
def test_sampling_chances(sampler, expected):
    assert sampler.chances(CHANCES).tolist() == pytest.approx(expected, abs=1e-6)


def test_sampling_leaves_the_global_generator_alone():
    before = torch.get_rng_state()
    draws = Sampler().draw(CHANCES.expand(4000, -1), torch.Generator().manual_seed(0))
    assert (draws.bincount() / 4000).tolist() == pytest.approx(CHANCES.tolist(), abs=0.03)
    assert torch.equal(before, torch.get_rng_state())
