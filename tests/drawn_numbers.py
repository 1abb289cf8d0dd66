"""What each picture's numbers should be, worked out from `model.run` and without the page's code.

Each function is named after a picture's script. It is given the picture's data as the browser
gets it, and yields pairs: what is drawn, and what is right.
"""

from functools import cache, cached_property

import torch

from tests import drawn_tops as tops
from transformer.model.parts.tops import top_of
from transformer.runs.switches import Switch, edits_for

PLACES = {
    "encoder": "encoder.{}.self",
    "decoder": "decoder.{}.self",
    "cross": "decoder.{}.cross",
    "encoder-ffn": "encoder.{}.ffn",
    "decoder-ffn": "decoder.{}.ffn",
}


class Runs:
    """Plain runs of one model on one sentence: with no batch, no cache and no worker."""

    def __init__(self, model, text, off, most=None):
        self.model, self.config, self.off, self.most = model, model.config, off, most
        self.text = model.task_prefix(text) + text
        self.first = "encoder" if self.config.encoder_layers else "decoder"
        self.under = cache(lambda off: model.run(self.text, None, self.edits(off), most))
        self.taught = cache(lambda target: model.run(self.text, target, self.edits(self.off), most))
        self.at_length = cache(self._at_length)
        self.gradients = cache(self._gradients)

    def edits(self, off):
        return edits_for([Switch.parse(code, self.config) for code in off], self.config)

    @property
    def trace(self):
        return self.under(self.off)

    def _at_length(self, most):
        """A published model's output, less any character that the limit cuts in two."""
        trace = self.model.run(self.text, edits=self.edits(self.off), max_new_tokens=most)
        return trace.output.removesuffix("\ufffd" * trace.hit_limit)

    def over(self, written, off):
        return self.model.record([self.trace.given], [written], self.edits(off))[0]

    @cached_property
    def every_step(self):
        """A language model's run ends with its prompt. This one goes on over what it writes."""
        if self.model.writes != "continuation":
            return self.trace
        return self.over(self.model.write(self.trace.given, self.edits(self.off)), self.off)

    @cached_property
    def on_intact_words(self):
        return self.over(self.under(()).written, self.off)

    def _gradients(self, target, step):
        written = self.model.read_both(self.text, target)[1] if target else self.under(()).written
        found = self.model.differentiate(self.trace.given, written, step, self.edits(self.off))
        return self.over(written, self.off), found

    def depth(self, kind):
        return getattr(self.config, f"{PLACES[kind].partition('.')[0]}_layers")

    def at(self, kind, layer, name, trace=None):
        """`layer` counts from 1, as in an address, and stops at the last."""
        place = PLACES[kind].format(min(layer, self.depth(kind)) - 1)
        return (trace or self.trace)[f"{place}.{name}"]

    def layers(self, kind, name):
        return torch.stack([self.at(kind, n + 1, name) for n in range(self.depth(kind))])

    def handed_on(self, kind, layer, trace=None):
        return self.at(kind, layer, "sum" if self.config.norm == "pre" else "norm", trace)

    def top(self, stack, trace=None):
        if self.config.norm == "pre":
            return (trace or self.trace)[f"{stack}.final_norm"]
        return self.handed_on(f"{stack}-ffn", self.depth(stack), trace)

    def shared(self, tensor, head):
        """The keys or values that this head, counted from 1, reads."""
        return tensor[(head - 1) * len(tensor) // self.config.heads]


def texts(labels):
    return [label["text"] for label in labels]


def weights(run, state, kind="", trace=None):
    return run.at(kind or state.kind, state.layer, "weights", trace)[state.head - 1]


def web_frame_sentence(data, run, state):
    if not run.model.has("output layer"):
        yield from tops.in_one_line(data["output"], run)
    elif state.view not in ("beam", "fill", "turn"):  # these decode or prompt in their own way
        output = (
            run.at_length(data["progress"]["wanted"]) if "progress" in data else run.trace.output
        )
        yield data["output"], output.replace("\n", " ↵ ")


def web_draw_compare(data, run, state):
    if not (result := data["result"]) or state.view == "padding":
        return
    if "top" in result:
        yield from tops.change(result, run)
    else:
        yield result["before"], run.under(()).confidence()
        yield result["after"], run.on_intact_words.confidence()
        yield result["outputs"], [run.under(()).output, run.trace.output]


def start_start(data, run, state):
    has_chances = "probabilities" in tops.whole(run).trace
    yield data["embedding"], run.trace[f"{run.first}.embedding"]
    yield data["mixing"], run.layers(run.first, "weights").mean((0, 1))
    yield data["memory"], run.top(run.first)
    yield data["confidence"], run.trace.confidence() if has_chances else None
    if run.model.has("cross-attention"):
        yield data["looks"], run.at("cross", data["layer"], "weights")[data["head"] - 1]


def start_context(data, run, state):
    own = data["readings"][0]
    yield own["going_in"], run.trace[f"{run.first}.embedding"][own["at"], :4]
    yield own["coming_out"], run.handed_on(f"{run.first}-ffn", 99)[own["at"], :4]


def attention_reads(data, run, state):
    yield data["weights"], weights(run, state, run.first)
    yield data["scaled"], run.at(run.first, state.layer, "scaled")[state.head - 1]


def attention_query(data, run, state):
    for name in ("scores", "scaled", "weights", "heads"):
        yield data[name], run.at(state.kind, state.layer, name)[state.head - 1]
    yield data["v"], run.shared(run.at(state.kind, state.layer, "v"), state.head)
    yield data["q"] @ data["k"].T, data["scores"]
    hidden = data["weights"][data["mask"] == 0]
    yield hidden, torch.zeros_like(hidden)


attention_matrices = attention_query


def heads_heads(data, run, state):
    yield data["weights"], run.layers(state.kind, "weights")
    yield texts(data["tokens"]["source"]), run.trace.source
    yield texts(data["tokens"]["target"]), run.trace.target


def heads_jobs(data, run, state):
    for job in data["jobs"]:
        yield job["weights"], run.at(run.first, job["layer"], "weights")[job["head"] - 1]


def heads_find(data, run, state):
    if state.view == "find":
        yield from heads_heads(data["grid"], run, state)


def heads_concat(data, run, state):
    yield data["concat"], torch.cat([*run.at(state.kind, state.layer, "heads")], dim=1)
    yield data["out"], run.at(state.kind, state.layer, "out")


def block_numbers(data, run, state):
    for place, drawn, sizes in zip(data["sublayers"], data["numbers"], data["sizes"], strict=True):
        stages = [run.at(place["kind"], place["layer"], stage) for stage in data["stages"]]
        vectors = torch.stack(stages)[:, data["chosen"]]
        yield drawn, vectors[:, :4]
        yield sizes, vectors.norm(dim=-1) / run.config.d_model**0.5


def block_norm(data, run, state):
    for row in data["rows"]:
        if row["name"] != "standard":  # the inside of the norm, which no trace has
            yield row["vectors"], run.at(state.sublayer, state.layer, row["name"])


def block_ffn(data, run, state):
    for name in ("hidden", "activation", "out"):
        yield data[name], run.at(state.sublayer, state.layer, name)


def masks_sees(data, run, state):
    trace = run.taught(state.text) if data["is_copy"] else run.trace
    yield texts(data["tokens"]), trace.target or trace.source
    whole = torch.ones_like(data["seen"])
    hides = run.config.decoder_layers and run.config.causal_mask and "causal" not in run.off
    yield data["seen"], whole.tril() if hides else whole


def masks_uses(data, run, state):
    for panel in data["panels"]:
        yield panel["weights"], weights(run, state, panel["kind"])


def masks_padding(data, run, state):
    """Padding changes nothing for the real tokens, unless its mask is off."""
    if data["short"] == 0 and "padding" not in run.off:
        right = weights(run, state, run.first)
        yield data["weights"][: len(right), : len(right)], right


def masks_future(data, run, state):
    """Under a causal mask, a later word moves no earlier position at all."""
    before = data["change"][: data["at"]].nan_to_num()
    if run.config.decoder_layers and "causal" not in run.off:
        yield before.tolist(), [0] * len(before)


def positions_order(data, run, state):
    for panel in data["panels"]:
        off = tuple(code for code in run.off if code != "positions")
        trace = run.under(off if panel["positions"] else (*off, "positions"))
        yield panel["numbers"][0], run.top(run.first, trace)[:, :4]


def positions_positions(data, run, state):
    for name, sheet in data["sheets"].items():
        yield sheet, run.trace[f"{run.first}.{name}"]


def positions_shuffle(data, run, state):
    yield data["before"], run.top(run.first)


def output_choice(data, run, state):
    trace = run.every_step
    taken = [one["id"] for step in data["steps"] for one in step["candidates"] if one["taken"]]
    yield taken, [token.id for token in trace.written]
    ids = torch.tensor([[one["id"] for one in step["candidates"]] for step in data["steps"]])
    for drawn, name in (("logit", "logits"), ("probability", "probabilities")):
        numbers = [[one[drawn] for one in step["candidates"]] for step in data["steps"]]
        yield numbers, trace[name][-len(ids) :].gather(1, ids)


def output_steps(data, run, state):
    yield from output_choice(data, run, state)
    yield data["vectors"], run.top("decoder", run.every_step)[-len(data["steps"]) :]


output_labels, output_tags = tops.output_labels, tops.output_tags
output_embedding, output_top_layers = tops.output_embedding, tops.output_top_layers


def output_beam(data, run, state):
    """The best first token is the greedy one. With no causal mask, later tokens change its p."""
    if "causal" not in run.off:
        yield (
            data["steps"][0][0]["total"],
            run.every_step.confidence()[-len(run.every_step.written)].log(),
        )


def output_teacher(data, run, state):
    trace = run.taught(state.example.get("means") or None)
    yield data["confidence"], trace.confidence()
    yield (-data["plain"]).exp(), trace.confidence()


def model_follow(data, run, state):
    for stop in data["stops"]:
        if stop["part"] in PLACES:
            vectors = run.handed_on(stop["part"], stop["layer"])
            yield stop["vector"], vectors[data["followed"][stop["side"]]]


model_way = model_follow


def family_both_masks(data, run, state):
    for panel in data["panels"]:
        if panel["name"] == state.model:
            yield panel["weights"], weights(run, state, run.first)


def family_fill(data, run, state):
    gaps, given = [gap["at"] for gap in data["gaps"]], run.trace.given
    fed = [run.model.hidden(one) if at in gaps else one for at, one in enumerate(given)]
    [trace] = run.model.record([fed], [[]], run.edits(run.off))
    for gap in data["gaps"]:
        yield gap["truth"], trace["probabilities"][gap["at"], given[gap["at"]].id]


def modern_change(data, run, state):
    kind, names = {
        "prenorm": ("decoder", ("input", "norm", "out", "sum")),
        "swiglu": ("decoder-ffn", ("hidden", "gate", "content", "activation")),
    }.get(state.view, ("", ()))
    for place, name in enumerate(names):
        yield data["vectors"][place], run.at(kind, state.layer, name)[data["at"], :4]
    if state.view == "rms":
        yield data["vectors"][-1], run.at("decoder", state.layer, "norm")[data["at"], :4]
    if state.view in ("rotary", "grouped"):
        turned = run.at("decoder", state.layer, "q_rotated")[state.head - 1, data["at"]]
        yield data["figures"][0], turned.norm()


def cache_growth(data, run, state):
    values = run.at("decoder", state.layer, "v", run.every_step)
    yield data["target"]["v"], run.shared(values, state.head)


def cache_sharing(data, run, state):
    heads = [head - 1 for head in data["sharers"]]
    yield data["weights"], run.at("decoder", state.layer, "weights")[heads]


def cache_latent(data, run, state):
    both = [run.at("decoder", state.layer, name)[:, data["position"]] for name in "kv"]
    yield data["real"], torch.cat(both).flatten()


def cache_paged(data, run, state):
    yield data["prompt"], len(run.trace.given)


def tiles_walk(data, run, state):
    values = run.shared(run.at(state.kind, state.layer, "v"), state.head)
    right = weights(run, state)[data["query"]] @ values
    yield data["plain"], right
    yield data["tiles"][-1]["output"], right


def tiles_why(data, run, state):
    values = run.shared(run.at(state.kind, state.layer, "v"), state.head)
    right = weights(run, state)[data["query"]] @ values
    yield data["plain"], right
    yield data["results"][-1], right


def modern_stack(data, run, state):
    [(_, drawn)] = data["layers"][-1]["guesses"]
    yield drawn, run.trace["probabilities"][-1].max()


def bits_levels(data, run, state):
    if run.model.has("output layer"):
        yield data["rows"][0]["output"], run.trace.output


def bits_draft(data, run, state):
    written = run.model.write(run.trace.given, run.edits(run.off), max_new_tokens=run.most)
    alone = run.model.vocabulary.text(written)
    # A text that is cut short may end within a character.
    drawn = data["text"] if data["ended"] else data["text"].rstrip("\ufffd")
    yield drawn, alone if data["ended"] else alone[: len(drawn)]


def experts_routing(data, run, state):
    for name in ("router", "shares"):
        yield data[name], run.at("decoder-ffn", state.layer, name)


def _corrected(data, run, state):
    if run.model.has("labels"):
        return tops.backward(data, run)[1:]
    return run.gradients(state.example.get("means") or None, data["step"])


def gradients_learn(data, run, state):
    trace, _ = run.gradients(state.example.get("means") or None, 0)
    if not state.example.get("means") or run.model.writes != "continuation":
        yield data["before"], trace.confidence()[-len(data["tokens"]) :]
    yield data["after"], data["before"]


def causes_hide(data, run, state):
    chances = run.every_step.confidence()
    if data["is_selection"]:  # of a long text's tokens
        yield data["before"], chances[(chances - data["before"][:, None]).abs().argmin(1)]
    else:
        yield data["before"], chances[-len(data["tokens"]) :]


def causes_hide_label(data, run, state):
    if "rows" in data:
        chances = run.trace.by_step("probabilities")[data["step"]]
        yield data["before"][data["row"]], chances.max()


def gradients_error(data, run, state):
    trace, _ = _corrected(data, run, state)
    [right] = [one for one in data["candidates"] if one["y"]]
    yield right["p"], trace.confidence()[data["step"]]
    yield right["error"], trace.confidence()[data["step"]] - 1


def gradients_through(data, run, state):
    trace, gradients = _corrected(data, run, state)
    yield data["weights"], weights(run, state, trace=trace)
    yield data["arriving"], weights(run, state, trace=gradients)


def gradients_update(data, run, state):
    yield data["before"]["p"], _corrected(data, run, state)[0].confidence()[data["step"]]
    yield data["before"]["own"], run.trace.output


def causes_inputs(data, run, state):
    looks = run.layers("cross" if run.model.has("cross-attention") else run.first, "weights")
    looks, pooling = looks.mean((0, 1)), top_of(run.config).pooling
    row = {("mean",): looks.mean(0), ("lasttoken",): looks[-1]}.get(pooling, looks[data["step"]])
    yield data["attention"], row[: len(data["inputs"])]


def causes_patch(data, run, state):
    """The lead of this run's favourite over the one that the other sentence makes."""
    [other] = run.model.record(
        [run.model.read(state.example["other"]["patch"])], [run.trace.written], run.edits(run.off)
    )
    logits = run.trace["logits"][data["step"]]
    yield data["leads"][0], logits.max() - logits[other["logits"][data["step"]].argmax()]


def model_sizes(data, run, state):
    rows = {name: counts[data["columns"].index("ours")] for name, *counts in data["rows"]}
    parts = [*rows][[*rows].index("embedding") : [*rows].index("total")]
    right = sum(weights.numel() for weights in run.model.network.parameters())
    yield rows["total"], right
    yield sum(rows[part] for part in parts), right
