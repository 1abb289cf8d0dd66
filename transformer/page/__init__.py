"""From an address to the blocks of its page. Nothing here knows who will draw them."""
