"""Fewer bits: how coarse can the weights be?"""

from ...page.chapter import Chapter

CHAPTER = Chapter(without_target=("",))
