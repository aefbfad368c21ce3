"""The one builder of `Votes`. It decides which rows of a long table are votes, and counts the rest by reason."""

from collections import Counter

import numpy as np
import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.setups import ADJUDICATION
from emolabel_models.votes.answers import Answers, code_answers
from emolabel_models.votes.cells import (
    MISSING,
    NO_VALUE,
    Codes,
    Mask,
    code_names,
    factorize,
    map_cells,
    renumber,
)
from emolabel_models.votes.tally import Tally
from emolabel_models.votes.times import time_order
from emolabel_models.votes.votes import Votes

DECISIONS = "adjudicator's decision"


class NoVotesError(EmoLabelError):
    """There is nothing to analyse yet."""


def build_votes(table: pd.DataFrame, scheme: Scheme | None, before: Tally) -> Votes:
    """The votes in a long table.

    Args:
        table: A row for each annotation, under the long table's column names.
        scheme: The labels that may be used, or None to take them from the table.
        before: The account so far, in which all of `table` counts as used.
    """
    item, items = code_names(table["item"])
    annotator, annotators = code_names(table["annotator"], key=lambda name: label_key(name).rstrip("."))
    skipped = _is_any_of(table, "was_cancelled", ("true", "1", "yes"))
    deciding = _is_any_of(table, "setup", (ADJUDICATION,))
    wording, wordings = factorize(table["label"])
    gaps = _gaps(wordings, table, scheme)
    empty = np.array([label_key(text).replace(" ", "") in gaps for text in wordings], dtype=bool)[wording]

    set_aside = Counter(before.set_aside)
    kept = np.ones(len(table), dtype=bool)
    for reason, faulty in (
        ("skipped", skipped),
        ("rejected", _is_any_of(table, "assignment_status", ("rejected",))),
        ("empty answer", empty),
        ("no item", item == MISSING),
        ("no annotator", (annotator == MISSING) & ~deciding),
    ):
        set_aside[reason] += int(np.count_nonzero(kept & faulty))
        kept &= ~faulty
    rows = np.flatnonzero(kept)
    # All adjudicators count as one person, so that an item's latest decision stands.
    keys = item * (len(annotators) + 1) + np.where(deciding, len(annotators), annotator)
    replaced = _superseded(table, rows, _select(keys, rows))
    kept[replaced] = False
    set_aside["replaced by a later answer"] += len(replaced)
    set_aside[DECISIONS] += int(np.count_nonzero(kept & deciding))

    tally = Tally(before.read, dict(+set_aside), before.notes)
    if not tally.used:
        raise NoVotesError(f"There are no votes to analyse ({str(tally).rstrip('.')}). Label some items first.")
    answers, answer = _answers(wording, wordings, kept, scheme)
    rows, decisions = np.flatnonzero(kept & ~deciding), np.flatnonzero(kept & deciding)
    item_rows, items = _kept_items(item, items, kept)
    annotator, annotators = renumber(_select(annotator, rows), annotators)
    unknown, decision = np.full((2, len(items)), MISSING)
    decision[item_rows[decisions]] = answer[decisions]
    return Votes(
        *(_select(item_rows, rows), annotator, _select(answer, rows), items, annotators, answers),
        seed=unknown,
        gold=unknown,
        decision=decision,
        source=table,
        rows=rows,
        item_rows=item_rows,
        tally=tally,
        scheme=scheme,
    )


def _superseded(table: pd.DataFrame, rows: Codes, keys: Codes) -> Codes:
    """The rows that share their key with a later one."""
    ordered = np.sort(keys.astype(np.min_scalar_type(keys.max(initial=0))))  # Narrow integers sort faster.
    if not len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        return rows[:0]
    rivals = np.isin(keys, repeated)
    rows, keys = rows[rivals], keys[rivals]
    order = time_order(table, rows, ("updated_at", "created_at"), keys)
    earlier: Codes = rows[order[:-1][keys[order[:-1]] == keys[order[1:]]]]
    return earlier


def _select(column: Codes, rows: Codes) -> Codes:
    """Most tables have nothing to set aside, and need no copy."""
    return column if len(rows) == len(column) else column[rows]


def _is_any_of(table: pd.DataFrame, column: str, values: tuple[str, ...]) -> Mask:
    if column not in table:
        return np.zeros(len(table), dtype=bool)
    return map_cells(table[column], lambda cell: label_key(cell) in values, bool).astype(bool)


def _gaps(wordings: list[str], table: pd.DataFrame, scheme: Scheme | None) -> set[str]:
    """What stands for no answer here."""
    nothing = {"", "[]", "{}", "()", "set()", '{"choices":[]}'}
    # Label Studio leaves a gap empty, so in its exports "N/A" is a choice that someone made.
    if "annotation_id" in table:
        return nothing
    signs = {"-"} if "+" in map(str.strip, wordings) else set()
    return nothing | {mark for mark in NO_VALUE - signs if not (scheme and scheme.find(mark))}


def _answers(wording: Codes, wordings: list[str], kept: Mask, scheme: Scheme | None) -> tuple[Answers, Codes]:
    """Of a label's spellings, lower case is kept, and failing that the commonest."""
    counts = np.bincount(wording if kept.all() else wording[kept], minlength=len(wordings))
    used = sorted(
        np.flatnonzero(counts).tolist(),
        key=lambda code: (not wordings[code].islower(), -counts[code], wordings[code]),
    )
    answers, codes = code_answers([wordings[code] for code in used], scheme)
    answer = np.full(len(wordings), MISSING)
    answer[used] = codes
    return answers, answer[wording]


def _kept_items(item: Codes, items: list[str], kept: Mask) -> tuple[Codes, list[str]]:
    if kept.all():
        return item, items
    codes, names = renumber(item[kept], items)
    recode = np.full(len(items) + 1, MISSING)
    recode[item[kept]] = codes
    return recode[item], names
