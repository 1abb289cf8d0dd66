"""Reading a learner's file, and telling which exercise it answers. Nothing here runs it."""

import ast
import re
from pathlib import Path

from ..errors import InputError
from ..text.corpus.charsets import decode, split_lines
from .exercise import Exercise, exercises, resembled

_MOST_BYTES = 1_000_000


def read(path: Path) -> str:
    if not path.is_file():
        raise InputError.of("practice.no_file", name=str(path))
    if path.stat().st_size > _MOST_BYTES or path.suffix == ".ipynb":
        raise InputError.of("practice.not_python", name=path.name)
    text, _ = decode(path.read_bytes(), path.name)
    if "\0" in text:
        raise InputError.of("practice.not_python", name=path.name)
    return "\n".join(split_lines(text)) + "\n"


def answered(code: str, path: Path) -> Exercise:
    """The exercise whose function it defines. Of several, the one that the stub's first line or
    the file's name gives, or else the latest in the list: the others are its helpers."""
    try:
        tree = ast.parse(code)
        compile(tree, path.name, "exec")  # only this finds a `return` outside a function
    except SyntaxError as error:
        line = error.lineno or 1
        text = "".join(code.split("\n")[line - 1 : line]).strip()
        raise InputError.of("practice.syntax", line=line, code=text, cause=error.msg) from None
    defined = {name for statement in tree.body for name in _bound(statement)}
    found = {name: one for name, one in exercises().items() if one.function in defined}
    named = [*re.findall(r"# attention-lab practice (\S+)", code), path.stem.replace("_", "-")]
    meant = next((exercises()[name] for name in named if name in exercises()), None)
    classes = [statement for statement in tree.body if isinstance(statement, ast.ClassDef)]
    is_in_class = meant and meant.name not in found and meant in map(_meant_by, classes)
    if found and not is_in_class:
        return next((found[name] for name in named if name in found), [*found.values()][-1])
    raise _why_unanswered(tree, path, meant)


def _meant_by(definition: ast.ClassDef | ast.FunctionDef) -> Exercise | None:
    """By its name or, as in `class Solution`, by a method's."""
    methods = [one.name for one in definition.body if isinstance(one, ast.FunctionDef)]
    return next(filter(None, map(resembled, [definition.name, *methods])), None)


def _why_unanswered(tree: ast.Module, path: Path, meant: Exercise | None) -> InputError:
    """Helpers come first in a file, so its last definitions are asked first."""
    definitions = [one for one in tree.body if isinstance(one, ast.ClassDef | ast.FunctionDef)]
    for one in reversed(definitions):
        if (exercise := _meant_by(one)) and meant in (None, exercise):
            if isinstance(one, ast.ClassDef):
                return InputError.of("practice.only_class", kind=one.name, call=exercise.call)
            return InputError.of("practice.other_name", function=one.name, call=exercise.call)
    classes = [one.name for one in definitions if isinstance(one, ast.ClassDef)]
    if classes and meant:
        return InputError.of("practice.only_class", kind=classes[-1], call=meant.call)
    if classes:
        return InputError.of("practice.only_unknown_class", kind=classes[-1])
    if meant:
        return InputError.of("practice.no_function", name=path.name, call=meant.call)
    return InputError.of("practice.no_exercise", name=path.name)


def _bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef):
        return [statement.name]
    if isinstance(statement, ast.Assign):
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    if isinstance(statement, ast.ImportFrom):
        return [alias.asname for alias in statement.names if alias.asname]
    return []
