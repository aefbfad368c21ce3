"""Records that hold all the votes on an item, as in JSON Lines. Unfolded, they are a table in another layout."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.tables.columns import column_named
from emolabel_models.tables.records import Record, records_frame
from emolabel_models.votes.columns import SYNONYMS, own_name
from emolabel_models.votes.layouts.marks import rated_among
from emolabel_models.votes.layouts.sheet import Sheet

_VOTES = ("annotations", "votes", "ratings", "judgments", "judgements", "responses", "answers", "annotator labels")
_VOTERS = (*SYNONYMS["annotator"], *(f"{name}s" for name in SYNONYMS["annotator"]))


def unfolded(sheet: Sheet) -> Sheet:
    """The sheet with a row for each nested vote and a column for each nested key. Others stay as they are."""
    table = sheet.table
    first = {str(name): _first_filled(cells) for name, cells in table.items() if cells.dtype == object}
    lists = [name for name, cell in first.items() if isinstance(cell, list)]
    objects = [name for name, cell in first.items() if isinstance(cell, Mapping) and "choices" not in cell]
    holders = [name for name in lists if isinstance(first[name][0], Mapping)]
    voters = column_named(lists, _VOTERS)
    if sheet.annotator is None or voters:
        holder = column_named(holders, (*_VOTES, *_VOTERS, *SYNONYMS["label"])) or next(
            (name for name in holders if column_named(list(first[name][0]), _VOTERS)),
            None,
        )
        by_person = [name for name in objects if all(isinstance(cell, str) for cell in first[name].values())]
        by_person = [
            name
            for name in by_person
            if not rated_among(first[name]) and not column_named(list(first[name]), SYNONYMS["label"])
        ]
        # One person's labels are all different, and several people's are not.
        repeating = [name for name in lists if any(map(_has_repeats, table[name].head(1000)))]
        column = holder or voters or column_named([*lists, *objects], _VOTES)
        if column := column or column_named([*by_person, *repeating], SYNONYMS["label"]):
            beside = [name for name in lists if column == voters != holder and _lengths_match(table, name, column)]
            key = sheet.item or sheet.text
            numbered = table if key else table.assign(item=range(1, len(table) + 1))
            votes = (vote for row in numbered.to_dict("records") for vote in _votes(row, column, beside, sheet.source))  # type: ignore[arg-type]
            return unfolded(replace(sheet, table=records_frame(votes, sheet.source)))
    for name in objects:
        if column_named([name], (*_VOTES, *SYNONYMS["label"])) or rated_among(list(first[name])):
            inner = records_frame((cell if isinstance(cell, Mapping) else {} for cell in table[name]), sheet.source)
            outer = table.drop(columns=name).rename(columns={key: own_name(key) for key in inner.columns})
            return replace(sheet, table=pd.concat([outer, inner.set_axis(table.index)], axis="columns"))
    return sheet


def _votes(row: Record, column: str, beside: list[str], source: str) -> Iterator[Record]:
    about, held = {key: value for key, value in row.items() if key != column}, row[column]
    if isinstance(held, Mapping) and rated_among(list(held)):  # A list of ratings for each emotion.
        lists = {name: each if isinstance(each, list) else [each] for name, each in held.items()}
        if len(set(map(len, lists.values()))) > 1:
            raise EmoLabelError(f"The lists under {column} in {source} differ in length. Write null for a gap.")
        held = [dict(zip(lists, marks, strict=True)) for marks in zip(*lists.values(), strict=True)]
    elif isinstance(held, Mapping):
        held = [{"annotator": person, **_as_record(vote)} for person, vote in held.items()]
    for place, vote in enumerate(held if isinstance(held, list) else ()):
        if beside:
            own = {_singular(name): row[name][place] for name in beside}
            yield {key: value for key, value in about.items() if key not in beside} | own
        else:
            # The item keeps its id, and its own label gives way to the vote's.
            own = {"annotation_id" if key == "id" else key: value for key, value in _as_record(vote).items()}
            answer = column_named(list(own), SYNONYMS["label"]) or rated_among(list(own))
            hidden = [key for key in about if key in own or (answer and column_named([key], SYNONYMS["label"]))]
            yield {own_name(key) if key in hidden else key: value for key, value in about.items()} | own


def _as_record(vote: object) -> Record:
    return vote if isinstance(vote, Mapping) else {"label": vote}


def _singular(name: str) -> str:
    return "annotator" if column_named([name], _VOTERS) else "label" if column_named([name], _VOTES) else name


def _has_repeats(cell: object) -> bool:
    return isinstance(cell, list) and len(set(map(repr, cell))) < len(cell)


def _first_filled(cells: pd.Series) -> Any:
    return next((cell for cell in cells.head(1000) if isinstance(cell, list | Mapping) and cell), None)


def _lengths_match(table: pd.DataFrame, one: str, other: str) -> bool:
    pairs = zip(table[one], table[other], strict=True)
    return all(isinstance(own, list) and len(own) == len(theirs) for own, theirs in pairs if isinstance(theirs, list))
