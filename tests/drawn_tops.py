"""As drawn_numbers.py, for the pictures of labels, scores and pooled vectors.

They show the whole of a long text, so they are held to the whole run.
"""

import re

import torch


def whole(run):
    return getattr(run, "wholes", run)


def given_out(trace):
    return trace[next(name for name in ("probabilities", "logits", "pooled") if name in trace)]


def cosine(one, other):
    return (one * other).sum(-1) / one.norm(dim=-1) / other.norm(dim=-1)


def tags(data, trace):
    yield data["chances"], trace["probabilities"].amax(-1)
    yield [data["names"][number] for number in data["best"]], trace.predicted


def change(result, run):
    for side, trace in enumerate([whole(run).under(()), whole(run).trace]):
        if "texts" in result:
            yield from tags(result["texts"][side], trace)
        else:
            yield result.get("values", result.get("vectors"))[side], given_out(trace)


def _pooling(data, run):
    yield data["pooled"], run.trace["pooled"]
    yield data["shares"] @ run.top(run.first), run.trace["pooling"]


def output_labels(data, run, state):
    yield from _pooling(data, run := whole(run))
    yield data["values"], given_out(run.trace)
    yield data["logits"], run.trace["logits"]
    yield data["shown"][0], run.trace["logits"].argmax()


def output_tags(data, run, state):
    yield from tags(data, trace := whole(run).trace)
    yield data["values"], trace["probabilities"][data["chosen"]]


def _vector_of(text, run):
    return run.model.run(text, edits=run.edits(run.off))["pooled"]


def output_embedding(data, run, state):
    yield from _pooling(data, run := whole(run))
    for other in data["others"]:
        yield other["likeness"], cosine(run.trace["pooled"], _vector_of(other["text"], run))


def output_top_layers(data, run, state):
    """The first layer's guess is what comes out if its result takes the place of the last's."""
    run, (name, values) = whole(run), data["columns"][0]
    final = given_out(run.trace)
    if run.model.has("pooled"):
        yield values[-1], cosine(final, _vector_of(name, run))
        return
    point = "sum" if run.config.norm == "pre" else "norm"
    first, last = (f"{run.first}.{layer}.ffn.{point}" for layer in (0, data["layers"] - 1))
    early = run.model.record([run.trace.given], [[]], run.edits(run.off) | {last: first})[0]
    early, final = (torch.atleast_2d(one)[data["chosen"]] for one in (given_out(early), final))
    yield values[-1], final.max()
    if not run.off:
        yield values[0], early[final.argmax()]


def backward(data, run):
    """The run with the runner-up as its right label, the step that has it, and its gradients."""
    run, tokens = whole(run), data["tokens"]
    step = tokens[data["step"]].get("place", data["step"] + 1) - 1 if tokens else 0
    written = [*(intact := run.under(())).written]
    ranked = intact.by_step("logits")[step].argsort(descending=True).tolist()
    written[step] = run.model.label(ranked[:2][-1])
    found = run.model.differentiate(intact.given, written, step, run.edits(run.off))
    return step, run.over(written, run.off), found


def in_one_line(output, run):
    """The frame's line opens with the likeliest label, or with the first number."""
    trace = whole(run).trace
    if run.model.has("token labels"):
        yield output.startswith(trace.output) or trace.output == "O", True
    elif run.model.has("pooled") or run.model.has("labels"):
        first = float(re.search(r"(−?\d+\.\d+|nan)", output)[1].replace("−", "-"))
        if len(run.model.labels) > 1 and "probabilities" in trace:
            yield output.split()[0], trace.output
            yield abs(first - 100 * trace["probabilities"].max().item()) <= 0.1, True
        else:
            right = trace["pooled" if run.model.has("pooled") else "logits"][0].item()
            yield abs(first - right) < 0.006, True
