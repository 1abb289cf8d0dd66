"""Under `serve --practice`: where the steps drawn are the reference's and not the learner's."""

from ...messages import Message
from ...runs.sites import SUBLAYERS, Site, depth
from ..page import Page


def unlike_reference(page: Page) -> str:
    """From the points called `difference`, which practice/fitting_blocks.py records."""
    if page.state.model != "practice":
        return ""
    words, trace, config = page.words, page.trace, page.model.config
    blocks = {
        words["sublayer"][kind]: [
            Site(kind, layer).point("difference") for layer in range(depth(config, kind))
        ]
        for kind in SUBLAYERS
    }
    whole_layers = [f"encoder.{layer}.difference" for layer in range(config.encoder_layers)]
    places = []
    for block, points in (blocks | {words["kind"]["encoder"]: whole_layers}).items():
        if layers := [n for n, at in enumerate(points, 1) if at in trace and trace[at].any()]:
            places.append(Message("practice.place", block=block, layers=layers))
    message = Message("practice.unlike_reference", places=places)
    return message.worded(page.state.lang) if places else ""
