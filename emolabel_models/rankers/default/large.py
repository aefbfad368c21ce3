"""The large ranker: the default one, with a second opinion from a bigger public model."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from emolabel_models.encoders.encoder import Vectors
from emolabel_models.encoders.large import WIDTH, answer_directions, answer_states
from emolabel_models.rankers.default.meanings import NEUTRAL, OTHER, feeling_sentence
from emolabel_models.rankers.default.ranker import DefaultRanker, Reading

# States differ little beside their length. This makes their differences count like those of the small encoder.
STATE_SCALE = 4.0
# What is asked where all labels are codes. The states still tell texts apart.
USUAL_OPTIONS = ["anger", "fear", "joy", "sadness"]


@dataclass(eq=False)
class LargeRanker(DefaultRanker):
    """Also asks Flan-T5 which emotion the writer feels, and learns from labels on its state too.

    It reads English only, so a text in another language gets the default ranker's evidence alone.

    Args:
        scheme: The labels to rank.
        encoder: As for the default ranker.
    """

    name = "large"
    source_weights = (*(0.65 * weight for weight in DefaultRanker.source_weights), 0.4)
    adaptation_texts = 300

    def _trust(self) -> Vectors:
        return np.vstack([super()._trust(), list(map(bool, self._answers()))], dtype=np.float32)

    def _read(self, texts: list[str]) -> Reading:
        found, answers, english = super()._read(texts), self._answers(), ~self._foreign(texts)
        options = sorted(filter(None, answers)) or USUAL_OPTIONS
        # Measuring from here takes out the model's liking for some words whatever the text.
        middle = answer_states(list(map(feeling_sentence, options)), options).mean(axis=0)
        states = np.zeros((len(texts), WIDTH), np.float32)
        states[english] = answer_states(list(compress(found.passages, english)), options) - middle

        directions, asked = np.zeros((len(answers), WIDTH), np.float32), list(map(bool, answers))
        if any(asked):
            directions[asked] = answer_directions(list(filter(None, answers)))
            directions[asked] -= directions[asked].mean(axis=0)
        return found._replace(
            vectors=np.hstack([found.vectors, STATE_SCALE * states / np.linalg.norm(middle)]),
            evidence=np.hstack([found.evidence, np.matvec(directions, states)[:, None]]),
        )

    def _answers(self) -> list[str]:
        """For each label, its emotion or else its name. No emotion and codes have none."""
        return [
            "" if emotion in (NEUTRAL, OTHER) else emotion or "".join(said[1:2]) for emotion, said in self.meanings_
        ]
