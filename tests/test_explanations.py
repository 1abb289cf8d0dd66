"""The public studies, against autograd and hooks on the models of `transformers`."""

import pytest
import torch
from pytest import approx
from torch.testing import assert_close

import transformer
from tests import hub, readers
from tests.test_families import reference
from transformer import InputError
from transformer.runs.measures import LogOdds
from transformer.runs.studies import Run, Slopes

TEXT, OTHER = "She went to the library", "She went to the milk"
GAP = "She went to the <mask> library"
# By kind: its class in `transformers`, a text, and the linear map that follows each layer's heads.
KINDS = {
    hub.GPT2: ("AutoModelForCausalLM", TEXT, "attn.c_proj"),
    hub.QWEN3: ("AutoModelForCausalLM", TEXT, "o_proj"),
    "roberta": ("AutoModelForMaskedLM", GAP, "attention.output.dense"),
    "classifier": ("AutoModelForSequenceClassification", TEXT, "out_lin"),
    "tagger": ("AutoModelForTokenClassification", TEXT, "attention.output.dense"),
    "regression": ("AutoModelForSequenceClassification", TEXT, "attention.output.dense"),
    "reward": ("AutoModelForSequenceClassification", TEXT, "o_proj"),
    "embedder": ("AutoModel", TEXT, "attention.output.dense"),
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory, published):
    made = readers.make_readers(tmp_path_factory.mktemp("readers"))
    return made | {name: published / name for name in (hub.GPT2, hub.QWEN3, hub.BERT)}


class Twins:
    """One model as we load it, and as `transformers` does, with each measure worked out by hand."""

    def __init__(self, folders, name):
        self.name, (auto, self.text, self.joiner) = name, KINDS[name]
        self.ours = transformer.load(folders[name])
        self.theirs, self.tokenizer = reference(folders[name], auto)
        self.table = self.theirs.get_input_embeddings().weight.detach()
        self.gives_words = auto.endswith("LM")
        self.target = OTHER if name == "embedder" else None

    def ids(self, text):
        return torch.tensor([token.id for token in self.ours.read(text)])

    def outcome(self, vectors, step):
        with torch.enable_grad():
            found = self.theirs(inputs_embeds=vectors[None])
            if self.name == "embedder":
                return found.last_hidden_state[0].mean(0)
            return found.logits[0, step] if found.logits.dim() == 3 else found.logits[0]

    def measure(self, step, choice=None):
        choice = choice or int(self.outcome(self.table[self.ids(self.text)], step).argmax())

        def of(vectors):
            found = self.outcome(vectors, step)
            if self.name == "embedder":
                other = self.outcome(self.table[self.ids(OTHER)], step).detach()
                return found @ other / found.norm() / other.norm()
            if self.name in ("regression", "reward"):
                return found[choice]
            p = found.double().softmax(-1)[choice]
            return p.log() if self.gives_words else (p / (1 - p)).log()

        return of

    def blanks(self):
        real = self.table[ids := self.ids(self.text)]
        is_held = torch.isin(ids, torch.tensor(self.tokenizer.all_special_ids))
        return real, torch.where(
            is_held[:, None] & (not self.gives_words), real, self.table.mean(0)
        )


@pytest.fixture(scope="module", params=KINDS)
def twins(request, folders):
    return Twins(folders, request.param)


def test_integrated_gradients_equal_a_plain_sum_of_autograds(twins):
    found = transformer.integrated_gradients(twins.ours, twins.text, twins.target, points=120)
    measure, (real, blank), count = twins.measure(found.step), twins.blanks(), 150
    total = torch.zeros_like(real)
    with torch.enable_grad():
        for middle in (torch.arange(count) + 0.5) / count:
            vectors = (blank + middle * (real - blank)).requires_grad_()
            total += torch.autograd.grad(measure(vectors), vectors)[0] / count
    expected = (total * (real - blank)).sum(1)
    assert_close(found.values, expected, atol=0.06 * float(expected.abs().max()), rtol=0)
    ends = [measure(vectors).item() for vectors in (blank, real)]
    assert [found.baseline, found.value] == approx(ends, abs=1e-3)
    assert found.values.sum().item() == approx(ends[1] - ends[0], abs=1e-3)


def test_hiding_equals_a_pass_for_each_input(twins):
    found = transformer.hide_each(twins.ours, twins.text, twins.target)
    measure, (real, blank) = twins.measure(found.step), twins.blanks()
    each = torch.eye(len(real), dtype=torch.bool)[..., None]
    expected = [(measure(real) - measure(torch.where(one, blank, real))).item() for one in each]
    assert found.values.tolist() == approx(expected, abs=1e-3)
    assert found.frame()["fall"].tolist() == found.values.tolist()
    assert list(found.frame().index) == found.tokens
    assert found.attention.sum().item() == approx(1, abs=1e-4)


def test_patching_equals_hooks(twins):
    ours, own = twins.ours, twins.ids(twins.text)
    other = twins.text.replace("She", "cat").replace("library", "milk")
    if len(ours.read(other)) != len(own):
        other = twins.text.replace("to the library", "library to the")
    named = {"token": " book", "rival": " milk"} if twins.name == "roberta" else {}
    found = transformer.patch_heads(ours, twins.text, other, **named)
    vectors, its = twins.table[own], twins.table[twins.ids(other)]
    favourites = [int(twins.outcome(one, found.step).argmax()) for one in (vectors, its)]
    favourites = twins.tokenizer("".join(named.values())).input_ids[1:-1] or favourites

    def measure(given):
        if twins.name == "embedder":
            return torch.cosine_similarity(twins.outcome(given, 0), aim, 0).item()
        if not twins.gives_words:
            return by_label(given).item()
        logits = twins.outcome(given, found.step)
        return (logits[favourites[0]] - logits[favourites[1]]).item()

    aim, by_label = twins.outcome(its, found.step), twins.measure(found.step)
    start, end = measure(vectors), measure(its)
    assert [found.start, found.end] == approx([start, end], abs=1e-3)
    [shares], width = found.shares.values(), ours.config.d_k
    joiners = [part for name, part in twins.theirs.named_modules() if name.endswith(twins.joiner)]
    for layer, head in ((0, 1), (len(joiners) - 1, 2)):
        heard, own_part = [], slice(head * width, (head + 1) * width)

        def patch(_, given, heard=heard, own_part=own_part):
            heard.append(given[0].clone())
            given[0][..., own_part] = heard[0][..., own_part]

        with joiners[layer].register_forward_pre_hook(patch):
            twins.outcome(its, found.step)
            expected = (start - measure(vectors)) / (start - end)
        assert shares[layer, head].item() == approx(expected, abs=5e-3)
    assert found.frame()["share"].iloc[0] == shares.max()


def test_each_layers_guess_is_that_of_a_model_cut_off_there(folders):
    for name, stack in (
        (hub.GPT2, "transformer.h"),
        ("classifier", "distilbert.transformer.layer"),
    ):
        twins = Twins(folders, name)
        found, layers = (
            transformer.layer_guesses(twins.ours, TEXT),
            twins.theirs.get_submodule(stack),
        )
        for layer in reversed(range(len(layers))):
            best = twins.outcome(twins.table[twins.ids(TEXT)], -1).softmax(-1).max(-1)
            assert found.ids[-1, layer] == best.indices
            assert found.probabilities[-1, layer].item() == approx(best.values.item(), abs=1e-4)
            del layers[layer]
        assert found.frame()["guess"].iloc[-1] == found.guesses[-1][-1]


def test_found_heads_are_ranked_by_the_weights_of_transformers(folders):
    twins, text = Twins(folders, "roberta"), "She book went to the library"
    found = transformer.find_heads(twins.ours, text, "library", "book")
    weights = twins.theirs(twins.ids(text)[None], output_attentions=True).attentions
    expected = torch.cat(weights)[:, :, 6, 2]
    assert_close(found.weights, expected, atol=1e-4, rtol=0)
    assert found.frame().index[0] == divmod(int(expected.argmax()), 4)
    assert transformer.find_heads(twins.ours, GAP).query == 5
    assert (
        transformer.find_heads(transformer.load(folders[hub.BERT]), "the Cat", key="cat").key == 2
    )  # c ##a ##t


def test_a_translators_token_is_named_and_repeated_ones_keep_their_rows(zh_en, en_de):
    found = transformer.hide_each(zh_en, "妈妈喜欢猫。", token="cats")
    assert list(found.frame().index) == [*"妈妈喜欢猫。"] and found.explains == "cats"
    assert found.frame()["fall"].idxmax() == "猫" and "'猫' +" in repr(found)
    assert transformer.hide_each(zh_en, "我喜欢猫。", step="cats", token="dogs").explains == "dogs"
    with pytest.raises(InputError, match="'dogs' is not there"):
        transformer.hide_each(zh_en, "我喜欢猫。", token="dogs")
    heads = transformer.find_heads(en_de, "I like tea.", "Tee")
    assert (heads.kind, heads.key) == ("cross", 2) and heads.weights.max() > 0.8
    guesses = transformer.layer_guesses(en_de, "I like tea.")
    assert [column[-1] for column in guesses.guesses] == en_de.run("I like tea.").predicted


def test_any_token_or_label_can_be_asked_about(folders):
    gpt, tagger = Twins(folders, hub.GPT2), Twins(folders, "tagger")
    [milk] = gpt.tokenizer(" milk").input_ids
    expected = gpt.measure(-1, milk)(gpt.table[gpt.ids(TEXT)]).item()
    for found in (
        transformer.hide_each(gpt.ours, TEXT, token=" milk"),
        transformer.hide_each(gpt.ours, TEXT, "milk to the cat"),
    ):
        assert found.explains == "milk" and found.value == approx(expected, abs=1e-4)
    found = transformer.hide_each(tagger.ours, TEXT, token="went", label="b-loc")
    assert (found.step, found.explains) == (2, "B-LOC")
    assert found.value == approx(
        tagger.measure(2, 3)(tagger.table[tagger.ids(TEXT)]).item(), abs=1e-4
    )


def test_with_no_gap_a_token_is_the_one_that_bert_reads(folders):
    model = transformer.load(folders["roberta"])
    assert transformer.hide_each(model, TEXT, token="went").step == 2
    assert transformer.hide_each(model, GAP, token="went").step == 5


def test_the_second_text_of_a_pair_may_be_the_one_that_differs(folders):
    model = transformer.load(folders["regression"])
    found = transformer.patch_heads(model, "a book", ("a book", OTHER), TEXT, label=0)
    ends = [model.run("a book", second)["logits"][0].item() for second in (TEXT, OTHER)]
    assert [found.start, found.end] == approx(ends, abs=1e-4)


def test_of_a_long_text_a_stretch_is_hidden_and_that_is_said(folders):
    model, text = transformer.load(folders["classifier"]), " ".join([hub.TEXT] * 5)
    some, every = (transformer.hide_each(model, text, positions=p) for p in (None, slice(None)))
    hidden = some.values.isfinite()
    assert hidden.sum() == 16 and "only `positions` range(" in repr(some)
    assert every.values.isfinite().all() and "only" not in repr(every)
    assert_close(some.values[hidden], every.values[hidden], atol=1e-4, rtol=0)


def test_a_long_texts_slopes_are_autograds_though_its_attention_is_kept_small(folders):
    twins = Twins(folders, "classifier")
    twins.text = " ".join([hub.TEXT] * 15)
    (real, blank), given = twins.blanks(), tuple(twins.ours.read(twins.text))
    study = Slopes(LogOdds(0, 1, has_rivals=True), (0.5,), held=(0, len(given) - 1))
    [found] = study(Run(twins.ours, given, (), {}))["slopes"]
    with torch.enable_grad():
        vectors = ((blank + real) / 2).requires_grad_()
        [gradient] = torch.autograd.grad(twins.measure(0, 1)(vectors), vectors)
    expected = (gradient * (real - blank)).sum(1)
    assert len(given) > 300
    assert_close(found, expected, atol=2e-3 * float(expected.abs().max()), rtol=0)


@pytest.mark.parametrize(
    ("name", "study", "options", "message"),
    [
        ("answerer", "hide_each", {}, "nothing on top"),
        ("embedder", "layer_guesses", {}, "no guess"),
        ("classifier", "hide_each", {"label": "good"}, "no label 'good'.*LABEL_2"),
        ("classifier", "hide_each", {"label": 3}, "no label 3"),
        ("classifier", "hide_each", {"token": "She"}, "one answer for the whole text"),
        ("classifier", "hide_each", {"positions": range(5, 99)}, "within the 8 that"),
        ("classifier", "hide_each", {"positions": slice("She", 3)}, "within the 8 that"),
        ("classifier", "integrated_gradients", {"points": 2}, "9 or more, not 2"),
        ("classifier", "patch_heads", {"other": "the cat"}, "has 8, and the second 6"),
        ("classifier", "patch_heads", {"other": "She went to the the library"}, "no difference"),
        ("classifier", "find_heads", {"kind": "cross"}, r"\('encoder'\), not 'cross'"),
        ("classifier", "find_heads", {"query": "the"}, "more than once.* 4, 5"),
        ("classifier", "find_heads", {"key": "dog"}, "key='dog' is not there"),
        ("tagger", "hide_each", {"step": 8}, "from 0 to 7, not 8"),
        ("tagger", "hide_each", {"step": 1.0}, "from 0 to 7, not 1.0"),
        ("tagger", "hide_each", {"step": 1, "token": "went"}, "only one"),
        (hub.GPT2, "hide_each", {"label": "x"}, "has no labels"),
        (hub.GPT2, "hide_each", {"token": "zebra"}, "not one token"),
        (hub.GPT2, "hide_each", {"token": 7}, "given as step"),
    ],
)
def test_a_bad_argument_is_named(folders, name, study, options, message):
    model = transformer.load(folders[name])
    with pytest.raises(InputError, match=message) as refusal:
        getattr(transformer, study)(model, "She went to the the library", **options)
    assert refusal.value.worded("zh") != refusal.value.worded("en")


def test_a_name_is_not_a_model():
    with pytest.raises(InputError, match="load returns, not str"):
        transformer.integrated_gradients("gpt2", TEXT)


@pytest.mark.download
def test_real_classifiers_credit_the_words_that_a_reader_would():
    sentiment = transformer.load("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    text = "I watched a wonderful film on Tuesday."
    for study in (transformer.integrated_gradients, transformer.hide_each):
        found = study(sentiment, text)
        assert (found.explains, found.tokens[found.values.argmax()]) == ("POSITIVE", "wonderful")
    assert_close(transformer.hide_each(sentiment, text, label="NEGATIVE").values, -found.values)
    names = transformer.load("dslim/bert-base-NER")
    for text, label, clue in (
        ("We flew to Jordan last week.", "B-LOC", ("flew", "to")),
        ("We met Mr Jordan last week.", "B-PER", ("met", "Mr")),
    ):
        found = transformer.integrated_gradients(names, text, token="Jordan")
        context = found.frame()["integrated_gradients"].drop("Jordan")
        assert found.explains == label and context.idxmax() in clue
