"""A published model that reads a text and writes none, with whatever sits on top of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from torch import Tensor

from ..errors import InputError
from ..messages import Message
from ..model.config import Config
from ..model.parts.single_stack import NO_TOKEN
from ..model.parts.tops import Top, top_of, with_top
from ..model.probe import Probe
from ..runs.model import Lengths, Rows, check_beam, checked, ids_of
from ..runs.trace import Edits, Trace
from ..text.cleaning import has_chinese
from ..text.vocabulary import Token
from .family import Family
from .top_files import Reading, read_reading

_OUTSIDE = "O"  # the label of a token that is part of no name
_BEGINS = ("B-", "S-", "U-")  # begin, single, unit: the label of a name's first word
_GOES_ON = ("I-", "E-", "L-")  # inside, end, last: that of a later word


class Reader(Family):
    """A classifier's trace has its labels as `predicted`: tokens whose ids count the labels."""

    writes = "gaps"
    reading = Reading()

    @classmethod
    def of(
        cls, family: type[Family], folder: Path, config: Config, weights: dict[str, Tensor]
    ) -> Self:
        """With the layers and the vocabulary of that family."""
        vocabulary, reading = family.vocabulary_of(folder, config), read_reading(folder)
        if reading.lower_case:
            vocabulary.read_in_lower_case()
        if reading.prompt and not reading.pools_prompt:
            prompt = vocabulary.marked(reading.prompt)
            skipped = len(prompt) - prompt[-1].is_control
            config = with_top(config, replace(top_of(config), skipped=skipped))
        model = cls(family.network_of(folder, config, weights), vocabulary)
        vars(model).update(family=family.family, reading=reading)
        return model

    @property
    def top(self) -> Top:
        return top_of(self.config)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.top.labels

    def features(self) -> dict[str, bool]:
        kinds = ("output layer", "token labels", "pooled")
        found = {kind: self.top.kind == kind for kind in kinds} | {"labels": bool(self.labels)}
        return super().features() | found

    @property
    def limit(self) -> int:
        return min(super().limit, self.reading.longest or self.config.max_positions)

    def _source_tokens(self, text: str) -> list[Token]:
        return self.vocabulary.marked(self.reading.prompt + text) if text.strip() else []

    def read_both(self, text: str, target: str | None) -> tuple[list[Token], list[Token] | None]:
        """`target` is a second text, which is read with the first as one input."""
        source = self.read(text)
        if target is not None:
            checked(target, self.vocabulary.marked, Message("runner.second"), self.limit)
            both = self.vocabulary.marked(self.reading.prompt + text, target)
            if 0 < self.config.segments <= both[-1].segment:
                raise InputError.of("runner.one_segment")
            source = checked(text, lambda _: both, Message("runner.both"), self.limit)
        return source, []

    def finished(self, ids: Sequence[int]) -> bool:
        return True  # it has no sentence to finish

    def translate(
        self, texts: Iterable[str], beam: int = 1, max_new_tokens: int | None = None
    ) -> list[str]:
        check_beam(beam)
        texts = [texts] if isinstance(texts, str) else texts
        return [self.run(text, max_new_tokens=max_new_tokens).output for text in texts]

    def decode(
        self, sources: Rows, beam: int = 1, max_new_tokens: int | None = None
    ) -> list[Sequence[int]]:
        return [[token.id for token in self.write(source)] for source in sources]

    def spell(self, ids: Sequence[int]) -> str:
        return " ".join(self.labels[at] for at in ids) if self.labels else super().spell(ids)

    def write(
        self,
        source: Sequence[Token],
        edits: Edits | None = None,
        choose: Any = None,
        max_new_tokens: int | None = None,
    ) -> Any:
        return self.record([source], [[]], edits)[0].written

    def label(self, number: int) -> Token:
        """As `written` holds it. A run that is given one scores it in place of the likeliest."""
        return Token(number, self.labels[number])

    def _run_top(self, x: Tensor, ids: Tensor, probe: Probe) -> None:
        if self.has("output layer"):
            self.network.probabilities(x, probe)
        elif self.top.kind != "nothing":
            is_token = ids != NO_TOKEN
            if self.top.padding is not None:
                is_token[:, 1:] &= ids[:, 1:] != self.top.padding
            self.network.top(x, is_token, probe)

    def trace_of(
        self,
        tensors: Mapping[str, Tensor],
        given: Sequence[Token],
        written: Sequence[Token],
        lengths: Lengths,
    ) -> Trace:
        """If nothing is `written`, that is taken from this same pass."""
        if not self.labels:
            return super().trace_of(
                tensors, given, written or self._filled(tensors, given), lengths
            )
        chosen = written or [
            self.label(number)
            for number in tensors["logits"].argmax(-1).reshape(-1)[: len(given)].tolist()
        ]
        source, target, _ = self.axes(given, chosen)
        if self.has("token labels"):
            output = self._spans(given, chosen)
        elif self.top.scoring == "none" and tensors:
            output = ", ".join(f"{number:.4g}" for number in tensors["logits"].tolist())
        else:
            output = chosen[0].text
        padded = self.padded(source, lengths.source), self.padded(target, lengths.target)
        trace = Trace(tensors, *padded, chosen, given, chosen, output)
        trace.labels, trace.scoring = self.labels, self.top.scoring
        return trace

    def _filled(self, tensors: Mapping[str, Tensor], given: Sequence[Token]) -> Sequence[Token]:
        return given

    def _spans(self, tokens: Sequence[Token], labels: Sequence[Token]) -> str:
        """Such as "Ada Lovelace → PER; London → LOC". Each name is one or more whole words."""
        spans: list[tuple[str, list[Token]]] = []
        for token, label in zip(tokens, labels, strict=True):
            name = _OUTSIDE if token.is_control else label.text
            kind = name[2:] if name.startswith(_BEGINS + _GOES_ON) else name
            goes_on = name.startswith(_GOES_ON) or not token.opens_word
            goes_on = goes_on and bool(spans) and spans[-1][0] == kind
            if goes_on or (spans and _is_same_word(spans[-1][1][-1], token)):
                spans[-1][1].append(token)
            else:
                spans.append((kind, [token]))
        named = ((kind, self.vocabulary.text(part)) for kind, part in spans if kind != _OUTSIDE)
        return "; ".join(f"{text.strip()} → {kind}" for kind, text in named) or _OUTSIDE


def _is_same_word(before: Token, token: Token) -> bool:
    """Models are taught the label of a word's first piece, so that stands for the whole word."""
    if token.text.startswith("##") or (before.text == "␣" and not token.opens_word):
        return True
    joint = before.text[-1] + token.text[0]
    return not token.opens_word and joint.isalnum() and not has_chinese(joint)


class DecoderReader(Reader):
    """A GPT-2, Llama or Qwen whose output layer has made way for another top."""

    def hidden(self, token: Token) -> Token:
        return self.vocabulary.token(self.vocabulary.unknown or self.vocabulary.end or 0)

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        return [], given, written

    def _forward(self, encoded: Rows, decoded: Rows, probe: Probe) -> None:
        self._run_top(self.network(ids := ids_of(decoded), probe), ids, probe)
