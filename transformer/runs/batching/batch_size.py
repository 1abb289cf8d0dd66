"""How much may share one recorded pass."""

from ...model.config import Config

_POSITIONS, _BYTES = 200, 100_000_000


def most_positions(config: Config) -> int:
    """Padding included. The numbers that a trace has for each are counted roughly."""
    layers = config.encoder_layers + config.decoder_layers
    numbers = 2 * config.vocab_size + layers * (12 * config.d_model + 3 * config.d_ff)
    return min(_POSITIONS, _BYTES // (4 * numbers))
