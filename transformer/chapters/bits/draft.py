"""Speculative decoding: a rounded copy drafts a few tokens, and the model checks them at once."""

from dataclasses import replace
from typing import TypedDict

from ...model.parts.rounding import Rounding
from ...model.parts.sampling import Sampler
from ...model.parts.speculative import acceptance
from ...page.page import Page
from ...page.pictures.labels import Label, labels
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.request import Request, Result
from ...runs.rounded_models import GROUPS
from ...runs.studies import Speculation

_ROUNDS = 6
_TEMPERATURE = 0.8  # at 1, label smoothing makes every tenth token of a translator a random one


class Round(TypedDict):
    drafted: list[Label]
    p: list[float]  # the model's chance for each of them, and the draft's
    q: list[float]
    chances: list[float]  # of being accepted
    accepted: int
    own: Label | None  # the model's token after those, unless the text has ended


class Draft(TypedDict):
    rounds: list[Round]
    text: str
    ended: bool
    sampled: bool


def speculation(page: Page) -> Request:
    state, request = page.state, page.request
    most = page.output.steps(request) if page.output else None
    sampled = state.method != "greedy"
    rounding, sampler = Rounding(int(state.draft), GROUPS["group"]), Sampler(_TEMPERATURE * sampled)
    study = Speculation(rounding, state.ahead, sampler, state.seed * sampled, _ROUNDS, most)
    return replace(request, written=(), study=study)


def draft(model: Model, result: Result, sampled: bool) -> View:
    given, found = result.trace.given, result.findings
    written: list[int] = []

    def labelled(ids: list[int]) -> list[Label]:
        tokens = model.tokens_after(given, [*written, *ids])
        named = labels(model, tokens, "target")[len(written) :]
        for label, token in zip(named, ids, strict=True):
            if token in model.ends:  # for some models that is a line break
                label["text"] = "</s>"
        return named

    rounds = []
    for turn in dict.fromkeys(name.partition(".")[0] for name in found):
        drafted, kept, p, q = (found[f"{turn}.{name}"] for name in ("drafted", "kept", "p", "q"))
        # A refused token is never drawn again in its own place, so only the accepted ones agree.
        accepted = int((drafted[: len(kept)] == kept[: len(drafted)]).sum())
        rounds.append(
            Round(
                drafted=labelled(drafted.tolist()),
                p=p.tolist(),
                q=q.tolist(),
                chances=acceptance(p, q).tolist(),
                accepted=accepted,
                own=labelled(kept.tolist())[-1] if len(kept) > accepted else None,
            )
        )
        written += kept.tolist()
    is_all = model.has("card") and len(written) == model.most_to_write(given)
    data = Draft(
        rounds=rounds,
        text=model.vocabulary.text(model.tokens_after(given, written)),
        ended=written[-1] in model.ends or is_all,
        sampled=sampled,
    )
    return View("bits/draft", data)
