"""The words of one view of one page, fitted to the model that is open."""

from functools import cache

from .. import lessons
from ..model.parts.tops import ReaderConfig, top_of
from ..model.parts.variant import GATED
from ..runs.model import Model
from .chapter import chapter
from .pictures.view import Data


def traits(model: Model) -> tuple[str, ...]:
    """How a model differs from the shipped translators: the tables of variants.toml that apply."""
    config, top = model.config, top_of(model.config)
    is_scored = model.has("labels") and top.scoring == "none"
    found = {
        "task": bool(model.card.task),
        "unscaled": not config.scaling,
        "unmasked": not config.causal_mask,
        "no_residuals": not config.residuals,
        f"norm_{config.norm}": True,
        f"positions_{config.positions}": True,
        "rms": config.norm_kind == "rms" and config.norm != "none",
        f"rms_{config.norm}": config.norm_kind == "rms",
        "gelu": config.activation.startswith("gelu"),
        "gated": config.activation in GATED,
        "experts": config.experts > 0,
        "single_stack": not model.has("cross-attention"),
        "continuation": not model.has("encoder"),
        "published": not model.has("card"),
        model.family: True,
        "no_segments": model.has("separator") and config.segments < 2,
        "reading_decoder": model.writes == "gaps" and model.has("decoder"),
        "post_trained": bool(model.card.objective),
        "sums": model.card.task == "sums",
        "position_waves": isinstance(config, ReaderConfig) and config.waves,
        "reads_only": not model.has("output layer"),
        "top": model.has("labels") or model.has("pooled"),
        "top_labels": model.has("labels") and not is_scored,
        "top_scores": is_scored,
        "top_sigmoid": model.has("labels") and top.scoring == "sigmoid",
        "top_one_logit": len(top.labels) == 1 and not is_scored,
        "top_token_labels": model.has("token labels"),
        "top_pooled": model.has("pooled"),
    }
    return tuple(name for name, applies in found.items() if applies)


@cache
def words_for(lang: str, page: str, view: str, of_model: tuple[str, ...] = ()) -> Data:
    """The frame's words, the page's over them and the view's over those; then each trait's."""
    page, variants = page or "start", lessons.read(f"{lang}/variants")
    plain = {name: lessons.read(f"{lang}/{name}") for name in ("frame", page)}
    merged: Data = {}
    if lender := chapter(page).borrows.get(view):  # it draws that view's picture, or a part of it
        merged = dict(words_for(lang, *lender, of_model))
        merged.pop("title_for_heads", None)
    for files in (plain, *(variants.get(trait, {}) for trait in of_model)):
        own = files.get(page, {})
        for layer in (files.get("frame", {}), own, own.get("views", {}).get(view, {})):
            for key, value in layer.items():
                is_table = isinstance(value, dict) and key in merged
                merged[key] = merged[key] | value if is_table else value
    return merged | {"views": plain[page].get("views", {})}
