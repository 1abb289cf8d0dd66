"""One variant trained with one seed, and a whole experiment made of such trials."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..families import model_file
from ..model.parts.recurrent import size
from ..training.forgetting import OldKnowledge
from ..training.settings import Settings
from ..training.snapshots import attention_on
from ..training.text_data import TextData
from ..training.train_command import TrainCommand
from ..training.trainer import Trainer
from ..training.training_data import TrainingData
from .measures import MEASURES, Charts
from .plan import Plan, Variant

Result = dict[str, Any]


class Trial:
    def __init__(
        self,
        plan: Plan,
        variant: Variant,
        seed: int,
        rate: float,
        corpus: TrainingData | None = None,
    ) -> None:
        self.plan, self.variant = plan, variant
        self.settings = replace(variant.settings, seed=seed, rate=rate)
        data = corpus or _data(variant.task, self.settings)
        base = model_file.load(plan.base) if plan.base else None
        self.command = TrainCommand([variant.task], base=plan.base).text(self.settings, base)
        self.known = OldKnowledge.of(base) if base else None
        self.trainer = Trainer(data, self.settings, base=base, network=variant.network)
        self.charts: Charts = {}
        self.diverged = False
        self.seconds = 0.0  # of the processor's time, so that a busy machine favours no variant

    def run(self) -> Iterator[None]:
        """Yields after each report. A loss that becomes NaN ends the trial, and is a result."""
        trainer = self.trainer
        self._measure("before")
        self._measure_forgetting()
        try:
            while not trainer.done:
                began = time.thread_time()
                trainer.advance()
                self.seconds += time.thread_time() - began
                if not trainer.losses:
                    self._measure_forgetting()
                    yield
        except InputError:
            self.diverged = True
        self._measure("after")

    def result(self) -> Result:
        model, history = self.trainer.model, self.trainer.model.card.history
        curves = {
            chart: {"": [(row["step"], row[chart]) for row in history if chart in row]}
            for chart in ("exact", "loss", "bleu", "held_out_loss")
            if any(chart in row for row in history)
        }
        parameters = self.trainer.trained_parameters if self.settings.lora else size(model.network)
        if "size" in self.plan.panels and "held_out_loss" in curves:
            curves["size"] = {"": [(parameters, history[-1]["held_out_loss"])]}
        learned = getattr(model.network, "learned", None)
        table = {"table": learned.weight[:16].tolist()} if learned and self.trainer.done else {}
        source, target = self._example()
        return table | {
            "seed": self.settings.seed,
            "rate": self.settings.rate,
            "parameters": parameters,
            "seconds": round(self.seconds, 1),
            "diverged": self.diverged,
            "charts": curves | self.charts,
            "attention": attention_on(model, source, self._fitting(target), self.plan.attention),
        }

    def _example(self) -> list[str]:
        """A result may be published, so a corpus gives way to the plan's own example."""
        own = self.plan.example
        return (
            own if own and not self.trainer.model.card.task else self.trainer.model.card.examples[0]
        )

    def _fitting(self, target: str) -> str | None:
        """A line's second half may not fit a language model's context."""
        return target if self.settings.encoder_layers else None

    def _measure(self, when: str) -> None:
        for measure in (MEASURES[name] for name in self.plan.measures):
            if measure.when == when:
                self.charts |= measure.take(self.trainer.model, self.variant.task, self.settings)

    def _measure_forgetting(self) -> None:
        if self.known and (loss := self.known.loss(self.trainer.model)) is not None:
            self.charts.setdefault("forgotten", {"": []})[""].append((self.trainer.step, loss))


def _data(name: str, settings: Settings) -> TrainingData | TextData:
    return (
        TrainingData.of_task(name, settings) if settings.encoder_layers else TextData.of_ours(name)
    )


def untrained_charts(plan: Plan, seed: int) -> Charts:
    measures = (MEASURES[name] for name in plan.measures)
    taken = (measure.take(seed) for measure in measures if measure.when == "alone")
    return {chart: curves for charts in taken for chart, curves in charts.items()}


def last(result: Result, chart: str, otherwise: float = 0) -> float:
    return result["charts"].get(chart, {"": [(0, otherwise)]})[""][-1][1]


def conduct(
    plan: Plan, corpus: TrainingData | None, tell: Callable[[Variant, Result], None]
) -> Result:
    """Every variant tries its rates on the first seed, and keeps the best for all the seeds."""

    def trial(variant: Variant, seed: int, rate: float) -> Result:
        running = Trial(plan, variant, seed, rate, corpus)
        for _ in running.run():
            pass
        tell(variant, result := running.result())
        return result

    def merit(result: Result) -> tuple[float, ...]:
        score = last(result, plan.score) * (-1 if plan.score == "held_out_loss" else 1)
        return not result["diverged"], score, -last(result, "loss", math.inf)

    variants = []
    for variant in plan.variants:
        tried = [trial(variant, plan.seeds[0], rate) for rate in variant.rates]
        best = max(tried, key=merit)
        unillustrated = {"attention": None, "table": None}
        others = [trial(variant, seed, best["rate"]) | unillustrated for seed in plan.seeds[1:]]
        rates = [(result["rate"], last(result, plan.score)) for result in tried]
        variants.append({"rates": rates, "runs": [best, *others]})
    return {"variants": variants, "untrained": [untrained_charts(plan, s) for s in plan.seeds]}
