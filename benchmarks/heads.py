"""What each head of a shipped model does on held-out pairs, recorded for the Heads page.

python -m benchmarks.heads zh-en zh-en.dev.tsv
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from transformer.families import model_file
from transformer.families.names import ASSETS, shipped_names
from transformer.model.config import PAD
from transformer.model.probe import UNWATCHED, Probe
from transformer.runs.model import Model
from transformer.runs.sites import KINDS, Site, sites
from transformer.runs.survey import Habits
from transformer.runs.trace import Trace
from transformer.text.cleaning import lower
from transformer.text.corpus import read_corpus
from transformer.text.glosses import glosses
from transformer.training import batches
from transformer.training.scores import within_limit


class Silencer(Probe):
    """Zeroes one head, for a whole batch at once and without recording anything."""

    def __init__(self, site: Site, prefix: str = "") -> None:
        self.site, self.prefix = site, prefix

    def at(self, scope: str) -> "Silencer":
        return Silencer(self.site, f"{self.prefix}{scope}.")

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        if self.prefix + name == self.site.point("heads"):
            tensor[:, self.site.head] = 0
        return tensor


def loss(model: Model, data: Sequence[batches.Batch], probe: Probe) -> float:
    """Cross-entropy per target token."""
    losses = []
    for source, fed, expected in data:
        x = model.network.decode(fed, model.network.encode(source, probe), source, probe)
        real = expected != PAD
        logits = model.network.logits(x[real])
        losses.append(torch.nn.functional.cross_entropy(logits, expected[real], reduction="none"))
    return torch.cat(losses).mean().item()


def aligned(model: Model, traces: Sequence[Trace]) -> Tensor:
    """[layer, head]: how often cross-attention weighs most a token of the word being translated.

    It counts the target tokens that some source word has as its gloss. Those glosses come from
    statistical alignment, so the labels are model-labelled.
    """
    hits = []
    for trace in traces:
        weights = torch.stack(
            [trace[site.point("weights")] for site in sites(model.config, "cross")]
        )
        meanings = [lower(gloss) for gloss in glosses(trace.source_tokens, model.card.glosses[0])]
        for position, token in enumerate(trace.predicted):
            right = torch.tensor([meaning == lower(token) for meaning in meanings])
            if right.any():
                hits.append(right[weights[:, :, position].argmax(-1)])
    return torch.stack(hits).float().mean(0)


def rounded(table: Tensor) -> list[list[float]]:
    return [[round(value, 4) for value in layer] for layer in table.tolist()]


def report_best(title: str, table: Tensor) -> None:
    layer, head = divmod(int(table.argmax()), table.size(1))
    print(f"{title}: head {layer + 1}.{head + 1}, {table.max():.3f} (median {table.median():.3f})")


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=shipped_names())
    parser.add_argument("pairs", type=Path)
    options = parser.parse_args()
    model = model_file.load(options.model)
    pairs = within_limit(model, read_corpus(options.pairs).pairs)
    heads = model.config.heads

    traces = [model.run(source, target) for source, target in pairs]
    pointing = aligned(model, traces)
    report_best("cross, finds the word", pointing)
    for kind in ("encoder", "decoder"):
        previous = [Habits(kind)(trace)["previous"].tolist() for trace in traces]
        report_best(f"{kind}, previous token", torch.tensor(previous).mean(0).view(-1, heads))

    examples = [batches.example(model.vocabulary, *pair) for pair in pairs]
    data = [batches.collate(group) for group in batches.grouped(examples, 600)]
    intact, damage = loss(model, data, UNWATCHED), {}
    for kind in KINDS:
        every = [
            site._replace(head=head) for site in sites(model.config, kind) for head in range(heads)
        ]
        losses = [loss(model, data, Silencer(site)) for site in tqdm(every, kind, disable=None)]
        damage[kind] = torch.tensor(losses).view(-1, heads) - intact
        report_best(f"{kind}, loss when off", damage[kind])

    result = {
        "command": f"python -m benchmarks.heads {options.model} {options.pairs.name}",
        "pairs": len(pairs),
        "loss": round(intact, 4),
        "heads": {
            "aligned": {"cross": rounded(pointing)},
            "damage": {kind: rounded(table) for kind, table in damage.items()},
        },
    }
    (ASSETS / f"{options.model}.heads.json").write_text(json.dumps(result) + "\n")


if __name__ == "__main__":
    main()
