"""What a page draws, without a browser."""

from transformer.ui.export import pictures


def first_picture(page):
    """Its data, as the browser gets it."""
    return next(view for view in pictures(page.blocks) if view.name != "notes").packed()
