"""Does reading a corpus grow linearly, and is too much refused quickly?

python -m benchmarks.corpus
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import psutil

from transformer.errors import InputError
from transformer.text.corpus import Pair, read_corpus
from transformer.text.corpus.table import MAX_BYTES, MAX_PAIRS
from transformer.text.languages import codes_by_name, identify_language

SMALL, LARGE = 50_000, 500_000
WORST = 2 * LARGE / SMALL  # twice linear; quadratic growth would give five times this


def pairs(count: int) -> list[Pair]:
    return [(f"好，我有{n}本书。", f'Well, I have {n} "books".') for n in range(count)]


def tabs(path: Path, count: int) -> None:
    path.write_text("".join(f"{zh}\t{en}\n" for zh, en in pairs(count)), encoding="utf-8")


def commas(path: Path, count: int) -> None:
    with path.open("w", encoding="gb18030", newline="") as file:
        csv.writer(file).writerows(pairs(count))


def records(path: Path, count: int) -> None:
    lines = (json.dumps({"translation": {"zh": zh, "en": en}}) for zh, en in pairs(count))
    path.write_text("\n".join(lines), encoding="utf-8")


def ragged(path: Path, count: int) -> None:
    """The first row is as wide as the file is long."""
    tabs(path, count)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\tx" * count + b"\n", 1))


def too_many(path: Path) -> None:
    tabs(path, MAX_PAIRS + MAX_PAIRS // 10)


def too_big(path: Path) -> None:
    path.write_bytes(b"a" * (MAX_BYTES + 1))


def bomb(path: Path, member: str = "pairs.tsv") -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(member, b" " * (2 * MAX_BYTES))


FORMS = {"tabs": tabs, "commas, GB18030": commas, "JSON Lines": records, "ragged": ragged}
REFUSED: dict[str, Callable[[Path], None]] = {
    "too many pairs": too_many,
    "too many bytes": too_big,
    "zip bomb": bomb,
    "xlsx bomb": lambda path: bomb(path, "xl/workbook.xml"),
}


def peak_bytes() -> int:
    """The most that this process has held, where the system tells; else what it holds now."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
    memory = psutil.Process().memory_info()
    return getattr(memory, "peak_wset", memory.rss)


def measure(path: Path) -> int:
    codes_by_name(), identify_language(["Hello."])  # fixed costs, which would hide the growth
    before, start = peak_bytes(), time.process_time()
    try:
        found = read_corpus(path).pairs
    except InputError:
        found = []
    print(len(found), time.process_time() - start, (peak_bytes() - before) / 1e6)
    return 0


def run(path: Path, expected: int) -> tuple[float, float]:
    """Seconds of processor time and megabytes, in a new process so that the peak is this file's."""
    command = [sys.executable, "-m", "benchmarks.corpus", str(path)]
    count, seconds, megabytes = map(float, subprocess.check_output(command).split())
    assert count == expected
    return seconds, megabytes


def main() -> int:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pairs.txt"
        print(f"From {SMALL:,} to {LARGE:,} pairs; linear is ×{LARGE / SMALL:.0f}")
        for form, write in FORMS.items():
            results = []
            for count in (SMALL, LARGE):
                write(path, count)
                results.append(run(path, count))
            (t0, m0), (t1, m1) = results
            ratios += [t1 / t0, m1 / m0]
            print(
                f"{form}: {t0:.2f} → {t1:.2f} s, ×{t1 / t0:.1f}; "
                f"{m0:.0f} → {m1:.0f} MB, ×{m1 / m0:.1f}"
            )
        for cause, make in REFUSED.items():
            make(path)
            seconds, megabytes = run(path, 0)
            print(f"{cause}: refused in {seconds:.2f} s, {megabytes:.0f} MB")
    return int(max(ratios) > WORST)


if __name__ == "__main__":
    sys.exit(measure(Path(sys.argv[1])) if sys.argv[1:] else main())
