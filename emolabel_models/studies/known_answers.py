"""The answers that a study's files give: seeds, gold labels and those of the sentences for training.

Each is kept as one cell, such as `joy`, `fear|joy` or `anger=2|fear=1`.
"""

import math

import pandas as pd

from emolabel_config.answer import NO_EMOTION, join_labels, split_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_models.phrases import rows_of
from emolabel_models.rankers.labelled import in_scheme
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.levels import LevelKind, level_column, parse_levels, read_levels, spell_answers, spell_levels


def answer_cells(cells: pd.Series[str], asked: Question, source: str, fix: str) -> pd.Series[str]:
    """Answers in the question's own spelling, and "" for a blank. One that it cannot have is an error."""
    if asked.kind == "one":
        return in_scheme(cells, asked.scheme, source, fix)
    spelt = {}
    for cell in cells.unique():
        try:
            spelt[cell] = _spelt(cell, asked)
        except EmoLabelError as error:
            raise EmoLabelError(f"In {rows_of(cells.index[cells == cell], source)}, {error} {fix}") from None
    return cells.map(spelt)


def is_answer(cell: str, asked: Question) -> bool:
    try:
        return bool(asked.scheme.find(cell) if asked.kind == "one" else _spelt(cell, asked))
    except EmoLabelError:
        return False


def cells_from_columns(table: pd.DataFrame, asked: Question) -> pd.Series[str] | None:
    """The answers of a table with a column for each emotion or scale, or None if it is not one."""
    columns = [column_named(table, [name, level_column(_level_kind(asked), name)]) for name in asked.rated]
    if asked.kind == "one" or None in columns:
        return None
    cells = spell_answers(read_levels(table, list(filter(None, columns))), asked.rated, asked.kind)
    return pd.Series(cells, index=table.index, dtype=str)


def main_label(cell: str, asked: Question) -> str:
    """What an answer is an example of: its strongest emotion, or its rating on the first scale."""
    parts = split_labels(cell, asked.scheme.names)
    if asked.kind != "intensities" or "=" not in cell:
        return parts[0]
    return max((part.rpartition("=") for part in parts), key=lambda each: float(each[2]))[0]


def _level_kind(asked: Question) -> LevelKind:
    """Ticks are read as intensities are."""
    return "ratings" if asked.kind == "ratings" else "intensities"


def _spelt(cell: str, asked: Question) -> str:
    kind, names = _level_kind(asked), asked.rated
    if (levels := parse_levels(cell, names, kind)) is None:
        return ""
    given = {name: level for name, level in zip(names, levels, strict=True) if level or kind == "ratings"}
    if asked.kind == "several" or (kind == "intensities" and any(map(math.isnan, given.values()))):
        return join_labels(given) or (asked.kind == "several" and asked.scheme.neutral) or NO_EMOTION
    for place, (name, level) in enumerate(given.items()):
        steps = asked.levels or asked.scales[place].levels
        if not steps[0].value <= level <= steps[-1].value:
            raise EmoLabelError(f"{cell!r} gives {name} no number from {steps[0].value} to {steps[-1].value}.")
    return spell_levels(given)
