"""A norm on each query and key, which bounds the scores (Dehghani et al., 2023), as in Qwen3."""

from torch import Tensor, nn

from ..attention import Preparation
from ..config import Config
from ..probe import Probe
from .rms_norm import RMSNorm


class QKNorm(nn.Module):
    """Attention(RMSNorm(Q), RMSNorm(K), V)"""

    def __init__(self, then: Preparation, config: Config) -> None:
        super().__init__()
        self.then = then
        self.q_norm, self.k_norm = (RMSNorm(config.d_k, config.norm_eps) for _ in "qk")

    def forward(self, q: Tensor, k: Tensor, mask: Tensor, probe: Probe) -> tuple[Tensor, Tensor]:
        q, k = probe("q_normed", self.q_norm(q)), probe("k_normed", self.k_norm(k))
        return self.then(q, k, mask, probe)
