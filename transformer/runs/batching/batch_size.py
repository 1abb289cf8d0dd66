"""How much may share one recorded pass."""

from ...model.config import Config

_POSITIONS, _BYTES = 200, 100_000_000


def most_positions(config: Config) -> int:
    """The positions of all rows together, padding included, whose traces fit the memory limit."""
    layers = config.encoder_layers + config.decoder_layers
    # Roughly how many numbers a trace holds for one position.
    numbers = 2 * config.vocab_size + layers * (12 * config.d_model + 3 * config.d_ff)
    return min(_POSITIONS, _BYTES // (4 * numbers))
