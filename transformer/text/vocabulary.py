"""Text ↔ tokens: Chinese by character, digits one by one, everything else by subword."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

from ..errors import InputError
from .cleaning import HAN, VERSION, WORD_START, TextRules, lower

# Ordinary entries of the vocabulary, not "added tokens", so no typed text can ever match one.
CONTROL = ("<pad>", "<s>", "</s>", "<unk>")
END = CONTROL.index("</s>")
_LETTER = rf"[\p{{L}}\p{{M}}\u200c\u200d&&[^{HAN}]]"
# A word, an ending such as 'll, or any other single character.
_WORD = f"(?<={_LETTER})'{_LETTER}+|{WORD_START}?(?:{_LETTER}+|[^{WORD_START}])"
_WORD_OPENS = re.compile(rf" |^(?![{HAN}])")
# Cleaned Chinese has no spaces, yet a foreign word in it is the same word as elsewhere.
_WORD_OPENS_IN_CHINESE = re.compile(rf"{_WORD_OPENS.pattern}|(?<=[{HAN}，。])(?=[^\W{HAN}])")


class Token(NamedTuple):
    id: int
    text: str  # as typed, even where the vocabulary lacks it
    opens_word: bool = True
    known: bool = True
    is_control: bool = False
    segment: int = 0  # which of BERT's two sentences

    @property
    def is_padding(self) -> bool:
        return self.is_control and self.text == CONTROL[0]

    @property
    def is_later_piece(self) -> bool:
        """Of a word, as BERT marks one."""
        return self.text.startswith("##") and self.text[2:].isalnum()

    @property
    def is_mask(self) -> bool:
        return self.is_control and self.text in ("[MASK]", "<mask>")


class Vocabulary:
    """One list of tokens for both languages, since they share one embedding.

    The source is read in lower case, and Chinese as Simplified, so that capitals and Traditional
    characters cannot change a translation. The target keeps its spelling.
    """

    _word = _WORD  # no token reaches beyond one

    def __init__(
        self, spec: str, languages: Sequence[str] = ("", ""), version: int = VERSION
    ) -> None:
        self.spec, self.version = spec, version
        self.rules = [TextRules(version, language) for language in languages]  # source, target
        self._tokenizer = self._splitting(Tokenizer.from_str(spec).model)  # a file has no rules
        ids = self._tokenizer.get_vocab()
        self.pieces = sorted(ids, key=ids.__getitem__)
        if [*map(ids.get, self.pieces)] != [*range(len(ids))] or self.pieces[:4] != [*CONTROL]:
            raise InputError.of("storage.misnumbered")
        self.controls = frozenset(range(len(CONTROL)))

    @classmethod
    def learn(
        cls, pairs: Iterable[tuple[str, str]], size: int, languages: Sequence[str] = ("", "")
    ) -> "Vocabulary":
        """Byte-pair encoding. Every character of the pairs is kept, even beyond `size`."""
        tokenizer = cls._splitting(models.BPE(unk_token=CONTROL[-1]))
        trainer = trainers.BpeTrainer(
            vocab_size=size, special_tokens=list(CONTROL), show_progress=False
        )
        source, target = (TextRules(VERSION, language) for language in languages)
        sides = ((lower(_source_text(source, s)), _target_text(target, t)) for s, t in pairs)
        tokenizer.train_from_iterator((text for pair in sides for text in pair), trainer)
        return cls(cls._splitting(tokenizer.model).to_str(), languages)

    @classmethod
    def _splitting(cls, model: models.Model) -> Tokenizer:
        tokenizer = Tokenizer(model)
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(cls._word), "isolated")
        return tokenizer

    @property
    def tokenizer(self) -> Tokenizer:
        """To read its merges and its method. `source` and `target` also clean the text."""
        return self._tokenizer

    def __len__(self) -> int:
        return len(self.pieces)

    def source(self, text: str) -> list[Token]:
        typed = _source_text(self.rules[0], text)
        tokens: list[Token] = []
        spaced = False
        for token in self._tokens(typed, lower(typed)):
            lone_space = self.pieces[token.id] == WORD_START  # only a writer needs those
            if not lone_space:
                tokens.append(token._replace(opens_word=token.opens_word or spaced))
            spaced = lone_space
        return tokens

    def target(self, text: str) -> list[Token]:
        typed = _target_text(self.rules[1], text)
        return self._tokens(typed, typed)

    def token(self, token_id: int) -> Token:
        return _token(token_id, self.pieces[token_id], known=True)

    def tokens(self, ids: Sequence[int]) -> list[Token]:
        return [self.token(token_id) for token_id in ids]

    @property
    def padding(self) -> Token:
        return self.token(0)

    def text(self, tokens: Iterable[Token]) -> str:
        """The sentence that target tokens spell, without </s>."""
        spelled = (self.pieces[t.id] if t.known else t.text for t in tokens if t.id != END)
        return self.rules[1].clean("".join(spelled))

    def _tokens(self, typed: str, read: str) -> list[Token]:
        encoding = self._tokenizer.encode(read)
        return [
            _token(token_id, typed[start:end], known=self.pieces[token_id] != CONTROL[-1])
            for token_id, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        ]


def _source_text(rules: TextRules, text: str) -> str:
    return _marked(rules, rules.simplified(text))


def _target_text(rules: TextRules, text: str) -> str:
    return _marked(rules, rules.clean(text))


def _marked(rules: TextRules, text: str) -> str:
    opens = _WORD_OPENS_IN_CHINESE if rules.is_chinese(text) else _WORD_OPENS
    return opens.sub(WORD_START, text) if text else text


def _token(token_id: int, piece: str, known: bool) -> Token:
    opens_word = piece.startswith(WORD_START) or piece in CONTROL
    label = piece.removeprefix(WORD_START) or "␣"
    return Token(token_id, label, opens_word, known, known and token_id < len(CONTROL))
