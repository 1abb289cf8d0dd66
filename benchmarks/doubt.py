"""Which rule for "this translation may be wrong" finds the bad ones?

python -m benchmarks.doubt zh-en zh-en.dev.tsv en-de en-de.dev.tsv

A translation is bad if its chrF against the reference is under 40, and good from 60. The rule is
chosen on every other pair, by the share of bad ones caught less that of good ones, and then
reported on the rest.
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import fmean

from sacrebleu.metrics.chrf import CHRF

from transformer.page.host import Host
from transformer.runs.doubt import RULE, Rule
from transformer.text.corpus import read_corpus
from transformer.training.scores import within_limit

Judged = tuple[float, list[float]]  # chrF, and each token's probability
_NEVER = 1e-10


def judged(name: str, file: Path) -> Iterator[Judged]:
    host, chrf = Host(), CHRF(lowercase=True)
    pairs = within_limit(host.open(name), read_corpus(file).pairs)
    for start in range(0, len(pairs), 32):
        sources, references = zip(*pairs[start : start + 32], strict=True)
        results = host.results([host.request(name, source) for source in sources])
        for result, reference in zip(results, references, strict=True):
            score = chrf.sentence_score(result.trace.output, [reference]).score
            yield score, result.trace.confidence().tolist()


def flagged(rule: Rule, translations: list[Judged]) -> tuple[list[bool], list[bool]]:
    """For each bad translation, and each good one."""
    doubts = [(score, bool(rule.unsure(chances))) for score, chances in translations]
    return [d for score, d in doubts if score < 40], [d for score, d in doubts if score >= 60]


def main() -> None:
    files = zip(sys.argv[1::2], sys.argv[2::2], strict=True)
    found = {name: list(judged(name, Path(file))) for name, file in files}
    choosing = [one for translations in found.values() for one in translations[::2]]

    def merit(rule: Rule) -> float:
        bad, good = flagged(rule, choosing)
        return fmean(bad) - fmean(good)

    leasts, means = [n / 20 for n in range(2, 9)], [n / 20 for n in range(8, 15)]
    rules = {
        "best": max((Rule(*pair) for pair in product(leasts, means)), key=merit),
        "best by one token alone": max((Rule(p, _NEVER) for p in leasts), key=merit),
        "best by the mean alone": max((Rule(0, p) for p in means), key=merit),
        "in use": RULE,
    }
    for (title, rule), (name, translations) in product(rules.items(), found.items()):
        bad, good = flagged(rule, translations[1::2])
        print(
            f"{title}, {rule}, {name}: {sum(bad)} of {len(bad)} bad ({fmean(bad):.0%}), "
            f"{sum(good)} of {len(good)} good ({fmean(good):.0%})"
        )


if __name__ == "__main__":
    main()
