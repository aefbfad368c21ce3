"""Telling English from other languages, so that the English model can decline those."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from emolabel_models.encoders.plain_text import plain_text

WORDS_READ = 60
# Log-odds of English: before any word is read, and for a word that English texts never had.
BENEFIT_OF_DOUBT = 3.0
UNKNOWN_WORD = -2.0

_WORD = re.compile(r"[^\W\d_]+")
_STRETCHED = re.compile(r"(.)\1\1")
_LAST_LATIN_LETTER = "\u024f"


def words_of(text: str) -> list[str]:
    """The words that the guard reads.

    Args:
        text: As its writer typed it.
    """
    return _WORD.findall(plain_text(text).lower())[:WORDS_READ]


@dataclass(frozen=True)
class LanguageGuard:
    """Naive Bayes on words. A text of one or two words in Latin letters mostly passes."""

    word_odds: dict[str, float]

    def is_english(self, text: str) -> bool:
        known = self.word_odds
        return BENEFIT_OF_DOUBT + sum([known[word] if word in known else _odds(word) for word in words_of(text)]) > 0

    def save(self, path: Path) -> None:
        words = np.frombuffer(" ".join(self.word_odds).encode(), np.uint8)
        np.savez_compressed(path, words=words, odds=np.array(list(self.word_odds.values()), np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            words = arrays["words"].tobytes().decode().split()
            pairs = zip(words, arrays["odds"].tolist(), strict=True)
            return cls({word: odds for word, odds in pairs if word.isascii() or not _is_other_script(word)})


def _odds(unknown_word: str) -> float:
    if _is_other_script(unknown_word):
        # Some scripts put no spaces between words, so each letter counts.
        return UNKNOWN_WORD * min(len(unknown_word), 4)
    return 0.0 if _STRETCHED.search(unknown_word) else UNKNOWN_WORD


def _is_other_script(word: str) -> bool:
    return min(word) > _LAST_LATIN_LETTER
