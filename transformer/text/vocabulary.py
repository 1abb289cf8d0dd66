"""Text ↔ tokens: Chinese by character, digits one by one, everything else by subword."""

import re
from collections.abc import Iterable, Sequence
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
    is_control: bool = False
    segment: int = 0  # which of BERT's two sentences

    @property
    def is_padding(self) -> bool:
        return self.is_control and self.text == CONTROL[0]


class Vocabulary:
    """One list of tokens for both languages, since they share one embedding.

    The source is read in lower case and Simplified Chinese, so that capitals and Traditional
    characters cannot change a translation. The target keeps its spelling.
    """

    def __init__(self, spec: str) -> None:
        self.spec = spec
        self._tokenizer = _splitting(Tokenizer.from_str(spec).model)  # a file brings no rules
        ids = self._tokenizer.get_vocab()
        self.pieces = sorted(ids, key=ids.__getitem__)
        if [*map(ids.get, self.pieces)] != [*range(len(ids))] or self.pieces[:4] != [*CONTROL]:
            raise ValueError("its vocabulary is not numbered as ours are")
        self.controls = frozenset(range(len(CONTROL)))

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]], size: int) -> "Vocabulary":
        """Byte-pair encoding. Every character of the pairs is kept, even beyond `size`."""
        tokenizer = _splitting(models.BPE(unk_token=CONTROL[-1]))
        trainer = trainers.BpeTrainer(
            vocab_size=size, special_tokens=list(CONTROL), show_progress=False
        )
        sides = ((lower(_marked(simplify(clean(s)))), _marked(clean(t))) for s, t in pairs)
        tokenizer.train_from_iterator((text for pair in sides for text in pair), trainer)
        return cls(_splitting(tokenizer.model).to_str())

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

    def tokens(self, ids: Sequence[int]) -> list[Token]:
        return [self.token(token_id) for token_id in ids]

    @property
    def padding(self) -> Token:
        return self.token(0)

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


def _splitting(model: models.Model) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "isolated")
    return tokenizer


def _marked(text: str) -> str:
    return _WORD_OPENS.sub(WORD_START, text) if text else text


def _token(token_id: int, piece: str, known: bool) -> Token:
    opens_word = piece.startswith(WORD_START) or piece in CONTROL
    label = piece.removeprefix(WORD_START) or "␣"
    return Token(token_id, label, opens_word, known, known and token_id < len(CONTROL))
