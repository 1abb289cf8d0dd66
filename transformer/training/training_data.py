"""What a run learns from and what it is scored on: a toy task, or a corpus split in two."""

import zlib
from dataclasses import dataclass

from ..messages import Message
from ..runs.model import Model
from ..text import tasks
from ..text.corpus import Corpus, Pair
from ..text.languages import LanguageName, identify_language
from .settings import Settings

_FEWEST = 200  # a smaller corpus has no pairs to spare


@dataclass(frozen=True)
class TrainingData:
    pairs: list[Pair]
    held_out: list[Pair]
    languages: list[str]
    task: str = ""

    @classmethod
    def of_task(cls, task: str, settings: Settings) -> "TrainingData":
        longest = settings.longest
        return cls(tasks.training(task, longest), tasks.held_out(task, 3, longest), ["", ""], task)

    @classmethod
    def of_corpus(cls, corpus: Corpus, dev: Corpus | None = None) -> "TrainingData":
        """Without `dev`, a twentieth of the sources are held out, or about 300 if that is fewer."""
        if dev or len(corpus.pairs) < _FEWEST:
            return cls(corpus.pairs, dev.pairs if dev else [], corpus.languages)
        one_in = max(20, len(corpus.pairs) // 300)
        for_training: list[Pair] = []
        held_out: list[Pair] = []
        for pair in corpus.pairs:
            (for_training if zlib.crc32(pair[0].encode()) % one_in else held_out).append(pair)
        return cls(for_training, held_out, corpus.languages)

    def turned_to(self, languages: list[str]) -> "TrainingData":
        """With its sides swapped, if only that makes it fit a model of these languages."""
        turned = self.languages[::-1]
        if _agree(self.languages, languages) or not _agree(turned, languages):
            return self
        if not set(turned) & set(languages) - {""}:
            return self
        pairs, held_out = ([(b, a) for a, b in side] for side in (self.pairs, self.held_out))
        return TrainingData(pairs, held_out, turned)

    def language_mismatch(self, languages: list[str]) -> Message | None:
        """Why the pairs, as they stand, do not fit a model of these languages. None if they do."""
        if _agree(self.languages, languages):
            return None
        source, target, reads, writes = map(LanguageName, (*self.languages, *languages))
        key = "reversed" if self.languages == languages[::-1] else "mismatch"
        return Message(f"languages.{key}", source=source, target=target, reads=reads, writes=writes)

    def fitted_to(self, model: Model, may_swap: bool) -> tuple["TrainingData", list[Message]]:
        """The pairs in the model's direction, with a note on a swap or on other languages."""
        languages = languages_of(model)
        data = self.turned_to(languages) if may_swap else self
        note = data.language_mismatch(languages) if data is self else Message("languages.swapped")
        return data, [note] if note else []


def languages_of(model: Model) -> list[str]:
    """Version 1 recorded French as English and Japanese as Chinese, so its examples decide."""
    card = model.card
    if card.task or len(card.examples) < 3 or model.vocabulary.version > 1:
        return card.languages
    sides = zip(zip(*card.examples, strict=True), card.languages, strict=True)
    return [identify_language(examples) or recorded for examples, recorded in sides]


def _agree(ours: list[str], theirs: list[str]) -> bool:
    """An unknown language agrees with any."""
    return all(a == b or "" in (a, b) for a, b in zip(ours, theirs, strict=True))
