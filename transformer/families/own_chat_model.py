"""A language model of ours that was post-trained: it reads a question, answers, and stops."""

from collections.abc import Sequence

from ..messages import Message
from ..runs.model import checked
from ..text.chat_vocabulary import ChatVocabulary, Turn
from ..text.vocabulary import Token
from .own_language_model import OwnLanguageModel


class OwnChatModel(OwnLanguageModel):
    vocabulary: ChatVocabulary

    def features(self) -> dict[str, bool]:
        return super().features() | {"chat template": True}

    def read(self, text: str) -> list[Token]:
        """As the user's turn. It may be as long as those that it learned from."""
        return checked(text, self._asked, Message("runner.conversation"), self.config.max_positions)

    def read_both(self, text: str, target: str | None) -> tuple[list[Token], list[Token] | None]:
        """The pages read through this, and draw no more tokens than `limit`."""
        checked(text, self._asked, Message("runner.conversation"), self.limit)
        return super().read_both(text, target)

    def _asked(self, text: str) -> list[Token]:
        tokens = self.vocabulary.prompt([Turn("user", text)])
        return [] if all(token.is_control for token in tokens) else tokens

    def usual_length(self, source: Sequence[Token]) -> int:
        return self.room_to_write(source)

    def finished(self, ids: Sequence[int]) -> bool:
        return self.vocabulary.end in ids[-1:]
