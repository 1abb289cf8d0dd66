"""Today's block: the paper's decoder, changed one part at a time."""

from ...page.chapter import Chapter
from ...page.state import State
from ...page.windows import around, is_long
from ...runs.model import Model
from ...runs.request import Request


def has_todays_block(model: Model) -> bool:
    config = model.config
    parts = (config.norm, config.norm_kind, config.positions, config.activation)
    is_plain_decoder = model.has("output layer") and not (config.encoder_layers or config.experts)
    return is_plain_decoder and parts == ("pre", "rms", "rotary", "swiglu")


def _request(state: State, request: Request) -> Request:
    """The stack's guesses are at the end of the text, wherever the other views' window is."""
    if state.view == "stack" and is_long(request):
        return around(request, len(request.given) + len(request.written or ()))
    return request


CHAPTER = Chapter(
    views=("stack", "blocks", "prenorm", "rms", "rotary", "stretch", "swiglu", "grouped"),
    shares_tab={"stretch": "rotary"},
    opens_on={"stretch": "shakespeare"},  # it has the most held-out text
    suits=has_todays_block,
    request=_request,
    whole_text=("stack", "blocks"),
    chosen=lambda state: ("decoder", state.token),
)
