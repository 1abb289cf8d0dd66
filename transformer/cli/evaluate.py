"""Score a model: BLEU, chrF and exact match, a language model's loss, or its answers to records."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..text import tasks
from .arguments import add_model, add_sources, text_model
from .corpus import read_and_report
from .terminal import say, say_left_out

if TYPE_CHECKING:
    from ..runs.model import Model


def declare(parser: ArgumentParser) -> None:
    add_sources(parser)
    add_model(parser)


def run(options: Namespace) -> None:
    from ..training import scores
    from ..training.training_data import TrainingData

    model, sources, columns = text_model(options.model), options.sources, options.columns
    if model.writes == "continuation":
        return _score_language_model(model, sources)
    if model.writes == "gaps":
        raise InputError.of("cli.writes_nothing", name=options.model)
    if len(sources) == 1 and sources[0] in tasks.TASKS:
        pairs = tasks.held_out(sources[0], count=1000)
    else:
        corpus = read_and_report(*map(Path, sources), columns=columns)
        given = TrainingData(corpus.pairs, [], corpus.languages)
        data, notes = given.fitted_to(model, may_swap=not columns)
        for note in notes:
            say(note)
        pairs = data.pairs
    result = scores.score(model, usable := scores.within_limit(model, pairs))
    say_left_out(len(pairs) - len(usable))
    print("BLEU {bleu}\nchrF {chrf}\nexact match {exact}%\npairs {pairs}".format(**result))


def _score_language_model(model: "Model", sources: list[str]) -> None:
    """One that has no chat template is also scored on the records as a text."""
    from ..families.own_language_model import OwnLanguageModel
    from ..training.post.evaluation import evaluate_records

    if isinstance(model, OwnLanguageModel) and (found := evaluate_records(model, sources, say)):
        for name, value in found.items():
            print(name, value if name == "records" else f"{value}%")
        if model.has("chat template"):
            return
    _score_text(model, sources)


def _score_text(model: "Model", sources: list[str]) -> None:
    from ..families.own_language_model import OwnLanguageModel
    from ..text.plain_text import read_plain_text
    from ..training import text_scores

    text, remarks = read_plain_text(*sources)
    for remark in remarks:
        say(remark.message)
    ids = text_scores.encoded(model, text)
    if isinstance(model, OwnLanguageModel):
        for note in text_scores.unknown_tokens(model, text, ids):
            say(note)
    result = text_scores.score(model, ids)
    print("loss {loss}\nperplexity {perplexity}\ntokens {tokens}".format(**result))
