"""What a caller of the studies passes: a model and a text, and places, tokens or labels by name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from numbers import Integral

import torch
from torch import Tensor
from tqdm import tqdm

from ..errors import InputError
from ..page.pictures.whole_words import whole_words
from ..runs import causes
from ..runs.causes import Case, Report, Subject
from ..runs.language_model import LIKELIEST
from ..runs.measures import Lead
from ..runs.model import Model
from ..runs.studies import Favourites, Findings, Looking, Run, Study
from ..text.vocabulary import Token

Place = int | str  # a position, from 0 or from the end; or the token or word that stands there
_LISTED = 30  # tokens or labels that a refusal names


def case_for(model: Model, text: str, target: str | None, needs_outcome: bool = True) -> Case:
    """The run of `model.run(text, target)`, whose passes are made in the caller's thread."""
    if not isinstance(model, Model):
        raise InputError.of("causes.not_a_model", kind=type(model).__name__)
    if needs_outcome and not causes.has_an_outcome(model):
        raise InputError.of("causes.no_outcome")

    @torch.no_grad()
    def ask(given: tuple[Token, ...], written: tuple[Token, ...], study: Study) -> Findings:
        return study(Run(model, given, written, {}))

    given, written = model.read_both(text, target)
    if model.writes == "gaps":
        written = given if model.has("output layer") else []
    case = Case(model, tuple(given), tuple(written or ()), ask)
    if written is None:
        case = replace(case, written=tuple(model.to_score(given, None)))
    return _filled(case) if model.has("output layer") else case


def _filled(case: Case) -> Case:
    """With the model's own choice at each gap, and after a decoder's text."""
    model, written = case.model, list(case.written)
    if written[-1] == LIKELIEST:
        likeliest = int(case.find(Looking(len(case.steps) - 1))["outcome"].argmax())
        written[-1:] = model.tokens_after([*case.given, *written[:-1]], [likeliest])
    elif model.writes == "gaps" and (gaps := [at for at, t in enumerate(written) if t.is_mask]):
        favourites = case.find(Favourites())["favourites"].tolist()
        for at in gaps:
            written[at] = model.vocabulary.token(favourites[at])
    return replace(case, written=tuple(written))


def places_of(model: Model, tokens: Sequence[Token], name: str) -> list[int]:
    """Where a token stands, or else a word begins. Capitals count only if they tell two apart."""
    words = [(word.places[0], word.label["text"]) for word in whole_words(model, tokens, "source")]
    spellings = [*enumerate(token.text for token in tokens)], words
    for same in (str, str.casefold):
        wanted = same(model.with_own_mask(name).strip())
        for spelled in spellings:
            if found := [at for at, text in spelled if same(text) == wanted]:
                return found
    return [at for at, token in enumerate(tokens) if token.text == name]


def position(model: Model, tokens: Sequence[Token], place: object, argument: str) -> int:
    """A token that is there several times must be given by its number."""
    if isinstance(place, str):
        found = places_of(model, tokens, place)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError.of("causes.repeated", what=argument, name=repr(place), places=found)
        texts = [token.text for token in tokens]
        listed = get_close_matches(place, set(texts), 5, 0) if len(texts) > _LISTED else texts
        raise InputError.of("causes.absent", what=argument, name=repr(place), some=str(listed))
    number = _whole_number(place)
    if number is None or not -len(tokens) <= number < len(tokens):
        raise InputError.of("causes.place", what=argument, last=len(tokens) - 1, got=_short(place))
    return number % len(tokens)


def positions(model: Model, tokens: Sequence[Token], given: object, argument: str) -> range:
    """One place, or a stretch of them."""
    if not isinstance(given, range | slice):
        first = position(model, tokens, given, argument)
        return range(first, first + 1)
    try:
        stretch = range(len(tokens))[given] if isinstance(given, slice) else given
    except (TypeError, ValueError):
        stretch = range(0)
    if not stretch or stretch.step != 1 or stretch.start < 0 or stretch.stop > len(tokens):
        raise InputError.of("causes.stretch", what=argument, count=len(tokens), got=_short(given))
    return stretch


def named_steps(case: Case) -> Sequence[Token]:
    """BERT's steps go by the tokens that it reads, so that a gap is [MASK]."""
    if not case.steps:
        raise InputError.of("causes.no_steps")
    return case.given if case.model.writes == "gaps" else case.steps


def step_in(case: Case, step: object) -> int | None:
    return None if step is None else position(case.model, named_steps(case), step, "step")


def label_number(model: Model, label: object) -> int | None:
    if label is None:
        return None
    if not (names := model.labels):
        raise InputError.of("causes.no_labels")
    if (number := _whole_number(label)) is not None and 0 <= number < len(names):
        return number
    for same in (str, str.casefold):
        if isinstance(label, str) and same(label) in (spelled := [*map(same, names)]):
            return spelled.index(same(label))
    listed = get_close_matches(str(label), names, 5, 0) if len(names) > _LISTED else [*names]
    raise InputError.of("causes.label", got=_short(label), some=str(listed))


def case_and_subject(
    model: Model, text: str, target: str | None, step: object, token: object, label: object
) -> tuple[Case, Subject]:
    """An embedder's `target` is the sentence to compare with."""
    is_compared = isinstance(model, Model) and model.has("pooled")
    case = case_for(model, text, None if is_compared else target)
    return case, subject_in(case, target, step, token, label)


def subject_in(
    case: Case, target: str | None, step: object, token: object, label: object
) -> Subject:
    model = case.model
    choice, at = label_number(model, label), step_in(case, step)
    if token is not None and not (isinstance(token, str) and token):
        raise InputError.of("causes.token_kind", got=_short(token))
    if token is not None and _names_a_step(case, at):
        at, token = position(model, named_steps(case), token, "token"), None
    if model.has("pooled"):
        other = case.given if target is None else model.read(target)
        return causes.likeness_to(case, other)
    if at is None:
        is_own = target is not None and model.writes == "continuation"
        at = len(case.given) - 1 if is_own else causes.telling_step(case)
    if token is not None:
        choice = _token_id(model, token, case.find(Looking(at))["outcome"])
    return causes.subject_at(case, at, choice)


def lead_of(case: Case, other: tuple[Token, ...], subject: Subject, rival: object) -> Lead:
    """With no `rival`, the subject's token is set against the best of the others in `other`."""
    step, own = subject.measure.step, subject.choice
    logits = replace(case, given=other).find(Looking(step))["outcome"]
    if rival is None:
        theirs = next(number for number in logits.topk(2).indices.tolist() if number != own)
    elif isinstance(rival, str):
        theirs = _token_id(case.model, rival, logits)
    else:
        raise InputError.of("causes.token_kind", got=_short(rival))
    return Lead(step, own, theirs)


def _names_a_step(case: Case, step: int | None) -> bool:
    """Whether `token` is one that the model labels or has written, and not one that it might."""
    model = case.model
    if not model.has("output layer"):
        if step is not None:
            raise InputError.of("causes.step_and_token")
        return True
    is_open = model.writes == "continuation" or any(one.is_mask for one in case.given)
    return step is None and not is_open


def _token_id(model: Model, name: str, logits: Tensor) -> int:
    """Where a word has a token with a space before it and one without, the likelier."""
    vocabulary = model.vocabulary
    wanted = name.strip(" ").replace("\n", "↵") or "␣"  # as the pictures show white space
    ranked: list[int] = logits[: len(vocabulary)].argsort(descending=True).tolist()
    for same in (str, str.casefold):
        for number in ranked:
            if same(vocabulary.token(number).text) == same(wanted):
                return number
    read = model.read(name) if model.writes == "gaps" else vocabulary.target(name)
    pieces = [token.text for token in read if not token.is_control]
    raise InputError.of("causes.not_one_token", name=_short(name), pieces=str(pieces[:_LISTED]))


def _whole_number(given: object) -> int | None:
    return int(given) if isinstance(given, Integral) and not isinstance(given, bool) else None


def _short(given: object) -> str:
    return repr(given)[:60]


@contextmanager
def progress() -> Iterator[Report]:
    """A bar on standard error, once the work has taken a few seconds."""
    form = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=1000, delay=3, leave=False, bar_format=form) as bar:

        def report(share: float) -> None:
            bar.update(int(1000 * share) - bar.n)

        yield report
