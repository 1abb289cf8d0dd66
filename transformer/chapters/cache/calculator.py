"""A decoder's cache in bytes and its attention in FLOPs, under five designs."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import TypedDict

from ... import lessons
from ...model.parts.cache_cost import Decoder
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.rounded_models import count_weights
from .growth import decoder_of, divisors

PRESETS = lessons.read("decoders")
OPEN = "open"  # the preset that is the open model
_OPTIONAL = ("latent", "window")
_USUAL = Decoder(0, 0, kv_heads=8, d_k=0, latent=512, window=4096)  # for a design that it lacks


class Cost(TypedDict):
    design: str
    sizes: dict[str, int]
    own: bool
    token: int  # bytes
    cache: int
    step: int  # FLOPs
    prefill: int


class Calculation(TypedDict):
    presets: list[tuple[str, str]]
    sizes: dict[str, int]
    costs: list[Cost]  # none if the sizes do not fit together
    chosen: Cost | None
    weights: tuple[int, int] | None  # parameters in all, and for one token; none once resized
    sentence: tuple[int, int]  # its tokens, and their bytes


def resized(preset: Decoder, changes: Mapping[str, int]) -> Decoder:
    """A size that no decoder can have keeps the preset's. A latent or a window of 0 is none.

    A multi-head preset stays so when only its heads change.
    """
    given = {
        name: size
        for name, size in changes.items()
        if size > 0 or (size == 0 and name in _OPTIONAL)
    }
    follows = {"kv_heads": given.get("heads", preset.heads)} if _is_multi_head(preset) else {}
    return replace(preset, **follows | given)


def _is_multi_head(decoder: Decoder) -> bool:
    return decoder.kv_heads == decoder.heads


def designs(chosen: Decoder) -> dict[str, Decoder]:
    plain = replace(chosen, latent=0, window=0)
    usual = max((n for n in divisors(chosen.heads) if n <= _USUAL.kv_heads), default=1)
    groups = chosen.kv_heads if 1 < chosen.kv_heads < chosen.heads else usual
    return {
        "multi_head": replace(plain, kv_heads=chosen.heads),
        "grouped": replace(plain, kv_heads=groups),
        "multi_query": replace(plain, kv_heads=1),
        "latent": replace(plain, latent=chosen.latent or _USUAL.latent),
        "window": replace(plain, window=chosen.window or _USUAL.window),
    }


def calculator(
    model: Model, text: str, preset: str, changes: Mapping[str, int], load: tuple[int, int, int]
) -> View:
    """`load` is the tokens of a sequence, the sequences, and the bits of a cached number."""
    tokens, batch, bits = load
    if preset == OPEN:
        published, weights = decoder_of(model.config), (count_weights(model),) * 2
    else:
        entry = PRESETS[preset]
        published, billions = Decoder(**entry["sizes"]), entry["billions"]
        weights = (round(billions * 1e9), round(entry.get("active", billions) * 1e9))
    chosen = resized(published, changes)
    others = designs(chosen)
    own = next((name for name in reversed(others) if others[name] == chosen), "")

    def cost(design: str, decoder: Decoder) -> Cost:
        return Cost(
            design=design,
            sizes=asdict(decoder),
            own=design == own,
            token=decoder.cache_bytes(1, bits),
            cache=batch * decoder.cache_bytes(tokens, bits),
            step=batch * decoder.step_flops(tokens),
            prefill=batch * decoder.prefill_flops(tokens),
        )

    fits, typed = chosen.heads % chosen.kv_heads == 0, len(model.vocabulary.source(text[:4000]))
    data = Calculation(
        presets=[(key, entry["name"]) for key, entry in PRESETS.items()],
        sizes=asdict(chosen),
        costs=[cost(*design) for design in others.items()] if fits else [],
        chosen=cost(own, chosen) if fits else None,
        weights=(weights[0], weights[1]) if chosen == published else None,
        sentence=(typed, chosen.cache_bytes(typed, bits)),
    )
    return View("cache/calculator", data)
