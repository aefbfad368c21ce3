"""Reading lexicons: NRC EmoLex and EmoSenticNet as published, a plain table, and our own."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from emolabel_config.errors import EmoLabelError
from emolabel_config.wording import known_emotion, label_key

if TYPE_CHECKING:
    import pandas as pd

Lexicon = dict[str, frozenset[str]]
"""Each word's emotions."""

_WORD_COLUMNS = ("word", "words", "term", "concept", "concepts", "lemma", "english word")
_EMOTION_COLUMNS = ("emotion", "emotions", "label", "category", "affect", "sentiment")
# EmoLex's text files: some releases open with prose, and the sense-level one has "word--its, synonyms".
_EMOLEX_LINE = re.compile(
    r"^([^\t\r\n]+?)(?:--[^\t\r\n]*)?\t([a-z]+)\t([01])(?:\.0*)?(?:e\+0+)?[ \t]*\r?$", re.MULTILINE | re.IGNORECASE
)


def word_key(word: str) -> str:
    """A word or phrase as lexicons and vectors are matched on it.

    >>> word_key(" Feel Good ")
    'feel_good'
    """
    return label_key(word).replace(" ", "_").replace("’", "'")


def read_lexicon(path: str | Path) -> Lexicon:
    """A lexicon with a row for each word and emotion, or with a column of 0 and 1 for each emotion."""
    from emolabel_models.tables import read_text

    lines = _EMOLEX_LINE.findall(read_text(path)) if Path(path).suffix.lower() == ".txt" else []
    pairs = [(word, emotion) for word, emotion, flag in lines if flag == "1"] if lines else _table_pairs(path)
    if not (lexicon := _collect(pairs)):
        raise EmoLabelError(f"{path} gives no word an emotion. A lexicon has word and emotion columns.")
    return lexicon


@cache
def default_lexicon() -> Lexicon:
    """The words that mark each emotion in GoEmotions and XED."""
    rows = csv.DictReader(files(__package__).joinpath("default.csv").read_text(encoding="utf-8").splitlines())
    return _collect((row["word"], row["emotion"]) for row in rows)


def _collect(pairs: Iterable[tuple[str, str]]) -> Lexicon:
    emotions = defaultdict(set)
    for word, emotion in pairs:
        if word.strip() and emotion.strip():
            # EmoSenticNet's "Sad" must meet EmoLex's "sadness" when they are joined.
            emotions[word_key(word)].add(known_emotion(emotion) or label_key(emotion))
    return {word: frozenset(own) for word, own in emotions.items()}


def _table_pairs(path: str | Path) -> list[tuple[str, str]]:
    from emolabel_models.tables import find_column, read_table

    table = read_table(path, (*_WORD_COLUMNS, *_EMOTION_COLUMNS))
    word = find_column(table, _WORD_COLUMNS[0], _WORD_COLUMNS[1:], required=False)
    emotion = find_column(table, _EMOTION_COLUMNS[0], _EMOTION_COLUMNS[1:], required=False)
    flags = _flag_columns(table, path)
    if emotion is None and len(flags) > 1:
        others = [name for name in table.columns if name not in flags]
        words = table[word or (others[0] if others else find_column(table, "word"))]
        return [(each, name) for name, marked in flags.items() for each in words[marked]]
    if word is None and emotion is None:
        table = read_table(path, ("word", "emotion"), headerless=True)
        flags = _flag_columns(table, path)
    word, emotion = word or find_column(table, "word"), emotion or find_column(table, "emotion")
    if len(flags) == 1:
        table = table[flags.popitem()[1]]
    return list(zip(table[word], table[emotion], strict=True))


def _flag_columns(table: pd.DataFrame, path: str | Path) -> dict[str, pd.Series[bool]]:
    """The columns that hold 0 and 1, and where each has a 1."""
    import pandas as pd

    flags = {}
    for name in table.columns:
        cells = table[name].str.strip().str.lower()
        numbers = pd.to_numeric(cells.replace({"true": "1", "false": "0"}), errors="coerce")
        is_flag, is_blank = numbers.isin([0, 1]), cells == ""
        if is_flag.sum() > (~is_blank).sum() / 2:
            if (strays := cells.index[~is_flag & ~is_blank]).size:
                raise EmoLabelError(f"Row {strays[0]} of {path} has neither 0 nor 1 under {name}. Correct it.")
            flags[name] = numbers == 1
    return flags
