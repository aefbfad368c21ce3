"""All that a study's files hold: its texts, seeds, gold labels and sentences for training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import rows_of
from emolabel_models.rankers.labelled import ranker_inputs
from emolabel_models.studies.keys import item_key
from emolabel_models.studies.known_answers import answer_cells, cells_from_columns, is_answer
from emolabel_models.studies.study_file import NO_COLUMN, StudyFile
from emolabel_models.tables import TEXT_COLUMNS, find_column, read_table, read_texts
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.votes.columns import LONG_TABLE, SYNONYMS, own_name

MAX_TEXTS = 1_000_000
MAX_CHARACTERS = 100_000
KEY, BATCH = "emolabel_key", "emolabel_batch"
"""Columns for our own use, which no output has."""
STUDY_COLUMNS = ("context", "text_set", "flag")
"""What a study adds to the long table's columns."""

_ID_COLUMNS = ("item", "id")
_GOLD_COLUMNS = ("gold", "gold_label")
_LABEL_COLUMNS = ("label", "emotion", "gold", "seed")
_TAKEN_NAMES = frozenset(map(column_key, (*LONG_TABLE, *SYNONYMS["was_cancelled"], *STUDY_COLUMNS, KEY, BATCH)))


@dataclass(frozen=True)
class Material:
    """Items go by key. One can be in several of the mappings."""

    items: pd.DataFrame
    """A row for each key: `item` (the id in outputs), `text`, `context`, then the user's columns."""
    texts: dict[str, str]
    """The texts to be labelled, in the file's order."""
    gold: dict[str, str]
    seeds: dict[str, str]
    practice: dict[str, str]
    """The labels of the items from which training rounds are drawn."""
    repeats: list[str]
    """The ids of rows that repeat another row's text."""
    columns: dict[str, str | None]
    """Which of the file's columns gave the `text`, `id`, `gold` and `context`."""
    notes: list[str]
    ranked_by: dict[str, str]
    """For each column that a setup ranks by, its heading in `items`."""

    def cells(self, key: str) -> dict[str, str]:
        """What the setups' columns say of the item with this `key`."""
        return {name: str(self.items.at[key, heading]) for name, heading in self.ranked_by.items()}

    def ranker_texts(self, keys: Sequence[str]) -> dict[str, str]:
        """By key, the texts of these `keys` as a ranker takes them."""
        keys = list(keys)
        rows = self.items.loc[keys, ["text", "context"]].assign(
            **{name: self.items.loc[keys, heading] for name, heading in self.ranked_by.items()}
        )
        return dict(zip(keys, ranker_inputs(rows["text"].tolist(), rows, "text", self.ranked_by), strict=True))


def read_material(study: StudyFile) -> Material:
    """Read every file that the study file names, except the rankers' own.

    Args:
        study: What `read_study` returned.
    """
    rows, columns, notes = _read_items(study)
    if (repeats := rows[KEY].duplicated()).any():
        notes.append(f"Left out for repeating an earlier text: {rows_of(rows.index[repeats], study.texts.name)}.")
    gold = _labels_by_key(rows, "gold", study.texts, notes)
    parts = [rows[~repeats].drop(columns="gold")]
    texts = dict(zip(parts[0][KEY].tolist(), parts[0]["text"].tolist(), strict=True))

    seeds: dict[str, str] = {}
    if study.seeds:
        parts.append(_read_labelled_items(study.seeds, study, rows))
        _check_seeds_blend_in(parts[-1], rows, study)
        seeds = _labels_by_key(parts[-1], "label", study.seeds, notes)
    practice = gold if study.training_rounds else {}
    if study.training_rounds and (source := study.training_texts or study.train):
        parts.append(_read_labelled_items(source, study, rows))
        practice = _labels_by_key(parts[-1], "label", source, [])

    items = parts[0]
    if len(parts) > 1:
        items = pd.concat(parts).drop_duplicates(KEY).drop(columns="label").fillna("")
        # An id from another file is kept only where no text has it.
        items["item"] = items["item"].where(~items["item"].duplicated(), items[KEY].to_numpy())
    repeated = rows["item"][repeats]
    repeated_ids = repeated[~repeated.isin(items["item"])].unique().tolist() if len(repeated) else []
    ranked_by = {name: _ranked_column(items, name, study) for name in study.ranker_columns}
    return Material(items.set_index(KEY), texts, gold, seeds, practice, repeated_ids, columns, notes, ranked_by)


def _ranked_column(items: pd.DataFrame, name: str, study: StudyFile) -> str:
    own = [column for column in items.columns if column not in ("text", "context", "item", KEY)]
    if (heading := column_named(own, [name, own_name(name)])) is None:
        raise EmoLabelError(f"setups: {study.texts.name} has no {name} column of its own to rank by. Name another.")
    return heading


def _read_items(study: StudyFile) -> tuple[pd.DataFrame, dict[str, str | None], list[str]]:
    """A row for each text, repeats included; which columns were taken for what; and notes."""
    table, text_column = read_texts(study.texts, study.text_column, "text_column in the study file")
    if len(table) > MAX_TEXTS:
        raise EmoLabelError(f"{study.texts} has {len(table):,} rows, and a study takes {MAX_TEXTS:,}. Split it.")
    texts, notes = _stripped(table[text_column]), list(table.attrs.get("notes", ()))
    if (blank := texts == "").any():
        notes.append(f"Left out for having no text: {rows_of(table.index[blank], study.texts.name)}.")
        table, texts = table[~blank], texts[~blank]
    if table.empty:
        raise EmoLabelError(f"{study.texts} has no texts. Add some, one to a row.")
    others = table.drop(columns=text_column)
    context_column = _column(others, study.context_column, (), "context_column")
    id_column = _column(others, study.id_column, _ID_COLUMNS, "id_column")
    machines = [heading for name in study.ranker_columns if (heading := column_named(others, [name]))]
    if column_named(machines, [study.gold_column or ""]):
        raise EmoLabelError(f"gold_column: a setup ranks by {study.gold_column}, so it is no gold. Remove the line.")
    gold_column = _gold_column(others.drop(columns=machines), study, notes)

    items = _keyed(texts, _stripped(table[context_column]) if context_column else None, study.texts)
    items["item"] = _ids(_stripped(table[id_column]), items[KEY], study.texts) if id_column else items[KEY]
    fix = "Correct them, or set `gold_column: none` in the study file."
    items["gold"] = answer_cells(table[gold_column], study.asked, study.texts.name, fix) if gold_column else ""
    levels = ("intensity_", "rating_") if study.answer in ("intensities", "ratings") else ()
    taken = _TAKEN_NAMES | {"sampled"} if study.design == "adaptive" else _TAKEN_NAMES
    clashing = [name for name in others.columns if column_key(name) in taken or name.startswith(levels)]
    own = others.drop(columns=[name for name in clashing if name in (context_column, id_column, gold_column)])
    items = pd.concat([items, own.rename(columns={name: own_name(name, own) for name in clashing})], axis="columns")
    return items, {"text": text_column, "id": id_column, "gold": gold_column, "context": context_column}, notes


def _stripped(cells: pd.Series[str]) -> pd.Series[str]:
    return pd.Series(list(map(str.strip, cells.tolist())), index=cells.index, dtype=str)


def _column(table: pd.DataFrame, named: str | None, usual: Sequence[str], key: str) -> str | None:
    if named is None:
        return column_named(table, usual)
    return None if named.lower() == NO_COLUMN else find_column(table, named, option=f"{key} in the study file")


def _gold_column(table: pd.DataFrame, study: StudyFile, notes: list[str]) -> str | None:
    """The one that the user named, or one whose name and values both fit. A `label` is often a machine's."""
    column = _column(table, study.gold_column, (*_GOLD_COLUMNS, "label", "emotion"), "gold_column")
    if column is None or study.gold_column:
        return column
    wordings = table[column].unique()
    fits, named_gold = (
        any(is_answer(each, study.asked) for each in wordings),
        column == column_named(table, _GOLD_COLUMNS),
    )
    if fits and not named_gold:
        notes.append(f"The {column} column is not taken as gold. If you trust it, add `gold_column: {column}`.")
    elif named_gold and not fits and any(map(str.strip, wordings)):
        notes.append(f"The {column} column holds none of the scheme's labels, so it is not taken as gold.")
    return column if fits and named_gold else None


def _keyed(texts: pd.Series[str], contexts: pd.Series[str] | None, path: Path) -> pd.DataFrame:
    items = pd.DataFrame({"text": texts, "context": "" if contexts is None else contexts})
    parts = [each.tolist() for each in (texts, contexts) if each is not None]
    if (long := np.sum([list(map(len, part)) for part in parts], axis=0) > MAX_CHARACTERS).any():
        raise EmoLabelError(
            f"A text can have {MAX_CHARACTERS:,} characters. Shorten {rows_of(items.index[long], path.name)}."
        )
    items[KEY] = list(map(item_key, *parts, strict=True))
    return items


def _ids(ids: pd.Series[str], keys: pd.Series[str], path: Path) -> pd.Series[str]:
    ids = ids.where(ids != "", keys)
    distinct = pd.DataFrame({"id": ids, KEY: keys})[ids.duplicated(keep=False)].drop_duplicates()["id"]
    if (repeated := distinct[distinct.duplicated()]).size:
        first = repeated.iloc[0]
        raise EmoLabelError(
            f"The id {first!r} is on different texts, in {rows_of(ids.index[ids == first], path.name)}. "
            "Give each its own, or set `id_column: none` in the study file."
        )
    return ids


def _labels_by_key(rows: pd.DataFrame, column: str, path: Path, notes: list[str]) -> dict[str, str]:
    labelled = rows[rows[column] != ""].drop_duplicates([KEY, column])
    if (clash := labelled[KEY].duplicated(keep=False)).any():
        notes.append(f"Not trusted, for giving one text different labels: {rows_of(labelled.index[clash], path.name)}.")
    return dict(zip(labelled[KEY][~clash].tolist(), labelled[column][~clash].tolist(), strict=True))


def _read_labelled_items(path: Path, study: StudyFile, texts: pd.DataFrame) -> pd.DataFrame:
    """A file of labels, each for a text of its own or for one of `texts`, named by its id or its words."""
    own = [name for name in (study.text_column, study.id_column, study.context_column) if name]
    table = read_table(path, (*TEXT_COLUMNS, *_ID_COLUMNS, *_LABEL_COLUMNS, *own))
    if (given := cells_from_columns(table, study.asked)) is None:
        given = table[column_named(table, _LABEL_COLUMNS) or find_column(table, "label")]
    labels = answer_cells(given, study.asked, path.name, "Correct them or remove their rows.")
    table = table[labels != ""]
    if table.empty:
        raise EmoLabelError(f"{path} has no labels. Fill them in, or remove its line from the study file.")

    def cells(*names: str | None) -> pd.Series[str]:
        column = column_named(table, [name for name in names if name])
        return table[column].str.strip() if column else pd.Series("", index=table.index, dtype=str)

    contexts = cells(study.context_column, "context") if study.has_context else None
    items = _keyed(cells(study.text_column, *TEXT_COLUMNS), contexts, path)
    ids = cells(study.id_column, *_ID_COLUMNS)
    if study.has_context:
        bare = texts.assign(bare=texts["text"].map(item_key)).drop_duplicates(KEY)
        by_words = bare.drop_duplicates("bare", keep=False).set_index("bare")[KEY]
        items[KEY] = items[KEY].map(by_words).fillna(items[KEY])
    by_id = texts.drop_duplicates("item").set_index("item")[KEY]
    items[KEY] = items[KEY].where(items["text"] != "", ids.map(by_id))
    if (unknown := items[KEY].isna()).any():
        raise EmoLabelError(
            f"There is no text for {rows_of(items.index[unknown], path.name)}. Give each a text column, "
            f"or an item column with its id in {study.texts.name}."
        )
    return items.assign(item=ids.where(ids != "", items[KEY]), label=labels)


def _check_seeds_blend_in(seeds: pd.DataFrame, texts: pd.DataFrame, study: StudyFile) -> None:
    bare = seeds[~seeds[KEY].isin(texts[KEY]) & (seeds["context"] == "")]
    if study.seeds and len(bare) and (texts["context"] != "").mean() > 0.5:
        raise EmoLabelError(
            f"seeds: most texts show a context, so seeds without one would stand out. "
            f"Add a {study.context_column} cell to {rows_of(bare.index, study.seeds.name)}."
        )
