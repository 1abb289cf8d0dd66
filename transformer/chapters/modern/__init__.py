"""Today's block: the paper's decoder, changed one part at a time."""

from ...page.chapter import Chapter
from ...runs.model import Model


def has_todays_block(model: Model) -> bool:
    config = model.config
    parts = (config.norm, config.norm_kind, config.positions, config.activation)
    is_plain_decoder = model.has("output layer") and not (config.encoder_layers or config.experts)
    return is_plain_decoder and parts == ("pre", "rms", "rotary", "swiglu")


CHAPTER = Chapter(
    views=("stack", "blocks", "prenorm", "rms", "rotary", "stretch", "swiglu", "grouped"),
    shares_tab={"stretch": "rotary"},
    opens_on={"stretch": "shakespeare"},  # it has the most held-out text
    suits=has_todays_block,
)
