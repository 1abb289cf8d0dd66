"""The vocabularies of published models, as the same tokens that our own models have."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from tokenizers import Encoding, Tokenizer, normalizers

from ..errors import InputError
from ..model.config import Config
from ..model.parts.single_stack import NO_TOKEN
from ..text.cleaning import clean
from ..text.vocabulary import Token, Vocabulary
from .generation import special_ids
from .tokenizer_classes import BERT
from .tokenizer_files import has_sentence_pieces, has_word_pieces, read_tokenizer

_HAN = re.compile("[\u4e00-\u9fff]")
# GPT-2 writes each byte as a visible character: itself if it is one, or else the next from 256 on.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_HIDDEN = [byte for byte in range(256) if byte not in _VISIBLE]
_BYTES = {chr(b): b for b in _VISIBLE} | {chr(256 + n): b for n, b in enumerate(_HIDDEN)}
_CHARACTERS = {byte: character for character, byte in _BYTES.items()}


def prompt_pieces(folder: Path, config: Config) -> "Published":
    """For a decoder alone. The tokenizer decides, not the family: Chinese GPT-2s use BERT's."""
    tokenizer, roles = read_tokenizer(folder)
    kind: type[Published] = SentencePieces if has_sentence_pieces(tokenizer) else BytePieces
    kind = PromptWordPieces if has_word_pieces(tokenizer) else kind
    vocabulary = kind(tokenizer, roles, config.vocab_size)
    vocabulary.stop_at(special_ids(folder, "eos_token_id"))
    return vocabulary


def marked_pieces(folder: Path, config: Config) -> "Published":
    """For an encoder alone. Here too the tokenizer decides: some BERTs have XLM-RoBERTa's."""
    tokenizer, roles = read_tokenizer(folder)
    kind: type[Published] = MarkedSentences if has_sentence_pieces(tokenizer) else MarkedBytes
    kind = WordPieces if has_word_pieces(tokenizer) else kind
    return kind(tokenizer, roles, config.vocab_size)


class Published(Vocabulary):
    """Text goes to the model's own tokenizer as typed, with none of our cleaning."""

    ends_with = "eos_token"

    def __init__(self, tokenizer: Tokenizer, roles: dict[str, str], size: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        names = {token_id: piece for piece, token_id in tokenizer.get_vocab().items()}
        added = tokenizer.get_added_tokens_decoder()
        if max(names.keys() - added.keys()) >= size:
            raise InputError.of("published.too_many_tokens")
        self.pieces = [names.get(token_id, f"<{token_id}>") for token_id in range(size)]
        self.controls = frozenset(i for i, token in added.items() if token.special and i < size)
        self._added = frozenset(added)
        # A tokenizer that is saved whole need not name its [MASK] or [SEP].
        usual = BERT.roles if has_word_pieces(tokenizer) else BERT.roles | {"mask_token": "<mask>"}
        ids = {role: tokenizer.token_to_id(text) for role, text in (usual | roles).items()}
        self.roles = roles  # such as {"eos_token": "<|im_end|>"}
        self._role_ids = {role: i for role, i in ids.items() if i is not None and i < size}
        self.end: int | None = self._role_ids.get(self.ends_with)
        self.unknown: int | None = self._role_ids.get("unk_token")
        self.ends = frozenset(() if self.end is None else [self.end])  # each stops the writing

    def stop_at(self, ids: Collection[int]) -> None:
        """The model's own settings name its ends. Only if they do not is the tokenizer's taken."""
        self.ends = frozenset(ids) or self.ends

    @property
    def reads_chinese(self) -> bool:
        """Everyday Chinese takes about 2,000 characters. English BERT has a quarter of that."""
        spelled = self._tokenizer.decode(range(len(self)))
        return len(set(_HAN.findall(spelled))) >= min(2000, len(self) / 5)

    @property
    def padding(self) -> Token:
        return Token(NO_TOKEN, "<pad>", is_control=True)

    @property
    def mask(self) -> Token:
        return self.token(self._role_ids.get("mask_token") or 0)

    def read_in_lower_case(self) -> None:
        steps = filter(None, [normalizers.Lowercase(), self._tokenizer.normalizer])
        self._tokenizer.normalizer = normalizers.Sequence([*steps])

    def marked(self, text: str, second: str | None = None) -> list[Token]:
        """As in [CLS] text [SEP], then second [SEP] as segment 1. Nothing, if there is no word."""
        texts, found, tokens = (text, second or ""), self._encode(text, second), []
        about = zip(found.type_ids, found.sequence_ids, found.offsets, strict=True)
        for token, (segment, which, span) in zip(self.tokens(found.ids), about, strict=True):
            if token.id == self.unknown and (typed := texts[which or 0][slice(*span)].strip()):
                token = token._replace(text=typed, known=False, is_control=False)
            tokens.append(token._replace(segment=segment))
        return tokens if text.strip() and 0 in found.sequence_ids else []

    def controls_in(self, text: str) -> set[str]:
        """The parts of a text that the tokenizer would take for control tokens."""
        found = self._encode(text, marks=False)
        spans = (
            span for i, span in zip(found.ids, found.offsets, strict=True) if i in self.controls
        )
        return {text[start:end].strip() for start, end in spans} - {""}

    def marked_up(
        self, text: str, typed: Collection[int], as_text: Collection[int] = ()
    ) -> tuple[list[Token], list[bool]]:
        """A filled chat template's tokens, and which of them spell the `typed` characters.

        A control token with a character at one of the places `as_text` is spelled out.
        """
        found, ids, own = self._encode(text, marks=False), list[int](), list[bool]()
        for token_id, (start, end) in zip(found.ids, found.offsets, strict=True):
            spelled = [token_id]
            if token_id in self.controls and any(at in as_text for at in range(start, end)):
                pieces = map(self._piece, text[start:end])
                spelled = [t.id for piece in pieces for t in self._tokenizer.model.tokenize(piece)]
            is_typed = any(at in typed for at in range(start, max(end, start + 1)))
            ids += spelled
            own += [is_typed and i not in self.controls for i in spelled]
        return self.tokens(ids), own

    def _piece(self, character: str) -> str:
        """As the vocabulary writes it."""
        return character

    def _encode(self, text: str, second: str | None = None, marks: bool = True) -> Encoding:
        one, other = (t and t.encode(errors="replace").decode() for t in (text, second))
        found = self._tokenizer.encode(one or "", other, add_special_tokens=marks)
        if (last := max(found.ids, default=0)) >= len(self):
            raise InputError.of("published.no_embedding", token=self._tokenizer.id_to_token(last))
        return found


class WordPieces(Published):
    def source(self, text: str) -> list[Token]:
        return self.marked(text)

    def token(self, token_id: int) -> Token:
        return Token(token_id, self.pieces[token_id], is_control=token_id in self.controls)

    def text(self, tokens: Iterable[Token]) -> str:
        words = " ".join(token.text for token in tokens if not token.is_control).replace(" ##", "")
        for mark in (*".,!?:;)", "' "):
            words = words.replace(f" {mark}", mark.strip())
        return clean(words)


class PromptWordPieces(WordPieces):
    """For a GPT-2 that learned from [CLS] text [SEP]: a prompt stays open, and [SEP] ends it."""

    ends_with = "sep_token"

    def stop_at(self, ids: Collection[int]) -> None:
        self.ends |= {*ids}

    def source(self, text: str) -> list[Token]:
        tokens = super().source(text)
        return tokens[:-1] if tokens and tokens[-1].id == self.end else tokens

    def target(self, text: str) -> list[Token]:
        tokens = self.source(text)
        return tokens[1:] if tokens and tokens[0].id == self._role_ids.get("cls_token") else tokens

    def text(self, tokens: Iterable[Token]) -> str:
        """A continuation: it may finish the prompt's last word, or need a space after it."""
        words = super().text(tokens)
        return _spaced(words).removeprefix("##")


class BytePieces(Published):
    def source(self, text: str) -> list[Token]:
        return self.tokens(self._encode(text).ids) if text.strip() else []

    def target(self, text: str) -> list[Token]:
        return self.tokens(self._encode(_spaced(text), marks=False).ids) if text.strip() else []

    def token(self, token_id: int) -> Token:
        return self.tokens([token_id])[0]

    def tokens(self, ids: Sequence[int]) -> list[Token]:
        pieces = [self._bytes(token_id) for token_id in ids]
        return [
            Token(i, label, piece[:1] == b" ", is_control=i in self.controls)
            for i, label, piece in zip(ids, byte_labels(pieces), pieces, strict=True)
        ]

    def text(self, tokens: Iterable[Token]) -> str:
        pieces = (self._bytes(token.id) for token in tokens if not token.is_control)
        return b"".join(pieces).decode(errors="replace")

    def _bytes(self, token_id: int) -> bytes:
        piece = self.pieces[token_id]
        return piece.encode() if token_id in self._added else from_byte_piece(piece)

    def _piece(self, character: str) -> str:
        return "".join(_CHARACTERS[byte] for byte in character.encode())


class SentencePieces(BytePieces):
    """SentencePiece writes a space as ▁, and a byte that it has no piece for as <0x0A>."""

    def target(self, text: str) -> list[Token]:
        """It would put a space before any text, so the continuation follows a line break."""
        before, whole = (self._encode(f"\n{t}", marks=False).ids for t in ("", _spaced(text)))
        return self.tokens(whole[len(before) :]) if text.strip() else []

    def _bytes(self, token_id: int) -> bytes:
        return from_sentence_piece(self.pieces[token_id])

    def _piece(self, character: str) -> str:
        return character.replace(" ", "▁")


class MarkedBytes(BytePieces):
    """RoBERTa's: <s> text </s>, and for a pair </s> second </s> after that."""

    def source(self, text: str) -> list[Token]:
        return self.marked(text)

    def tokens(self, ids: Sequence[int]) -> list[Token]:
        """A sentence's first word has no space before it, and <mask> has swallowed its own."""
        marks = self.controls - {self.unknown, self._role_ids.get("mask_token")}
        return [
            token._replace(opens_word=token.opens_word or token.is_control or before in marks)
            for token, before in zip(super().tokens(ids), [NO_TOKEN, *ids], strict=False)
        ]

    def text(self, tokens: Iterable[Token]) -> str:
        spelled = b""
        for token in tokens:
            piece = self._bytes(token.id) if token.known else token.text.encode(errors="replace")
            if not token.is_control:
                spelled += b" " * (token.known and token.opens_word) + piece.removeprefix(b" ")
        return spelled.decode(errors="replace").strip()


class MarkedSentences(MarkedBytes, SentencePieces):
    """XLM-RoBERTa's. It puts a space after each <mask>, which `text` leaves out unless typed."""

    def marked(self, text: str, second: str | None = None) -> list[Token]:
        tokens, mask = super().marked(text, second), self.mask
        follows = [at for at, token in enumerate(tokens[:-1], 1) if token.id == mask.id]
        for at, rest in zip(follows, f"{text} {second}".split(mask.text)[1:], strict=False):
            if rest[:1].strip() and not tokens[at].is_control:
                tokens[at] = tokens[at]._replace(opens_word=False)
        return tokens


def from_byte_piece(piece: str) -> bytes:
    is_plain_text = not {*piece} <= _BYTES.keys()
    return piece.encode() if is_plain_text else bytes(map(_BYTES.__getitem__, piece))


def from_sentence_piece(piece: str) -> bytes:
    if byte := re.fullmatch("<0x([0-9A-F]{2})>", piece):
        return bytes.fromhex(byte[1])
    return piece.replace("▁", " ").encode()


def byte_labels(pieces: Sequence[bytes]) -> list[str]:
    """A character that is cut into several tokens names them all: 爱 1/3, 爱 2/3, 爱 3/3."""
    owners = [index for index, piece in enumerate(pieces) for _ in piece]
    characters = b"".join(pieces).decode(errors="surrogateescape")
    ends = accumulate((len(c.encode(errors="surrogateescape")) for c in characters), initial=0)
    labels = [""] * len(pieces)
    for character, (start, end) in zip(characters, pairwise(ends), strict=True):
        sharers = sorted(set(owners[start:end]))
        for part, index in enumerate(sharers, start=1):
            labels[index] += _shown(character) + f" {part}/{len(sharers)} " * (len(sharers) > 1)
    return [label.strip() or "␣" for label in labels]


def _spaced(continuation: str) -> str:
    """A word needs its space, which people do not type at the start."""
    return " " * (continuation[:1].isascii() and continuation[:1].isalnum()) + continuation


def _shown(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # a byte that is part of no whole character
        return f"<{ord(character) - 0xDC00:02X}>"
    if character.isprintable():
        return character
    return "↵" if character == "\n" else f"<{ord(character):02X}>"
