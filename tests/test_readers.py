"""RoBERTa, DistilBERT and the tops of every family, against `transformers`."""

import json
import shutil
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

import transformer
from tests import hub, readers
from tests.test_families import change, reference
from transformer import lessons
from transformer.cli import main
from transformer.families import hub as fetching
from transformer.families.folder import describe, read_folder
from transformer.page.address import Address
from transformer.page.host import Host
from transformer.page.scripts import render
from transformer.runs.excerpt import Window, spans_of
from transformer.runs.request import Request
from transformer.runs.sites import stack_output, stacks
from transformer.runs.switches import Switch, edits_for

CLOSE = {"atol": 1e-4, "rtol": 0}
ENCODERS = ["Bert", "Roberta", "XLMRoberta", "DistilBert"]
DECODERS = ["GPT2", "Llama", "Qwen3"]
TEXTS = [
    ["She borrowed a book."],
    ["Where is the cat?", "In the library, 北京."],
    [" 我喜欢🦊和鱻。 ３ I don’t\u200b know\n"],
    ["<s> <b>a</b>  <pad> a <mask>, [MASK]"],
]
AUTO = {"output layer": "MaskedLM", "labels": "SequenceClassification"}
AUTO["token labels"] = "TokenClassification"


def assert_matches(place, texts=TEXTS):
    ours = transformer.load(place)
    auto = f"AutoModelFor{AUTO[ours.top.kind]}" if ours.top.kind in AUTO else "AutoModel"
    (theirs, tokenizer), [stack] = reference(place, auto), stacks(ours.config)
    for one in texts:
        trace, given = ours.run(*one), tokenizer(*one, return_tensors="pt")
        assert [token.id for token in trace.given] == given.input_ids[0].tolist()
        found = theirs(**given, output_attentions=True, output_hidden_states=True)
        assert len(found.attentions) == ours.config.encoder_layers + ours.config.decoder_layers
        for layer, weights in enumerate(found.attentions):
            assert_close(trace[f"{stack}.{layer}.self.weights"], weights[0], **CLOSE)
        last = trace[stack_output(ours.config, stack)]
        assert_close(last, found.hidden_states[-1][0], atol=1e-4, rtol=1e-5)
        assert ("logits" in trace) == ("logits" in found)
        if "logits" in trace:
            assert_close(trace["logits"], found.logits[0], atol=1e-4, rtol=1e-5)
    return ours, theirs, tokenizer


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return readers.make_readers(tmp_path_factory.mktemp("readers"))


@pytest.mark.parametrize(
    "architecture",
    [
        *(f"{family}For{task}" for family in ENCODERS for task in AUTO.values()),
        *(
            f"{family}For{task}Classification"
            for family in DECODERS
            for task in ("Sequence", "Token")
        ),
    ],
)
def test_each_family_with_each_top_matches_transformers(tmp_path, caplog, architecture):
    ours, theirs, _ = assert_matches(readers.make(tmp_path, architecture))
    assert sum(weights.numel() for weights in ours.network.parameters()) == theirs.num_parameters()
    assert ours.labels == (() if architecture.endswith("LM") else ("LABEL_0", "LABEL_1"))
    assert ours.has(describe(tmp_path).top) and ours.not_run is None
    assert ours.has("output layer") == describe(tmp_path).has_head == architecture.endswith("LM")


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        ("DistilBertForMaskedLM", {"sinusoidal_pos_embds": True, "activation": "relu"}),
        ("RobertaForMaskedLM", {"hidden_act": "relu", "type_vocab_size": 2}),
        ("RobertaForMaskedLM", {"tokenizer": "Bert", "pad_token_id": 0, "type_vocab_size": 2}),
        ("BertForSequenceClassification", {"dtype": torch.bfloat16, "num_labels": 5}),
        ("BertForMaskedLM", {"tokenizer": "XLMRoberta"}),
        ("BertForSequenceClassification", {"tie_word_embeddings": False}),
        ("DistilBertForTokenClassification", {"tie_word_embeddings": False}),
        ("RobertaModel", {"tie_word_embeddings": False}),
        ("RobertaModel", {}),
        ("LlamaModel", {}),
    ],
)
def test_so_do_other_options(tmp_path, architecture, options):
    assert_matches(readers.make(tmp_path, architecture, **options))


def test_a_decoders_classifier_reads_the_last_token_that_is_not_its_padding(tmp_path):
    readers.make(tmp_path, "GPT2ForSequenceClassification", pad_token_id=5)
    assert_matches(tmp_path, [["a<|endoftext|> cat<|endoftext|>"], ["<|endoftext|>"]])


def test_labels_may_be_counted_and_not_named(tmp_path):
    config = readers.make(tmp_path, "BertForSequenceClassification", num_labels=3) / "config.json"
    kept = {k: v for k, v in json.loads(config.read_text()).items() if "label" not in k}
    config.write_text(json.dumps(kept | {"num_labels": 3}))
    assert assert_matches(tmp_path)[0].labels == ("LABEL_0", "LABEL_1", "LABEL_2")


@pytest.mark.parametrize(
    "options",
    [
        {"id2label": {0: "bad", 1: "fair", 2: "good"}},
        {"num_labels": 1},
        {"num_labels": 3, "problem_type": "multi_label_classification"},
        {"num_labels": 1, "problem_type": "regression"},
    ],
)
def test_probabilities_and_gradients_are_those_of_the_pipeline(tmp_path, options):
    import transformers

    ours = transformer.load(readers.make(tmp_path, "BertForSequenceClassification", **options))
    pipeline = transformers.pipeline("text-classification", str(tmp_path), top_k=None)
    [ranked], trace = pipeline("the cat"), ours.run("the cat")
    scores = torch.tensor([{one["label"]: one["score"] for one in ranked}[n] for n in ours.labels])
    best, gradients = int(scores.argmax()), ours.gradients("the cat")
    if options.get("problem_type") == "regression":
        assert "probabilities" not in trace and gradients["logits"].tolist() == [-1]
        assert float(trace.output) == pytest.approx(scores.item(), rel=1e-3)
        return
    assert_close(trace["probabilities"], scores, **CLOSE)
    assert [trace.output] == ours.translate("the cat") == [ranked[0]["label"]]
    assert gradients.loss == pytest.approx(-scores[best].log().item(), abs=1e-4)
    assert gradients["logits"][best] == pytest.approx(scores[best].item() - 1, abs=1e-4)
    assert gradients["encoder.embedding"].abs().sum() > 0


def test_a_cross_encoder_may_ask_for_a_sigmoid(tmp_path):
    asked = {"sentence_transformers": {"activation_fn": "torch.nn.modules.activation.Sigmoid"}}
    readers.make(tmp_path, "BertForSequenceClassification", problem_type="regression", **asked)
    trace = transformer.load(tmp_path).run("a cat", target="the milk")
    assert_close(trace["probabilities"], trace["logits"].sigmoid())


def test_a_token_classifier_spells_out_its_names(folders):
    tagger = transformer.load(folders["tagger"])
    assert tagger.run("She went to Rome").source[3:7] == ["to", "␣", "R", "o"]

    def labelled(*numbers):
        logits = torch.nn.functional.one_hot(torch.tensor(numbers), 5)
        return tagger.run("She went to Rome", edits={"logits": lambda _: logits}).output

    assert labelled(1, 1, 2, 0, 3, 3, 0, 1, 4, 4) == "She went → PER; Rome → LOC"
    assert labelled(0, 1, 1, *[0] * 7) == "She → PER; went → PER"
    assert labelled(*[0] * 10) == "O"


@pytest.mark.parametrize(("last", "alone"), ["ES", "LU"])
def test_so_does_one_that_marks_where_a_name_ends(tmp_path, last, alone):
    tags = dict(enumerate(["O", "B-PER", f"{last}-PER", f"{alone}-PER"]))
    tagger = transformer.load(readers.make(tmp_path, "BertForTokenClassification", id2label=tags))
    logits = torch.eye(4)[[0, 1, 2, 3, 0, 0]]
    trace = tagger.run("a b c d", edits={"logits": lambda _: logits})
    assert trace.output == "a b → PER; c → PER"


def test_an_output_layer_that_is_not_tied_is_refused_from_its_config(tmp_path):
    readers.make(tmp_path, "DistilBertForMaskedLM", tie_word_embeddings=False)
    with pytest.raises(transformer.InputError, match="tie_word_embeddings false"):
        transformer.load(tmp_path)


def test_a_path_beside_a_models_folder_is_told_what_to_give(folders):
    with pytest.raises(transformer.InputError, match="Give its folder instead"):
        transformer.load(folders["classifier"] / "model.safetensors")
    with pytest.raises(transformer.InputError, match="Give the folder that has one"):
        transformer.load(folders["classifier"].parent)


def test_train_says_that_it_takes_no_published_model(folders, tmp_path, capsys):
    base, out = str(folders["classifier"]), str(tmp_path / "mine.safetensors")
    assert main(["train", "reverse", "--from", base, "--out", out]) == 1
    assert "Published models are not trained here" in capsys.readouterr().err


def test_a_notebook_shows_the_name_of_a_top_that_is_not_run(folders):
    assert "BertForQuestionAnswering" in repr(transformer.load(folders["answerer"]).not_run)


@pytest.mark.parametrize("name", ["classifier", "roberta", "embedder"])
def test_evaluate_refuses_a_model_that_writes_nothing(folders, name, capsys):
    assert main(["evaluate", "--model", str(folders[name]), "reverse"]) == 1
    assert "only reads a text" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["roberta", "classifier", "tagger", "reward", "embedder"])
def test_a_row_of_a_batch_is_as_if_alone_and_a_switch_reaches_the_top(folders, name):
    model, point = read_folder(folders[name], lean=True), "pooled" if name[0] == "e" else "logits"
    off = (Switch("head", stacks(model.config)[0], 1, 2),)
    cases = [("the cat", ()), (hub.TEXT, ()), ("the cat", off)]
    requests = [Request("m", tuple(model.read(text)), (), switches) for text, switches in cases]
    traces = [result.trace for result in Host({"m": model}).results(requests)]
    for trace, (text, switches) in zip(traces, cases, strict=True):
        alone = model.run(text, edits=edits_for(switches, model.config))
        assert (trace.output, trace.predicted) == (alone.output, alone.predicted)
        for one in alone.keys() & {"logits", "probabilities", "pooling", "pooled"}:
            assert_close(trace[one], alone[one], **CLOSE)
    assert not torch.allclose(traces[0][point], traces[2][point])


@pytest.mark.parametrize("name", ["classifier", "tagger", "reward", "embedder"])
def test_a_top_reads_all_of_a_long_text_though_a_page_gets_an_excerpt(folders, name):
    host, text = Host({"m": (model := transformer.load(folders[name]))}), f"{hub.TEXT} " * 5
    request, alone = host.request("m", text), model.run(text)
    [trace] = [result.trace for result in host.results([replace(request, window=Window(40, 40))])]
    assert (
        len(trace.source or trace.target) < 80 < len(alone.given) and trace.output == alone.output
    )
    point, rows = "pooled" if name == "embedder" else "logits", spans_of(trace).source
    assert_close(trace[point], alone[point][rows] if name == "tagger" else alone[point], **CLOSE)
    if model.labels:
        assert_close(trace.confidence(), alone.confidence()[rows if name == "tagger" else [0]])


def test_pieces_are_labelled_and_spelled_as_typed(folders):
    embedder, roberta = (transformer.load(folders[name]) for name in ("embedder", "roberta"))
    trace = embedder.run("She went to 北京🦊, the cat's.", target="a book")
    assert trace.source[:9] == ["<s>", "She", "went", "to", "␣", "北", "京", "🦊", ","]
    assert [token.text for token in trace.given if not token.known] == ["🦊"]
    assert trace.output == "She went to 北京🦊, the cat's. a book"
    for text in ("北<mask>京", "the <mask>, a <mask> cat"):
        filled = [embedder.read("北")[2] if t.is_mask else t for t in embedder.read(text)]
        assert embedder.vocabulary.text(filled) == text.replace(" <", "<").replace("<mask>", "北")
    trace = roberta.run("She 爱", target="a book")
    assert trace.source[3:] == ["爱 1/3", "爱 2/3", "爱 3/3", "</s>", "</s>", "a", "book", "</s>"]
    assert trace.output == "She 爱 a book"


def test_a_tokenizer_that_is_saved_whole_need_not_name_its_mask(folders, tmp_path):
    folder = shutil.copytree(folders["roberta"], tmp_path / "m")
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    assert transformer.load(folder).vocabulary.mask.text == "<mask>"


def test_in_the_app_a_gap_is_written_either_way(folders):
    host = Host({"m": (model := transformer.load(folders["roberta"]))})
    given = host.request("m", "the [MASK] went", "a <mask>").given
    assert list(given) == model.read_both("the <mask> went", "a <mask>")[0]
    assert [at for at, token in enumerate(given) if token == model.hidden(token)] == [3, 8]


def test_robertas_limit_leaves_out_the_rows_that_are_no_position(tmp_path):
    readers.make(tmp_path, "RobertaForMaskedLM", max_position_embeddings=12)
    model, *_ = assert_matches(tmp_path, [[" the" * 8]])
    with pytest.raises(transformer.InputError, match="11 tokens; the limit is 10"):
        model.run(" the" * 9)


def pooled_by_hand(states, mode):
    weights = torch.arange(1.0, len(states) + 1)
    return {
        "cls_token": states[0],
        "max_tokens": states.amax(0),
        "mean_tokens": states.mean(0),
        "mean_sqrt_len_tokens": states.sum(0) / len(states) ** 0.5,
        "weightedmean_tokens": weights @ states / weights.sum(),
        "lasttoken": states[-1],
    }[mode]


@pytest.mark.parametrize("architecture", ["BertModel", "Qwen3Model"])
def test_an_embedder_pools_in_every_way_at_once(tmp_path, architecture):
    modes = ["cls_token", "max_tokens", "mean_tokens", "mean_sqrt_len_tokens"]
    modes += ["weightedmean_tokens", "lasttoken"]
    readers.make(tmp_path, architecture)
    readers.add_modules(tmp_path, {f"pooling_mode_{mode}": True for mode in modes})
    ours, theirs, tokenizer = assert_matches(tmp_path)
    states = theirs(**tokenizer("the cat went", return_tensors="pt")).last_hidden_state[0]
    expected = torch.cat([pooled_by_hand(states, mode) for mode in modes])
    padded = ours.record([ours.read("the cat went"), ours.read(hub.TEXT)], [[], []])[0]
    assert_close(padded["pooled"], expected, **CLOSE)
    assert ours.has("pooled") and describe(tmp_path).top == "pooled"


def an_elaborate_embedder(folder):
    dense = {"in_features": 24, "out_features": 10, "bias": True}
    dense["activation_function"] = "torch.nn.modules.activation.Tanh"
    settings = {"prompts": {"query": "the book, "}, "default_prompt_name": "query"}
    return readers.add_modules(
        readers.make(folder, "DistilBertModel"),
        {"pooling_mode": "mean", "include_prompt": False},
        dense,
        "Normalize",
        reading={"max_seq_length": 12, "do_lower_case": True},
        settings=settings | {"truncate_dim": 8},
    )


def test_an_embedder_follows_its_prompt_case_limit_and_later_steps(tmp_path):
    from safetensors.torch import load_file

    ours = transformer.load(an_elaborate_embedder(tmp_path))
    theirs, tokenizer = reference(tmp_path, "AutoModel")
    states = theirs(**tokenizer("the book, a cat", return_tensors="pt")).last_hidden_state[0]
    dense = load_file(tmp_path / "2_Dense/model.safetensors")
    vector = (dense["linear.weight"] @ states[4:].mean(0) + dense["linear.bias"]).tanh()
    assert_close(ours.run("A CAT")["pooled"], (vector / vector.norm())[:8], **CLOSE)
    with pytest.raises(transformer.InputError, match="13 tokens; the limit is 12"):
        ours.run("a " * 8)
    with pytest.raises(transformer.InputError, match="is empty"):
        ours.run(" ")


@pytest.mark.parametrize(
    ("architecture", "part", "guesses"),
    [
        ("BertForQuestionAnswering", "qa_outputs", False),
        ("DistilBertForMultipleChoice", "classifier, pre_classifier", False),
        ("RobertaForMultipleChoice", "classifier", False),
        ("BertForNextSentencePrediction", "cls.seq_relationship", False),
        ("BertForPreTraining", "cls.seq_relationship", True),
        ("GPT2ForQuestionAnswering", "qa_outputs", False),
        ("LlamaForQuestionAnswering", "qa_outputs", False),
        ("GPT2DoubleHeadsModel", "multiple_choice_head", True),
    ],
)
def test_a_top_that_is_not_run_is_named(tmp_path, caplog, architecture, part, guesses):
    model = transformer.load(readers.make(tmp_path, architecture))
    assert (named := f"{architecture} ({part})") in caplog.text
    assert ("logits" in model.run("the cat")) == describe(tmp_path).has_head == guesses
    page = render(Address("attention", {"model": "m", "lang": "zh"}), Host({"m": model}))
    assert f"顶部的 {named}" in str(page.blocks)


@pytest.mark.parametrize("family", ["Bert", "GPT2"])
@pytest.mark.parametrize("architectures", [["MyOwnForSequenceClassification"], None])
def test_so_is_the_top_of_a_class_that_we_do_not_know(tmp_path, caplog, family, architectures):
    readers.make(tmp_path, f"{family}ForSequenceClassification")
    change(tmp_path / "config.json", architectures=architectures)
    assert "logits" not in transformer.load(tmp_path).run("the cat")
    assert ("(classifier)" if family == "Bert" else "(score)") in caplog.text


def test_so_is_the_classifier_of_setfit(tmp_path, caplog):
    (an_elaborate_embedder(tmp_path) / "config_setfit.json").write_text("{}")
    assert transformer.load(tmp_path).has("pooled") and "(model_head)" in caplog.text


@pytest.fixture
def on_the_hub(tmp_path, monkeypatch):
    """The folder that is served as some/model, and the files that have been fetched."""
    (folder := tmp_path / "hub/some/model").mkdir(parents=True)
    with hub.serving(tmp_path / "hub") as (address, fetched):
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        monkeypatch.setattr(fetching.constants, "ENDPOINT", address)
        monkeypatch.setattr(fetching.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        yield folder, fetched


@pytest.mark.thorough
def test_an_embedder_comes_from_the_hub_with_all_its_steps(on_the_hub):
    expected = transformer.load(an_elaborate_embedder(on_the_hub[0])).run("a cat")["pooled"]
    assert_close(transformer.load("some/model").run("a cat")["pooled"], expected)
    cached = fetching.on_disk("some/model")
    (cached / "1_Pooling/config.json").unlink()
    assert not fetching.on_disk("some/model")
    (cached / "modules.json").unlink()  # as if `transformers` had fetched it
    assert "attention-lab download" in fetching.load("some/model", fetch=False).not_run.worded("en")
    assert_close(transformer.load("some/model").run("a cat")["pooled"], expected)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "named",
    ["mpnet", "LSTM", "pooling_mode median", "T5EncoderModel", "T5ForSequenceClassification"],
)
def test_what_is_unsupported_is_refused_before_its_weights_are_fetched(on_the_hub, named):
    folder, fetched = on_the_hub
    if named.startswith("T5"):
        hub.make_t5(folder)
        change(folder / "config.json", architectures=[named])
    else:
        pooling = {"pooling_mode": "median" if "median" in named else "mean"}
        readers.add_modules(readers.make(folder, "BertModel"), pooling, *{named} & {"LSTM"})
        change(folder / "config.json", model_type=named if named == "mpnet" else "bert")
    with pytest.raises(transformer.InputError, match=f"not supported: it has .*{named}"):
        transformer.load("some/model")
    assert fetched and not [path for path in fetched if path.endswith("safetensors")]


ADA = "Ada Lovelace lived in London."
REAL = {
    "FacebookAI/roberta-base": (
        "The capital of France is <mask>.",
        "The capital of France is Paris.",
    ),
    "FacebookAI/xlm-roberta-base": ("我喜欢喝<mask>。", "我喜欢喝咖啡。"),
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": ("A fine film.", "POSITIVE"),
    "dslim/bert-base-NER": (ADA, "Ada Lovelace → PER; London → LOC"),
    "cross-encoder/ms-marco-MiniLM-L6-v2": (ADA, "LABEL_0"),
    "sentence-transformers/all-MiniLM-L6-v2": (ADA, ADA.lower()),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (f"{ADA} 我爱你。",) * 2,
}


@pytest.mark.download
def test_the_offered_models_do_with_their_examples_what_is_said_of_them():
    def traces(name):
        model, examples = transformer.load(name), lessons.examples()[name]["sentences"].values()
        return [model.run(one["text"], one.get("target")) for one in examples]

    assert [trace.output for trace in traces("distilbert-sst-2")[:2]] == ["POSITIVE", "NEGATIVE"]
    assert traces("bert-base-NER")[1].output == "Jordan → PER"
    fitting, other = (trace["probabilities"] for trace in traces("ms-marco-MiniLM-L6-v2"))
    assert fitting > 0.9 > 0.1 > other


@pytest.mark.download
@pytest.mark.parametrize("name", REAL)
def test_the_real_ones_match_transformers(name):
    limit = 128 if "paraphrase" in name else 256 if "all-" in name else 512
    longest = [[" ".join(["a"] * (limit - 2))]] * ("/roberta" in name or "MiniLM" in name)
    ours, *_ = assert_matches(name, [*TEXTS, *longest])
    text, output = REAL[name]
    trace = ours.run(text)
    assert (trace.output, ours.limit, ours.not_run) == (output, limit, None)
    if ours.has("pooled"):
        assert_embeds_alike(name, [text, *TEXTS[2]])


def assert_embeds_alike(place, texts):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(str(place), device="cpu")
    pooled = torch.stack([trace["pooled"] for trace in transformer.load(place).run(texts)])
    assert_close(pooled, theirs.encode(texts, convert_to_tensor=True), **CLOSE)
    return theirs


@pytest.mark.thorough
def test_the_old_and_the_new_files_of_sentence_transformers_are_read_as_it_reads_them(tmp_path):
    from sentence_transformers import CrossEncoder

    old = an_elaborate_embedder(tmp_path / "old")
    assert_embeds_alike(old, ["A CAT", "a"]).save(str(tmp_path / "new"))
    assert_embeds_alike(tmp_path / "new", ["A CAT", "a"])
    readers.make(tmp_path / "base", "BertForSequenceClassification", num_labels=1)
    (theirs := CrossEncoder(str(tmp_path / "base"), device="cpu")).save(str(tmp_path / "cross"))
    ours = transformer.load(tmp_path / "cross").run(*TEXTS[1])
    assert ours["probabilities"].item() == pytest.approx(theirs.predict(TEXTS[1]), abs=1e-4)
