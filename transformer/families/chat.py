"""A chat template: how a conversation becomes one text. It is Jinja, and runs in its sandbox."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..errors import InputError
from ..runs.model import MAX_CHARACTERS
from .files import parsing, read_options

TEMPLATE = "chat_template.jinja"


def _refuse(reason: str) -> NoReturn:
    raise TemplateError(reason)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter would escape < and >, as for a web page."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


class _Generation(Extension):
    """{% generation %} marks the assistant's words for training. It adds nothing to the text."""

    tags = {"generation"}  # noqa: RUF012 - Jinja declares it so

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True))


# With the options and functions that `transformers` gives a template.
_SANDBOX = ImmutableSandboxedEnvironment(
    trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation]
)
_SANDBOX.globals["raise_exception"] = _refuse
_SANDBOX.globals["strftime_now"] = lambda pattern: datetime.now().astimezone().strftime(pattern)
_SANDBOX.filters["tojson"] = _to_json
_compiled = lru_cache(16)(_SANDBOX.from_string)


class Template(NamedTuple):
    source: str
    tokens: dict[str, str]  # by role, such as {"eos_token": "<|im_end|>"}

    def fill(self, message: str, system: str = "", earlier: Sequence[str] = ()) -> str:
        """The text up to where the model's reply begins. `earlier` has messages and replies."""
        turns = [{"role": "system", "content": system}] if system else []
        for at, said in enumerate([*earlier, message]):
            turns.append({"role": "assistant" if at % 2 else "user", "content": said})
        given: dict[str, Any] = {"messages": turns}
        given |= {"add_generation_prompt": True, "enable_thinking": False}
        given |= {"tools": None, "documents": None}
        text = ""
        try:
            for piece in _compiled(self.source).generate(self.tokens | given):
                if len(text := text + piece) > 3 * MAX_CHARACTERS:
                    raise OverflowError(len(text))
        except Exception as error:  # a template may fail in any way
            raise InputError.of("published.bad_template", cause=repr(error)[:200]) from None
        return text


def read_template(folder: Path, tokens: dict[str, str]) -> Template | None:
    source = read_options(folder).get("chat_template")
    if (file := folder / TEMPLATE).exists():
        with parsing(file):
            source = file.read_text(encoding="utf-8")
    if isinstance(source, list):
        source = {one["name"]: one["template"] for one in source}
    source = source.get("default") if isinstance(source, dict) else source
    return Template(source, tokens) if source else None
