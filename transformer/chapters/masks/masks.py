"""Masks: who may look at whom."""

from collections.abc import Sequence
from typing import TypedDict

from torch import Tensor

from ...model.attention import causal_mask
from ...page.pictures.attention_parts import Others, leak_at, mask_at, others_at
from ...page.pictures.labels import Label, Sentence, labels, sentence
from ...page.pictures.two_sentences import distance, tokens_read
from ...page.pictures.view import View
from ...runs.excerpt import Excerpt, first_of, whole_of
from ...runs.model import Lengths, Model
from ...runs.sites import KINDS, Site, depth, stack_output, stacks
from ...runs.trace import Trace
from ...text.vocabulary import Token


class Use(TypedDict):
    kind: str
    weights: Tensor  # [query, key], as is the mask
    mask: Tensor
    others: Others | None
    leak: float
    looks_ahead: bool


class Uses(TypedDict):
    panels: list[Use]
    tokens: Sentence


class Padding(TypedDict):
    rows: list[Sentence]
    short: int  # the row that is drawn
    stack: str
    weights: Tensor
    others: Others | None
    padded: list[bool]  # whether its first stack, and its last, is fed any padding
    masks: dict[str, Tensor]
    leak: float  # the mean weight that real tokens give to padding


class Future(TypedDict):
    tokens: Sentence
    swapped: list[Label]
    at: int
    change: Tensor  # how far each position's last vector moved


def three_uses(model: Model, trace: Trace, site: Site) -> View:
    depths = {kind: depth(model.config, kind) for kind in KINDS}
    places = [Site(kind, min(site.layer, n - 1), site.head) for kind, n in depths.items() if n]

    def use(place: Site) -> Use:
        mask = mask_at(trace, place)
        return Use(
            kind=place.kind,
            weights=trace[place.point("weights")][place.head],
            mask=mask,
            others=others_at(model, trace, place),
            leak=leak_at(trace, place),
            looks_ahead=bool(mask.triu(1).any()),
        )

    return View("masks/uses", Uses(panels=[*map(use, places)], tokens=sentence(model, trace)))


def shortest(traces: Sequence[Trace]) -> int:
    return min(range(len(traces)), key=lambda row: lengths(traces[row]))


def lengths(trace: Trace) -> Lengths:
    return Lengths(len(whole_of(trace).source), len(whole_of(trace).target))


def longest(traces: Sequence[Trace]) -> Lengths:
    return Lengths(*map(max, zip(*map(lengths, traces), strict=True)))


def is_padded(trace: Trace) -> bool:
    whole = whole_of(trace)
    return _has_padding([*whole.source_tokens, *whole.target_tokens])


def _has_padding(tokens: Sequence[Token]) -> bool:
    return any(token.is_padding for token in tokens)


def first_site(model: Model, site: Site) -> Site:
    stack = stacks(model.config)[0]
    return Site(stack, min(site.layer, depth(model.config, stack) - 1), site.head)


def padding(
    model: Model, alone: Sequence[Trace], trace: Trace, site: Site, every_row: Tensor
) -> View:
    """`trace` is the shortest of `alone` once more, padded as a batch of them all would be.

    `every_row` is the weights of its `first_site`, even those outside a long text's window.
    """
    rows = [model.trace_of({}, one.given, one.written, longest(alone)) for one in alone]
    if isinstance(trace, Excerpt):
        rows = [Excerpt({}, row, trace.spans) for row in rows]
    first, whole = first_site(model, site), whole_of(trace)
    read, last = tokens_read(whole), whole.target_tokens or whole.source_tokens
    pads = [token.is_padding for token in read]
    masks = {"first": mask_at(trace, first)}
    if model.config.decoder_layers:
        layer = min(site.layer, model.config.decoder_layers - 1)
        both = mask_at(trace, Site("decoder", layer, site.head))
        sees_future = bool(both.triu(1).any())
        masks |= {
            "padding": both.any(0).expand_as(both),  # it hides the keys that no query sees
            "causal": causal_mask(len(both)) | sees_future,
            "both": both,
        }
    return View(
        "masks/padding",
        Padding(
            rows=[sentence(model, row) for row in rows],
            short=shortest(alone),
            stack=first.kind,
            weights=trace[first.point("weights")][first.head],
            others=others_at(model, trace, first),
            padded=[_has_padding(read), _has_padding(last)],
            masks=masks,
            leak=every_row[: pads.count(False), pads].sum(-1).mean().item(),
        ),
    )


def swapped(model: Model, trace: Trace) -> tuple[tuple[Token, ...], tuple[Token, ...]]:
    """What is given and what is written, with the last word fed swapped for its runner-up."""
    whole, row = whole_of(trace), _last_word(trace)
    fed = list(whole.target_tokens or whole.source_tokens)
    at = first_of(trace.target_tokens or trace.source_tokens) + row
    if not (fed[at].is_control and at == 0):
        fed[at] = _rival(model, trace, row, fed[at])
    if model.writes == "gaps":
        return tuple(fed), ()
    if model.has("encoder"):
        return tuple(trace.given), (*fed[1:], whole.predicted_tokens[-1])
    return tuple(fed), (whole.predicted_tokens[-1],)


def future(model: Model, same: Trace, other: Trace) -> View:
    """What moves between a pass and the same pass over `swapped` tokens."""
    tokens, top = sentence(model, same), stack_output(model.config, stacks(model.config)[-1])
    change = (other[top] - same[top]).norm(dim=-1)
    if model.config.experts:  # an expert's rounding depends on how many tokens are sent to it
        change = distance(same[top], other[top])
    fed = tokens["target"] or tokens["source"]
    data = Future(
        tokens=tokens | {"target": fed, "predicted": tokens["predicted"] or fed},
        swapped=labels(model, other.target_tokens or other.source_tokens, "target"),
        at=_last_word(same),
        change=change,
    )
    return View("masks/future", data)


def _last_word(trace: Trace) -> int:
    fed = trace.target or trace.source
    return max(
        (at for at, text in enumerate(fed) if text.lstrip("#").isalnum()), default=len(fed) - 1
    )


def _rival(model: Model, trace: Trace, at: int, token: Token) -> Token:
    vocabulary, row = model.vocabulary, max(0, at - 1) if model.has("decoder") else at
    ranked = [*range(len(vocabulary))][::-1]
    if model.has("output layer"):
        ranked = trace["logits"][row].topk(min(16, len(vocabulary))).indices.tolist()
    rivals = (other for other in ranked if other not in vocabulary.controls and other != token.id)
    return vocabulary.token(next(rivals, token.id))._replace(segment=token.segment)
