"""A folder a chapter: what it declares, its runs, its data, and the scripts that draw them."""
