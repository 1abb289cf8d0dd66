"""Chapter 6: how does a vector become a word?"""

from transformer import lessons
from transformer.figures import output
from transformer.model.decoding import beam_search, generate
from transformer.model.network import Transformer
from transformer.model.sampling import Sampler
from transformer.ui import controls
from transformer.ui.decoding import decode, sampler, search
from transformer.ui.frame import frame
from transformer.ui.models import run

lesson = frame("output", lit=["linear", "softmax"], decode=decode)
state, model = lesson.state, lesson.model
width = controls.slider(lesson, "beam", range(1, 9))

if state.view == "steps":
    temperature = controls.slider(lesson, "temperature", (n / 10 for n in range(31)))
    again = controls.another_seed(lesson)
    settings = {
        "greedy": [],
        "sample": [temperature, again],
        "top-k": [
            temperature,
            controls.slider(lesson, "top_k", (1, 2, 3, 4, 5, 10, 20, 50)),
            again,
        ],
        "top-p": [
            temperature,
            controls.slider(lesson, "top_p", (n / 20 for n in range(1, 21))),
            again,
        ],
        "beam": [width],
    }
    lesson.controls(
        controls.tabs(lesson), controls.choice(lesson, "method", settings), *settings[state.method]
    )
    lesson.show(output.steps(model, lesson.trace, sampler(state), state.forced))
elif state.view == "beam":
    lesson.controls(controls.tabs(lesson), width)
    lesson.show(output.beam_tree(model, search(lesson), state.beam))
else:
    lesson.controls(
        controls.tabs(lesson), controls.slider(lesson, "smoothing", (n / 20 for n in range(11)))
    )
    examples = lessons.read("examples")[state.model]["sentences"].values()
    known = next((example["means"] for example in examples if example["text"] == state.text), "")
    whose = "own" if state.target.strip() else "example" if known else "model"
    taught = run(model, state.text, state.target.strip() or known, state.switches)
    lesson.show(output.teacher_forcing(model, taught, state.smoothing, whose))

lesson.close(Transformer.logits, generate, Sampler, beam_search)
