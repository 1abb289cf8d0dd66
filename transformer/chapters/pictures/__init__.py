"""Pictures: can a Transformer read an image?"""

from contextlib import suppress

from ...errors import InputError
from ...families.names import PICTURE_MODEL
from ...model.parts.patches import PictureConfig
from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from .chosen_patches import read_patches, spelled
from .examples import EXAMPLES, OPENING_HEAD


def _settle(state: State, reader: Reader, host: Host) -> None:
    """The page has a model of its own, so the sentence pages keep theirs and their heads."""
    names = [*host.picture_models]
    usual = PICTURE_MODEL if PICTURE_MODEL in names or not names else names[0]
    if state.asked in (*names, PICTURE_MODEL):  # a link may name it as it does on other pages
        usual, state.asked = state.asked, ""
        reader.corrections.pop("model", None)
    state.vit = reader.option("vit", [usual, *names], usual)
    state.image = state.image or ("coffee" if state.view == "hide" else "cat")
    if state.vit in names:
        with suppress(InputError):  # the page says why it does not open
            config = host.open(state.vit).config
            assert isinstance(config, PictureConfig)
            _move_into_range(state, reader, config)


def _move_into_range(state: State, reader: Reader, config: PictureConfig) -> None:
    layer, head = OPENING_HEAD
    layers, (rows, columns) = config.encoder_layers, config.grid
    state.vit_layer = reader.number("vit_layer", 1, layers, min(layer, layers))
    state.vit_head = reader.number("vit_head", 1, config.heads, min(head, config.heads))
    down, across = EXAMPLES.get(state.image, (0.5, 0.5))
    telling = 1 + int(down * rows) * columns + int(across * columns)
    state.patch = reader.number("patch", 0, config.patches, telling)
    if state.view != "looks":  # the others have no [CLS] to choose
        state.patch = state.patch or telling
    try:
        given = reader.query.get("hide") or "middle"
        state.hide = spelled(read_patches(given, config, state.seed))
    except ValueError:
        state.hide = reader.corrections["hide"] = "none"


CHAPTER = Chapter(
    views=("looks", "positions", "hide", "shuffle"),
    implies={"hide": "hide", "shuffle": "shuffle"},
    needs="downloads",
    settle=_settle,
)
