"""Attention at first sight: how much one token takes from each of the others."""

from typing import TypedDict

import torch
from torch import Tensor

from ...page.pictures.attention_parts import Others, mask_at, others_at
from ...page.pictures.labels import Label, labels
from ...page.pictures.two_sentences import is_word, tokens_read
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.switches import Switch
from ...runs.trace import Trace


class Reads(TypedDict):
    tokens: list[Label]
    scaled: Tensor  # [query, key], as are the next two
    mask: Tensor
    weights: Tensor
    others: Others | None
    opening: int  # the query that it opens on
    silenced: bool


def reads(model: Model, trace: Trace, site: Site, off: tuple[Switch, ...], asks: str = "") -> View:
    """It opens on the token `asks`, or else on the word that takes most from another word."""
    tokens, weights = tokens_read(trace), trace[site.point("weights")][site.head]
    texts = [token.text.strip() for token in tokens]
    words = torch.tensor([is_word(token) for token in tokens])
    links = (weights.nan_to_num() * words * words[:, None]).fill_diagonal_(0)
    if site.kind == "decoder":
        links[:, 0] /= 100  # where a decoder's heads rest when they have nothing to read
    data = Reads(
        tokens=labels(model, tokens, "source"),
        scaled=trace[site.point("scaled")][site.head],
        mask=mask_at(trace, site),
        weights=weights,
        others=others_at(model, trace, site),
        opening=1 + (texts.index(asks) if asks and asks in texts else int(links.amax(1).argmax())),
        silenced=any(switch.part == "head" and switch.covers(site) for switch in off),
    )
    return View("attention/reads", data)
