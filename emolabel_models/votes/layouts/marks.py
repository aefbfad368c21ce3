"""Marks: what is written under an emotion or a scale. They decide which kind of answer a file holds."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import DEFAULT_LEVELS, KNOWN_SCALES
from emolabel_models.phrases import listed
from emolabel_models.votes.cells import NO, NO_VALUE, YES, Floats, Mask, factorize, named
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.levels import LevelKind, level_column, patterns

AMOUNTS = ("intensity", "rating", "score", "stars", "level", "strength", "degree", "value")
"""Headings that say that a number is an amount, and not a label's code."""

_BLANK = -np.inf
_NO_MARK = np.inf
_GAP_CODES = {-999.0, -99.0, 99.0, 999.0}
_SCALES = {*KNOWN_SCALES, "pleasure", "pleasantness", "activation", "valenz", "erregung", "dominanz", "valencia"}
_WORDS = {name: float(value) for value, name in DEFAULT_LEVELS} | dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)
# Forms write words beside a number, as in "3 - strongly".
_NUMBER = re.compile(r"([-+]?(?:[0-9]*[.,])?[0-9]+(?:e[-+]?[0-9]{1,2})?)(?:[ :][-–=( ]*[^\W\d][^0-9]*)?")


def scales_among(headings: Iterable[str]) -> list[str]:
    """The headings that name a dimension of affect. Initials count only where both V and A are there."""
    keys = {heading: label_key(heading) for heading in headings}
    names = _SCALES | ({"v", "a", "d"} if {"v", "a"} <= set(keys.values()) else set())
    return [heading for heading, key in keys.items() if key in names]


def rated_among(headings: Collection[str]) -> list[str]:
    """The headings that name an emotion or a scale."""
    scales = scales_among(headings)
    return [heading for heading in headings if heading in scales or known_emotion(heading)]


def marks_in(column: pd.Series) -> set[float]:
    """The different marks in a column, and none if it mostly holds something else."""
    codes, texts = factorize(column)
    marks = np.array(list(map(_mark, texts)))
    filled = np.bincount(codes, minlength=len(texts)) * (marks > _BLANK)
    return set(marks[np.isfinite(marks)].tolist()) if 2 * filled[marks == _NO_MARK].sum() < filled.sum() else set()


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(label_key(cell).replace("−", "-")) is not None


def is_mark(cell: str) -> bool:
    """Whether it is a mark or a gap, or has a digit and so was meant for one."""
    return _mark(cell) != _NO_MARK or any(map(str.isdecimal, cell))


def checked_mark(cell: str, heading: object, source: str) -> float:
    """A cell's number. A gap is NaN, and a blank minus infinity."""
    if (mark := _mark(cell)) == _NO_MARK:
        raise EmoLabelError(
            f"{source} has {cell[:40]!r} under {heading}. "
            "Write a number there, or 1 where an emotion applies and 0 where it does not."
        )
    return mark


def with_marks(
    about: pd.DataFrame, marks: pd.DataFrame, source: str, *, graded: bool = False, blank_is_gap: bool = False
) -> pd.DataFrame:
    """The long table: ticks become labels, levels from 0 intensities, and other numbers ratings.

    Args:
        about: A row for each vote, without its answer.
        marks: The same rows, with a column for each emotion or scale.
        source: What messages call the file.
        graded: 0 and 1 are levels, and not ticks.
        blank_is_gap: A row with nothing in it is unanswered, though the file never writes 0.
    """
    names, numbers = list(marks.columns), _numbers(marks, source)
    blank = numbers == _BLANK
    numbers[blank] = np.nan
    lowest, highest = np.fmin.reduce(numbers, None, initial=np.inf), np.fmax.reduce(numbers, None, initial=0)
    # A box for "no emotion" is no emotion to be rated.
    is_box = np.array(
        [Answer([name]).is_neutral and not (row > 1).any() for name, row in zip(names, numbers, strict=True)]
    )
    zeros = np.count_nonzero(numbers == 0)
    untouched = blank.all(axis=0)
    # Where 0 is never written, a blank stands for it. On a scale from 1, a few blanks are gaps.
    sparse = not zeros and (highest <= 1 or 4 * blank[:, ~untouched].sum() >= blank[:, ~untouched].size)
    absent = blank & (sparse | (numbers[is_box] > 0).any(axis=0))
    if blank_is_gap or is_box.any():
        absent &= ~untouched
    emotions = any(map(known_emotion, names))
    starts_at_zero = absent.any() or (zeros and (emotions or 4 * zeros >= numbers.size) and (emotions or names[1:]))
    kind: LevelKind = "intensities" if starts_at_zero and lowest >= 0 and not scales_among(names) else "ratings"
    if kind == "intensities":
        numbers[absent] = 0
    ticks = highest <= 1 and lowest >= 0 and not scales_among(names) and not (numbers % 1 > 0).any()
    if ticks and not graded and len(names) > 1:
        return about.assign(label=_labels(names, numbers, is_box))
    kept = [place for place in range(len(names)) if is_box.all() or not is_box[place]]
    levels = {level_column(kind, names[place]): numbers[place] for place in kept}
    about = about.drop(columns="label", errors="ignore")
    return with_levels(about, pd.DataFrame(levels, index=about.index, copy=False))


def with_levels(about: pd.DataFrame, levels: pd.DataFrame) -> pd.DataFrame:
    """Add the long table's columns of `levels`, and rename any of the user's that would pass for one."""
    theirs = [name for name in about.columns if name.startswith(("intensity_", "rating_"))]
    return about.rename(columns={name: own_name(name, about.columns) for name in theirs}).assign(**dict(levels))


def reading_note(long: pd.DataFrame, names: Iterable[str], layout: str) -> str:
    """How the marks under these `names` were taken, in a table with a column or a row for each."""
    if "label" in long:
        return f"Read as {layout} for each label: {listed(names)}. A vote for none of them means no emotion."
    if any(name.startswith("intensity_") for name in long.columns):
        return f"Read as intensities, with {layout} for each emotion: {listed(names)}. A level of 0 means absent."
    return f"Read as ratings, with {layout} for each scale: {listed(names)}."


def _labels(names: list[str], ticks: Floats, is_box: Mask) -> np.ndarray:
    pattern, examples = patterns(ticks > 0)
    spelt = np.array(names)
    answers = [str(Answer(spelt[row > 0].tolist() or spelt[is_box][:1].tolist())) for row in ticks[:, examples].T]
    return named(np.where(np.isnan(ticks).all(axis=0), len(answers), pattern), answers)


def _numbers(marks: pd.DataFrame, source: str) -> Floats:
    numbers = np.empty(marks.shape[::-1])
    for row, (name, column) in zip(numbers, marks.items(), strict=True):
        codes, texts = factorize(column)
        values = [checked_mark(text, name, source) for text in texts]
        codes_for_gaps, rest = _GAP_CODES.intersection(values), set(values) - _GAP_CODES - {_BLANK}
        if codes_for_gaps and len(rest) > 1 and not any(abs(value) > 11 for value in rest):
            raise EmoLabelError(
                f"{source} has {min(codes_for_gaps):g} under {name}, far from the other numbers. "
                "If it stands for a missing answer, leave those cells empty."
            )
        np.take(values, codes, out=row, mode="clip")
    return numbers


def _mark(cell: str) -> float:
    key = label_key(cell).replace("−", "-")
    if key in NO_VALUE:
        return np.nan if key else _BLANK
    number = _NUMBER.fullmatch(key)
    return float(number[1].replace(",", ".")) if number else _WORDS.get(key, _NO_MARK)
