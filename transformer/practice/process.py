"""Judging a file in a process of its own, so that a crash or an `exit()` is only a wrong answer."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from subprocess import DEVNULL, TimeoutExpired
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..messages import Message
from ..system.child_process import ChildProcess
from .exercise import exercises
from .learner_file import answered, read
from .verdict import Verdict

SECONDS = 90  # for all of it. A plain endless loop is stopped long before, with its line.
_JUDGING = "ATTENTION_LAB_JUDGING"


def check_file(path: Path, lang: str) -> Verdict:
    code, verdict = read(path), Verdict("", lang)
    try:
        verdict.exercise = answered(code, path).name
    except InputError as error:
        verdict.say(error)
        return verdict
    if os.environ.get(_JUDGING):  # a file that ends by checking itself
        return verdict
    with TemporaryDirectory() as folder:
        out = Path(folder, "verdict.json")
        arguments = [verdict.exercise, str(path.resolve()), lang, str(out)]
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), DEVNULL)
        judge = ChildProcess("-m", __name__, *arguments, variables={_JUDGING: "1"}, **silent)
        try:
            trouble = Message("practice.ended", status=judge.process.wait(SECONDS))
        except TimeoutExpired:
            trouble = Message("practice.never_ended", seconds=SECONDS)
        finally:
            judge.close()
        if out.exists():
            return Verdict(**json.loads(out.read_text(encoding="utf-8")))
    verdict.say(trouble)
    return verdict


def _main(name: str, file: str, lang: str, out: str) -> None:
    from .attempt import Attempt
    from .judge import judge
    from .trials import add_trial

    def keep(verdict: Verdict) -> None:
        Path(out).write_text(json.dumps(asdict(verdict)), encoding="utf-8")

    try:
        attempt = Attempt.from_file(exercises()[name], read(Path(file)), Path(file))
    except InputError as error:
        return keep(Verdict(name, lang, said=[error.worded(lang)]))
    keep(verdict := judge(attempt, lang))  # it stands, should the model take too long
    if verdict.runs:
        add_trial(verdict, attempt)
        keep(verdict)


if __name__ == "__main__":
    _main(*sys.argv[1:])
    os._exit(0)  # without waiting for a thread that the file has started
