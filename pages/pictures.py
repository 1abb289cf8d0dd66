"""Pictures: can a Transformer read an image?"""

from transformer.chapters.pictures import views
from transformer.model.parts.patches import PatchEmbedding, PictureEncoder
from transformer.page import controls
from transformer.page.blocks import Note
from transformer.page.frame import PageEndsError, frame

page = frame("pictures", lit=["encoder-embedding", "encoder-positions", "encoder"], sentence=False)
state, tabs = page.state, controls.tabs(page)
if state.vit not in page.host.picture_models:
    page.blocks.append(Note(page.words["needs"]))
    page.show(views.download(page))
    raise PageEndsError

shown = views.Shown(page)
config, models = shown.config, page.host.picture_models
layers = controls.slider(page, "vit_layer", range(1, config.encoder_layers + 1))
page.controls(
    tabs,
    layers if state.view == "looks" else {},
    controls.choice(page, "vit", models) if len(models) > 1 else {},
)
page.show(views.chooser(shown))
if shown.name != state.image:
    page.blocks.append(Note(page.words["not_here"]))

if state.view == "looks":
    page.show(views.looks(shown))
elif state.view == "positions":
    page.show(views.positions(shown))
elif not config.top.labels or config.top.scoring == "none":
    page.blocks.append(Note(page.words["no_labels"]))
elif state.view == "hide":
    page.show(views.hide(shown))
    page.controls(*views.ways_to_hide(page), controls.choice(page, "brush", "135"), key="ways")
else:
    page.show(views.shuffle(shown))
    share = controls.slider(page, "shuffle", range(0, 101, 10))
    places = controls.choice(page, "places", ("stay", "move"))
    page.controls(share, places, controls.another_seed(page), key="ways")

page.close(PatchEmbedding, PictureEncoder)
