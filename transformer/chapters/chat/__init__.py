"""Chat: how does a model that goes on with a text come to answer?"""

from dataclasses import replace

from ...families.names import ASSISTANT
from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from ...runs.model import Model
from ...runs.request import Request
from .turns import conversation, earlier_turns


def _chats(model: Model) -> bool:
    return model.writes == "continuation" and model.has("chat template")


def _stand_in(host: Host, _shipped: str, in_chinese: bool) -> str:
    chatting = {name: its for name, its in host.published.items() if its.chats}
    return min(chatting, key=lambda n: chatting[n].reads_chinese != in_chinese, default=ASSISTANT)


def _settle(state: State, reader: Reader, _host: Host) -> None:
    if earlier_turns(listed := reader.query.get("earlier", "[]")):
        state.earlier = listed
    elif listed not in ("", "[]"):
        reader.corrections["earlier"] = None


def _request(state: State, request: Request) -> Request:
    if not state.opened.has("chat template"):  # the model that was asked for would not open
        return request
    tokens, _ = conversation(state.opened, state.text, state.system, earlier_turns(state.earlier))
    return replace(request, given=tuple(tokens), written=None, brief=True, every_step=True)


CHAPTER = Chapter(
    views=("turn",),
    without_target=("turn",),
    whole_text=("turn",),
    suits=_chats,
    stand_in=_stand_in,
    settle=_settle,
    request=_request,
    max_new_tokens=256,
    draws_the_writing=True,
)
