"""The one builder of `Votes`. It decides which rows of a long table are votes, and counts the rest by reason."""

from collections import Counter

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import MAX_LABELS, Scheme, scheme_from_labels
from emolabel_models.setups import ADJUDICATION
from emolabel_models.votes.answers import Answers, code_answers
from emolabel_models.votes.cells import (
    MISSING,
    NO_VALUE,
    Codes,
    Floats,
    Mask,
    as_text,
    code_names,
    factorize,
    map_cells,
    name_key,
    renumber,
)
from emolabel_models.votes.levels import RATED, LevelKind, Levels, level_columns, patterns, read_levels
from emolabel_models.votes.tally import Tally
from emolabel_models.votes.times import time_order
from emolabel_models.votes.votes import Votes

REPLACED = "replaced by a later answer"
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
    annotator, annotators = np.zeros(len(table), dtype=np.intp), ["anonymous"]
    if "annotator" in table:
        annotator, annotators = code_names(table["annotator"], key=name_key)
    skipped = _is_any_of(table, "was_cancelled", ("true", "1", "yes"))
    deciding = _is_any_of(table, "setup", (ADJUDICATION,))
    if rated := level_columns(table):
        kind, names, numbers = rated[0], tuple(rated[1].values()), read_levels(table, list(rated[1]))
        scheme = scheme_from_labels(names) if kind == "intensities" and len(names) > 1 else None
        wording, wordings, gaps = *_wordings_of_levels(kind, names, numbers), {""}
    else:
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
    rows = np.flatnonzero(kept if "annotator" in table else kept & deciding)
    # All adjudicators count as one person, so that an item's latest decision stands.
    keys = item * (len(annotators) + 1) + np.where(deciding, len(annotators), annotator)
    replaced = _superseded(table, rows, _select(keys, rows))
    kept[replaced] = False
    set_aside[REPLACED] += len(replaced)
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
    levels = None
    if rated:
        unrated, decided = np.full((2, len(names), len(items)), np.nan)
        decided[:, item_rows[decisions]] = numbers[:, decisions]
        levels = Levels(
            kind, names, numbers if len(rows) == len(table) else numbers[:, rows], unrated, unrated, decided
        )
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
        levels=levels,
    )


def _wordings_of_levels(kind: LevelKind, names: tuple[str, ...], numbers: Floats) -> tuple[Codes, list[str]]:
    """What a label column would say of each row: see `Votes.answer`."""
    if kind == "intensities":
        if (numbers < 0).any():
            raise EmoLabelError(f"An intensity is {np.nanmin(numbers):g}. Start the levels at 0, for no emotion.")
        wording, examples = patterns(numbers > 0)
        wordings = [str(Answer(np.array(names)[row > 0].tolist())) for row in numbers[:, examples].T]
    elif len(names) == 1 and len((found := patterns(numbers))[1]) <= MAX_LABELS:
        wording, wordings = found[0], list(map(as_text, numbers[0, found[1]].tolist()))
    else:
        wording, wordings = np.zeros(numbers.shape[1], dtype=np.intp), [RATED]
    return np.where(np.isnan(numbers).all(axis=0), len(wordings), wording), [*wordings, ""]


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
