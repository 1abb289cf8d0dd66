"""BLEU of a shipped translator with its weights rounded. Writes what the Fewer bits page shows.

python -m benchmarks.bits zh-en zh-en.dev.tsv --pairs 400
"""

import argparse
import json
from pathlib import Path

import transformer
from transformer.families.names import ASSETS
from transformer.model.parts.rounding import Rounding
from transformer.runs.rounded_models import BITS, GROUPS, rounded_model
from transformer.text.corpus import read_corpus
from transformer.training.scores import score, within_limit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=("zh-en", "en-de"))
    parser.add_argument("file", type=Path)
    parser.add_argument("--pairs", type=int, default=400, help="how many, evenly spaced")
    options = parser.parse_args()
    model = transformer.load(options.model)
    pairs = within_limit(model, read_corpus(options.file).pairs)
    pairs = pairs[:: max(1, len(pairs) // options.pairs)][: options.pairs]
    record = {
        "version": 1,
        "command": f"python -m benchmarks.bits {options.model} {options.file.name}"
        f" --pairs {options.pairs}",
        "pairs": len(pairs),
        "intact": score(model, pairs)["bleu"],
        "bleu": {
            scope: {
                bits: score(rounded_model(model, Rounding(bits, group)), pairs)["bleu"]
                for bits in BITS
            }
            for scope, group in GROUPS.items()
        },
    }
    print(text := json.dumps(record))
    (ASSETS / f"{options.model}.bits.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
