"""What the Pictures page's views are given."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from ...families.names import OFFERS, PICTURE_MODEL
from ...page.controls import another_seed
from ...page.limits import IMAGE_MEGABYTES, IMAGE_MINUTES
from ...page.page import Page
from ...page.pictures.design import design
from ...page.pictures.view import Data, View
from ...runs.picture_studies import Viewing
from ...runs.preprocessor import preprocessor_of
from ...runs.request import Request
from ...runs.studies import Findings
from ...system import images
from .chosen_patches import NAMED, read_patches, shuffled
from .examples import EXAMPLES, example

_LABELS = 3  # the likeliest before a change, and as many after it
_TILES = 3  # positions along each side that get a small map of their own


@dataclass
class Shown:
    """The page's model, and the image that it is given."""

    page: Page

    def __post_init__(self) -> None:
        state, host = self.page.state, self.page.host
        self.model = host.open(state.vit)
        self.preprocessor = preprocessor = preprocessor_of(self.model)
        self.config = preprocessor.config
        self.own = own = host.own_image()
        if state.image == "own" and own:
            from PIL import Image

            image = Image.frombytes("RGB", own.size[::-1], own.rgb)  # perhaps for another model
            self.name, self.intact = "own", Viewing(preprocessor.resized(image), own.name)
        else:  # a link to an image that is another browser's, or is gone, shows the first example
            self.name = state.image if state.image in EXAMPLES else next(iter(EXAMPLES))
            self.intact = Viewing(example(self.name, preprocessor))

    def findings(self, *studies: Viewing) -> list[Findings]:
        source = self.page.host.source(self.page.state.vit)
        return self.page.findings(*(Request(source, (), (), study=study) for study in studies))

    def drawn(self, levels: Tensor) -> str:
        """The part of an image that its patches cover, for a browser."""
        from PIL import Image

        (rows, columns), (height, width) = self.config.grid, self.config.patch
        image = Image.fromarray(levels[: rows * height, : columns * width].numpy())
        return images.data_url("JPEG", images.encoded(image, "JPEG", quality=90, subsampling=0))

    def view(self, name: str, **data: object) -> View:
        about = {"image": self.drawn(self.preprocessor.levels(self.intact.rgb)), "name": self.name}
        sizes = {"grid": self.config.grid, "pixels": self.config.patch}
        return View(f"pictures/{name}", about | sizes | data)

    def label(self, number: int) -> str:
        return self.config.top.labels[number]


def chooser(shown: Shown) -> View:
    data = {"examples": [*EXAMPLES], "shown": shown.name, "has_own": shown.own is not None}
    limits = {"megabytes": IMAGE_MEGABYTES, "minutes": IMAGE_MINUTES}
    about = {"design": design(shown.config)}
    return View("pictures/chooser", data | limits | about, needs_app=True)


def looks(shown: Shown) -> View:
    """The worker gives a layer's weights, so that choosing another patch needs no further pass."""
    state = shown.page.state
    [found] = shown.findings(replace(shown.intact, layer=state.vit_layer - 1))
    answer = None
    if (chances := found.get("probabilities")) is not None:
        answer = {"label": shown.label(int(chances.argmax())), "chance": float(chances.max())}
    return shown.view("looks", weights=found["weights"][:, state.patch], answer=answer)


def positions(shown: Shown) -> View:
    """The cosine of the angle between the vectors of two positions."""
    table = shown.model.network.get_parameter("learned.weight")[1:]
    units = torch.nn.functional.normalize(table, dim=-1)
    rows, columns = shown.config.grid
    down, across = (
        sorted({int((step + 0.5) * size / _TILES) for step in range(_TILES)})
        for size in (rows, columns)
    )
    places = [row * columns + column for row in down for column in across]
    return shown.view(
        "positions",
        likeness=units @ units[shown.page.state.patch - 1],
        tiles={"down": down, "across": across, "likeness": units[places] @ units.T},
        width=shown.config.d_model,
    )


def hide(shown: Shown) -> View:
    state = shown.page.state
    hidden = sorted(read_patches(state.hide, shown.config, state.seed))
    changed = replace(shown.intact, hidden=tuple(hidden))
    return shown.view("hide", hidden=hidden, labels=_labels(shown, changed))


def ways_to_hide(page: Page) -> list[Data]:
    """Each press of the button for a random half draws another."""
    words, more = page.words["ways_to_hide"], {"half": another_seed(page)["changes"]}
    return [
        {"type": "button", "label": words[way], "changes": {"hide": way, **more.get(way, {})}}
        for way in NAMED
    ]


def shuffle(shown: Shown) -> View:
    state = shown.page.state
    order = shuffled(shown.config.patches, state.shuffle, state.seed)
    changed = replace(shown.intact, order=order, keeps_positions=state.places == "move")
    labels = _labels(shown, changed)
    return shown.view(
        "shuffle",
        moved=sum(place != patch for place, patch in enumerate(order)),
        after=shown.drawn(shown.findings(changed)[0]["levels"]),
        labels=labels,
    )


def _labels(shown: Shown, changed: Viewing) -> list[Data]:
    """Those that are likeliest before the change or after it, each with both probabilities."""
    before, after = (found["probabilities"] for found in shown.findings(shown.intact, changed))
    count = min(_LABELS, len(before))
    in_turn = torch.stack([one.topk(count).indices for one in (before, after)], dim=1)
    numbers = dict.fromkeys(in_turn.flatten().tolist())
    return [
        {"label": shown.label(at), "before": float(before[at]), "after": float(after[at])}
        for at in numbers
    ]


def download(page: Page) -> View:
    offer = OFFERS[PICTURE_MODEL]._asdict() | {"name": PICTURE_MODEL, "here": False}
    data = {"offers": [offer], "may": page.host.opens_models, "opening": {}}
    return View("family/downloads", data, needs_app=True)
