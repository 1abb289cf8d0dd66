"""Attention weights for a file, in about two bits each. web/offline/rounded.js reads them.

On a long text nearly all weights are a few thousandths, so rounded to that they compress well.
"""

import base64
import zlib

import numpy as np
from torch import Tensor

from .view import Data

_STEP = 0.001
_OTHER = 255  # the code of a number that no other code fits. It is kept in full.


def rounded(tensor: Tensor) -> Data:
    """A mask loses nothing, and nor do the large weights, by which heads are ranked."""
    step = _STEP if tensor.is_floating_point() else 1
    # Repeats are few in such numbers, and looking only for runs is several times quicker.
    packer, parts, others = zlib.compressobj(wbits=31, strategy=zlib.Z_RLE), [], []
    for layer in tensor:
        numbers = layer.float().numpy().ravel()
        steps = np.rint(numbers * (1 / step))
        unfit = np.flatnonzero(~((steps >= 0) & (steps < _OTHER)))
        steps[unfit] = _OTHER
        parts.append(packer.compress(steps.astype(np.uint8).tobytes()))
        others.append(numbers[unfit])
    kept = np.concatenate(others)
    return {
        "shape": list(tensor.shape),
        "byte_codes": base64.b64encode(b"".join([*parts, packer.flush()])).decode(),
        "step": step,
        "others": {"shape": [len(kept)], "float32": base64.b64encode(kept.tobytes()).decode()},
    }
