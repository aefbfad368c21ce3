"""All that a study's files hold: its texts, seeds, gold labels and sentences for training."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import rows_of
from emolabel_models.rankers.labelled import in_scheme
from emolabel_models.studies.item_files import ID_COLUMNS, KEY, item_key, keyed, read_items
from emolabel_models.studies.study_file import Study
from emolabel_models.tables import TEXT_COLUMNS, find_column, read_table
from emolabel_models.tables.columns import column_named

_LABEL_COLUMNS = ("label", "emotion", "gold", "seed")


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


def read_material(study: Study) -> Material:
    """Read every file that the study file names, except the rankers' own."""
    rows, columns, notes = read_items(study)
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

    items = pd.concat(parts).drop_duplicates(KEY).set_index(KEY).drop(columns="label", errors="ignore")
    # An id from another file is kept only where no text has it.
    items["item"] = items["item"].where(~items["item"].duplicated(), items.index.to_series())
    repeated_ids = rows["item"][~rows["item"].isin(items["item"])].unique().tolist()
    return Material(items.fillna(""), texts, gold, seeds, practice, repeated_ids, columns, notes)


def _labels_by_key(rows: pd.DataFrame, column: str, path: Path, notes: list[str]) -> dict[str, str]:
    labelled = rows[rows[column] != ""].drop_duplicates([KEY, column])
    if (clash := labelled[KEY].duplicated(keep=False)).any():
        notes.append(f"Not trusted, for giving one text different labels: {rows_of(labelled.index[clash], path.name)}.")
    return dict(zip(labelled[KEY][~clash].tolist(), labelled[column][~clash].tolist(), strict=True))


def _read_labelled_items(path: Path, study: Study, texts: pd.DataFrame) -> pd.DataFrame:
    """A file of labels, each for a text of its own or for one of `texts`, named by its id or its words."""
    own = [name for name in (study.text_column, study.id_column, study.context_column) if name]
    table = read_table(path, (*TEXT_COLUMNS, *ID_COLUMNS, *_LABEL_COLUMNS, *own))
    label_column = column_named(table, _LABEL_COLUMNS) or find_column(table, "label")
    labels = in_scheme(table[label_column], study.scheme, path.name, "Correct them or remove their rows.")
    table = table[labels != ""]
    if table.empty:
        raise EmoLabelError(f"{path} has no labels. Fill them in, or remove its line from the study file.")

    def cells(*names: str | None) -> pd.Series[str]:
        column = column_named(table, [name for name in names if name])
        return table[column].str.strip() if column else pd.Series("", index=table.index, dtype=str)

    contexts = cells(study.context_column, "context") if study.has_context else None
    items = keyed(cells(study.text_column, *TEXT_COLUMNS), contexts, path)
    ids = cells(study.id_column, *ID_COLUMNS)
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


def _check_seeds_blend_in(seeds: pd.DataFrame, texts: pd.DataFrame, study: Study) -> None:
    bare = seeds[~seeds[KEY].isin(texts[KEY]) & (seeds["context"] == "")]
    if study.seeds and len(bare) and (texts["context"] != "").mean() > 0.5:
        raise EmoLabelError(
            f"seeds: most texts show a context, so seeds without one would stand out. "
            f"Add a {study.context_column} cell to {rows_of(bare.index, study.seeds.name)}."
        )
