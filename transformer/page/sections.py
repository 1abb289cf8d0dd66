"""The pages, in the groups of the top bar."""

SECTIONS = {
    "paper": ("", "attention", "heads", "block", "masks", "positions", "output", "model"),
    "today": ("family", "tokens", "modern", "cache", "tiles", "bits", "experts", "chat"),
    "workshop": ("train", "gradients", "causes", "experiments"),
    "practice": ("questions", "homework"),
}
PAGES = [slug for slugs in SECTIONS.values() for slug in slugs]
PAPER = SECTIONS["paper"]
