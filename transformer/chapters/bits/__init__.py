"""Fewer bits: how coarse can the weights be?"""

from ...page.chapter import Chapter

CHAPTER = Chapter(
    views=("levels", "formats", "draft"),
    without_target=("levels", "draft"),
    whole_text=("levels", "draft"),
    opens_on={"draft": "sentences"},  # it writes in the learner's language, so errors stand out
)
