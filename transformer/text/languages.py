"""Which language a text is in, as far as the shipped models care."""

import re

from .cleaning import HAN

NAMES = {"zh": ("Chinese", "中文"), "en": ("English", "英语"), "de": ("German", "德语")}
_GERMAN = re.compile(r"\b(?:ich|und|nicht|ist|das|der|sie|wir|du|ein|eine|habe|\w*[äöüß]\w*)\b")


def guess_language(*texts: str) -> str:
    """ "zh", "de", "en", or "" when there are no letters to go by."""
    text = " ".join(one[:500] for one in texts)
    characters = len(re.findall(f"[{HAN}]", text))
    words = re.findall("[a-zäöüß]+", text.lower())
    if characters and characters >= len(words) / 2:
        return "zh"
    if not words:
        return ""
    return "de" if len(_GERMAN.findall(text.lower())) > len(words) / 6 else "en"
