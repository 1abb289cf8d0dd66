"""Cache and memory: what does a decoder keep while it writes?"""

from ...page.chapter import Chapter

CHAPTER = Chapter(views=("steps", "groups", "size"), clears=("kv_heads",))
