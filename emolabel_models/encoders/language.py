"""Telling English from other languages, so that each text goes to an encoder that reads it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from emolabel_models.encoders.plain_text import plain_text

WORDS_READ = 60
# Log-odds of English for a word that English texts never had.
UNKNOWN_WORD = -2.0
# A capitalised word may be a name, and counts only this much against English.
NAME_WEIGHT = 0.25
# Common words of other languages in Latin letters that English has no use for, even in names.
_TELLING_WORDS = """
    ich ist sind bist nicht ein eine einen sie wir ihr ihnen mich dir dich mein meine sehr aber auch wie habe haben
    und das auf für zu ja nein danke bitte kann können wird noch schon nur hier gibt viel wirklich natürlich
    que una muy estoy está esto pero cuando porque tengo hay qué soy eu uma muito estou meu minha isso não você é
    je suis est pas une vous nous très avec pour mais dans cette sono che molto questo perché della ik het een niet
    zijn maar jag och inte att är ikke jeg nie jest się saya yang tidak bir çok
"""
TELLING_WORD = -4.0

_TELLING = dict.fromkeys(_TELLING_WORDS.split(), TELLING_WORD)
_HASHTAG = re.compile(r"#\w+")
_WORD = re.compile(r"[^\W\d_]+")
_STRETCHED = re.compile(r"(.)\1\1")
_LAST_LATIN_LETTER = "\u024f"


def words_of(text: str) -> list[str]:
    """The words that the guard reads.

    Args:
        text: As its writer typed it.
    """
    return _WORD.findall(plain_text(_HASHTAG.sub(" ", text[: 40 * WORDS_READ])))[:WORDS_READ]


def benefit_of_doubt(english: int, foreign: int) -> float:
    """The log-odds of English before any word is read, so that a text in doubt goes with its corpus.

    Args:
        english: How many of the corpus's texts look English.
        foreign: How many do not.

    >>> benefit_of_doubt(1000, 0), benefit_of_doubt(0, 0), benefit_of_doubt(0, 1000)
    (6.0, 4.0, -4.0)
    """
    return float(round(np.interp((foreign + 1) / (english + foreign + 5), (0, 0.2, 0.5, 1), (6, 4, 0, -4))))


@dataclass(frozen=True)
class LanguageGuard:
    """Naive Bayes on words. A text of one or two words in Latin letters mostly passes."""

    word_odds: dict[str, float]

    def is_english(self, text: str, benefit: float = 4.0) -> bool:
        """`benefit` is what `benefit_of_doubt` gave. A text with no words, such as an emoji, always passes."""
        known, words = self.word_odds, words_of(text)
        for word in dict.fromkeys(words):  # Saying a word again is no new evidence.
            lower = word.lower()
            odds = known[lower] if lower in known else _odds(lower)
            benefit += NAME_WEIGHT * odds if TELLING_WORD < odds < 0 and word.istitle() and word.isascii() else odds
        return benefit >= 0 or not words

    def save(self, path: Path) -> None:
        words = np.frombuffer(" ".join(self.word_odds).encode(), np.uint8)
        np.savez_compressed(path, words=words, odds=np.array(list(self.word_odds.values()), np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            words = arrays["words"].tobytes().decode().split()
            pairs = zip(words, arrays["odds"].tolist(), strict=True)
            return cls({word: odds for word, odds in pairs if word.isascii() or not _is_other_script(word)} | _TELLING)


def _odds(unknown_word: str) -> float:
    if _is_other_script(unknown_word):
        # Some scripts put no spaces between words, so each letter counts.
        return UNKNOWN_WORD * min(len(unknown_word), 4)
    return 0.0 if _STRETCHED.search(unknown_word) else UNKNOWN_WORD


def _is_other_script(word: str) -> bool:
    return min(word) > _LAST_LATIN_LETTER
