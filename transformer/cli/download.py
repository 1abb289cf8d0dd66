"""Fetch a published model for use offline."""

from argparse import ArgumentParser, Namespace


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="such as distilgpt2 or HuggingFaceTB/SmolLM2-135M")


def run(options: Namespace) -> None:
    from ..families.hub import download

    print(download(options.name))
