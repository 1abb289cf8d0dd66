"""Everything that decides a training run, and what `--set KEY=VALUE` may change."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..errors import InputError
from ..model.config import Config


def _within(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Settings:
    vocab_size: int = _within(7000, 8, 64_000)
    d_model: int = _within(128, 2, 1024)
    heads: int = _within(8, 1, 32)
    d_ff: int = _within(512, 1, 4096)
    encoder_layers: int = _within(6, 1, 12)
    decoder_layers: int = _within(6, 1, 12)
    dropout: float = _within(0.1, 0, 0.9)
    steps: int = _within(20_000, 1, 10_000_000)
    batch_tokens: int = _within(1500, 16, 100_000)
    rate: float = _within(0.0025, 1e-7, 10)
    warmup: int = _within(1500, 0, 1_000_000)
    cooldown: float = _within(0.4, 0, 1)
    weight_decay: float = _within(0.05, 0, 1)
    smoothing: float = _within(0.1, 0, 0.9)
    drop_mark: float = _within(0.25, 0, 1)
    drop_word: float = _within(0.0, 0, 0.9)
    report_every: int = _within(500, 1, 1_000_000)
    seed: int = _within(0, 0, 2**31)
    dev: str = ""
    credit: str = ""

    def __post_init__(self) -> None:
        for setting in fields(self):
            if "range" in setting.metadata:
                (low, high), value = setting.metadata["range"], getattr(self, setting.name)
                if not low <= value <= high:
                    raise InputError(
                        f"{setting.name} must be from {low} to {high}, not {value}.",
                        f"{setting.name} 应在 {low} 到 {high} 之间，不能是 {value}。",
                    )
        if self.d_model % self.heads:
            raise InputError(
                f"d_model {self.d_model} is not divisible by {self.heads} heads.",
                f"d_model 为 {self.d_model}，不能被头数 {self.heads} 整除。",
            )

    def config(self, vocab_size: int) -> Config:
        sizes = {size.name: getattr(self, size.name) for size in fields(Config)}
        return Config(**sizes | {"vocab_size": vocab_size})

    def changed(self, assignments: Iterable[str]) -> "Settings":
        """A copy with each `KEY=VALUE` applied."""
        kinds: dict[str, Any] = {setting.name: setting.type for setting in fields(self)}
        changes: dict[str, Any] = {}
        for assignment in assignments:
            key, equals, value = assignment.partition("=")
            if key not in kinds or not equals:
                names = ", ".join(kinds)
                raise InputError(
                    f"{assignment!r} is not KEY=VALUE with one of these keys: {names}.",
                    f"{assignment!r} 应写成 KEY=VALUE，可用的 KEY 有：{names}。",
                )
            try:
                changes[key] = kinds[key](value)
            except ValueError:
                whole = kinds[key] is int
                raise InputError(
                    f"{key} must be a {'whole ' * whole}number, not {value!r}.",
                    f"{key} 应为{'整数' if whole else '数字'}，不能是 {value!r}。",
                ) from None
        return replace(self, **changes)
