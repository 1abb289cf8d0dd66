"""The tokenizer classes of `transformers`.

Each takes the vocabulary from a model's files, but has its own rules for cleaning text and cutting
it into words. Those and tokenizer_config.json win over what tokenizer.json says.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from .files import Json

_END_OF_TEXT = "<|endoftext|>"
_ROLES = [f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]
# Unlike GPT-2's, it takes digits one at a time, and lets a punctuation mark lead a word.
_QWEN_WORD = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


class TokenizerClass(NamedTuple):
    model: type[models.Model]
    roles: dict[str, str]  # its special tokens, where the files name no others
    set_up: Callable[[Tokenizer, Json], None]


def _bert(tokenizer: Tokenizer, options: Json) -> None:
    tokenizer.model.unk_token = options["unk_token"]
    tokenizer.model.max_input_chars_per_word = 100
    tokenizer.normalizer = normalizers.BertNormalizer(
        lowercase=options.get("do_lower_case", True),
        handle_chinese_chars=options.get("tokenize_chinese_chars", True),
        strip_accents=options.get("strip_accents"),
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(*_marks(tokenizer, options))


def _gpt2(tokenizer: Tokenizer, options: Json) -> None:
    tokenizer.model.ignore_merges = False
    tokenizer.normalizer = normalizers.Sequence([])
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(bool(options.get("add_prefix_space")))
    tokenizer.decoder = decoders.ByteLevel()


def _qwen(tokenizer: Tokenizer, options: Json) -> None:
    _gpt2(tokenizer, options)
    tokenizer.normalizer = normalizers.NFC()
    words = pre_tokenizers.Split(Regex(_QWEN_WORD), "isolated")
    as_bytes = pre_tokenizers.ByteLevel(bool(options.get("add_prefix_space")), use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([words, as_bytes])
    # Added anew as plain text, these lose flags such as lstrip.
    tokenizer.add_special_tokens([options[role] for role in _ROLES if options.get(role)])


def _llama(tokenizer: Tokenizer, options: Json) -> None:
    scheme = "always" if options.get("legacy") else "first"
    scheme = "never" if options.get("add_prefix_space") is False else scheme
    tokenizer.model.byte_fallback, tokenizer.model.ignore_merges = True, False
    tokenizer.normalizer = normalizers.Sequence([])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace("▁", scheme, split=False)


def _t5(tokenizer: Tokenizer, _options: Json, scheme: str = "always") -> None:
    saved = tokenizer.normalizer
    steps: Any = saved if isinstance(saved, normalizers.Sequence) else [saved]
    kept = [step for step in steps if isinstance(step, normalizers.Precompiled)]
    tokenizer.normalizer = normalizers.Sequence(kept)
    words = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace("▁", scheme)]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(words)


def _roberta(tokenizer: Tokenizer, options: Json) -> None:
    _gpt2(tokenizer, options)
    _mark_as_roberta(tokenizer, options)


def _xlm_roberta(tokenizer: Tokenizer, options: Json) -> None:
    _t5(tokenizer, options, "always" if options.get("add_prefix_space", True) else "never")
    _mark_as_roberta(tokenizer, options)


def _mark_as_roberta(tokenizer: Tokenizer, options: Json) -> None:
    tokenizer.post_processor = processors.RobertaProcessing(*_marks(tokenizer, options))


def _marks(tokenizer: Tokenizer, options: Json) -> Any:
    return [(options[r], tokenizer.token_to_id(options[r])) for r in ("sep_token", "cls_token")]


def _roles(**tokens: str) -> dict[str, str]:
    return {f"{role}_token": text for role, text in tokens.items()}


BERT = TokenizerClass(
    models.WordPiece,
    _roles(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]"),
    _bert,
)
GPT2 = TokenizerClass(
    models.BPE, _roles(bos=_END_OF_TEXT, eos=_END_OF_TEXT, unk=_END_OF_TEXT), _gpt2
)
QWEN = TokenizerClass(
    models.BPE, _roles(eos=_END_OF_TEXT, unk=_END_OF_TEXT, pad=_END_OF_TEXT), _qwen
)
LLAMA = TokenizerClass(models.BPE, _roles(bos="<s>", eos="</s>", unk="<unk>"), _llama)
T5 = TokenizerClass(models.Unigram, _roles(eos="</s>", unk="<unk>", pad="<pad>"), _t5)
_AS_ROBERTA = _roles(bos="<s>", cls="<s>", eos="</s>", sep="</s>")
_AS_ROBERTA |= _roles(unk="<unk>", pad="<pad>", mask="<mask>")
ROBERTA = TokenizerClass(models.BPE, _AS_ROBERTA, _roberta)
XLM_ROBERTA = TokenizerClass(models.Unigram, _AS_ROBERTA, _xlm_roberta)
AS_SAVED = TokenizerClass(models.Model, {}, lambda _tokenizer, _options: None)

CLASSES = {"GPT2": GPT2, "Qwen2": QWEN, "Llama": LLAMA, "CodeLlama": LLAMA, "T5": T5, "MT5": T5}
CLASSES |= {"Roberta": ROBERTA, "XLMRoberta": XLM_ROBERTA}
CLASSES |= dict.fromkeys(("Bert", "DistilBert", "Electra", "MobileBert", "ConvBert"), BERT)
