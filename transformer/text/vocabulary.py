"""Text ↔ tokens: Chinese by character, digits one by one, everything else by subword."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

from .cleaning import HAN, WORD_START, clean, lower, simplify

# Ordinary entries of the vocabulary, not "added tokens", so no typed text can ever match one.
CONTROL = ("<pad>", "<s>", "</s>", "<unk>")
END = CONTROL.index("</s>")
_LETTER = rf"[\p{{L}}\p{{M}}&&[^{HAN}]]"
# A word, an ending such as 'll, or any other single character.
_WORD = f"(?<={_LETTER})'{_LETTER}+|{WORD_START}?(?:{_LETTER}+|[^{WORD_START}])"
_WORD_OPENS = re.compile(rf" |^(?![{HAN}])|(?<=[{HAN}，。])(?=[^\W{HAN}])")


class Token(NamedTuple):
    id: int
    text: str  # as typed, even where the vocabulary lacks it
    opens_word: bool = True
    known: bool = True

    @property
    def is_control(self) -> bool:
        return self.known and self.id < len(CONTROL)


class Vocabulary:
    """One list of tokens for both languages, since they share one embedding.

    The source is read in lower case and Simplified Chinese, so that capitals and Traditional
    characters cannot change a translation. The target keeps its spelling.
    """

    def __init__(self, spec: str) -> None:
        self.spec = spec
        self._tokenizer = Tokenizer.from_str(spec)
        ids = self._tokenizer.get_vocab()
        self.pieces = sorted(ids, key=ids.__getitem__)

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]], size: int) -> "Vocabulary":
        """Byte-pair encoding. Every character of the pairs is kept, even beyond `size`."""
        tokenizer = Tokenizer(models.BPE(unk_token=CONTROL[-1]))
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "isolated")
        trainer = trainers.BpeTrainer(
            vocab_size=size, special_tokens=list(CONTROL), show_progress=False
        )
        sides = ((lower(_marked(simplify(clean(s)))), _marked(clean(t))) for s, t in pairs)
        tokenizer.train_from_iterator((text for pair in sides for text in pair), trainer)
        bare = Tokenizer(tokenizer.model)
        bare.pre_tokenizer = tokenizer.pre_tokenizer
        return cls(bare.to_str())

    def __len__(self) -> int:
        return len(self.pieces)

    def source(self, text: str) -> list[Token]:
        typed = _marked(simplify(clean(text)))
        tokens: list[Token] = []
        spaced = False
        for token in self._tokens(typed, lower(typed)):
            lone_space = self.pieces[token.id] == WORD_START  # only a writer needs those
            if not lone_space:
                tokens.append(token._replace(opens_word=token.opens_word or spaced))
            spaced = lone_space
        return tokens

    def target(self, text: str) -> list[Token]:
        typed = _marked(clean(text))
        return self._tokens(typed, typed)

    def token(self, token_id: int) -> Token:
        return _token(token_id, self.pieces[token_id], known=True)

    def text(self, tokens: Iterable[Token]) -> str:
        """The sentence that target tokens spell, without </s>."""
        spelled = (self.pieces[t.id] if t.known else t.text for t in tokens if t.id != END)
        return clean("".join(spelled))

    def _tokens(self, typed: str, read: str) -> list[Token]:
        encoding = self._tokenizer.encode(read)
        return [
            _token(token_id, typed[start:end], known=self.pieces[token_id] != CONTROL[-1])
            for token_id, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        ]


def _marked(text: str) -> str:
    return _WORD_OPENS.sub(WORD_START, text) if text else text


def _token(token_id: int, piece: str, known: bool) -> Token:
    opens_word = piece.startswith(WORD_START) or piece in CONTROL
    return Token(token_id, piece.removeprefix(WORD_START) or "␣", opens_word, known)
