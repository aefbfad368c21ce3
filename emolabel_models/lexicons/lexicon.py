"""Emotion lexicons: NRC's and EmoSenticNet as published, a plain table, and our own.

`read_lexicon` reads one, and `words_by_label` gives the words that stand for each label of a scheme.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_config.wheel import petals_of

if TYPE_CHECKING:
    import pandas as pd

Lexicon = dict[str, frozenset[str]]
"""Each word's emotions."""
LexiconFiles = str | Path | Sequence[str | Path]

_WORD_COLUMNS = ("word", "words", "term", "concept", "concepts", "lemma", "english word")
_EMOTION_COLUMNS = ("emotion", "emotions", "label", "category", "affect", "affect dimension", "sentiment")
# NRC's text files may open with prose. A line has a word, or "word--its, synonyms", then an emotion and a number in
# either order. The number is 0 or 1 in EmoLex, and anything between in the intensity lexicon.
_LEVEL = r"[01](?:\.\d*)?(?:e[-+]\d+)?"
_NRC_LINE = re.compile(
    rf"^([^\t\r\n]+?)(?:--[^\t\r\n]*)?\t(?:([a-z]+)\t({_LEVEL})|({_LEVEL})\t([a-z]+))[ \t]*\r?$", re.M | re.I
)


def word_key(word: str) -> str:
    """A word or phrase as lexicons and vectors are matched on it.

    Args:
        word: As a file spells it.

    >>> word_key(" Feel Good ")
    'feel_good'
    """
    return label_key(word).replace(" ", "_").replace("’", "'")


def read_lexicon(path: str | Path) -> Lexicon:
    """Read a lexicon's file.

    Args:
        path: A table with a column of 0 and 1 for each emotion, or with a row for each word and emotion. A row may
            have a flag or an intensity, and counts if that is above 0.
    """
    from emolabel_models.tables import read_text

    lines = _NRC_LINE.findall(read_text(path)) if Path(path).suffix.lower() == ".txt" else []
    pairs = [(word, first or last) for word, first, after, before, last in lines if float(after or before) > 0]
    lexicon = _collect(pairs if lines else _table_pairs(path))
    if not lexicon:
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
    levels = _level_columns(table)
    if emotion is None and len(levels) > 1:
        others = [name for name in table.columns if name not in levels]
        words = table[word or (others[0] if others else find_column(table, "word"))]
        return [(each, name) for name in levels for each in words[_marked(levels[name], path, flags=True)]]
    if word is None and emotion is None:
        table = read_table(path, ("word", "emotion"), headerless=True)
        levels = _level_columns(table)
    word, emotion = word or find_column(table, "word"), emotion or find_column(table, "emotion")
    if len(levels) == 1:
        table = table[_marked(levels.popitem()[1], path, flags=False)]
    return list(zip(table[word], table[emotion], strict=True))


def _level_columns(table: pd.DataFrame) -> dict[str, pd.Series[float]]:
    """The columns that mostly hold numbers from 0 to 1. A blank is 0, and any other cell is NaN."""
    import pandas as pd

    levels = {}
    for name in table.columns:
        cells = table[name].str.strip().str.lower().str.replace(",", ".")
        numbers = pd.to_numeric(cells.replace({"true": "1", "false": "0", "": "0"}), errors="coerce")
        if numbers[cells != ""].between(0, 1).mean() > 0.5:
            levels[name] = numbers.where(numbers.between(0, 1))
    return levels


def _marked(levels: pd.Series[float], path: str | Path, *, flags: bool) -> pd.Series[bool]:
    if (strays := levels.index[~levels.isin([0, 1]) if flags else levels.isna()]).size:
        lacking = "neither 0 nor 1" if flags else "no number from 0 to 1"
        raise EmoLabelError(f"Row {strays[0]} of {path} has {lacking} under {levels.name}. Correct it.")
    return levels > 0


def join_lexicons(lexicons: Sequence[Lexicon]) -> Lexicon:
    """The paper's union: a word in several lexicons keeps only the emotions that they share.

    Args:
        lexicons: In any order.

    >>> first = {"sterile": frozenset({"disgust", "fear", "sadness"})}
    >>> join_lexicons([first, {"sterile": frozenset({"sadness"})}])
    {'sterile': frozenset({'sadness'})}
    """
    joined: Lexicon = {}
    for lexicon in lexicons:
        for word, emotions in lexicon.items():
            joined[word] = joined.get(word, emotions) & emotions
    return {word: emotions for word, emotions in joined.items() if emotions}


def words_by_label(scheme: Scheme, files: LexiconFiles = (), *, seeds_only: bool = False) -> list[list[str]]:
    """For each label, its words in the joined lexicons.

    As in the paper, each lexicon is first reduced to the scheme's emotions. A wheel label that the lexicons lack
    takes the words of its petal.

    Args:
        scheme: The labels.
        files: The lexicons to join. With none, our own.
        seeds_only: Keep only the words that are left with a single emotion.
    """
    paths = [files] if isinstance(files, str | Path) else files
    lexicons = [read_lexicon(path) for path in paths] or [default_lexicon()]
    listed = {emotion for lexicon in lexicons for emotions in lexicon.values() for emotion in emotions}
    sources = [_emotions_for(name, listed) for name in scheme.names]
    wanted = frozenset().union(*sources)
    if paths and not wanted:
        raise EmoLabelError(
            f"The lexicon's emotions ({', '.join(sorted(listed)[:12])}) include none of the labels "
            f"({', '.join(scheme.names)}). Use a lexicon for these labels."
        )
    reduced = [{word: own & wanted for word, own in each.items() if own & wanted} for each in lexicons]
    joined = sorted(join_lexicons(reduced).items())
    return [
        [word for word, emotions in joined if emotions & source and (len(emotions) == 1 or not seeds_only)]
        for source in sources
    ]


def _emotions_for(label: str, listed: set[str]) -> frozenset[str]:
    emotion = known_emotion(label) or label_key(label)
    return frozenset({emotion} & listed or listed.intersection(petals_of(emotion)))
