"""Labels that are known in advance: seeds, which anchor trust, and gold, which annotators are measured by."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import emotions, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.phrases import listed
from emolabel_models.tables import read_table
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.tables.delimited import unguard
from emolabel_models.votes.answers import collapse_cells, split_answers
from emolabel_models.votes.cells import (
    MARKED,
    MISSING,
    NO,
    NO_VALUE,
    UNMARKED,
    YES,
    Codes,
    Floats,
    as_text,
    cell_texts,
    factorize,
    identifier,
    named,
)
from emolabel_models.votes.columns import SYNONYMS, own_name
from emolabel_models.votes.levels import (
    RATED,
    Levels,
    level_column,
    level_columns,
    parse_levels,
    patterns,
    read_levels,
    spell_answers,
    spell_levels,
)
from emolabel_models.votes.votes import Votes

type Reference = str | os.PathLike[str] | pd.DataFrame | pd.Series | Mapping[Any, Any]
"""A table of `item` (or `text`) and `label`, a mapping from item to label, or a column's name.

In place of `label`, a table may have a column for each emotion or scale.
"""
Role = Literal["seed", "gold"]

_ROLES = ("gold", "seed")


def with_known_labels(table: pd.DataFrame, scheme: Scheme | None) -> pd.DataFrame:
    """The long table, with a `gold`, `seed` or `sampled` column only where both its name and its values fit.

    A column that merely has the name, such as a random seed, is the user's own and becomes `data_seed`.

    Args:
        table: The long table, with those columns under any of their usual names.
        scheme: The labels that may be used, or None to go by the annotators' own.
    """
    if "sampled" in table and not set(map(label_key, factorize(table["sampled"])[1])) <= MARKED | UNMARKED:
        table = table.rename(columns={"sampled": own_name("sampled", table.columns)})
    pulled_from_study = {*_ROLES, "setup", "flag", "task_id"} <= set(table.columns)
    for role in _ROLES:
        if pulled_from_study or (column := column_named(table, SYNONYMS[role])) is None:
            continue
        if _holds_labels(table, column, role, scheme):
            table = table.rename(columns={column: role})
        else:
            table = table.rename(columns={role: own_name(role, table.columns)})
            note = f"The {column} column does not hold the annotators' labels, so it is kept as a column of your own."
            table.attrs["notes"] = [*table.attrs.get("notes", ()), note]
    return table


def with_reference(votes: Votes, role: Role, reference: Reference | None) -> Votes:
    """The votes with their seeds, or their gold labels.

    Args:
        votes: The votes.
        role: Which of the two to set.
        reference: Where the labels are. None changes nothing.
    """
    if reference is None:
        return votes
    if isinstance(reference, str | os.PathLike) and not Path(reference).is_file():
        names = [str(reference), own_name(str(reference))]
        names += [known for known in _ROLES if column_key(reference) in map(column_key, SYNONYMS[known])]
        if (column := column_named(votes.source, names)) is not None:
            return with_column(votes, role, column)
        if str(reference) in votes.annotators:
            own = votes.annotator == votes.annotators.index(str(reference))
            labels = pd.Series(votes.spelt("answer", own))
            noted = votes.noted(f"The {role} labels are those of {reference}, whose votes count like anyone's.")
            return _with_labels(noted, role, votes.item[own], labels, str(reference))
    if isinstance(reference, pd.Series) and reference.index.name is None and reference.index.equals(votes.source.index):
        rows = votes.item_rows != MISSING  # A column of the user's own frame goes by row.
        return _with_labels(votes, role, votes.item_rows[rows], reference[rows], f"the {role} labels")
    table, name = _as_table(reference, role)
    if not len(table):
        return votes
    label = column_named(table, [*SYNONYMS[role], *SYNONYMS["label"], *SYNONYMS["gold"]])
    joined = _from_columns(votes, table) if votes.levels or label is None else None
    if joined is None and label is None:
        raise EmoLabelError(
            f"There is no label column in {name} (found: {listed(table.columns)}). Name that column label."
        )
    items = matching_items(votes, table, name)
    found = items != MISSING
    if not found.all():
        note = f"{(~found).sum():,} of the {len(found):,} {role} labels are for items with no votes."
        votes = votes.noted(note)
    if not found.any() and isinstance(reference, str | os.PathLike):
        raise EmoLabelError(
            f"None of the items in {name} has a vote (the votes are on {listed(votes.items, 3)}). "
            "Use the same ids in both, or give it a text column."
        )
    return _with_labels(votes, role, items[found], (table[label] if joined is None else joined)[found], name)


def with_column(votes: Votes, role: Role, column: str) -> Votes:
    """The votes with their seeds, or their gold labels, taken from one of their own columns."""
    rows = votes.item_rows != MISSING
    items, labels = votes.item_rows[rows], votes.source[column][rows]
    codes, texts = factorize(labels)
    keys = {label_key(text) for text in texts} - NO_VALUE
    if role == "seed" and keys and keys <= YES | NO and not keys <= set(map(label_key, votes.answers.labels)):
        marked = np.array([label_key(text) in YES for text in texts])[codes]  # A mark beside a gold label.
        if (votes.gold[items[marked]] == MISSING).any():
            raise EmoLabelError(f"The {column} column marks seeds and gives no label. Put the seed's label in it.")
        labels = pd.Series(np.where(marked, votes.spelt("gold", items), ""))
    return _with_labels(votes, role, items, labels, f"the {column} column")


def _from_columns(votes: Votes, table: pd.DataFrame) -> pd.Series | None:
    """The answers in a table with a column for each emotion or scale, if it is one."""
    levels = votes.levels
    names = levels.names if levels else votes.answers.labels
    found = {name: column_named(table, [name, level_column(levels.kind, name)] if levels else [name]) for name in names}
    if not (columns := {name: column for name, column in found.items() if column is not None}):
        return None
    return pd.Series(spell_answers(read_levels(table, list(columns.values())), list(columns), votes.kind))


def _holds_labels(table: pd.DataFrame, column: str, role: str, scheme: Scheme | None) -> bool:
    codes, wordings = factorize(table[column])
    keys = [label_key(wording) for wording in wordings]
    filled = np.array([key not in NO_VALUE for key in keys], dtype=bool)[codes]
    fits = np.array(_are_answers(wordings, table, scheme), dtype=bool)[codes[filled]]
    if role == "gold":  # It decides nothing, so a stray value among labels is reported as one.
        return bool(2 * fits.sum() > len(fits) or not len(fits))
    if "gold" in table and set(keys) <= YES | NO | NO_VALUE and not fits.all():  # Marks beside the gold labels.
        marked = np.array([key in YES for key in keys], dtype=bool)[codes]
        return NO_VALUE.isdisjoint(map(label_key, factorize(table["gold"][marked])[1]))
    # Where the labels are numbers, a random seed can be one of them. It is told by being on every row.
    return bool(fits.all()) and not (len(fits) and filled.all() and all(identifier(key).isdecimal() for key in keys))


def _are_answers(wordings: list[str], table: pd.DataFrame, scheme: Scheme | None) -> list[bool]:
    if rated := level_columns(table):
        given, fits = read_levels(table, list(rated[1])), [False] * len(wordings)
        lowest = float(np.fmin.reduce(given, None, initial=np.inf))
        highest = float(np.fmax.reduce(given, None, initial=-np.inf))
        for place, wording in enumerate(wordings):
            with suppress(EmoLabelError):
                numbers = parse_levels(wording, list(rated[1].values()), rated[0]) or [np.nan]
                fits[place] = not identifier(wording).isdecimal() or lowest - 1 <= numbers[0] <= highest + 1
        return fits
    known = scheme.names if scheme else factorize(table["label"])[1]
    answers = [set(map(label_key, labels)) for labels in split_answers([*wordings, *known], scheme)]
    labels = set[str]().union(*answers[len(wordings) :])
    if scheme is None and not labels.isdisjoint(emotions()):
        labels.update(emotions())  # A known label may be one that nobody chose.
    return [answer <= labels for answer in answers]


def _as_table(reference: Reference, role: Role) -> tuple[pd.DataFrame, str]:
    if isinstance(reference, pd.DataFrame):
        return reference, f"the {role} table"
    if isinstance(reference, Mapping | pd.Series):
        rows = [(item, _as_cell(label)) for item, label in reference.items()]
        return pd.DataFrame(rows, columns=["item", "label"]), f"the {role} table"
    if not isinstance(reference, str | os.PathLike):
        raise EmoLabelError(f"Give the {role} labels as a file, a table of item and label, or a dict by item.")
    expected = (*SYNONYMS["item"], *SYNONYMS["text"], *SYNONYMS["label"], *SYNONYMS[role])
    return read_table(Path(reference), expected=expected), Path(reference).name


def _as_cell(label: object) -> object:
    return spell_levels(label) if isinstance(label, Mapping) and "choices" not in label else label


def matching_items(votes: Votes, table: pd.DataFrame, name: str) -> Codes:
    """For each row of a `table` called `name`, its item among the votes', by id or text, or MISSING."""
    by_id, by_text = column_named(table, SYNONYMS["item"]), column_named(table, SYNONYMS["text"])
    if by_id is None and by_text is None:
        raise EmoLabelError(
            f"There is no item column in {name} (found: {listed(table.columns)}). Name that column item."
        )
    items = _look_up(table[by_id or by_text], dict(zip(votes.items, range(len(votes.items)), strict=True)))
    if by_text is None or "text" not in votes.source:
        return items
    codes, texts, _ = votes.item_column("text")
    item_texts = [identifier(unguard(text)) for text in named(codes, texts)]
    same_text = _look_up(
        cell_texts(table[by_text]).map(unguard), {text: item for item, text in enumerate(item_texts) if text}
    )
    # Label Studio numbers tasks itself, so an equal id counts only where the text does not point elsewhere.
    confirmed = named(items, item_texts) == named(same_text, item_texts)
    return items if (same_text == MISSING).all() else np.where(confirmed, items, same_text)


def _look_up(column: pd.Series, item_of: dict[str, int]) -> Codes:
    codes, texts = factorize(column)
    return np.array([item_of.get(identifier(text), MISSING) for text in texts], dtype=np.intp)[codes]


def _with_labels(votes: Votes, role: Role, items: Codes, labels: pd.Series, name: str) -> Votes:
    codes, wordings = factorize(collapse_cells(labels, votes.collapse) if votes.collapse else labels)
    gaps = NO_VALUE - set(map(label_key, votes.answers.labels))
    if votes.levels:
        numbers, wordings = _levels_of(wordings, votes.levels, votes.answers.labels != (RATED,))
    votes, answers = votes.including(["" if label_key(wording) in gaps else wording for wording in wordings])
    filled = answers[codes] != MISSING
    items, answer = items[filled], answers[codes[filled]]
    known = np.full(len(votes.items), MISSING)
    known[items] = answer
    exact = patterns(numbers)[0][codes[filled]] if votes.levels else answer
    if len(clashes := items[exact != pd.Series(exact).groupby(items).transform("first")]):
        raise EmoLabelError(f"Item {votes.items[clashes[0]]} has two different labels in {name}. Keep one.")
    votes = replace(votes, seed=known) if role == "seed" else replace(votes, gold=known)
    if levels := votes.levels:
        by_item = np.full_like(levels.seed, np.nan)
        by_item[:, items] = numbers[:, codes[filled]]
        return replace(votes, levels=replace(levels, seed=by_item) if role == "seed" else replace(levels, gold=by_item))
    includes, spelt = votes.answers.membership, np.array(votes.answers.labels)
    given, chosen = (includes[np.unique(codes)].any(axis=0) for codes in (answer, votes.answer))
    if votes.scheme is None and given.sum() > 1 and chosen.sum() > 1 and len(votes) >= 20 and not any(given & chosen):
        raise EmoLabelError(
            f"The labels in {name} ({listed(spelt[given], 5)}) are not those that the annotators chose "
            f"({listed(spelt[chosen], 5)}). Use the same names in both."
        )
    if votes.scheme is None and any(given & ~chosen):
        votes = votes.noted(f"No annotator ever chose these {role} labels: {listed(spelt[given & ~chosen], 5)}.")
    return votes


def _levels_of(cells: list[str], levels: Levels, labelled: bool) -> tuple[Floats, list[str]]:
    """A column of numbers for each cell, and its wording as `Votes.answer` has it, where the votes are `labelled`."""
    numbers, wordings = np.full((len(levels.names), len(cells)), np.nan), [""] * len(cells)
    for place, cell in enumerate(cells):
        if (found := parse_levels(cell, levels.names, levels.kind)) is not None:
            numbers[:, place] = found
            present = str(Answer(compress(levels.names, found)))
            wordings[place] = present if levels.kind == "intensities" else as_text(found[0]) if labelled else RATED
    return numbers, wordings
