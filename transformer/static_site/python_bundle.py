"""The Python that a visitor's browser runs, but for Pyodide and NumPy.

`python_bundle()` is a zip to unpack into one folder on `sys.path`. It holds:
- `torch/`, `tokenizers.py`, `opencc.py` and `safetensors.py`, from `adapter/`;
- `transformer/` without its server, its command line, and its scripts and styles, and `pages/`;
- an empty `transformer/assets/NAME.safetensors` for each shipped model, so that its name is
  known. Opening it raises `transformer.errors.NotFetchedError`, whichever code does so: write
  the real file at its `path`, and render again. A file in that folder is trusted: its card is not
  checked, so the export must have loaded it from elsewhere;
- the libraries that every page needs, and their licences in `licences/`.

`late_bundles()` has a zip for each library that few pages need, under the name of its module.
When `render` raises ModuleNotFoundError, unpack the zip of that `name` into the same folder, call
`importlib.invalidate_caches()`, and render again.

A view that needs autograd makes `render` raise `transformer.errors.NoGradientsError`.
"""

import json
import subprocess
from collections.abc import Iterator, Mapping
from importlib import metadata
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import opencc

from ..families.names import shipped_names
from ..page.pictures.view import PACKAGE
from ..page.scripts import app_folder

Files = dict[str, bytes]  # by their paths in a zip
_ADAPTER = Path(__file__).with_name("adapter")
_KINDS = (".py", ".toml", ".json")
_DATA = ("METADATA", "unimathsymbols.txt")  # which latex2mathml reads as well
_LEFT_OUT = ("app", "cli", "front_end", "notebook", "server", "families/hub", "static_site/adapter")
_AT_START = (
    "cachetools",
    "markdown-it-py",
    "mdurl",
    "mdit-py-plugins",
    "mdit-py-cjk-friendly",
    "latex2mathml",
)
# By module: its distribution, and those that it imports.
_LATE = {
    "pypinyin": ("pypinyin",),
    "fsrs": ("fsrs", "typing_extensions"),
    "jinja2": ("Jinja2", "MarkupSafe"),
}


def python_bundle() -> bytes:
    left_out = tuple(f"transformer/{folder}/" for folder in _LEFT_OUT)
    package = _sources(PACKAGE, "transformer/")
    files = {path: content for path, content in package.items() if not path.startswith(left_out)}
    files |= _sources(app_folder() / "pages", "pages/") | _sources(_ADAPTER, "")
    files |= {f"transformer/assets/{name}.safetensors": b"" for name in shipped_names()}
    files["opencc-t2s.json"] = json.dumps(conversion("t2s"), ensure_ascii=False).encode()
    return _zipped(files | _licences("OpenCC") | _libraries(*_AT_START))


def late_bundles() -> dict[str, bytes]:
    return {module: _zipped(_libraries(*names)) for module, names in _LATE.items()}


def _sources(folder: Path, prefix: str) -> Files:
    found = (path for path in folder.rglob("*") if path.suffix in _KINDS)
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def _libraries(*names: str) -> Files:
    """As they are installed, less what is compiled."""
    files = Files()
    for name in names:
        for path in metadata.files(name) or ():
            if path.parts[0] != ".." and (path.suffix in _KINDS or path.name in _DATA):
                files[path.as_posix()] = path.read_binary()
        files |= _licences(name)
    return files


def _licences(name: str) -> Files:
    paths = (path for path in metadata.files(name) or () if path.name.upper().startswith("LICEN"))
    return {f"licences/{name}/{path.name}": path.read_binary() for path in paths}


def conversion(config: str) -> list[dict[str, str]]:
    """One dictionary for each step of OpenCC's conversion."""
    folder = Path(opencc.__file__).with_name("clib")
    spec = json.loads((folder / f"share/opencc/{config}.json").read_bytes())
    steps = [*spec["normalization"], *spec["conversion_chain"]]
    # Where two dictionaries have a phrase, the earlier one counts.
    return [dict(reversed([*_entries(step["dict"], folder)])) for step in steps]


def _entries(dictionary: Mapping[str, Any], folder: Path) -> Iterator[tuple[str, str]]:
    """Each phrase with its first spelling. Only OpenCC's own program reads its files."""
    if dictionary["type"] == "group":
        for member in dictionary["dicts"]:
            yield from _entries(member, folder)
        return
    with TemporaryDirectory() as scratch:
        packed, text = folder / "share/opencc" / dictionary["file"], Path(scratch, "entries.txt")
        options = ["-i", str(packed), "-o", str(text), "-f", "ocd2", "-t", "text"]
        subprocess.run([str(folder / "bin/opencc_dict"), *options], check=True)
        for line in text.read_text(encoding="utf-8").splitlines():
            phrase, spelling, *_ = line.split()
            yield phrase, spelling


def _zipped(files: Files) -> bytes:
    """The same files always give the same bytes, so that a browser can keep them."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for path in sorted(files):
            archive.writestr(ZipInfo(path), files[path], ZIP_DEFLATED, compresslevel=9)
    return content.getvalue()
