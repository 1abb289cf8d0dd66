"""Remake a recorded comparison."""

import json
import platform
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from ..errors import InputError
from ..messages import Message
from ..system.output_files import RESULT, check_output, write_whole
from .corpus import read_and_report
from .terminal import say


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="as in docs/experiments.md, or a .toml file")
    parser.add_argument("--corpus", type=Path, help="remake its part on real sentences")
    parser.add_argument("--out", type=Path, help="default: replace the recorded result")


def run(options: Namespace) -> None:
    import torch

    from ..experiments.plan import Variant, find
    from ..experiments.trial import Result, conduct, last
    from ..training.training_data import TrainingData

    name, corpus, out = options.name, options.corpus, options.out
    plan, data = find(name), None
    command = f"attention-lab experiment {Path(name).name if name.endswith('.toml') else plan.name}"
    if corpus:
        if not plan.on_corpus:
            raise InputError.of("cli.toy_only", name=plan.name)
        plan, data = plan.on_corpus, TrainingData.of_corpus(read_and_report(corpus))
        command += f" --corpus {corpus.name}"
    out = out or plan.file
    check_output(out, RESULT, corpus, Path(name))
    torch.set_num_threads(1)  # as in the app, whose live run then repeats the first seed
    score = plan.score
    trials = sum(len(variant.rates) + len(plan.seeds) - 1 for variant in plan.variants)
    with tqdm(total=trials, unit="training") as bar:

        def tell(variant: Variant, run: Result) -> None:
            place = f"{variant.names['en']}, seed {run['seed']}, rate {run['rate']:g}"
            bar.write(f"{place}: {score} {last(run, score):g}", file=sys.stderr)
            bar.update()

        result = conduct(plan, data, tell)
    result |= {"command": command, "machine": f"{platform.machine()}, torch {torch.__version__}"}
    if data:
        result["pairs"] = len(data.pairs)
    rounded = json.loads(json.dumps(result), parse_float=lambda x: float(f"{float(x):.4g}"))
    write_whole(out, RESULT, json.dumps(rounded, ensure_ascii=False, separators=(",", ":")) + "\n")
    for variant, outcome in zip(plan.variants, result["variants"], strict=True):
        finals, rate = [last(run, score) for run in outcome["runs"]], outcome["runs"][0]["rate"]
        spread = f"{fmean(finals):.4g} ({min(finals):g} to {max(finals):g})"
        print(f"{variant.names['en']}\t{score} {spread}\trate {rate:g}")
    say(Message("cli.recorded", out=out))
