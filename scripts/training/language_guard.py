"""The odds, for each word, that a text which has it is English."""

import math
from collections import Counter
from collections.abc import Iterable

from emolabel_models.encoders.language import UNKNOWN_WORD, LanguageGuard, words_of

MOST_ODDS = 3.0
# Any short string is a word in some language, so short words say less.
FOREIGN_SHARE_BY_LENGTH = {1: 1e-3, 2: 3e-4, 3: 2e-5, 4: 2e-6}
FOREIGN_SHARE_IF_LONGER = 3e-7
# The commonest words of German, Spanish, Portuguese, Dutch and Swedish, which our XED files lack.
OTHER_LANGUAGES = """
    ich bin bist ist sind das der dem den des und nicht ein eine mit auf von zu sie wir ihr mich mir
    mein meine sehr als aber auch wie habe hat die im es du el los las que por para una muy estoy esta
    esto pero como del mi se lo nada todo hoy eu em um uma com muito estou meu minha isso mais ik het
    een van niet zijn op dat zo jag och att det inte
"""
OTHER_LANGUAGES_SHARE = 1e-3


def fit_guard(english: Iterable[str], foreign: Iterable[str], vocabulary: Iterable[str]) -> LanguageGuard:
    """``vocabulary`` is the encoder's, which has the names and rarer words that the texts lack."""
    english_shares = _shares(english)
    foreign_shares = _shares(foreign)
    for word in OTHER_LANGUAGES.split():
        foreign_shares[word] = foreign_shares.get(word, 0) + OTHER_LANGUAGES_SHARE
    odds = {}
    for word in sorted({*english_shares, *(word for word in vocabulary if word.isalpha() and word.isascii())}):
        as_english = english_shares.get(word, 0) + (4e-6 if len(word) > 4 else 2e-7)
        floor = FOREIGN_SHARE_BY_LENGTH.get(len(word), FOREIGN_SHARE_IF_LONGER)
        ratio = math.log(as_english / (foreign_shares.get(word, 0) + floor))
        odds[word] = round(min(max(ratio, UNKNOWN_WORD), MOST_ODDS), 1)
    return LanguageGuard(odds)


def _shares(texts: Iterable[str]) -> dict[str, float]:
    counts = Counter(word.lower() for text in texts for word in words_of(text))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}
