"""What each picture of a long text should show, cut out of a whole run by the frame's own figures.

Most pictures are checked as in drawn_numbers.py. The functions here take the place of the others.
"""

from functools import cache

import torch

from tests import drawn_numbers as short
from tests import drawn_tops as tops
from transformer.runs.model import Lengths
from transformer.runs.trace import Recorder

BY_KEY = ("scores", "scaled", "weights")


def __getattr__(name):
    return getattr(short, name)


class Cut:
    """A whole trace, seen through a slice of each side."""

    def __init__(self, whole, source, target):
        self.whole, self.slices = whole, {"encoder": source, "decoder": target}
        self.last = target if whole.target else source
        self.source, self.target = whole.source[source], whole.target[target]
        self.given, self.written, self.output = whole.given, whole.written, whole.output

    def sides(self, name):
        queries = self.slices.get(name.partition(".")[0], self.last)
        return queries, self.slices["encoder"] if ".cross." in name else queries

    def __getitem__(self, name):
        (queries, keys), point = self.sides(name), name.rpartition(".")[2]
        rows = keys if point in ("k", "v") else queries
        return self.whole[name][..., rows, keys if point in BY_KEY else slice(None)]

    def confidence(self):
        return self.whole.confidence()[self.last if len(self.whole.predicted) > 1 else slice(1)]


class WindowRuns(short.Runs):
    """`wholes` are the plain runs, which all views share. `sides` is the window control's data."""

    def __init__(self, wholes, sides):
        vars(self).update(vars(wholes))
        self.wholes = wholes
        shown = {one["name"]: slice(one["first"] - 1, one["first"] + 15) for one in sides}
        self.slices = [shown.get(name, slice(None)) for name in ("from_source", "from_target")]
        self.under = lambda off: self.cut(wholes.under(off))
        self.taught = lambda target: self.cut(wholes.taught(target))

    def cut(self, trace):
        return Cut(trace, *self.slices)

    @property
    def every_step(self):
        return self.cut(self.wholes.every_step)


class Wholes(short.Runs):
    def __init__(self, model, text, off, target):
        super().__init__(model, text, off)
        self.target = target or None
        self.under = cache(lambda off: model.run(self.text, self.target, self.edits(off)))
        self.alone = cache(lambda off: model.run(self.text, edits=self.edits(off)))
        if target:
            self.every_step = self.trace


def places(labels):
    return [label.get("place", at + 1) - 1 for at, label in enumerate(labels)]


def other_keys(others, run, kind, state, trace=None):
    """The entry for the keys outside the window makes the softmax and the output whole again."""
    trace = trace or run.trace
    place = short.PLACES[kind].format(min(state.layer, run.depth(kind)) - 1)
    queries, keys = trace.sides(f"{place}.weights")
    rows = trace.whole[f"{place}.weights"][state.head - 1, queries]
    yield others is None, rows[:, keys].shape == rows.shape
    if others is None:
        return
    yield others["weights"], 1 - rows[:, keys].sum(-1)
    yield [weight for _, weight in others["strongest"]], rows.amax(-1)
    named = [label["place"] - 1 for label, _ in others["strongest"]]
    yield rows[range(len(rows)), named], rows.amax(-1)
    mask = trace.whole[f"{place}.mask"].expand_as(trace.whole[f"{place}.weights"])[0, queries, keys]
    scaled = trace[f"{place}.scaled"][state.head - 1].masked_fill(~mask, -torch.inf)
    shares = torch.cat([scaled, others["scaled"][:, None]], 1).softmax(-1)
    yield shares[:, :-1], rows[:, keys]
    v = run.shared(trace.whole[f"{place}.v"], state.head)
    yield rows[:, keys] @ v[keys] + others["weights"][:, None] * others["v"], rows @ v


def web_frame_sentence(data, run, state):
    yield from short.web_frame_sentence(data, run.wholes, state) if run.model.has("decoder") else ()


def web_draw_compare(data, run, state):
    if not (result := data["result"]) or state.view == "padding":
        return
    if "top" in result:
        yield from tops.change(result, run)
    else:
        shown = places(result["tokens"])
        yield result["before"], run.wholes.under(()).confidence()[shown]
        yield result["after"], run.wholes.on_intact_words.confidence()[shown]


def attention_reads(data, run, state):
    yield from short.attention_reads(data, run, state)
    yield from other_keys(data["others"], run, run.first, state)


def attention_query(data, run, state):
    yield from short.attention_query(data, run, state)
    yield from other_keys(data["others"], run, state.kind, state)


attention_matrices = attention_query


def masks_uses(data, run, state):
    yield from short.masks_uses(data, run, state)
    for panel in data["panels"]:
        yield from other_keys(panel["others"], run, panel["kind"], state)


def masks_sees(data, run, state):
    yield from short.masks_sees(data, run, state)
    whole = (run.taught(state.text) if data["is_copy"] else run.trace).whole
    if data["answers"] and run.model.writes != "gaps":
        yield short.texts(data["answers"]), [whole.predicted[at] for at in places(data["tokens"])]


def masks_padding(data, run, state):
    """The sentence that is drawn is run again here, with as much padding."""
    if data["short"] or run.model.has("cross-attention"):
        return
    side = "source" if run.model.has("encoder") else "target"
    [first, *_] = labels = data["rows"][0][side]
    shown, real = places(labels), len(run.wholes.trace.source or run.wholes.trace.target)
    probe = Recorder(run.edits(run.off))
    longest = Lengths(**{side: first["among"]})
    run.model.run_network([run.trace.given], [run.trace.written], probe, longest)
    weights = run.at(run.first, state.layer, "weights", probe.row(0))[state.head - 1]
    yield data["weights"], weights[shown][:, shown]
    yield data["leak"], weights[:real, real:].sum(-1).mean()
    yield [label["padding"] for label in labels], [at >= real for at in shown]


def positions_order(data, run, state):
    for panel in data["panels"] if "place" in data["sentences"][0][0] else ():
        off = tuple(code for code in run.off if code != "positions")
        trace = run.cut(run.wholes.alone(off if panel["positions"] else (*off, "positions")))
        yield panel["numbers"][0], run.top(run.first, trace)[:, :4]
    if not state.other:
        yield sorted(data["twins"]), [*range(len(data["twins"]))]


def positions_shuffle(data, run, state):
    trace = run.cut(run.wholes.alone(run.off))
    yield data["before"], run.top(run.first, trace)
    given, shown = list(trace.given), places(data["tokens"])
    given[shown[0] : shown[-1] + 1] = [given[shown[at]] for at in data["order"]]
    written = () if run.model.has("labels") else trace.written[:1]
    [shuffled] = run.model.record([given], [written], run.edits(run.off))
    yield data["after"], run.top(run.first, run.cut(shuffled))


def model_follow(data, run, state):
    yield from short.model_follow(data, run, state)
    for stop in data["stops"]:
        if stop["lists"] == "read":
            position = places(data["tokens"][stop["side"]])[data["followed"][stop["side"]]]
            row = run.wholes.at(stop["part"], stop["layer"], "weights")[:, position].mean(0)
            yield stop["list"][0]["value"], row.max()


model_way = model_follow


def _steps(data, run):
    """The positions of the steps that are drawn."""
    trace = run.wholes.every_step
    first = len(trace.target) - len(trace.written) + data["earlier"]
    return trace, slice(first, first + len(data["steps"]))


def output_choice(data, run, state):
    trace, steps = _steps(data, run)
    taken = [one["id"] for step in data["steps"] for one in step["candidates"] if one["taken"]]
    yield taken, [token.id for token in trace.predicted_tokens[steps]]
    ids = torch.tensor([[one["id"] for one in step["candidates"]] for step in data["steps"]])
    drawn = [[one["probability"] for one in step["candidates"]] for step in data["steps"]]
    yield drawn, trace["probabilities"][steps].gather(1, ids)


def output_steps(data, run, state):
    yield from output_choice(data, run, state)
    trace, steps = _steps(data, run)
    yield data["vectors"], run.top("decoder", trace)[steps]


def output_beam(data, run, state):
    yield from () if data["earlier"] else short.output_beam(data, run.wholes, state)


def output_teacher(data, run, state):
    yield data["confidence"], run.trace.confidence()


def family_fill(data, run, state):
    shown = places(data["typed"])
    gaps = [gap | {"at": shown[gap["at"]]} for gap in data["gaps"]]
    yield from short.family_fill({"gaps": gaps}, run.wholes, state)


def family_both_masks(data, run, state):
    yield from short.family_both_masks(data, run, state)
    for panel in data["panels"]:
        if panel["name"] == state.model:
            yield from other_keys(panel["others"], run, run.first, state)


def family_objectives(data, run, state):
    if (drawn := data["gpt2"]) and drawn["name"] == state.model:
        chances = run.trace.confidence()[: len(drawn["scored"])]
        yield [one["loss"] for one in drawn["scored"]], -chances.log()


def modern_change(data, run, state):
    yield from short.modern_change(data, run, state)
    if state.view == "rotary":
        yield data["values"]["position"], places(data["tokens"])[data["at"]]
        yield data["says"] == "says", "positions" not in run.off


def tiles_walk(data, run, state):
    queries = data["tokens"]["source" if state.kind == "encoder" else "target"]
    right = _output(run, state, places(queries)[data["query"]])
    yield data["plain"], right
    yield data["tiles"][-1]["output"], right
    yield data["agrees"], True


def tiles_why(data, run, state):
    right = _output(run, state, places(data["tokens"])[data["query"]])
    yield data["plain"], right
    yield data["results"][-1], right


def _output(run, state, query):
    values = run.shared(run.wholes.at(state.kind, state.layer, "v"), state.head)
    return short.weights(run.wholes, state)[query] @ values


def bits_levels(data, run, state):
    if run.model.has("output layer"):
        yield data["rows"][0]["output"], run.wholes.alone(run.off).output


def bits_draft(data, run, state):
    yield from () if run.wholes.target else short.bits_draft(data, run.wholes, state)


def _corrected(data, run):
    if run.model.has("labels"):
        return tops.backward(data, run)
    step = places(data["tokens"])[data["step"]]
    return step, *run.gradients(run.wholes.target, step)


def gradients_learn(data, run, state):
    trace, _ = run.gradients(run.wholes.target, 0)
    prompt = len(trace.target) - len(trace.written)
    yield data["before"], trace.confidence()[prompt:][places(data["tokens"])]


def gradients_error(data, run, state):
    step, trace, gradients = _corrected(data, run)
    [right] = [one for one in data["candidates"] if one["y"]]
    yield right["error"], trace.confidence()[step] - 1
    for name, point in (("arrives", "sum"), ("leaves", "input")):
        found = [run.at(one["kind"], one["layer"], point, gradients) for one in data["stops"]]
        yield [one[name] for one in data["stops"]], torch.stack([one.norm() for one in found])


def gradients_through(data, run, state):
    _, trace, gradients = _corrected(data, run)
    queries, keys = places(data["queries"]), places(data["keys"])
    weights, arriving, scaled = (
        run.at(state.kind, state.layer, name, tensors)[state.head - 1, queries]
        for name, tensors in (("weights", trace), ("weights", gradients), ("scaled", gradients))
    )
    size = arriving.abs().max().clamp_min(1e-12)  # or any two small gradients would pass as equal
    yield data["weights"], weights[:, keys]
    yield data["arriving"][:, : len(keys)] / size, arriving[:, keys] / size
    yield data["scaled"][:, : len(keys)] / size, scaled[:, keys] / size
    if data["others"]:
        shares = torch.cat([data["weights"], data["others"]["weights"][:, None]], 1)
        mean = (weights * arriving).sum(-1, keepdim=True)
        yield (shares * data["arriving"]).sum(-1, keepdim=True) / size, mean / size
        yield data["scaled"] / size, shares * (data["arriving"] - mean) / size


def gradients_update(data, run, state):
    step, trace, _ = _corrected(data, run)
    yield data["before"]["p"], trace.confidence()[step]
    yield data["before"]["weights"].sum(), torch.tensor(1.0)
