"""What is known of the shipped and the published models without opening them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

ASSETS = Path(__file__).parents[1] / "assets"


@cache
def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in ASSETS.glob("*.safetensors")))


ASSISTANT = "sums-grpo"  # the shipped model that answers best


def is_stage(name: str) -> bool:
    """Whether it is one of the shipped models that show post-training, a stage each."""
    return name.startswith("sums-") and name in shipped_names()


@dataclass(frozen=True)
class Description:
    family: str
    has_head: bool  # it can guess a hidden token, or write; a classifier cannot
    look_for_chinese: Callable[[], bool] = field(compare=False)  # which may take a second
    chats: bool = False  # it has a chat template
    top: str = "output layer"  # or "labels", "token labels", "pooled", "nothing"
    reads_pictures: bool = False

    @cached_property
    def reads_chinese(self) -> bool:
        return self.look_for_chinese()


class Offer(NamedTuple):
    repository: str
    family: str
    megabytes: int  # known beforehand, so that stating it needs no network
    is_further: bool = False  # no chapter needs it, so it is folded away


TEXT_OFFERS = {
    "bert-base-uncased": Offer("google-bert/bert-base-uncased", "bert", 441),
    "bert-base-multilingual-cased": Offer("google-bert/bert-base-multilingual-cased", "bert", 716),
    "bert-base-chinese": Offer("google-bert/bert-base-chinese", "bert", 412),
    "distilgpt2": Offer("distilbert/distilgpt2", "gpt2", 354),
    "gpt2": Offer("openai-community/gpt2", "gpt2", 549),
    "t5-small": Offer("google-t5/t5-small", "t5", 244),
    "SmolLM2-135M": Offer("HuggingFaceTB/SmolLM2-135M", "llama", 273),
    "SmolLM2-135M-Instruct": Offer("HuggingFaceTB/SmolLM2-135M-Instruct", "llama", 273),
    "Qwen2.5-0.5B": Offer("Qwen/Qwen2.5-0.5B", "qwen", 1000),
    "Qwen2.5-0.5B-Instruct": Offer("Qwen/Qwen2.5-0.5B-Instruct", "qwen", 1000),
    "Qwen3-0.6B": Offer("Qwen/Qwen3-0.6B", "qwen", 1520),
    "roberta-base": Offer("FacebookAI/roberta-base", "bert", 502, True),
    "distilbert-sst-2": Offer(
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english", "bert", 269, True
    ),
    "bert-base-NER": Offer("dslim/bert-base-NER", "bert", 434, True),
    "all-MiniLM-L6-v2": Offer("sentence-transformers/all-MiniLM-L6-v2", "bert", 92, True),
    "ms-marco-MiniLM-L6-v2": Offer("cross-encoder/ms-marco-MiniLM-L6-v2", "bert", 92, True),
}
PICTURE_MODEL = "vit-base-patch16-224"
OFFERS = TEXT_OFFERS | {PICTURE_MODEL: Offer("google/vit-base-patch16-224", "vit", 346)}


FOLDER_MARK = 6  # hexadecimal digits, which end the name of a folder that the menu opened


def is_folder_name(name: str) -> bool:
    return bool(re.fullmatch(rf"[\w.-]*\.[0-9a-f]{{{FOLDER_MARK}}}", name))


def short_name(name: str) -> str:
    return next((short for short, offer in OFFERS.items() if offer.repository == name), name)
