"""Write one HTML file that works offline, or the whole app as a static site."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import load
from ..errors import InputError
from ..messages import languages, terminal_language
from ..system.output_files import PAGE, check_output, write_whole
from .arguments import add_off, switches
from .export_site import export_site


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="?", help="the sentence, or for ViT the image, whose heads it shows"
    )
    parser.add_argument("--tour", action="store_true", help="the guided lesson instead")
    parser.add_argument(
        "--lesson", action="append", type=Path, default=[], metavar="FILE", help="one of your own"
    )
    parser.add_argument(
        "--model", action="append", default=[], help="default: the translator that fits the text"
    )
    parser.add_argument("--target", help="a translation of your own, or a pair's second sentence")
    add_off(parser)
    parser.add_argument("--lang", choices=languages(), help="the language that it opens in")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--out", type=Path, help="the file to write")
    where.add_argument("--site", type=Path, metavar="DIR", help="the folder for a web host")
    parser.add_argument(
        "--runtime",
        type=Path,
        metavar="DIR",
        help="with --site: where Pyodide and NumPy already are",
    )


def run(options: Namespace) -> None:
    if options.site:
        return export_site(options)
    if options.runtime:
        raise InputError.of("site.runtime_alone")
    # Of an option that is given twice, the last one counts.
    options.lesson, options.model = (
        [None, *given][-1] for given in (options.lesson, options.model)
    )
    is_lesson = bool(options.tour or options.lesson)
    wanted = options.tour + bool(options.lesson) + (options.text is not None)
    if (
        wanted != 1
        or (is_lesson and (options.target or options.off))
        or (options.tour and options.model)
    ):
        raise InputError.of("runner.export_what")
    check_output(options.out, PAGE, Path(options.model or ""), options.lesson)
    page = _lesson(options) if is_lesson else _sentence(options)
    write_whole(options.out, PAGE, page)


def _lesson(options: Namespace) -> str:
    import torch

    from ..families import model_file
    from ..families.names import shipped_names
    from ..page.teaching.lesson_file import lesson_file
    from ..page.teaching.library import TOUR, shipped
    from ..page.teaching.reading import read_file
    from ..server.models.disk_host import DiskHost

    torch.set_num_threads(1)
    own = read_file(options.lesson) if options.lesson else None
    lang = options.lang or (own and own.language) or terminal_language()
    offered = {}
    if options.model:  # for the steps that were made on it, under the name that `serve` gives it
        name = Path(options.model).stem
        offered[f"own-{name}" if name in shipped_names() else name] = model_file.load(options.model)
    page, gaps = lesson_file(own or shipped(lang)[TOUR], lang, DiskHost(offered))
    for gap in gaps:
        print(gap.worded(lang), file=sys.stderr)  # its cause is in the file's language
    return page


def _sentence(options: Namespace) -> str:
    from ..families.names import short_name
    from ..notebook.heads import of_trace
    from ..page.address import Address
    from ..page.export import page_file
    from ..page.host import Host
    from ..page.state import read_state

    lang = options.lang or terminal_language()
    query, offered = {"text": options.text, "target": options.target or "", "lang": lang}, {}
    if options.model:
        if (model := load(options.model)).has("pictures"):
            if options.off:
                raise InputError.of("cli.off_needs_text")
            check_output(options.out, PAGE, Path(options.text))
            return of_trace(model.run(options.text, options.target)).as_file(lang)
        query["model"] = short_name(options.model)
        offered[query["model"]] = model
    host = Host(offered)
    switches(options.off, read_state(query, "heads", lang, host)[0].opened)
    return page_file(Address("heads", query | {"view": "grid", "off": options.off}), host)
