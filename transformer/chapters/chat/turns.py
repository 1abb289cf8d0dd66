"""A learner's messages and a model's replies as one text."""

import json
import operator
import re
from collections.abc import Sequence
from itertools import accumulate, cycle, takewhile

from ...families.names import shipped_names
from ...families.own_chat_model import OwnChatModel
from ...messages import Message
from ...page.host import Host
from ...runs.model import MAX_PUBLISHED_TOKENS, Model, checked
from ...text.chat_vocabulary import ChatVocabulary
from ...text.vocabulary import Token

_PRIVATE_USE = range(0xF0000, 0x110000)  # characters that can stand in for something else
_WHOLE = Message("runner.conversation")


def earlier_turns(listed: str) -> list[str]:
    """From the parameter `earlier`. None of them, unless it lists messages and their replies."""
    try:
        turns = json.loads(listed)
    except (ValueError, RecursionError):
        return []
    is_list = isinstance(turns, list) and len(turns) in range(0, MAX_PUBLISHED_TOKENS, 2)
    return turns if is_list and all(isinstance(turn, str) for turn in turns) else []


def conversation(
    model: Model, message: str, system: str, earlier: Sequence[str] = ()
) -> tuple[list[Token], list[str]]:
    """The tokens of the filled template, and whose each is: "typed", "reply", or else "".

    A template may trim a message, repeat it or choose by it, so it is given the real ones. Only a
    control token within one is hidden behind a stand-in, to tell it from the template's own.
    """
    if isinstance(model, OwnChatModel):
        return _in_our_template(model, message, system, earlier)
    from ...families.family import Family  # it imports Jinja, which no other page needs

    assert isinstance(model, Family) and model.template
    vocabulary, template = model.vocabulary, model.template
    texts = [system * bool(system.strip()), *earlier, message]
    checked("".join(texts), lambda _: [vocabulary.padding], _WHOLE, model.limit)  # in characters
    taken = {*"".join(texts), *template.source}
    unused = (character for character in map(chr, _PRIVATE_USE) if character not in taken)
    controls = {control for text in texts for control in vocabulary.controls_in(text)}
    hidden = {next(unused): control for control in sorted(controls, key=len, reverse=True)}
    for stand_in, control in hidden.items():
        texts = [text.replace(control, stand_in) for text in texts]
    system, *turns = texts

    filled, another = template.fill(turns[-1], system, turns[:-1]), next(unused)
    parts = [hidden.get(character, character) for character in filled]
    text, places = "".join(parts), [0, *accumulate(map(len, parts))]
    as_text = {places[at] for at, character in enumerate(filled) if character in hidden}
    checked(text, lambda _: vocabulary.marked_up(text, (), as_text)[0], _WHOLE, model.limit)

    spoken: list[set[int]] = [set(), set()]  # the characters of the learner, and of the model
    for at, turn in enumerate(turns):
        *before, last = (another if place == at else one for place, one in enumerate(turns))
        start, end = _place_of(turn, filled, template.fill(last, system, before))
        spoken[at % 2].update(range(places[start], places[end]))
    (tokens, typed), (_, replied) = (vocabulary.marked_up(text, own, as_text) for own in spoken)
    pairs = zip(typed, replied, strict=True)
    return tokens, ["typed" if is_typed else "reply" * is_reply for is_typed, is_reply in pairs]


def _in_our_template(
    model: OwnChatModel, message: str, system: str, earlier: Sequence[str]
) -> tuple[list[Token], list[str]]:
    in_turn = cycle((("user", "typed"), ("assistant", "reply")))
    turns = [(("system", ""), system)] * bool(system.strip())
    turns += zip(in_turn, earlier, strict=False)
    spoken: list[tuple[Token, str]] = []

    def read(_: str) -> list[Token]:
        for (role, speaker), text in turns:
            spoken.extend((token, speaker) for token in model.vocabulary.turn(role, text))
        spoken.extend((token, "typed") for token in model.read(message))
        return [token for token, _ in spoken]

    tokens = checked("".join([system, *earlier]), read, _WHOLE, model.limit)
    return tokens, ["" if token.is_control else speaker for token, speaker in spoken]


def _place_of(message: str, filled: str, with_another: str) -> tuple[int, int]:
    """The message lies where the template, filled with another, reads differently."""
    start = _shared_length(filled, with_another)
    end = len(filled) - _shared_length(filled[start:][::-1], with_another[start:][::-1])
    for shown in (message, message.strip()):
        if (at := filled.rfind(shown, start, end)) >= 0:
            return at, at + len(shown)
    return start, end


def _shared_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(operator.eq, one, other)))


def template_code(model: Model) -> type:
    """The code that fills this model's template."""
    if isinstance(model, OwnChatModel):
        return ChatVocabulary
    from ...families.chat import Template

    return Template


def base_of(name: str, host: Host) -> str | None:
    """The model that this one was tuned from, if its card or name says so and it is on disk."""
    if base := host.card(name).base:
        return base if base in shipped_names() else None
    base = re.sub(r"-(instruct|chat|it)$", "", name, flags=re.IGNORECASE)
    return next(
        (one for one in (base, f"{name}-Base") if one != name and one in host.published), None
    )
