"""How the project is put together."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from streamlit import config
from streamlit.runtime.scriptrunner import ScriptRunContext

import run
from tests.drawn import PAGES

PACKAGE = run.ROOT / "transformer"
# A part may import only from those before it.
ORDER = [
    {"messages", "version"},
    {"errors", "lessons"},
    {"system"},
    {"model", "text"},
    {"runs"},
    {"families"},
    {"training"},
    {"experiments", "practice"},
    {"page"},
    {"chapters"},
    {"front_end", "notebook"},
    {"server", "static_site", "__init__"},
    {"cli"},
    {"__main__"},
]
RANK = {part: rank for rank, parts in enumerate(ORDER) for part in parts}
FILES = {
    ".".join(path.relative_to(run.ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """Every module that this one imports, relatively or not, at its top or inside a function.

    The one exception to the order is left out: a result imports its drawing when it is first drawn.
    """
    package = ".".join(FILES[module].parent.relative_to(run.ROOT).parts)
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            is_late = part_of(module) == "runs" and node.col_offset > 0
            if is_late and base.startswith("transformer.notebook."):
                continue
            names = (f"{base}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else base for name in names)


def part_of(module):
    return f"{module}.__init__".split(".")[1]


def test_imports_point_one_way():
    for module in FILES:
        part = part_of(module)
        for name in imports(module):
            library = name.partition(".")[0]
            if name in FILES and part_of(name) != part:
                assert RANK[part_of(name)] < RANK[part] and part != "model", (module, name)
            elif name not in FILES and part == "model":
                assert library in {"torch", *sys.stdlib_module_names}, (module, name)
            assert library != "transformers", module
            assert library != "streamlit" or part in ("front_end", "server"), module


def test_no_imports_go_round_in_a_circle():
    graph = {module: set(imports(module)) & FILES.keys() for module in FILES}
    assert set(TopologicalSorter(graph).static_order()) == set(FILES)


def test_no_view_or_page_runs_a_model():
    running = {"run", "record", "again", "write", "search", "decode", "translate", "examine"}
    for folder in (PACKAGE / "chapters", PACKAGE / "page", run.ROOT / "pages"):
        for path in folder.rglob("*.py"):
            called = re.findall(r"(?:model|opened)\.(\w+)\(", path.read_text(encoding="utf-8"))
            assert not running.intersection(called), path


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("transformer", {"torch", "numpy"}),
        ("transformer.runs.model", {"pandas", "plotly", "transformer.notebook"}),
        ("transformer.notebook.heads", {"streamlit", "pandas", "plotly"}),
    ],
)
def test_an_import_loads_only_what_it_needs(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert unwanted.isdisjoint(loaded)


def test_reading_an_address_needs_no_hub_and_no_chapter():
    code = "import sys, transformer.page.state; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"huggingface_hub", "psutil", "jinja2", "transformer.chapters"}.isdisjoint(loaded)


def test_no_shared_file_branches_on_a_pages_name():
    names = "|".join(filter(None, PAGES))
    branch = re.compile(rf'(page|slug)(\(\))? (=|!)==? "({names})"|(page|slug) in \("')
    for folder in ("page", "web", "front_end"):
        for path in (*(PACKAGE / folder).rglob("*.py"), *(PACKAGE / folder).rglob("*.js")):
            assert not branch.search(path.read_text(encoding="utf-8")), path


def test_streamlit_still_has_the_private_parts_that_we_use():
    used = {"_enqueue", "yield_check", "enqueue", "context_info"}
    assert all(
        n in ScriptRunContext.__dataclass_fields__ or hasattr(ScriptRunContext, n) for n in used
    )


def test_streamlit_still_has_every_option_that_we_set():
    """`runner.postScriptGC` is hidden, and a rename would silently slow every rerun."""
    settings = tomllib.loads((run.ROOT / ".streamlit" / "config.toml").read_text())
    assert settings["runner"]["postScriptGC"] is False
    assert settings["browser"]["gatherUsageStats"] is False
    del settings["theme"]
    ours = {f"{section}.{option}" for section, options in settings.items() for option in options}
    assert ours <= set(config.get_config_options())


def test_a_step_of_the_set_up_runs_again_only_if_it_failed_or_its_input_changed(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", tmp_path)
    (tmp_path / "pins").write_text("1")

    def step(status):
        code = f"open('log', 'a').write('x'); raise SystemExit({status})"
        run.once("step", ["pins"], sys.executable, "-c", code)
        return (tmp_path / "log").read_text()

    with pytest.raises(SystemExit, match="failed"):
        step(1)
    assert [step(0), step(0)] == ["xx", "xx"]
    (tmp_path / "pins").write_text("2")
    assert step(0) == "xxx"
