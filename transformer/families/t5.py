"""T5 (Raffel et al., 2020): both of the paper's stacks, told their task in words."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from torch import Tensor

from ..messages import Message
from ..model.config import Config
from ..model.decoding import Drafts
from ..model.parts.continuations import possible
from ..model.parts.text_to_text import TextToText, TextToTextDrafts
from ..model.probe import UNWATCHED, Probe
from ..runs.model import MAX_PUBLISHED_TOKENS, Rows, checked, ids_of
from ..text.vocabulary import Token
from .family import ACTIVATIONS, GATES, Family, activation, in_layers, require_causal_mask
from .files import Json, Unsupported, read_json
from .generation import special_ids
from .pieces import Published, SentencePieces
from .tokenizer_files import read_tokenizer
from .top_files import NOTHING, architecture, read_top, task

_ALIASES = {"hidden_size": "d_model", "head_dim": "d_kv"}
_ALIASES |= {"num_attention_heads": "num_heads", "num_hidden_layers": "num_layers"}
_TRANSLATE = "translate English to German:"
_ORIGINAL = re.compile(r"(models--(google-t5--)?)?t5-(small|base|large|3b|11b)")
# The prefixes that it was trained on, and the gaps of its pre-training.
_HAS_TASK = re.compile(
    r"^\s*(translate \w+ to \w+|summarize|question|(cola|sst2|stsb|mrpc|rte|[mq]nli|qqp) \w+):"
    r"|<extra_id_\d+>",
    re.IGNORECASE,
)


def _stack(stack: str, *attentions: tuple[str, str]) -> dict[str, str]:
    """T5 numbers a layer's sublayers."""
    layer: dict[str, str] = {}
    for number, (theirs, ours) in enumerate(attentions):
        layer |= {f"layer.{number}.{theirs}.{x}": f"{ours}.sublayer.w_{x}" for x in "qkvo"}
        layer[f"layer.{number}.layer_norm"] = f"{ours}.norm"
    last = f"layer.{len(attentions)}"
    for theirs, ours in (("wi", "w_1"), ("wi_0", "w_1"), ("wo", "w_2"), ("wi_1", "w_3")):
        layer[f"{last}.DenseReluDense.{theirs}"] = f"feed_forward.sublayer.{ours}"
    layer[f"{last}.layer_norm"] = "feed_forward.norm"
    return in_layers(f"{stack}.block", stack, layer) | {
        f"{stack}.block.#.layer.0.SelfAttention.relative_attention_bias": f"{stack}_bias.table",
        f"{stack}.final_layer_norm": f"{stack}_norm",
        f"{stack}.embed_tokens": "embedding",
    }


def _activation(published: Json) -> str:
    """feed_forward_proj sums up two options, which win over it where they are given."""
    summary = published.get("feed_forward_proj", "relu")
    name = "gelu_new" if summary == "gated-gelu" else summary.removeprefix("gated-")
    is_gated = published.get("is_gated_act", summary.startswith("gated-"))
    option = "is_gated_act true, dense_act_fn" if is_gated else "dense_act_fn"
    ours = GATES if is_gated else ACTIVATIONS
    return activation(option, published.get("dense_act_fn", name), ours)


def _prefixes(folder: Path) -> tuple[str, Sequence[str]]:
    """Every descendant of T5 inherits its task_specific_params, whatever it was tuned for since.

    So only the original gets one of those by default. It is known by its name, or by a config.json
    older than the `transformers_version` that saving a model now adds. Flan-T5 is gated, too.
    """
    published = read_json(folder / "config.json")
    tasks = published.get("task_specific_params")
    tasks = tasks.values() if isinstance(tasks, dict) else ()
    listed = [_prefix_in(task) for task in tasks]
    home = folder.parents[1] if folder.parent.name == "snapshots" else folder
    is_untouched = _TRANSLATE in listed and "transformers_version" not in published
    is_original = _activation(published) == "relu" and (
        is_untouched or _ORIGINAL.fullmatch(home.name)
    )
    usual = _prefix_in(published) or (_TRANSLATE if is_original else "")
    return usual, [*filter(None, dict.fromkeys([usual, *listed]))]


def _prefix_in(options: object) -> str:
    prefix = options.get("prefix") if isinstance(options, dict) else None
    return prefix.strip() if isinstance(prefix, str) else ""


class Sentences(SentencePieces):
    """Both sides are whole sentences, which end in </s>."""

    start = 0  # T5 has no <s>: its decoder is first fed <pad>

    def source(self, text: str) -> list[Token]:
        tokens = self.target(text)
        return [*tokens, self.token(self.end or 0)] if tokens else []

    def target(self, text: str) -> list[Token]:
        found = self._encode(text, marks=False)
        return [
            token._replace(text=text[slice(*span)].strip(), known=False, is_control=False)
            if token.id == self.unknown
            else token
            for token, span in zip(self.tokens(found.ids), found.offsets, strict=True)
        ]

    def tokens(self, ids: Sequence[int]) -> list[Token]:
        """That <pad> is read like any token, so it must not count as padding."""
        return [t._replace(is_control=False) if t.is_padding else t for t in super().tokens(ids)]

    def text(self, tokens: Iterable[Token]) -> str:
        marks = {self.start, self.end, *(self.ends & self.controls)}
        kept = (t for t in tokens if t.id not in marks and not t.is_padding)
        spelled = (self._bytes(t.id).decode(errors="replace") if t.known else t.text for t in kept)
        return "".join(spelled).strip()


class T5(Family):
    family = "t5"
    vocabulary: Sentences
    _prefixes: tuple[str, Sequence[str]]
    network_type, aliases = TextToText, _ALIASES
    names = (
        {"shared": "embedding", "lm_head": "output"}
        | _stack("encoder", ("SelfAttention", "self_attention"))
        | _stack(
            "decoder", ("SelfAttention", "self_attention"), ("EncDecAttention", "cross_attention")
        )
    )

    @staticmethod
    def config_of(published: Json) -> Config:
        require_causal_mask(published, math.inf)
        get = published.get
        return Config(
            vocab_size=published["vocab_size"],
            d_model=published["d_model"],
            heads=published["num_heads"],
            head_width=published["d_kv"],
            d_ff=published["d_ff"],
            encoder_layers=published["num_layers"],
            decoder_layers=get("num_decoder_layers") or published["num_layers"],
            positions="relative",
            max_positions=MAX_PUBLISHED_TOKENS,
            relative_buckets=get("relative_attention_num_buckets", 32),
            relative_reach=get("relative_attention_max_distance", 128),
            scaling=False,
            norm="pre",
            norm_kind="rms",
            norm_eps=get("layer_norm_epsilon", 1e-6),
            activation=_activation(published),
            biases="none",
            scaled_embeddings=False,
            scaled_output=get("scale_decoder_outputs", get("tie_word_embeddings") is not False),
        )

    @classmethod
    def topped(cls, folder: Path, published: Json, config: Config) -> Config:
        """Only a whole T5 that writes is run."""
        if task(published) == "EncoderModel" or read_top(folder, published, NOTHING):
            raise Unsupported(f"architectures {architecture(published)}")
        return config

    @staticmethod
    def vocabulary_of(folder: Path, config: Config) -> Published:
        vocabulary = Sentences(*read_tokenizer(folder), config.vocab_size)
        starts = special_ids(folder, "decoder_start_token_id")
        vocabulary.start, *_ = starts or special_ids(folder, "bos_token_id") or [0]
        vocabulary.end = 1 if vocabulary.end is None else vocabulary.end
        vocabulary.stop_at(special_ids(folder, "eos_token_id"))
        return vocabulary

    @classmethod
    def assemble(cls, folder: Path, config: Config, weights: dict[str, Tensor]) -> Self:
        model = super().assemble(folder, config, weights)
        model._prefixes = _prefixes(folder.resolve())
        return model

    def features(self) -> dict[str, bool]:
        return super().features() | {"task prefix": True}

    def prefixes(self) -> tuple[str, Sequence[str]]:
        return self._prefixes

    def task_prefix(self, text: str, chosen: str | None = None) -> str:
        """A sentence that names its own task, or begins with the prefix, gets no second one."""
        prefix, start = (self._prefixes[0] if chosen is None else chosen).strip(), text[:4000]
        whole = re.escape(prefix) + r"\b" * (prefix.isascii() and prefix[-1:].isalnum())
        is_typed = re.match(rf"\s*{whole}", start, re.IGNORECASE | re.ASCII)
        has_another = _HAS_TASK.search(start) and (chosen is None or _HAS_TASK.match(prefix))
        return f"{prefix} " if prefix and start.strip() and not (is_typed or has_another) else ""

    def read_target(self, text: str) -> list[Token]:
        tokens = checked(text, self._target_tokens, Message("runner.translation"), self.limit)
        return [*tokens, self.vocabulary.token(self.vocabulary.end or 0)]

    def writable(self, probabilities: Tensor) -> Tensor:
        return possible(probabilities)

    def drafts(self, sources: Rows, probe: Probe = UNWATCHED, use_cache: bool = True) -> Drafts:
        width = max(map(len, sources))
        source = ids_of([self.padded(row, width) for row in sources]).to(self.device)
        return TextToTextDrafts(self.network, source, self.vocabulary.start, probe, use_cache)

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        return given, [self.vocabulary.token(self.vocabulary.start), *written[:-1]], written

    def hidden(self, token: Token) -> Token:
        return self.vocabulary.token(self.vocabulary.unknown or 0)
