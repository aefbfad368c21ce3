"""The one reader of annotations."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike, as_scheme
from emolabel_models.setups import ADJUDICATION
from emolabel_models.votes.cells import MISSING, Codes, map_cells, named
from emolabel_models.votes.cleaning import DECISIONS, clean
from emolabel_models.votes.collapsing import collapse_cells, collapsed_scheme
from emolabel_models.votes.columns import LONG_TABLE, Layout
from emolabel_models.votes.files import read_rows
from emolabel_models.votes.joining import check_one_text_an_item, join_tables
from emolabel_models.votes.references import Reference, with_column, with_reference
from emolabel_models.votes.tally import Tally
from emolabel_models.votes.votes import Votes

type Part = str | os.PathLike[str] | pd.DataFrame
type Source = Part | Sequence[Part] | Sequence[Mapping[str, Any]] | Votes
"""An export or a table, as a path or a frame; several of them; a list of tasks; or what `read_votes` returned."""


def read_annotations(
    source: Source,
    *,
    question: str | None = None,
    scheme: SchemeLike | None = None,
    item: str | None = None,
    annotator: str | Sequence[str] | None = None,
    label: str | None = None,
    collapse: str | None = None,
) -> pd.DataFrame:
    """The long table: a row for each item and annotator, with their latest answer.

    Reads Label Studio's JSON, JSON-MIN, CSV and TSV exports, and long or wide tables. `question` names the
    answer control, and `item`, `annotator` and `label` name columns, where they cannot be told. `collapse`
    is "petals" or "polarity". The result's `attrs["tally"]` accounts for every row that was read.

    >>> table = read_annotations(pd.DataFrame({"id": [1, 2], "Ana": ["joy", "fear"], "Bo": ["Joy ", None]}))
    >>> table.to_numpy().tolist()
    [['1', 'Ana', 'joy'], ['1', 'Bo', 'joy'], ['2', 'Ana', 'fear']]
    """
    votes = read_votes(
        source, question=question, scheme=scheme, item=item, annotator=annotator, label=label, collapse=collapse
    )
    known = [name for name in LONG_TABLE[3:] if name in votes.source and name != "was_cancelled"]
    rest = votes.source[[*known, *votes.own_columns]].iloc[votes.rows].reset_index(drop=True)
    table = pd.concat([votes.to_frame(), rest], axis=1)
    if "lead_time" in table:
        table["lead_time"] = votes.seconds
    if len(decided := np.flatnonzero(votes.decision != MISSING)):
        table = pd.concat([table, _decisions(votes, decided)], ignore_index=True)
    # Plain values only: to_parquet writes a frame's attrs as JSON.
    table.attrs = {"tally": votes.tally, "scheme": votes.scheme and votes.scheme.names, "collapse": votes.collapse}
    return table


def read_votes(
    source: Source,
    *,
    question: str | None = None,
    scheme: SchemeLike | None = None,
    item: str | None = None,
    annotator: str | Sequence[str] | None = None,
    label: str | None = None,
    collapse: str | None = None,
    seeds: Reference | None = None,
    gold: Reference | None = None,
) -> Votes:
    """What `read_annotations` reads, in the form that analyses work on. Read once, pass to each of them."""
    if isinstance(source, Votes) and scheme is None and collapse is None:
        return with_reference(with_reference(source, "gold", gold), "seed", seeds)
    parts = _parts(source)
    frames = [part for part in parts if isinstance(part, pd.DataFrame)]
    people = annotator if isinstance(annotator, str | None) else ",".join(annotator)
    read = list(read_rows(parts, Layout(question, item, people, label)))
    table, notes = join_tables([table for table, _ in read])
    notes = [*(note for _, part_notes in read for note in part_notes), *notes]
    if collapse:
        columns = [name for name in ("label", "seed", "gold", "shown", "suggested") if name in table]
        scheme = collapsed_scheme(collapse)
        table = table.assign(**{name: collapse_cells(table[name], collapse) for name in columns})
    elif len(frames) == len(parts):
        scheme, collapse = frames[0].attrs.get("scheme") if scheme is None else scheme, frames[0].attrs.get("collapse")
    votes = clean(table, None if scheme is None else as_scheme(scheme), _tally(len(table), frames, notes))
    votes = check_one_text_an_item(replace(votes, collapse=collapse), item is not None or "task_id" in table)
    if gold is None and "gold" in table:
        votes = with_column(votes, "gold", "gold")
    votes = with_reference(votes, "gold", gold)
    if seeds is None and "seed" in table:
        return with_column(votes, "seed", "seed")
    return with_reference(votes, "seed", seeds)


def _parts(source: Source) -> list[Path | pd.DataFrame]:
    if isinstance(source, Votes):
        return [read_annotations(source)]
    parts = [source] if isinstance(source, str | os.PathLike | pd.DataFrame) else list(source)
    if not parts:
        raise EmoLabelError("No file was given. Name an export or a table of votes.")
    if all(isinstance(part, Mapping) for part in parts):
        return [pd.DataFrame(parts, dtype=object)]
    known = [part for part in parts if isinstance(part, str | os.PathLike | pd.DataFrame)]
    if len(known) < len(parts) or isinstance(source, Mapping | pd.Series):
        raise EmoLabelError("Give a path, a list of tasks, or a DataFrame with a row for each vote or for each item.")
    return [part if isinstance(part, pd.DataFrame) else Path(part) for part in known]


def _tally(rows: int, frames: list[pd.DataFrame], notes: list[str]) -> Tally:
    """A frame that we cleaned earlier keeps its account, unless rows have since been added or removed."""
    set_aside: Counter[str] = Counter()
    for frame in frames:
        earlier, notes = frame.attrs.get("tally"), [*frame.attrs.get("notes", ()), *notes]
        if isinstance(earlier, Tally) and earlier.used + earlier.set_aside.get(DECISIONS, 0) == len(frame):
            set_aside.update({reason: count for reason, count in earlier.set_aside.items() if reason != DECISIONS})
            notes = [*earlier.notes, *notes]
    return Tally(rows + set_aside.total(), set_aside, tuple(dict.fromkeys(notes)))


def _decisions(votes: Votes, decided: Codes) -> pd.DataFrame:
    rows = np.flatnonzero(map_cells(votes.source["setup"], lambda cell: cell.strip().casefold() == ADJUDICATION, bool))
    row_of = dict(zip(votes.item_rows[rows].tolist(), rows.tolist(), strict=True))
    table = votes.source.iloc[[row_of[item] for item in decided.tolist()]]
    labels = named(votes.decision[decided], votes.answers.names)
    table = table.drop(columns=["was_cancelled", "lead_time"], errors="ignore")
    return table.assign(item=named(decided, votes.items), label=labels)
