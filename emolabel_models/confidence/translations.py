"""What is a translation's label? `project_labels` carries over that of its original."""

import os
from pathlib import Path

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.confidence.consensus import Consensus
from emolabel_models.phrases import listed, option
from emolabel_models.tables import read_table
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import identifier, map_cells
from emolabel_models.votes.columns import SYNONYMS, chosen_column, own_name


def project_labels(
    consensus: Consensus, translations: str | os.PathLike[str] | pd.DataFrame, by: str | None = None
) -> pd.DataFrame:
    """The translations' rows and columns, with the `label`, `confidence` and `source_text` of their originals.

    A translation whose original has no label keeps its row, with none.

    Args:
        consensus: The result of `find_consensus`.
        translations: A file or a DataFrame with a row for each translation.
        by: The id that the two share: one of the user's own columns, or else the column of the translations
            that holds the item.
    """
    name = "The translations" if isinstance(translations, pd.DataFrame) else Path(translations).name
    if not isinstance(translations, pd.DataFrame):
        translations = read_table(translations, expected=(by,) if by else (*SYNONYMS["item"], *SYNONYMS["text"]))
    theirs = chosen_column(translations, by, name) if by else column_named(translations, SYNONYMS["item"])
    if theirs is None:
        raise EmoLabelError(
            f"{name} has no item column (found: {listed(translations.columns)}). Name it with {option('by')}."
        )
    ours = column_named(consensus.items, [own_name(theirs), theirs]) or "item"
    originals = consensus.items[["label", "confidence", "text", *consensus.names]]
    originals = originals.rename(columns={"text": "source_text"})
    originals.index = pd.Index(map_cells(consensus.items[ours], identifier))
    originals = originals[originals.index != ""]
    if originals.index.has_duplicates:
        repeated = originals.index[originals.index.duplicated()][0]
        raise EmoLabelError(f"Several items have the {ours} {repeated}. Name a unique id with {option('by')}.")
    found = originals.reindex(map_cells(translations[theirs], identifier)).reset_index(drop=True)
    if len(originals) and found["label"].isna().all():
        raise EmoLabelError(
            f"No {theirs} in {name} matches a labelled item (such as {listed(originals.index[:3])}). "
            f"Name the shared id with {option('by')}."
        )
    kept = translations.rename(columns={column: own_name(column) for column in found.columns})
    return pd.concat([kept.reset_index(drop=True), found], axis=1)
