"""One file of texts as a table of items: each with a key, an id, and any label that the file gives."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import rows_of
from emolabel_models.rankers.labelled import in_scheme
from emolabel_models.studies.shuffling import fingerprint
from emolabel_models.studies.study_file import NO_COLUMN, Study
from emolabel_models.tables import find_column, read_texts
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.votes.columns import LONG_TABLE, SYNONYMS, own_name

MAX_TEXTS = 1_000_000
MAX_CHARACTERS = 100_000
ID_COLUMNS = ("item", "id")
LABEL_COLUMNS = ("gold", "gold_label", "label", "emotion")
KEY, BATCH = "emolabel_key", "emolabel_batch"
"""Columns for our own use, which no output has."""
STUDY_COLUMNS = ("context", "text_set", "flag")
"""What a study adds to the long table's columns."""

_TAKEN_NAMES = frozenset(map(column_key, (*LONG_TABLE, *SYNONYMS["was_cancelled"], *STUDY_COLUMNS, KEY, BATCH)))


def item_key(text: str, context: str = "") -> str:
    """What names a text wherever it goes. The letter keeps spreadsheets from reading it as a number.

    >>> item_key("Good  day ") == item_key("Good day") != item_key("GOOD DAY")
    True
    """
    return "t" + fingerprint(*(" ".join(unicodedata.normalize("NFC", part).split()) for part in (text, context)))


def read_items(study: Study) -> tuple[pd.DataFrame, dict[str, str | None], list[str]]:
    """A row for each text, repeats included: `KEY`, `item`, `text`, `context`, `gold`, the user's columns.

    Also which columns were taken for what, and notes.
    """
    table, text_column = read_texts(study.texts, study.text_column, "text_column in the study file")
    if len(table) > MAX_TEXTS:
        raise EmoLabelError(f"{study.texts} has {len(table):,} rows, and a study takes {MAX_TEXTS:,}. Split it.")
    blank = table[text_column].str.strip() == ""
    notes = list(table.attrs.get("notes", ()))
    if blank.any():
        notes.append(f"Left out for having no text: {rows_of(table.index[blank], study.texts.name)}.")
    table = table[~blank]
    if table.empty:
        raise EmoLabelError(f"{study.texts} has no texts. Add some, one to a row.")
    others = table.drop(columns=text_column)
    context_column = _column(others, study.context_column, (), "context_column")
    id_column = _column(others, study.id_column, ID_COLUMNS, "id_column")
    gold_column = _column(others, study.gold_column, LABEL_COLUMNS, "gold_column")
    if gold_column and not study.gold_column and not any(map(study.scheme.find, table[gold_column].unique())):
        if table[gold_column].str.strip().any():
            notes.append(f"The {gold_column} column holds none of the scheme's labels, so it is not taken as gold.")
        gold_column = None

    items = keyed(table[text_column], table[context_column] if context_column else None, study.texts)
    items["item"] = _ids(table[id_column], items[KEY], study.texts) if id_column else items[KEY]
    items["gold"] = ""
    if gold_column:
        fix = "Correct them, or set `gold_column: none` in the study file."
        items["gold"] = in_scheme(table[gold_column], study.scheme, study.texts.name, fix)
    for name in others.columns:
        if column_key(name) not in _TAKEN_NAMES:
            items[name] = others[name]
        elif name not in (context_column, id_column, gold_column):
            items[own_name(name)] = others[name]
    return items, {"text": text_column, "id": id_column, "gold": gold_column, "context": context_column}, notes


def keyed(texts: pd.Series[str], contexts: pd.Series[str] | None, path: Path) -> pd.DataFrame:
    """Texts and their contexts, stripped, with their keys."""
    items = pd.DataFrame({"text": texts.str.strip(), "context": "" if contexts is None else contexts.str.strip()})
    if (long := items["text"].str.len() + items["context"].str.len() > MAX_CHARACTERS).any():
        raise EmoLabelError(
            f"A text can have {MAX_CHARACTERS:,} characters. Shorten {rows_of(items.index[long], path.name)}."
        )
    items[KEY] = list(map(item_key, items["text"].tolist(), items["context"].tolist(), strict=True))
    return items


def _column(table: pd.DataFrame, named: str | None, usual: Sequence[str], key: str) -> str | None:
    if named is None:
        return column_named(table, usual)
    return None if named.lower() == NO_COLUMN else find_column(table, named, option=f"{key} in the study file")


def _ids(ids: pd.Series[str], keys: pd.Series[str], path: Path) -> pd.Series[str]:
    ids = ids.str.strip()
    ids = ids.where(ids != "", keys)
    distinct = pd.DataFrame({"id": ids, KEY: keys}).drop_duplicates()["id"]
    if (repeated := distinct[distinct.duplicated()]).size:
        first = repeated.iloc[0]
        raise EmoLabelError(
            f"The id {first!r} is on different texts, in {rows_of(ids.index[ids == first], path.name)}. "
            "Give each its own, or set `id_column: none` in the study file."
        )
    return ids
