"""Open the app (the default)."""

import gc
import os
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..messages import Message, terminal_language


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--classroom", action="store_true", help="let the local network in")
    parser.add_argument("--address", help="with --classroom, listen on this address alone")
    parser.add_argument("--url", help="the address that students open, when behind a proxy")
    parser.add_argument("--data", metavar="DIR", help="keep users' work in this folder")
    parser.add_argument("--keep-days", metavar="N", help="after its last use (default: 180)")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="of a text (default: 512)")
    parser.add_argument("--practice", metavar="FILE", help="open a model with your exercise in it")
    parser.add_argument("--model", action="append", default=[], help="offer this model to all")
    parser.add_argument(
        "--experiment", action="append", default=[], metavar="FILE", help="offer this one too"
    )
    parser.add_argument(
        "--lesson", action="append", default=[], metavar="FILE", help="open on this lesson"
    )


def _offer_practice(options: Namespace) -> str:
    """Returns the page to open on."""
    from .. import practice
    from ..families import model_file
    from ..server.hosting import OFFERED
    from ..server.models import practice_model

    if options.classroom or options.url:
        raise InputError.of("practice.loopback_only")
    exercise = practice_model.choose(file := Path(options.practice))
    print(verdict := practice.check(file), end="\n\n", flush=True)
    if not verdict.runs:
        raise InputError.of("practice.cannot_open", name=file.name)
    # The page reads the tokens and weights of the model that the exercise goes into.
    OFFERED.models[practice_model.NAME] = model_file.load(exercise.model)
    return f"/heads?model={practice_model.NAME}"


def run(options: Namespace) -> None:
    from ..server.models.worker_process import started_early

    gc.disable()  # collections would take a fifth of the time that the imports do
    try:
        with started_early():
            _serve(options)
    finally:
        gc.enable()


def _serve(options: Namespace) -> None:
    from ..runs.model import MAX_PUBLISHED_TOKENS, MAX_TOKENS
    from ..server.classroom import teacher
    from ..server.hosting import OFFERED
    from ..server.launch import serve
    from ..server.storage.data_folder import DAYS_VARIABLE, FOLDER_VARIABLE

    if options.address and not options.classroom:
        raise InputError.of("cli.address_alone")
    if options.max_tokens is not None:
        if not MAX_TOKENS <= options.max_tokens <= MAX_PUBLISHED_TOKENS:
            raise InputError.of("cli.max_tokens", least=MAX_TOKENS, most=MAX_PUBLISHED_TOKENS)
        OFFERED.tokens = options.max_tokens
    for variable, value in ((FOLDER_VARIABLE, options.data), (DAYS_VARIABLE, options.keep_days)):
        if value:
            os.environ[variable] = value
    own_model = _offer_practice(options) if options.practice else ""

    def announce(own: str, shared: list[str]) -> None:
        own = own.partition("/?")[0] + own_model if own_model else own
        print(f"Attention Lab: {own}", flush=True)
        for url in shared:
            print(Message("cli.students_open", url=url).worded(terminal_language()), flush=True)
        if shared:
            try:
                said = Message("teacher.link", url=teacher.link(shared[0]))
                base, _, opening = own.partition("/?")
                own = f"{teacher.link(base)}&{opening}"  # this browser opens as the teacher's
            except InputError as error:
                said = Message("teacher.no_link", cause=error)
            print(said.worded(terminal_language()), flush=True)
        if not options.no_browser:  # Streamlit itself opens none for an `st.App`
            webbrowser.open(own)

    serve(
        options.port,
        announce,
        options.classroom,
        options.address,
        options.model,
        options.experiment,
        url=options.url,
        lessons=options.lesson,
    )
