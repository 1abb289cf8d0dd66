"""A chapter's styles and scripts are its own. What two chapters need belongs in web/."""

import re

from transformer.page.pictures.view import PACKAGE

CHAPTERS = PACKAGE / "chapters"


def selectors(sheet):
    bare = re.sub(r"/\*.*?\*/", "", sheet, flags=re.DOTALL)
    for rule in re.findall(r"([^{}]+)\{", bare):
        if not rule.strip().startswith("@media"):
            yield from map(str.strip, re.split(r",(?![^(]*\))", rule))


def leaks(sheet, chapter):
    inside = re.compile(rf'\[data-chapter="{chapter}"\]\S* [^+~]')
    return [selector for selector in selectors(sheet) if not inside.match(selector)]


def test_every_rule_of_a_chapter_applies_only_inside_its_views():
    sheets = list(CHAPTERS.glob("*/*.css"))
    assert sheets
    for sheet in sheets:
        assert leaks(sheet.read_text(encoding="utf-8"), sheet.parent.name) == [], sheet


def test_a_leak_is_found_in_a_list_of_selectors_and_under_a_media_query():
    sheet = """/* a, b { */ [data-chapter="bits"] :is(th, td), .lab .meter { top: 0 }
    @media (width < 9px) { [data-chapter="heads"] p { top: 0 } [data-chapter="bits"] + p {} }"""
    found = [".lab .meter", '[data-chapter="heads"] p', '[data-chapter="bits"] + p']
    assert leaks(sheet, "bits") == found


def test_no_script_borrows_from_a_chapter_whose_styles_it_would_lack():
    for script in PACKAGE.rglob("*.js"):
        for name in re.findall(r'from "(\.[^"]+)"', script.read_text(encoding="utf-8")):
            folder = (script.parent / name).resolve().parent
            assert folder == script.parent or CHAPTERS not in folder.parents, (script, name)
