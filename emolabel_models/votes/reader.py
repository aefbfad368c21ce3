"""The one reader of annotations: `read_votes` for the analyses, and `read_annotations` for a table to look at."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme, SchemeLike, as_scheme
from emolabel_models.files import read_text
from emolabel_models.phrases import listed, option
from emolabel_models.setups import ADJUDICATION
from emolabel_models.tables import read_sheets
from emolabel_models.tables.records import RECORD_SUFFIXES, read_records, records_frame
from emolabel_models.tables.workbook import WORKBOOK_SUFFIXES
from emolabel_models.votes.answers import collapse_cells, collapsed_scheme
from emolabel_models.votes.builder import DECISIONS, REPLACED, build_votes
from emolabel_models.votes.cells import MISSING, Codes, as_text, map_cells, named
from emolabel_models.votes.columns import LONG_TABLE, SYNONYMS
from emolabel_models.votes.items import check_one_text_an_item, join_tables
from emolabel_models.votes.layouts import to_long_tables
from emolabel_models.votes.layouts.flat_export import FROM_JSON
from emolabel_models.votes.layouts.sheet import Named, Sheet
from emolabel_models.votes.layouts.texts_file import split_off_texts, with_texts
from emolabel_models.votes.levels import level_column
from emolabel_models.votes.references import Reference, with_column, with_known_labels, with_reference
from emolabel_models.votes.repeats import FEWEST_REPEATS, with_one_answer_each
from emolabel_models.votes.tally import Tally
from emolabel_models.votes.votes import Votes

type Part = str | os.PathLike[str] | pd.DataFrame
type Source = Part | Sequence[Part] | Sequence[Mapping[str, Any]] | Votes
"""An export or a table, as a path or a frame; several of them; a list of tasks; or what `read_votes` returned."""


class ReadingOptions(TypedDict, total=False):
    """What every analysis passes on to `read_votes`, as `**reading`."""

    question: str | None
    item: str | None
    annotator: str | Sequence[str] | None
    label: str | None
    collapse: str | None


_TOTALS = re.compile(r"(totals?|grand total|sum|mean|average):?[-\d.,% ]*")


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

    Its `attrs["tally"]` accounts for every row that was read. A DataFrame's ids keep their type, and a file's are text.

    Args:
        source: An export or a table of votes, as a path or a DataFrame. Or a list of those, or of tasks.
        question: The control that holds the answer, where an export has several.
        scheme: A scheme, its name, or a list of labels. By default the labels come from the votes.
        item: The column that identifies an item.
        annotator: The column that says who voted, or a wide table's columns.
        label: The column of the answers, or the columns of the emotions, joined by commas.
        collapse: "petals" or "polarity", to reduce the labels to those.

    >>> table = read_annotations(pd.DataFrame({"id": [1, 2], "Ana": ["joy", "fear"], "Bo": ["Joy ", None]}))
    >>> table.to_numpy().tolist()
    [[1, 'Ana', 'joy'], [1, 'Bo', 'joy'], [2, 'Ana', 'fear']]
    """
    votes = read_votes(
        source, question=question, scheme=scheme, item=item, annotator=annotator, label=label, collapse=collapse
    )
    known = [name for name in LONG_TABLE[3:] if name in votes.source and name != "was_cancelled"]
    rest = votes.source[[*known, *votes.own_columns]].iloc[votes.rows].reset_index(drop=True)
    table = pd.concat([votes.to_frame(), rest], axis=1)
    if "lead_time" in table:
        table["lead_time"] = votes.seconds
    if "sampled" in table:
        table["sampled"] = votes.sampled
    if len(decided := np.flatnonzero(votes.decision != MISSING)):
        table = pd.concat([table, _decisions(votes, decided)], ignore_index=True)
    # Plain values only: to_parquet writes a frame's attrs as JSON.
    table.attrs = {"tally": votes.tally, "scheme": votes.scheme and votes.scheme.names, "collapse": votes.collapse}
    table.attrs["study"] = dict(votes.study)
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
    """What `read_annotations` reads, in the form that analyses work on. Read once, pass to each of them.

    Args:
        source: An export or a table of votes, as a path or a DataFrame. Or a list of those, or of tasks.
        question: The control that holds the answer, where an export has several.
        scheme: A scheme, its name, or a list of labels. By default the labels come from the votes.
        item: The column that identifies an item.
        annotator: The column that says who voted, or a wide table's columns.
        label: The column of the answers, or the columns of the emotions, joined by commas.
        collapse: "petals" or "polarity", to reduce the labels to those.
        seeds: Items whose label is known: a file or a table of item and label, a dict, a column or an annotator.
        gold: Labels to measure the annotators by, in any of the same forms.

    >>> read_votes(pd.DataFrame({"id": [1, 2], "Ana": ["joy", "fear"], "Bo": ["joy", None]}))
    3 votes by 2 annotators on 2 items
    """
    if isinstance(source, Votes) and (question or item or annotator or label):
        raise EmoLabelError("These votes have been read already. Name their columns in the call of read_votes.")
    if isinstance(source, Votes) and scheme is None and collapse is None:
        return with_reference(with_reference(source, "gold", gold), "seed", seeds)
    parts = source_parts(source)
    frames = [part for part in parts if isinstance(part, pd.DataFrame)]
    people = annotator if isinstance(annotator, str | None) else ",".join(annotator)
    sheets = list(map(_without_totals, _sheets(parts, Named(question, item, people, label))))
    scheme = frames[0].attrs.get("scheme") if scheme is None and len(frames) == len(parts) else scheme
    scheme = None if scheme is None else as_scheme(scheme)
    sheets, texts = split_off_texts(sheets)
    tables = to_long_tables(sheets)
    notes = [note for sheet in sheets for note in sheet.notes]
    votes = _build(tables, texts, scheme, collapse, frames, notes)
    if votes.tally.set_aside.get(REPLACED, 0) >= FEWEST_REPEATS:
        answers = [with_one_answer_each(table, sheet.source) for table, sheet in zip(tables, sheets, strict=True)]
        if sum(map(len, answers)) < sum(map(len, tables)):
            votes = _build(answers, texts, scheme, collapse, frames, notes)
    table = votes.source
    collapse = collapse or (frames[0].attrs.get("collapse") if len(frames) == len(parts) else None)
    from_frame = source.from_frame if isinstance(source, Votes) else bool(frames)
    study = frames[0].attrs.get("study", {}) if len(frames) == len(parts) == 1 else {}
    votes = replace(votes, collapse=collapse, from_frame=from_frame, study=study)
    votes = check_one_text_an_item(votes, item is not None or "task_id" in table)
    if gold is None and "gold" in table:
        votes = with_column(votes, "gold", "gold")
    votes = with_reference(votes, "gold", gold)
    if seeds is None and "seed" in table:
        return with_column(votes, "seed", "seed")
    return with_reference(votes, "seed", seeds)


def _build(
    tables: list[pd.DataFrame],
    texts: list[Sheet],
    scheme: Scheme | None,
    collapse: str | None,
    frames: list[pd.DataFrame],
    notes: list[str],
) -> Votes:
    table, matched = join_tables(tables)
    table = with_known_labels(with_texts(table, texts), None if collapse else scheme)
    notes = [*notes, *matched, *(note for each in (*tables, table) for note in each.attrs.get("notes", ()))]
    if collapse and "label" not in table:
        raise EmoLabelError(f"Intensities and ratings cannot be collapsed. Leave out {option('collapse')}.")
    if collapse:
        columns = [name for name in ("label", "seed", "gold", "shown", "suggested") if name in table]
        scheme = collapsed_scheme(collapse)
        table = table.assign(**{name: collapse_cells(table[name], collapse) for name in columns})
    return build_votes(table, scheme, _tally(len(table), frames, notes))


def source_parts(source: Source) -> list[Path | pd.DataFrame]:
    """The files and frames that a `source` is made of."""
    if isinstance(source, Votes):
        return [read_annotations(source)]
    parts = [source] if isinstance(source, str | os.PathLike | pd.DataFrame) else list(source)
    if not parts:
        raise EmoLabelError("No file was given. Name an export or a table of votes.")
    if len(records := [part for part in parts if isinstance(part, Mapping)]) == len(parts):
        return [records_frame(records, "The list")]
    known = [part for part in parts if isinstance(part, str | os.PathLike | pd.DataFrame)]
    if len(known) < len(parts) or isinstance(source, Mapping | pd.Series):
        raise EmoLabelError("Give a path, a list of tasks, or a DataFrame with a row for each vote or for each item.")
    return [part if isinstance(part, pd.DataFrame) else Path(part) for part in known]


def _sheets(parts: Sequence[Path | pd.DataFrame], named: Named) -> Iterator[Sheet]:
    stems = [part.stem for part in parts if isinstance(part, Path)]
    usual = [name for column in ("item", "annotator", "label", "text") for name in SYNONYMS[column]]
    for part in parts:
        if isinstance(part, pd.DataFrame):
            yield Sheet(_with_index_as_columns(part), named, "The table")
            continue
        tables = _read_file(part, [*filter(None, (named.item, named.annotator, named.label)), *usual])
        notes = [f"Read the sheets {listed(tables)} of {part.name}."] if len(tables) > 1 else []
        owner = None if len(parts) == 1 else part.stem if stems.count(part.stem) == 1 else str(part)
        for name, table in tables.items():
            numbered = table.set_axis(pd.RangeIndex(1, len(table) + 1))
            yield Sheet(numbered, named, part.name, name if len(tables) > 1 else owner, notes.copy())


def _read_file(path: Path, expected: list[str]) -> dict[str, pd.DataFrame]:
    """JSON keeps its lists and objects, whatever the file is called."""
    suffix = path.suffix.lower()
    text = "" if suffix in (".csv", ".tsv", *WORKBOOK_SUFFIXES) else read_text(path)
    if not re.match(r"\s*\S" if suffix in RECORD_SUFFIXES else r"\s*[\[{]", text):
        return read_sheets(path, expected)
    records = list(read_records(text, path.name).values())
    if len(records) == 1 and isinstance(page := records[0].get("tasks"), list):  # As the API lists them.
        records = [task for task in page if isinstance(task, dict)]
    table = records_frame(records, path.name)
    table.attrs[FROM_JSON] = True
    return {"": table}


def _with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    names = enumerate(frame.index.names)
    levels = {str(name): frame.index.get_level_values(place) for place, name in names if name and name not in frame}
    return frame.rename(columns=str).rename_axis([None] * frame.index.nlevels).assign(**levels)


def _without_totals(sheet: Sheet) -> Sheet:
    table = sheet.table
    if len(table) < 2 or not _TOTALS.fullmatch(label_key(" ".join(map(as_text, table.iloc[-1])))):
        return sheet
    note = f"The last row of {sheet.source} holds totals, and is left out."
    return replace(sheet, table=table.iloc[:-1], notes=[*sheet.notes, note])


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
    table = table.drop(columns=["was_cancelled", "lead_time"], errors="ignore").assign(item=votes.item_ids(decided))
    if levels := votes.levels:
        columns = [level_column(levels.kind, name) for name in levels.names]
        return table.assign(**dict(zip(columns, levels.decision[:, decided], strict=True)))
    return table.assign(label=named(votes.decision[decided], votes.answers.names))
