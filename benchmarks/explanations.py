"""Integrated gradients and hiding, beside Captum on `transformers`: one measure, one baseline.

pip install captum==0.9.0
python -m benchmarks.explanations
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from captum.attr import FeatureAblation, IntegratedGradients
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification

import transformer
from transformer.runs.model import Model

from .decoder import SENTENCES

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MODELS = {
    CLASSIFIER: AutoModelForSequenceClassification,
    "distilbert/distilgpt2": AutoModelForCausalLM,
}


def with_captum(study: str, ours: Model, theirs: Any, text: str) -> Tensor:
    """With its default of 50 steps, in one batch, and with only the last position's logits."""
    tokens, table = ours.read(text), theirs.get_input_embeddings().weight
    real = table[[token.id for token in tokens]][None]
    blank = torch.where(torch.tensor([[t.is_control] for t in tokens]), real, table.mean(0))

    def measures(vectors: Tensor) -> Tensor:
        if ours.has("labels"):
            logits = theirs(inputs_embeds=vectors).logits
            return logits - logits.flip(-1)  # the log-odds of each of two labels
        found = theirs(inputs_embeds=vectors, logits_to_keep=1, use_cache=False)
        return found.logits[:, -1].log_softmax(-1)

    chosen = int(measures(real).argmax())
    if study == "integrated_gradients":
        return IntegratedGradients(measures).attribute(real, blank, chosen)[0].sum(-1)
    each = {"feature_mask": torch.arange(len(tokens))[None, :, None], "perturbations_per_eval": 16}
    return FeatureAblation(measures).attribute(real, blank, chosen, **each)[0, :, 0]


def with_ours(study: str, ours: Model, text: str) -> Tensor:
    return getattr(transformer, study)(ours, text).values


def timed(work: Callable[[], Tensor]) -> tuple[float, Tensor]:
    began, found = time.process_time(), work()
    return time.process_time() - began, found


def main() -> int:
    torch.set_num_threads(1)
    ratios = []
    for name, kind in MODELS.items():
        ours, theirs = transformer.load(name), kind.from_pretrained(name).requires_grad_(False)
        for study in ("integrated_gradients", "hide_each"):
            ways = partial(with_ours, study, ours), partial(with_captum, study, ours, theirs)
            for way in ways:
                way("A warm-up.")
            runs = [[timed(partial(way, text)) for way in ways] for text in SENTENCES[:3]]
            own, other = (sum(run[side][0] for run in runs) / len(runs) for side in (0, 1))
            alike = min(torch.cosine_similarity(a, b, 0).item() for (_, a), (_, b) in runs)
            ratios.append(own / other)
            print(
                f"{name}, {study}: {own:.2f} s of CPU, Captum {other:.2f} s, "
                f"{ratios[-1]:.2f}×; the answers' least cosine is {alike:.3f}"
            )
    return int(max(ratios) >= 1)


if __name__ == "__main__":
    sys.exit(main())
