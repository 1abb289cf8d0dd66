"""A language model that was trained here, on plain text."""

from collections.abc import Sequence

import torch

from ..model.config import UNKNOWN
from ..model.parts.sampling import Sampler
from ..runs.language_model import LanguageModel
from ..text.line_vocabulary import LineVocabulary
from ..text.plain_vocabulary import PlainVocabulary
from ..text.vocabulary import Token

_LONGEST_LINE = 40  # tokens, for a model that never comes to the end of one


class OwnLanguageModel(LanguageModel):
    family = "own-gpt"
    continuation = 24  # its tokens may be single characters
    vocabulary: PlainVocabulary

    def features(self) -> dict[str, bool]:
        return super().features() | {"scaled embeddings": self.config.scaled_embeddings}

    @property
    def by_line(self) -> bool:
        """It writes to the end of the line, and not a fixed number of tokens."""
        return isinstance(self.vocabulary, LineVocabulary)

    def usual_length(self, source: Sequence[Token]) -> int:
        return _LONGEST_LINE if self.by_line else self.continuation

    @torch.inference_mode()
    def sample(
        self, prompts: Sequence[str], count: int, temperature: float = 0.8, seed: int = 0
    ) -> list[str]:
        """`count` tokens after each prompt. A full context goes on from its last half."""
        dice, sampler = torch.Generator().manual_seed(seed), Sampler(temperature)
        context = self.config.max_positions
        rows = [LanguageModel.read(self, prompt) for prompt in prompts]  # with no chat template
        drafts = self.drafts(rows)
        for _ in range(count):
            if drafts.target.size(1) > context:
                drafts = self.drafts([row[-(context // 2) :] for row in rows])
            probabilities = drafts.probabilities().cpu()
            probabilities[:, : UNKNOWN + 1] = 0  # no text holds a control token
            ids = sampler.draw(probabilities, dice).tolist()
            drafts.extend(list(range(len(rows))), ids)
            for row, token in zip(rows, self.vocabulary.tokens(ids), strict=True):
                row.append(token)
        return [self.vocabulary.text(row[-count:]) for row in rows]
