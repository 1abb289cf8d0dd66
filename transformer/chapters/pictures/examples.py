"""The shipped photographs, which are in assets/pictures/. The page's words credit each."""

from functools import lru_cache

from ...families.names import ASSETS
from ...runs.preprocessor import Preprocessor

# Where the patch lies that each opens on, as shares of its height and width.
EXAMPLES = {
    "cat": (0.4, 0.25),
    "coffee": (0.4, 0.45),
    "rocket": (0.4, 0.5),
    "astronaut": (0.2, 0.4),
}
OPENING_HEAD = (4, 8)  # the layer and head in which one of the cat's eyes looks at the other


@lru_cache(16)
def example(name: str, preprocessor: Preprocessor) -> bytes:
    return preprocessor.from_file(ASSETS / "pictures" / f"{name}.jpg")
