"""A whole training run: its data, its place in that data, its reports and its checkpoint."""

import math
import time
import zlib
from collections import Counter
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch

from ..card import Card
from ..errors import InputError
from ..model.dropout import Dropout
from ..runner import Model
from ..text.corpus import Corpus, Pair
from ..text.vocabulary import Vocabulary
from . import batches, checkpoint, loop, scores
from .settings import Settings

_RARE = 5  # a token seen fewer times than this has hardly been learned
# What a resumed run may do differently from here on.
_MAY_CHANGE = (
    "steps",
    "cooldown",
    "dropout",
    "drop_word",
    "weight_decay",
    "report_every",
    "credit",
)


class Trainer:
    """Call `advance` until `done`. The same settings and steps give the same weights.

    With `minutes`, the run ends by then, and its rate falls by the clock if that comes first.
    """

    def __init__(
        self,
        corpus: Corpus,
        held_out: list[Pair],
        settings: Settings,
        minutes: float = math.inf,
        resume: Path | None = None,
    ) -> None:
        self.settings, self.minutes = settings, minutes
        self._identity = asdict(settings) | {
            "dev": zlib.crc32(repr(held_out).encode()),
            "corpus": zlib.crc32(repr(corpus.pairs).encode()),
        }
        saved = checkpoint.Checkpoint(resume) if resume else None
        self.model = saved.model if saved else _fresh_model(corpus, settings)
        self.optimizer = loop.adam(self.model.network, settings)
        self.step, self.seconds = 0, 0.0
        self._losses: list[float] = []
        self.changed: list[str] = []  # the settings that differ from the checkpoint's
        if saved:
            self._continue(saved)
        self.pairs = scores.within_limit(self.model, corpus.pairs)
        self.held_out = scores.within_limit(self.model, held_out)
        if not self.pairs:
            raise scores.no_usable_pair()
        examples = [batches.example(self.model.vocabulary, *pair) for pair in self.pairs]
        _note_what_it_saw(self.model, examples)
        stream = batches.endless(examples, settings.batch_tokens, settings.drop_mark, settings.seed)
        self._batches = islice(stream, self.step, None)

    @property
    def progress(self) -> float:
        return min(1, max(self.step / self.settings.steps, self.seconds / 60 / self.minutes))

    @property
    def done(self) -> bool:
        return self.progress == 1

    def advance(self) -> None:
        """One step, and a row of history when one is due."""
        began = time.monotonic()
        settings, network = self.settings, self.model.network
        rate = loop.learning_rate(self.step + 1, self.progress, settings)
        batch = batches.collate(next(self._batches))
        # Dropout follows the step, so that a resumed run is the same run.
        torch.default_generator.manual_seed(zlib.crc32(f"{settings.seed} {self.step}".encode()))
        batch = batches.hide_words(batch, settings.drop_word)
        loss = loop.learn(network, self.optimizer, batch, rate, settings.smoothing)
        network.eval()
        if math.isnan(loss):
            raise InputError(
                f"The loss became NaN at step {self.step + 1}, so training stopped with the last "
                f"good weights. Try a rate below {settings.rate}, or a longer warm-up.",
                f"损失在第 {self.step + 1} 步变成了 NaN，训练已停止，并保留了此前完好的权重。"
                f"可以把学习率调到 {settings.rate} 以下，或延长预热。",
            )
        self.step += 1
        self._losses.append(loss)
        self.seconds += time.monotonic() - began
        self.model.card.minutes = round(self.seconds / 60, 1)
        if self.step % settings.report_every == 0 or self.done:
            self._report(rate)

    def save(self, path: Path) -> None:
        run = {"step": self.step, "seconds": self.seconds, "identity": self._identity}
        checkpoint.save(path, self.model, self.optimizer, run | {"losses": self._losses})

    def _report(self, rate: float) -> None:
        row = {"step": self.step, "rate": rate, "loss": round(fmean(self._losses), 4)}
        if self.held_out:
            row["held_out_loss"] = round(scores.mean_loss(self.model, self.held_out), 4)
            row |= scores.score(self.model, self.held_out)
        self.model.card.history.append(row)
        self._losses.clear()

    def _continue(self, saved: checkpoint.Checkpoint) -> None:
        before = asdict(Settings()) | saved.run.get("identity", {})
        self.changed = [key for key, value in self._identity.items() if before.get(key) != value]
        if changed := [key for key in self.changed if key not in _MAY_CHANGE]:
            raise InputError(
                f"The checkpoint was made with another {', '.join(changed)}. Resume with the "
                "command that began the run.",
                f"检查点的 {'、'.join(changed)} 与现在不同。请用开始训练时的命令来继续。",
            )
        saved.restore(self.optimizer)
        network = self.model.network
        network.config = replace(network.config, dropout=self.settings.dropout)
        for module in network.modules():
            if isinstance(module, Dropout):
                module.rate = self.settings.dropout
        self.step, self.seconds, self._losses = (
            saved.run[k] for k in ("step", "seconds", "losses")
        )


def _fresh_model(corpus: Corpus, settings: Settings) -> Model:
    vocabulary = Vocabulary.learn(corpus.pairs, settings.vocab_size)
    network = loop.fresh_network(settings.config(len(vocabulary)), settings.seed)
    return Model(network, vocabulary, Card(languages=corpus.languages))


def _note_what_it_saw(model: Model, examples: list[batches.Example]) -> None:
    """So that the app can tell when a sentence is unlike the training data."""
    seen = Counter(token for example in examples for token in example.source)
    lengths = sorted(len(example.source) for example in examples)
    model.card.pairs = len(examples)
    model.card.usual_length = lengths[len(lengths) * 95 // 100]
    model.card.rare = [token for token in range(len(model.vocabulary)) if seen[token] < _RARE]
