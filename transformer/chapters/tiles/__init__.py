"""Attention in tiles: how does FlashAttention save memory?"""

from ...page.chapter import Chapter

CHAPTER = Chapter(
    views=("walk", "memory"),
)
