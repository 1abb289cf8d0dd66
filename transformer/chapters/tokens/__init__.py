"""Tokens: how does a word become tokens?"""

from ...page.chapter import Chapter

CHAPTER = Chapter(
    views=("merges", "learn", "compare", "bytes"),
    whole_text=("merges", "learn", "compare", "bytes"),
)
