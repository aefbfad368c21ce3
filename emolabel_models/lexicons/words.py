"""A text as the papers' rankers see it: words, lemmas, counts of them, and TextBlob's sentiment."""

import re
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

_WORD = re.compile(r"\w+(?:'\w+)*")


def words_of(text: str) -> list[str]:
    """The lower-cased words.

    Args:
        text: Any text.

    >>> words_of("I don’t KNOW!")
    ['i', "don't", 'know']
    """
    return _WORD.findall(text.lower().replace("’", "'"))


def lemmas_of(text: str, listed: Container[str] = ()) -> list[str]:
    """The words in their English dictionary form.

    Args:
        text: Any text.
        listed: Words to leave as they stand, since a lexicon has them so.

    >>> lemmas_of("She hated spiders")
    ['she', 'hate', 'spider']
    """
    return [word if word in listed else _lemma(word) for word in words_of(text)]


@lru_cache(maxsize=100_000)
def _lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, lang="en").lower()


def places_of(words: Iterable[str]) -> dict[str, int]:
    """Each distinct word's column, in order of first appearance.

    Args:
        words: They may repeat.
    """
    return {word: place for place, word in enumerate(dict.fromkeys(words))}


def count_words(bags: list[list[str]], vocabulary: Mapping[str, int]) -> csr_matrix:
    """A row for each bag and a column for each word of the vocabulary.

    Args:
        bags: Each text's words.
        vocabulary: Each word's column. Other words are left out.
    """
    columns = [[vocabulary[word] for word in bag if word in vocabulary] for bag in bags]
    row_starts = np.cumsum([0, *map(len, columns)])
    flat = [column for row in columns for column in row]
    counts = csr_matrix((np.ones(len(flat)), flat, row_starts), shape=(len(bags), len(vocabulary)))
    counts.sum_duplicates()
    return counts


def count_lexicon_words(texts: list[str], vocabulary: Mapping[str, int]) -> csr_matrix:
    """How often each text has each of a lexicon's words, in any inflection.

    Args:
        texts: One for each row.
        vocabulary: The lexicon's words, with their columns.
    """
    return count_words([lemmas_of(text, vocabulary) for text in texts], vocabulary)


def sentiments(texts: list[str]) -> NDArray[np.float64]:
    """For each text, its polarity (-1 to 1) and its subjectivity (0 to 1).

    Args:
        texts: English texts.

    >>> sentiments(["I hate fucking pills."]).round(2).tolist()
    [[-0.7, 0.85]]
    """
    return np.array([_sentiment(text) for text in texts]).reshape(-1, 2)


# Searches and cross-validation ask about the same texts many times.
@lru_cache(maxsize=50_000)
def _sentiment(text: str) -> tuple[float, float]:
    from textblob.en import sentiment

    polarity, subjectivity = sentiment(text)
    return polarity, subjectivity
