"""A published tokenizer from its files, with the options that `transformers` would apply."""

from pathlib import Path
from typing import Any

from tokenizers import AddedToken, Tokenizer, models, processors

from ..errors import InputError
from .files import OPTIONS, REPLACES, Json, Unsupported, parsing, read_json, read_options, require
from .tokenizer_classes import AS_SAVED, BERT, CLASSES, GPT2, LLAMA, QWEN, ROBERTA, TokenizerClass

VOCABULARIES = (["tokenizer.json"], ["vocab.json", "merges.txt"], ["vocab.txt"])  # any one will do
_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
_USUAL_CLASS = {"bert": "Bert", "gpt2": "GPT2", "qwen3": "Qwen2", "t5": "T5"}  # by model_type
_USUAL_CLASS |= {"roberta": "Roberta", "xlm-roberta": "XLMRoberta"}


def read_tokenizer(folder: Path) -> tuple[Tokenizer, dict[str, str]]:
    """The tokenizer, and its special tokens by role, such as {"mask_token": "[MASK]"}."""
    options, tokenizer = read_options(folder), _read_vocabulary(folder)
    require(options, word_tokenizer_type="basic", subword_tokenizer_type="wordpiece")
    kind = _class_of(folder, options, tokenizer)
    named = {k: v for k, v in (kind.roles | options).items() if k.endswith("_token") and _text(v)}
    roles = {role: _text(token) for role, token in named.items()}
    _add_tokens(folder, options, [*named.values()], tokenizer)
    kind.set_up(tokenizer, options | roles)
    if kind not in (BERT, ROBERTA) and not (folder / "tokenizer.json").exists():
        _mark_both_ends(tokenizer, options | roles)
    if isinstance(tokenizer.model, models.BPE):
        tokenizer.model.dropout = None  # it serves training, and splits a word anew each time
    tokenizer.encode_special_tokens = bool(options.get("split_special_tokens"))
    return tokenizer, roles


def has_word_pieces(tokenizer: Tokenizer) -> bool:
    return isinstance(tokenizer.model, models.WordPiece)


def has_sentence_pieces(tokenizer: Tokenizer) -> bool:
    model = tokenizer.model
    return isinstance(model, models.Unigram) or getattr(model, "byte_fallback", False)


def _read_vocabulary(folder: Path) -> Tokenizer:
    sets = ([folder / name for name in names] for names in VOCABULARIES)
    match next((files for files in sets if all(map(Path.exists, files))), None):
        case [whole] if whole.suffix == ".json":
            try:
                return Tokenizer.from_file(str(whole))
            except Exception:  # `tokenizers` raises nothing narrower
                read_json(whole)  # which tells a broken file from one of a kind that is too new
                raise
        case [pieces, merges]:
            with parsing(pieces, merges):
                return Tokenizer(models.BPE.from_file(str(pieces), str(merges)))
        case [words]:
            with parsing(words):
                return Tokenizer(models.WordPiece.from_file(str(words)))
    raise InputError.of("published.no_tokenizer")


def _class_of(folder: Path, options: Json, tokenizer: Tokenizer) -> TokenizerClass:
    """The class that `AutoTokenizer` would choose."""
    config = read_json(folder / "config.json")
    declared = options.get("tokenizer_class") or config.get("tokenizer_class") or ""
    name = declared.removesuffix("Fast").removesuffix("Tokenizer")
    if not name:  # Chinese GPT-2s have BERT's vocabulary, and need not say so
        usual = _USUAL_CLASS.get(config.get("model_type", ""), "")
        name = "Bert" if has_word_pieces(tokenizer) else usual
    kind = QWEN if config.get("model_type") == "qwen2" else CLASSES.get(name, AS_SAVED)
    if kind is LLAMA and "ByteLevel" in str([tokenizer.pre_tokenizer, tokenizer.decoder]):
        return AS_SAVED  # Llama 3 has GPT-2's bytes, whichever class it names
    if kind is not AS_SAVED and isinstance(tokenizer.model, kind.model):
        return kind
    if (folder / "tokenizer.json").exists():
        return AS_SAVED
    if declared:
        raise Unsupported(f"tokenizer_class {declared}")
    return GPT2


def _add_tokens(folder: Path, options: Json, named: list[Any], tokenizer: Tokenizer) -> None:
    """Tokens whose ids the files give are added first, so that each gets that id."""
    extra = options.get("extra_special_tokens") or options.get("additional_special_tokens") or []
    extra = extra.values() if isinstance(extra, dict) else extra
    specials = {_text(token): token for token in (*named, *extra)}
    saved = {token.content for token in tokenizer.get_added_tokens_decoder().values()}
    listed = options.get(REPLACES) or {
        at: {"content": text, "special": text in specials}
        for text, at in read_json(folder / OPTIONS[2]).items()
        if text not in saved
    }
    tokenizer.add_tokens([_added(listed[at]) for at in sorted(listed, key=int)])
    present = {t.content for t in tokenizer.get_added_tokens_decoder().values() if t.special}
    tokenizer.add_special_tokens([_added(t) for text, t in specials.items() if text not in present])


def _mark_both_ends(tokenizer: Tokenizer, options: Json) -> None:
    start, end = (
        [options[role]] if options.get(f"add_{role}") and options.get(role) else []
        for role in ("bos_token", "eos_token")
    )
    marks = [(text, tokenizer.token_to_id(text)) for text in start + end]
    tokenizer.post_processor = processors.TemplateProcessing([*start, "$A", *end], None, marks)


def _added(token: Any) -> AddedToken:
    if isinstance(token, str):
        return AddedToken(token, special=True)
    return AddedToken(token["content"], **{flag: token[flag] for flag in _FLAGS if flag in token})


def _text(token: Any) -> str:
    """A token is saved as its text, or as a table of its text and flags."""
    text = token.get("content") if isinstance(token, dict) else token
    return text if isinstance(text, str) else ""
