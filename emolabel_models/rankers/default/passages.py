"""The passage of a long text that decides its emotion."""

import re
import textwrap
from collections.abc import Sequence

import numpy as np

from emolabel_models.encoders.encoder import Encoder, Vectors
from emolabel_models.encoders.heads import Heads
from emolabel_models.rankers.default.meanings import NEUTRAL

# In characters. A text up to the first is read whole, and a passage of the second fits in the encoder.
SHORT_TEXT, LONGEST_PASSAGE = 280, 500
# A sentence joins the passage if it is at least this part as likely to hold an emotion as the likeliest one.
JOINS_PASSAGE = 0.6

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\.)\s+|(?<=[。！？])|\n+")


def passages(texts: Sequence[str], encoder: Encoder, heads: Heads | None) -> list[str]:
    """Each short text itself, and of each long one the run of sentences that holds the most emotion.

    Args:
        texts: In a language that the encoder reads.
        encoder: It reads every sentence of a long text.
        heads: The encoder's. Without any, texts are left as they are.
    """
    split = {text: _sentences(text) for text in texts if len(text) > SHORT_TEXT}
    if not (split and heads):
        return list(texts)
    vectors = encoder.encode([sentence for sentences in split.values() for sentence in sentences])
    knowing = [head for name, head in heads.by_name.items() if name != "feelings"]
    emotional = 1 - np.mean([head.probabilities(vectors)[:, head.concepts.index(NEUTRAL)] for head in knowing], axis=0)
    parts = np.split(emotional, np.cumsum([len(sentences) for sentences in split.values()])[:-1])
    chosen = {text: _best_run(sentences, part) for (text, sentences), part in zip(split.items(), parts, strict=True)}
    return [chosen.get(text, text) for text in texts]


def _sentences(text: str) -> list[str]:
    found = (part.strip() for part in _SENTENCE_END.split(text))
    windows = ([part] if len(part) <= LONGEST_PASSAGE else textwrap.wrap(part, LONGEST_PASSAGE // 2) for part in found)
    return [window for part in windows for window in part if window] or [""]


def _best_run(sentences: list[str], emotional: Vectors) -> str:
    gains = (emotional - JOINS_PASSAGE * emotional.max()).tolist()
    best = -1.0, 0, 1
    for start in range(len(sentences)):
        gain, length = 0.0, -1
        for stop in range(start, len(sentences)):
            gain, length = gain + gains[stop], length + len(sentences[stop]) + 1
            if length > LONGEST_PASSAGE:
                break
            best = max(best, (gain, start, stop + 1))
    return " ".join(sentences[best[1] : best[2]])
