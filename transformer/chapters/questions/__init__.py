"""Questions: could I explain it?"""

from ...page.chapter import Chapter

CHAPTER = Chapter(
    views=("interview", "mock", "review", "code", "bugs", "pencil", "sheet"), clears=("reveal",)
)
