"""Which top a model has, as config.json and the files of sentence-transformers describe it."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from safetensors.torch import load_file
from torch import Tensor

from ..errors import InputError
from ..model.parts.tops import FUNCTIONS, POOLINGS, Dense, Top
from .files import BrokenFile, Json, Unsupported, parsing, read_json, read_options, require, setting

MODULES, _SETTINGS = "modules.json", "config_sentence_transformers.json"
_READING = [f"sentence_{name}_config.json" for name in ("bert", "roberta", "distilbert")]
_READING += ["sentence_xlm-roberta_config.json"]
SETFIT = "config_setfit.json"  # such a model's classifier is in a pickle, model_head.pkl
EMBEDDER_FILES = [MODULES, SETFIT, _SETTINGS, *_READING]
_FIRST_NAMES = ["cls_token", "max_tokens", "mean_tokens", "mean_sqrt_len_tokens"]
_FIRST_NAMES += ["weightedmean_tokens", "lasttoken"]  # of `POOLINGS`, in the same order
_POOLED = {"module_input_name": "sentence_embedding", "module_output_name": "sentence_embedding"}
_CLASS = re.compile(r"(?:Bert|DistilBert|Roberta|XLMRoberta|GPT2|Llama|Qwen[23]|T5)(\w+)")
_NOT_RUN = ("ForQuestionAnswering", "ForMultipleChoice", "ForNextSentencePrediction")
NOTHING = Top("nothing")


class Reading(NamedTuple):
    """How sentence-transformers prepares a text."""

    prompt: str = ""  # goes before it
    lower_case: bool = False
    longest: int = 0  # in tokens; 0 is as many as the model has positions for
    pools_prompt: bool = True


def architecture(published: Json) -> str:
    """The class that saved it, such as BertForMaskedLM. Empty if config.json does not say."""
    return str((published.get("architectures") or [""])[0])[:100]


def task(published: Json) -> str:
    """Such as "ForMaskedLM". Empty for a class of someone's own, whose code we do not know."""
    found = _CLASS.fullmatch(architecture(published))
    return found[1] if found else ""


def read_top(folder: Path, published: Json, classifier: Top) -> Top | None:
    """`classifier` is how this family labels a whole text. None stands for an output layer."""
    read_reading(folder)  # which may refuse it
    if len(modules := _modules(folder)) > 1:
        return _embedder(folder, modules)
    if task(published) == "ForTokenClassification":
        return Top("token labels", labels=_labels(published))
    if task(published) == "ForSequenceClassification":
        return with_labels(classifier, folder, published)
    return NOTHING if task(published) in _NOT_RUN else None


def with_labels(classifier: Top, folder: Path, published: Json) -> Top:
    labels = _labels(published)
    scoring = _scoring(published, read_json(folder / _SETTINGS), len(labels))
    return replace(classifier, labels=labels, scoring=scoring)


def _labels(published: Json) -> tuple[str, ...]:
    names = published.get("id2label") or {}
    count = published.get("num_labels") or len(names) or 2
    if not 0 < count <= 10**6:
        raise Unsupported(setting(published, "num_labels"))
    return tuple(str(names.get(str(number), f"LABEL_{number}")) for number in range(count))


def _scoring(published: Json, settings: Json, labels: int) -> str:
    """As the pipeline of `transformers` chooses, unless a cross-encoder asks for a sigmoid."""
    asked = settings.get("activation_fn") or published.get("sbert_ce_default_activation_function")
    asked = asked or (published.get("sentence_transformers") or {}).get("activation_fn") or ""
    problem = published.get("problem_type")
    if asked.endswith(".Sigmoid") or problem == "multi_label_classification":
        return "sigmoid"
    return "none" if problem == "regression" else "sigmoid" if labels == 1 else "softmax"


def _modules(folder: Path) -> list[tuple[str, str]]:
    """The kind and the subfolder of each step that modules.json lists."""
    with parsing(file := folder / MODULES):
        listed = json.loads(file.read_text(encoding="utf-8")) if file.exists() else []
        modules = [(str(one["type"]), str(one["path"])) for one in listed]
    for at, (kind, path) in enumerate(modules):
        library, name = kind.partition(".")[0], kind.rpartition(".")[2]
        known = ("Dense", "Normalize", "Dropout") if at > 1 else [("Transformer", "Pooling")[at]]
        if library != "sentence_transformers" or name not in known:
            raise Unsupported(f"{MODULES} {kind[:100]}")
        if not re.fullmatch(r"\w[\w.-]*" if at else r"\.?", path):  # never outside the folder
            raise Unsupported(f"{MODULES} path {path[:100]}")
    return [(kind.rpartition(".")[2], path) for kind, path in modules]


def module_files(folder: Path) -> tuple[list[str], list[str]]:
    """What the steps of an embedder need: their settings, and their weights."""
    modules = _modules(folder)
    settings = [f"{path}/config.json" for kind, path in modules if kind in ("Pooling", "Dense")]
    return settings, [f"{path}/model.safetensors" for kind, path in modules if kind == "Dense"]


def _options(folder: Path, path: str) -> dict[str, Any]:
    if not (file := folder / path / "config.json").exists():
        raise BrokenFile(f"{path}/config.json")
    return read_json(file)


def _embedder(folder: Path, modules: list[tuple[str, str]]) -> Top:
    pooling = _options(folder, modules[1][1])
    modes = pooling.get("pooling_mode") or [
        name
        for name, first in zip(POOLINGS, _FIRST_NAMES, strict=True)
        if pooling.get(f"pooling_mode_{first}")
    ]
    modes = (modes,) if isinstance(modes, str) else tuple(modes or ["mean"])
    if not {*modes} <= POOLINGS.keys():
        raise Unsupported(setting(pooling, "pooling_mode"))
    steps = [_step(folder, *module) for module in modules[2:] if module[0] != "Dropout"]
    width = read_json(folder / _SETTINGS).get("truncate_dim") or 0
    return Top("pooled", modes, steps=tuple(steps), width=width)


def _step(folder: Path, kind: str, path: str) -> Dense | None:
    if kind == "Normalize":
        require(read_json(folder / path / "config.json"), **_POOLED)
        return None
    require(options := _options(folder, path), use_residual=False, **_POOLED)
    function = options.get("activation_function", "Tanh").rpartition(".")[2]
    if function not in FUNCTIONS:
        raise Unsupported(setting(options, "activation_function"))
    return Dense(options["out_features"], function, options.get("bias", True))


def dense_weights(folder: Path) -> Mapping[str, Tensor]:
    """By our names. Each dense layer of an embedder has a file of its own."""
    weights: dict[str, Tensor] = {}
    for at, (kind, path) in enumerate(m for m in _modules(folder)[2:] if m[0] != "Dropout"):
        if kind == "Dense":
            if not (file := folder / path / "model.safetensors").exists():
                raise InputError.of("published.no_safetensors", name=path)
            with parsing(file):
                stored = load_file(file)
            weights |= {
                f"top.steps.{at}.0.{n.removeprefix('linear.')}": w for n, w in stored.items()
            }
    return weights


def read_reading(folder: Path) -> Reading:
    if not (modules := _modules(folder)):
        return Reading()
    options = next(filter(None, (read_json(folder / file) for file in _READING)), {})
    require(options, processing_kwargs={}, query_expansion=False)
    for kind, how in (options.get("modality_config") or {}).items():
        if kind != "text" or how.get("method_output_name") not in ("last_hidden_state", "logits"):
            raise Unsupported(setting(options, "modality_config"))
    settings = read_json(folder / _SETTINGS)
    prompt = (settings.get("prompts") or {}).get(settings.get("default_prompt_name")) or ""
    longest = options.get("max_seq_length") or read_options(folder).get("model_max_length") or 0
    pools = all(_options(folder, path).get("include_prompt", True) for _, path in modules[1:2])
    return Reading(prompt, bool(options.get("do_lower_case")), int(longest), pools)
