"""Learning to translate: each token of the target is the answer for the source and those before."""

import zlib
from collections import Counter
from collections.abc import Iterator

from ..messages import Message
from ..runs.card import Card
from ..runs.model import MAX_TOKENS, Model
from ..text.vocabulary import Vocabulary
from . import batches, loop, scores
from .alignment import learn_glosses
from .batches import Batch, Example
from .settings import Settings
from .snapshots import Frame, snapshot
from .training_data import TrainingData

_RARE = 5  # a token seen fewer times than this has hardly been learned


class Translation:
    def __init__(self, data: TrainingData, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.identity = {
            "dev": zlib.crc32(repr(data.held_out).encode()),
            "corpus": zlib.crc32(repr(data.pairs).encode()),
        }

    def fresh_model(self, kind: str) -> Model:
        data = self.data
        sample = data.pairs[:1000] if data.task else data.pairs  # a task has few words
        vocabulary = Vocabulary.learn(sample, self.settings.vocab_size, data.languages)
        network = loop.fresh_network(self.settings, len(vocabulary), kind)
        return Model(network, vocabulary, Card(languages=data.languages, task=data.task))

    def prepare(self, model: Model) -> list[Message]:
        coded = ((pair, batches.example(model.vocabulary, *pair)) for pair in self.data.pairs)
        fitting = [(pair, example) for pair, example in coded if _fits(example)]
        if not fitting:
            raise scores.no_usable_pair()
        self.pairs, self.examples = [p for p, _ in fitting], [example for _, example in fitting]
        self.model, self.held_out = model, scores.within_limit(model, self.data.held_out)
        self.left_out = len(self.data.pairs) - len(self.pairs)
        return [Message("cli.left_out", count=self.left_out)] if self.left_out else []

    def describe(self, goes_on: bool) -> None:
        """So that the app can tell when a sentence is unlike the training data."""
        card, seen = self.model.card, Counter(t for e in self.examples for t in e.source)
        lengths = sorted(len(example.source) for example in self.examples)
        unlearned = card.rare if goes_on else range(len(self.model.vocabulary))
        card.rare = [token for token in unlearned if seen[token] < _RARE]
        card.usual_length = max(lengths[len(lengths) * 95 // 100], card.usual_length * goes_on)
        card.earlier_pairs += card.pairs
        card.pairs = len(self.examples)
        if self.data.task in ("reverse", "sort") and (not goes_on or card.most_digits):
            card.most_digits = max(self.settings.longest, card.most_digits)
        card.examples = _typical([list(pair) for pair in (self.held_out or self.pairs)[:300]])

    def batches(self) -> Iterator[list[Example]]:
        return batches.endless(self.examples, self.settings)

    def collate(self, examples: list[Example]) -> Batch:
        return batches.collate(examples)

    def sample(self) -> Batch:
        pairs = (self.held_out or self.pairs)[:100]
        return batches.collate([batches.example(self.model.vocabulary, *pair) for pair in pairs])

    def report(self) -> dict[str, float]:
        model, held_out = self.model, self.held_out
        if not held_out:
            return {}
        if model.card.task:
            return {"exact": scores.exact_by_forcing(model, held_out)}
        loss = round(scores.mean_loss(model, held_out), 4)
        return {"held_out_loss": loss} | scores.score(model, held_out)

    def snapshot(self, step: int) -> Frame:
        return snapshot(self.model, step)

    def finish(self) -> None:
        model = self.model
        if self.held_out:
            model.card.scores = scores.score(model, self.held_out)
        if not model.card.task:
            learned = learn_glosses(self.pairs, model.vocabulary.rules)
            both = zip(learned, model.card.glosses, strict=True)
            model.card.glosses = [new | old for new, old in both]


def _fits(example: Example) -> bool:
    return 0 < len(example.source) <= MAX_TOKENS and 0 < len(example.target) <= MAX_TOKENS


def _typical(pairs: list[list[str]]) -> list[list[str]]:
    """Four pairs, from the middle of the lengths downwards."""
    ranked = sorted(pairs, key=lambda pair: len(pair[0]))
    places = dict.fromkeys(len(ranked) * share // 100 for share in (60, 45, 30, 75))
    return [ranked[place] for place in places]
