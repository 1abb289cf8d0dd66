"""What the lessons say about the shipped models, checked on those models."""

import pytest
import torch

from tests.steps import address_of
from transformer import lessons
from transformer.chapters.heads import table
from transformer.chapters.masks import masks
from transformer.chapters.model import follow
from transformer.chapters.positions import order as positions
from transformer.page.host import Host
from transformer.page.page import resolve
from transformer.page.requests import request_of
from transformer.page.state import read_state
from transformer.runs.doubt import RULE
from transformer.runs.sites import Site
from transformer.runs.switches import Switch, edits_for

LANG = {"zh-en": "zh", "en-de": "en"}
LIBRARY = {"zh-en": ("library", set("图书馆")), "en-de": ("Bibliothek", {"library"})}


def example_of(name, which):
    return lessons.read("examples")[name]["sentences"][which]


def example(name, which):
    return example_of(name, which)["text"]


def shown(name, page, query):
    state, _ = read_state({key: str(value) for key, value in query.items()}, page, "en")
    assert state.model == name
    return state, Host().results([request_of(state, Host())])[0].trace


def at_step(name, step, revealed=False):
    """The state and the trace that a step of a shipped lesson shows."""
    address = address_of(LANG[name], step, revealed)
    return shown(name, address.page, address.query)


def at_place(name, page, **link):
    """The same for a link of a question, on the first example."""
    query = resolve({"example": "first"} | link, name)
    return shown(name, page, {key: value for key, value in query.items() if value is not None})


def head_of(state, trace, point="weights"):
    return trace[state.site.point(point)][state.site.head]


def looks(name, model, which):
    """For each token written for an example: it, and the source position that it weighs most."""
    state, _ = read_state({"model": name}, "", "en")
    trace = model.run(example(name, which))
    return trace, list(zip(trace.predicted, head_of(state, trace).argmax(-1).tolist(), strict=True))


def without(model, code):
    return edits_for([Switch.parse(code, model.config)], model.config)


@pytest.mark.parametrize(
    "which", ["first", "reordering", "repeated", "dependency", "pronoun", "it", "biting"]
)
def test_the_examples_come_out_right(name, model, which):
    entry = example_of(name, which)
    assert model.run(entry["text"]).output == entry["means"]


def test_the_failure_is_a_word_for_word_failure(name, model):
    literal = {"zh-en": "vinegar", "en-de": "Katzen"}[name]
    state, trace = at_step(name, "training")
    assert literal in trace.output
    means = lessons.read("examples")[name]["sentences"]["failure"]["means"]
    assert model.run(state.text, means).confidence().min() < 0.05


def test_the_last_word_reaches_back_across_the_sentence(name, model):
    word, source = {"zh-en": ("yesterday", "昨天"), "en-de": ("verkaufen", "sell")}[name]
    trace, pairs = looks(name, model, "reordering")
    assert pairs[-3][0] == word and trace.source[pairs[-3][1]] in source


def test_each_repeated_word_finds_its_own(name, model):
    word, places = {"zh-en": ("friend", [{2, 3}, {7, 8}]), "en-de": ("Katze", [{1}, {4}])}[name]
    found = [at for token, at in looks(name, model, "repeated")[1] if token == word]
    assert all(at in place for at, place in zip(found, places, strict=True))


def test_the_girl_is_fetched_from_the_eighth_place(zh_en):
    assert dict(looks("zh-en", zh_en, "dependency")[1])["girl"] in (7, 8)


def test_who_takes_its_nouns_gender(en_de):
    texts = [example("en-de", "pronoun").replace("girl", noun) for noun in ("man", "woman", "girl")]
    assert [output.split(", ")[1][:3] for output in en_de.translate(texts)] == ["der", "die", "das"]


@pytest.mark.parametrize(
    ("pronoun", "nouns"),
    [("er", "table chair computer"), ("sie", "lamp bag camera"), ("es", "book car bed")],
)
def test_it_takes_its_nouns_gender(en_de, pronoun, nouns):
    texts = [example("en-de", "it").replace("table", noun) for noun in nouns.split()]
    assert all(f"und {pronoun} ist kaputt" in output for output in en_de.translate(texts))


def test_attention_opens_on_a_pronoun_that_reads_its_noun(name, model):
    state, _ = read_state({"model": name}, "attention", "en")
    trace = model.run(state.opening)
    weights = head_of(state, trace)[trace.source.index(example_of(name, "it")["asks"])]
    assert trace.source[weights.argmax()] == {"zh-en": "猫", "en-de": "table"}[name]


def test_one_word_comes_out_in_two_senses(name, model):
    entry = example_of(name, "senses")
    first, second = model.translate([entry["text"], entry["other"]["context"]])
    assert first == entry["means"] and {"zh-en": "spent", "en-de": "Flussufer"}[name] in second


def test_who_bit_whom_follows_from_the_order(zh_en, en_de):
    texts = ["The dog bit the man.", "The man bit the dog."]
    assert zh_en.translate(["狗咬了男人。", "男人咬了狗。"]) == texts
    assert en_de.translate(texts) == ["Der Hund biss den Mann.", "Der Mann biss den Hund."]


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("你好", "Hello"),
        ("谢谢你", "Thank you"),
        ("注意力就是你所需要的一切。", "Attention is all you need"),
        ("請跟著我", "Please follow me"),
    ],
)
def test_the_first_things_that_a_class_types(zh_en, text, means):
    assert zh_en.run(text).output.rstrip(".!") == means


def test_one_very_unsure_token_is_enough_for_doubt():
    assert RULE.unsure([0.9] * 20) == []
    assert RULE.unsure([0.9] * 20 + [0.05]) == [20]
    assert RULE.unsure([0.35, 0.9, 0.35, 0.35]) == [0, 2, 3]


def test_pages_open_on_the_head_that_measured_best(name):
    aligned = torch.tensor(table.recorded(name)["heads"]["aligned"]["cross"])
    layer, head = lessons.read("examples")[name]["heads"]["cross"]
    assert aligned[layer - 1, head - 1] == aligned.max()


def test_the_query_for_library_reads_mostly_library(name):
    state, trace = at_place(name, "attention", view="query", at="library")
    word, source = LIBRARY[name]
    weights = head_of(state, trace)[state.query - 1]
    assert trace.predicted[state.query - 1] == word
    assert trace.source[weights.argmax()] in source
    assert weights[[token in source for token in trace.source]].sum() > 0.6


def test_without_scaling_one_key_takes_nearly_all(name):
    before, after = (head_of(*at_step(name, "scale", revealed)) for revealed in (False, True))
    query = at_step(name, "scale")[0].query - 1
    assert before[query].max() < 0.6 < 0.9 < after[query].max()


def test_one_head_looks_at_the_previous_token(name):
    weights = head_of(*at_place(name, "heads", view="grid", at="previous"))
    on_the_stripe = weights.argmax(-1)[1:] == torch.arange(len(weights) - 1)
    assert on_the_stripe.float().mean() > 0.7


def test_the_clearest_head_can_go_and_the_translation_stays(name):
    opening, intact = at_place(name, "heads", view="grid", kind="cross")
    state, edited = at_place(name, "heads", view="grid", at="pointer_off")
    assert opening.site == state.site == state.pointer
    assert head_of(state, edited, "heads").count_nonzero() == 0
    assert edited.output == intact.output
    assert 0 < (edited.confidence() - intact.confidence()).abs().max() < 0.15


def test_most_neurons_stay_silent_and_tokens_differ(name):
    state, trace = at_step(name, "ffn")
    fires = trace[Site(state.sublayer, state.layer - 1).point("activation")] > 0
    assert fires.any(-1).all() and fires.float().mean(-1).max() < 0.5
    assert len(fires.unique(dim=0)) == len(fires)


def test_a_later_word_moves_earlier_positions_only_without_the_causal_mask(name, model):
    _, trace = at_place(name, "masks", view="future")
    pair = (trace.given, trace.written), masks.swapped(model, trace)
    sealed, leaky = (
        masks.future(model, *(model.record([s], [w], edits)[0] for s, w in pair)).data
        for edits in ({}, without(model, "causal"))
    )
    at = sealed["at"]
    assert sealed["change"][:at].tolist() == [0] * at and sealed["change"][at] > 0.1
    assert leaky["change"][:at].min() > 0.01


def test_padding_changes_the_short_sentence_only_without_its_mask(name, model):
    alone = [model.run(example(name, "first")), model.run(lessons.read("examples")[name]["second"])]
    short = alone[1]
    masked = model.record([one.given for one in alone], [one.written for one in alone])[1]
    assert masked["decoder.0.cross.weights"][..., len(short.source) :].count_nonzero() == 0
    assert torch.allclose(masked.confidence()[: len(short.target)], short.confidence(), atol=1e-5)
    assert model.vocabulary.text(model.write(masked.source_tokens)) == short.output
    assert (
        model.vocabulary.text(model.write(masked.source_tokens, without(model, "padding")))
        != short.output
    )


def test_without_positions_a_shuffle_only_permutes(name, model):
    for revealed in (False, True):
        state, trace = at_place(name, "positions", view="shuffle", off="positions" * revealed)
        order = positions.shuffled_order(trace.source_tokens, state.seed, range(len(trace.source)))
        edits = edits_for(state.switches, model.config)
        [other] = model.record([[trace.given[at] for at in order]], [trace.written], edits)
        change = positions.shuffle(model, trace, other, state.switches, {}).data["change"]
        assert change.max() < 5e-4 if revealed else change.min() > 0.1


def test_following_a_word_ends_in_predicting_its_translation(name, model):
    state, trace = at_step(name, "follow")
    word, source = LIBRARY[name] if name == "en-de" else ("yesterday", "昨天")
    data = follow.journey(model, trace, state.side, state.token).data
    assert trace.source[data["followed"]["source"]] in source
    assert data["stops"][-1]["list"][0]["token"]["text"] == word


@pytest.mark.parametrize(
    "code",
    ["head.cross", "head", "scale", "residual.encoder.1", "residual", "norm", "ffn", "positions"],
)
def test_a_switch_changes_the_translation_and_all_stays_finite(name, model, code):
    text = example(name, "reordering" if code == "scale" else "first")
    edited = model.run(text, edits=without(model, code))
    assert edited.output != model.run(text).output
    assert all(tensor.isfinite().all() for tensor in edited.values())


def test_early_layers_echo_and_the_surest_predictions_are_near_90_percent(name, model):
    trace = model.run(example(name, "reordering"))
    first = model.network.logits(trace["decoder.0.ffn.norm"]).argmax(-1)
    assert (first == torch.tensor([token.id for token in trace.target_tokens])).float().mean() > 0.3
    assert 0.85 < trace.confidence().quantile(0.75) < 0.98


def test_some_decoder_head_parks_its_weight_on_the_start_token(name, model):
    trace = model.run(example(name, "first"))
    weights = torch.cat([trace[f"decoder.{layer}.self.weights"] for layer in range(6)])
    assert weights[:, 3:, 0].mean(-1).max() > 0.5
