"""Why this word? Which inputs, and which heads, caused one token of the output."""

from ...page.chapter import Chapter

CHAPTER = Chapter(
    views=("hide", "inputs", "patch"),
    needs={"inputs": "gradients"},
    clears=("in_full",),
    implies={"step": "inputs"},
    whole_text=("hide", "inputs", "patch"),
    without_target=("hide",),
)
