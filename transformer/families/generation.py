"""What a published model's files say about how it is to write."""

from pathlib import Path

from .files import Json, read_json, require, setting

GENERATION = "generation_config.json"
# These force or forbid tokens, so without them the model may write what it was never meant to.
_RULES: Json = {
    "forced_bos_token_id": None,
    "bad_words_ids": [],
    "suppress_tokens": [],
    "begin_suppress_tokens": [],
    "sequence_bias": [],
    "stop_strings": [],
    "guidance_scale": 1,
    "watermarking_config": None,
}
# These only tune the search. Here the user chooses the way of decoding, and greedy always takes
# the likeliest token, as the pictures show it. Each has the value at which it does nothing.
_ADVICE = {
    "repetition_penalty": 1,
    "encoder_repetition_penalty": 1,
    "no_repeat_ngram_size": 0,
    "encoder_no_repeat_ngram_size": 0,
    "min_length": 0,
    "min_new_tokens": 0,
    "num_beams": 1,
    "forced_eos_token_id": None,
    "exponential_decay_length_penalty": None,
}


def _settings(folder: Path) -> Json:
    """Models that are older than generation_config.json have these in config.json."""
    return read_json(folder / GENERATION) or read_json(folder / "config.json")


def check_rules(folder: Path) -> None:
    require(_settings(folder), **_RULES)


def advice(folder: Path) -> list[str]:
    """The settings by which `transformers` would write other words than we do, without sampling."""
    settings = _settings(folder)
    return [
        setting(settings, option)
        for option, idle in _ADVICE.items()
        if settings.get(option) not in (None, idle)
    ]


def special_ids(folder: Path, option: str) -> list[int]:
    """The token or tokens that an option such as eos_token_id names."""
    for file in (GENERATION, "config.json"):
        if (ids := read_json(folder / file).get(option)) is not None:
            return ids if isinstance(ids, list) else [ids]
    return []
