"""A page's words lie over the frame's, so a name that both have changes the top bar's words too."""

import pytest

from tests.every_view import VIEWS
from transformer import lessons
from transformer.page.words import words_for

# Where a page means to reword a shared piece.
REWORDED = {
    "homework": {"link_local"},
    "masks": {"intact", "broken", "broken_same", "not_retrained"},
    "pictures": {"map_encoder_input"},
    "questions": {"see_it", "previous"},
    "tiles": {"output"},
}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_page_takes_a_name_of_the_frames_by_accident(lang):
    frame = lessons.read(f"{lang}/frame")["draws"]
    taken = [
        (slug, view, name)
        for slug, view in VIEWS
        for name, words in words_for(lang, slug, view)["draws"].items()
        if frame.get(name, words) != words and name not in REWORDED.get(slug, ())
    ]
    assert taken == []
