"""What a run is asked to be, in a terminal or on the Train page, and the line that repeats it."""

import math
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..families import model_file
from ..families.names import shipped_names
from ..families.own_language_model import OwnLanguageModel
from ..runs.model import Model
from ..text.plain_text import is_ours
from ..text.tasks import TASKS
from .post.settings import PostSettings, post_defaults
from .settings import TOY, Settings, TextSettings, going_on_from


@dataclass(frozen=True)
class TrainCommand:
    sources: Sequence[str]  # a task, a corpus, two aligned files, or texts
    out: Path = Path("mine.safetensors")
    assignments: Sequence[str] = ()
    minutes: float = math.inf
    base: str = ""
    columns: tuple[int, int] | None = None
    device: str = "cpu"
    language_model: bool = False
    base_file: Path | None = None  # where `base` lies, if it is not found by that name
    beside_full: bool = False  # adapters are trained beside a full fine-tuning, to compare
    is_built_in: bool = False  # the source is ours, even if a file here has the same name
    objective: str = ""  # a stage of post-training, which learns from records

    @cached_property
    def base_model(self) -> Model | None:
        if not self.base:
            return None
        base = self.base_file or self.base
        if base not in shipped_names() and not os.path.isfile(base):  # noqa: PTH113
            raise InputError.of("storage.not_a_base", name=self.base, shipped=[*shipped_names()])
        return model_file.load(base)

    @property
    def task(self) -> str:
        is_task = len(self.sources) == 1 and self.sources[0] in TASKS
        return self.sources[0] if is_task and not (self.language_model or self.objective) else ""

    def defaults(self, base: Model | None, lora: int = 0) -> Settings:
        if self.objective:
            if not base:
                raise InputError.of("post.needs_base")
            if not isinstance(base, OwnLanguageModel):
                raise InputError.of("post.translator", name=Path(self.base).name)
            return post_defaults(base, self.objective, lora > 0)
        if base:
            return going_on_from(base, lora > 0)
        if self.language_model or all(map(is_ours, self.sources)):
            return TextSettings()
        return TOY if self.task else Settings()

    @cached_property
    def settings(self) -> Settings:
        """Raises InputError for what cannot be done with `base`."""
        base = self.base_model
        lora = self.defaults(base).changed(self.assignments).lora
        defaults = self.defaults(base, lora)
        settings = defaults.changed(self.assignments)
        if self.language_model and not isinstance(settings, TextSettings):
            raise InputError.of("text.not_a_language_model", name=Path(self.base).name)
        if isinstance(settings, PostSettings) and isinstance(defaults, PostSettings):
            settings = replace(settings, objective=self.objective)
            if settings.positions != "learned":  # no weight belongs to a position
                defaults = replace(defaults, context=settings.context)
        shapes = [
            (replace(s, dropout=0).config(0), vars(s).get("tokens"), vars(s).get("by_line"))
            for s in (settings, defaults)
        ]
        if base and shapes[0] != shapes[1]:
            raise InputError.of("cli.sizes_stay")
        return settings

    def text(self, settings: Settings, base: Model | None = None) -> str:
        """It names files without their folders, since models get shared."""
        sources = [Path(name).name for name in self.sources]
        words = ["attention-lab", "train", *sources, "--out", self.out.name]
        if self.objective:
            words += ["--objective", self.objective]
        elif isinstance(settings, TextSettings):
            words.append("--language-model")
        if self.base:
            words += ["--from", Path(self.base).name]
        if self.columns:
            words += ["--columns", ",".join(str(column + 1) for column in self.columns)]
        if math.isfinite(self.minutes):
            words += ["--minutes", f"{self.minutes:g}"]
        shareable = replace(settings, dev=Path(settings.dev).name)
        if isinstance(shareable, PostSettings):
            shareable = replace(shareable, reward=Path(shareable.reward).name)
        for assignment in shareable.differences(self.defaults(base, settings.lora)):
            words += ["--set", assignment]
        return shlex.join(words)
