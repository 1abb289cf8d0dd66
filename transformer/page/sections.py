"""The pages, in the groups of the top bar."""

from collections.abc import Container

from .chapter import chapter

SECTIONS = {
    "paper": ("", "attention", "heads", "block", "masks", "positions", "output", "model"),
    "today": ("family", "tokens", "modern", "cache", "tiles", "bits", "experts", "chat"),
    "workshop": ("train", "gradients", "causes", "experiments"),
    "practice": ("questions", "homework"),
}
PAGES = [slug for slugs in SECTIONS.values() for slug in slugs]
PAPER = SECTIONS["paper"]

# The view that a page opened on in the first release, and the parameters that its picture reads.
# A link that names no view but has one of these still shows that view.
_ANY = ("tour", "off", "target")
FORMER_VIEWS = {
    "": ("flow", (*_ANY, "token")),
    "attention": ("query", (*_ANY, "kind", "layer", "head", "query", "key")),
    "block": ("norm", (*_ANY, "sublayer", "layer", "token")),
    "positions": ("sum", (*_ANY, "side", "token")),
    "output": (
        "steps",
        (*_ANY, "step", "method", "temperature", "top_k", "top_p", "beam", "force", "seed"),
    ),
    "model": ("follow", (*_ANY, "side", "token", "stop")),
}


def implied_view(page: str, parameters: Container[str]) -> str:
    """The view of a link that names none."""
    former, marks = FORMER_VIEWS.get(page, ("", ()))
    return former if any(name in parameters for name in marks) else chapter(page).views[0]
