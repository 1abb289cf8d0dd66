"""The path: every page in the order to take it, in named parts. All numbers come from this list.

A page's name is in frame.toml, and what it cites and what it taught are in path.toml.
"""

SECTIONS = {
    "paper": ("", "tokens", "attention", "heads", "block", "masks", "positions", "output", "model"),
    "training": ("gradients", "train", "experiments"),
    "today": ("family", "modern", "assistant", "chat", "pictures"),
    "advanced": ("cache", "tiles", "bits", "experts", "causes"),
    "practice": ("questions", "homework"),
}
FOR_CLASSES = ("homework",)  # these have no number, and a learner alone is not shown them
PAGES = [slug for slugs in SECTIONS.values() for slug in slugs]
SECTION_OF = {slug: section for section, slugs in SECTIONS.items() for slug in slugs}
# The pages that draw the paper's model at work: all but Tokens, since cutting a text needs no run.
PAPER = SECTIONS["paper"][:1] + SECTIONS["paper"][2:]
