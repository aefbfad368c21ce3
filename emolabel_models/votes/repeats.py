"""Many votes by one person on one item are no corrections: they mean that the file has another layout."""

import numpy as np
import pandas as pd

from emolabel_config.answer import join_labels
from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import counted, listed, option
from emolabel_models.votes.answers import split_answers
from emolabel_models.votes.cells import MISSING, Codes, code_names, factorize
from emolabel_models.votes.columns import LONG_TABLE
from emolabel_models.votes.layouts.marks import is_number
from emolabel_models.votes.levels import level_columns

FEWEST_REPEATS = 3
"""Fewer than this many are always taken for corrections."""

_SAME_VOTE = ("item", "annotator", "text", "setup", "assignment_status", "was_cancelled")
_ORDER = ("updated_at", "created_at")


def with_one_answer_each(table: pd.DataFrame, source: str) -> pd.DataFrame:
    """One file's long table, in which a row for each chosen label has become one answer. Other repeats are refused.

    The table itself comes back where its repeats can be corrections.
    """
    if "annotator" not in table or "annotation_id" in table or not len(table):
        return table
    answers = list(rated[1]) if (rated := level_columns(table)) else ["label"]
    names = [name for name in (*_SAME_VOTE, *_ORDER, *answers) if name in table]
    codes = pd.DataFrame({name: code_names(table[name], key=label_key)[0] for name in names})
    codes = codes[(codes[answers] != MISSING).any(axis=1) & (codes[["item", "annotator"]] != MISSING).all(axis=1)]
    same_vote = [name for name in _SAME_VOTE if name in table]
    vote = np.asarray(codes.groupby(same_vote, sort=False).ngroup(), dtype=np.intp)
    rows = np.bincount(vote)
    different = np.bincount(vote[~codes.duplicated([*same_vote, *answers])])
    moments = np.bincount(vote[~codes.duplicated([*same_vote, *(name for name in _ORDER if name in table)])])
    unordered = np.count_nonzero((different > 1) & (moments == 1))
    telling = _telling_columns(table.iloc[codes.index], vote, answers) if unordered >= FEWEST_REPEATS else []
    if unordered >= max(FEWEST_REPEATS, len(rows) / 20) and (rows == different).all() and not rated:
        wordings = factorize(table["label"])[1]
        # Where everyone has a row for every label, or for every round, the answer is in another layout.
        is_grid = rows.min() == codes["label"].nunique() or (rows.min() == rows.max() and telling)
        if not any(map(is_number, wordings)) and not is_grid:
            return _joined(table, codes.index.to_numpy(), vote)
    if unordered >= max(FEWEST_REPEATS, len(rows) / 4) or ((different > 1).sum() >= 8 and rows.mean() >= 2.5):
        example = table.iloc[int(codes.index[vote == different.argmax()][0])]
        raise EmoLabelError(
            f"In {source}, {example['annotator']} has {counted(int(different.max()), 'different answer')} on item "
            f"{example['item']}, and there are {(different > 1).sum():,} such cases. "
            + (f"The rows differ in {listed(telling)}. " if telling else "")
            + f"Name what identifies an item with {option('item')} or the answer with {option('label')}, "
            "or keep one row for each vote."
        )
    return table


def _telling_columns(table: pd.DataFrame, vote: Codes, answers: list[str]) -> list[str]:
    own = [name for name in table.columns if name not in (*LONG_TABLE, *answers)]
    return [
        name for name in own if len(np.unique(vote * len(table) + factorize(table[name])[0])) > 1.05 * (vote.max() + 1)
    ]


def _joined(table: pd.DataFrame, rows: Codes, vote: Codes) -> pd.DataFrame:
    codes, wordings = factorize(table["label"])
    labels = split_answers(wordings)
    chosen: list[list[str]] = [[] for _ in range(vote.max() + 1)]
    for place, code in zip(vote.tolist(), codes[rows].tolist(), strict=True):
        chosen[place] += labels[code]
    first = rows[np.unique(vote, return_index=True)[1]]
    cells = np.array(wordings, dtype=object)[codes]
    cells[first] = list(map(join_labels, chosen))
    joined = table.assign(label=cells).iloc[np.setdiff1d(np.arange(len(table)), np.setdiff1d(rows, first))]
    joined.attrs["notes"] = [
        f"Read as a row for each chosen label, so {len(rows):,} rows make {len(first):,} answers. "
        "If later rows correct earlier ones, add a column updated_at."
    ]
    return joined
