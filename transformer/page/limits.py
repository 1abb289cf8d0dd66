"""How much one browser, and all of them together, may ask of the server."""

import os
from dataclasses import dataclass

from ..runs.model import MAX_PUBLISHED_TOKENS
from ..text.plain_text import MAX_MEGABYTES


@dataclass(frozen=True)
class Limits:
    tokens: int = MAX_PUBLISHED_TOKENS  # of a text, unless its model takes fewer
    corpus_megabytes: int = 100
    model_megabytes: int = 64
    minutes: float = 30  # of one training
    workers: int = max(1, min(4, (os.cpu_count() or 2) // 2))
    queue: int = 120  # jobs that wait
    models: int = 20  # that one browser has trained or uploaded
    experiment_models: int = 60  # and has from experiments
    workspaces: int = 10_000  # browsers that keep something
    disk_megabytes: int = 4000  # for all of them
    away_seconds: float = 300  # without a sign of its browser, a training waits

    @property
    def text_megabytes(self) -> int:
        """Of an uploaded text, for a language model."""
        return min(self.corpus_megabytes, MAX_MEGABYTES)


ALONE = Limits()
CLASSROOM = Limits(corpus_megabytes=10, model_megabytes=16, minutes=5)
IMAGE_MEGABYTES = 32  # of a file for the Pictures page; a photograph of 48 megapixels can have 25
IMAGE_MINUTES = 60  # for which it is kept after its last use
