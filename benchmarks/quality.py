"""BLEU of a model on held-out pairs, as they are and as people really type them.

python -m benchmarks.quality zh-en zh-en.dev.tsv
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from opencc import OpenCC

import transformer
from transformer.text.corpus import read_corpus
from transformer.training.scores import score, within_limit


def no_final_mark(text: str) -> str:
    return text.rstrip(".?!。？！") or text


HABITS: dict[str, dict[str, Callable[[str], str]]] = {
    "zh": {"no final mark": no_final_mark, "Traditional characters": OpenCC("s2t").convert},
    "en": {
        "no final mark": no_final_mark,
        "capitals": str.upper,
        "lower case, curly apostrophes, no full stop": lambda text: (
            text.lower().replace("'", "’").rstrip(".")
        ),
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("pairs", type=Path)
    options = parser.parse_args()
    model = transformer.load(options.model)
    pairs = within_limit(model, read_corpus(options.pairs).pairs)
    print("greedy", score(model, pairs))
    for name, habit in HABITS.get(model.card.languages[0], {}).items():
        print(name, score(model, [(habit(source), target) for source, target in pairs]))
    for name, lengths in (("up to 8 tokens", range(9)), ("15 tokens or more", range(15, 65))):
        print(name, score(model, [pair for pair in pairs if len(model.read(pair[0])) in lengths]))
    print("beam 4", score(model, pairs, beam=4))


if __name__ == "__main__":
    main()
