"""Attention weights for a file, in under two bits each. web/offline/rounded.js reads them.

On a long text nearly all weights are a few thousandths, so rounded to that they compress well.
"""

import zlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

_OTHER = 255  # the code of a number that no other code fits. It is kept in full.


def rounded(layers: Sequence[Tensor]) -> dict[str, Tensor]:
    """A mask loses nothing, and nor do the large weights, by which heads are ranked."""
    steps = 1000 if layers[0].is_floating_point() else 1  # from 0 to 1
    # Such numbers seldom repeat in a pattern, and looking only for runs is several times quicker.
    packer, parts, others = zlib.compressobj(wbits=31, strategy=zlib.Z_RLE), [], []
    for layer in layers:
        numbers = layer.float().numpy().ravel()
        codes = np.rint(numbers * steps)
        unfit = np.flatnonzero(~((codes >= 0) & (codes < _OTHER)))
        codes[unfit] = _OTHER
        parts.append(packer.compress(codes.astype(np.uint8).tobytes()))
        others.append(numbers[unfit])
    packed = np.frombuffer(b"".join([*parts, packer.flush()]), np.uint8)
    return {
        "shape": torch.tensor([len(layers), *layers[0].shape]),
        "steps": torch.tensor(steps),
        "codes": torch.from_numpy(packed.copy()),
        "others": torch.from_numpy(np.concatenate(others)),
    }
