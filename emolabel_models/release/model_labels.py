"""Finished labels, as `emolabel label` writes them: telling them from votes, and adding them to the people's."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from emolabel_config.answer import NO_EMOTION, split_labels
from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.budget.corpus import row_ids
from emolabel_models.confidence.consensus import Consensus
from emolabel_models.phrases import listed
from emolabel_models.tables import TEXT_COLUMNS, read_table
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import MISSING, cell_texts
from emolabel_models.votes.columns import SYNONYMS
from emolabel_models.votes.layouts.task_export import text_column
from emolabel_models.votes.references import matching_items

MODEL = "model"
COLUMNS = ("item", "text", "label", "confidence", "decided_by")
_EXPECTED = ("label", "decided_by", *TEXT_COLUMNS)

type Part = Path | pd.DataFrame


def split_off_labels(parts: Sequence[Part]) -> tuple[list[Part], pd.DataFrame]:
    """The `parts` that hold votes, and the rows of any with a `decided_by` column that are no one's vote."""
    votes, labels = list[Part](), [pd.DataFrame(columns=COLUMNS, dtype=str)]
    for part in parts:
        table = part if isinstance(part, pd.DataFrame) else pd.DataFrame()
        if isinstance(part, Path):
            with suppress(EmoLabelError):  # The reader of votes knows more forms, and says what is wrong.
                table = read_table(part, _EXPECTED)
        headings = {column_named(table, [name]): name for name in ("label", "decided_by")}
        if None in headings:
            votes.append(part)
            continue
        table = table.rename(columns=headings)
        # Beside a confidence, a column such as `email` or `user` is about the text's author.
        if column_named(table, ["annotator"] if column_named(table, ["confidence"]) else SYNONYMS["annotator"]):
            by_model = cell_texts(table["decided_by"]).map(label_key) == MODEL
            votes.append(table[~by_model].drop(columns="decided_by"))
            table = table[by_model]
        labels.append(_standard(table))
    return votes, pd.concat(labels, ignore_index=True).fillna("")


def with_model_labels(items: pd.DataFrame, consensus: Consensus, labels: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The consensus' `items`, then those `labels` that nobody voted on. And how many of the model's gave way."""
    votes = consensus.ranks.votes
    if not len(labels):
        return items, 0
    if votes.levels:
        raise EmoLabelError(f"A model's labels cannot join {votes.kind}. Release the votes alone.")
    place = matching_items(votes, labels[["item", "text"]], "the labels")
    by_people = (labels["decided_by"] != MODEL).to_numpy()
    if by_people.any() and (place[by_people] == MISSING).all():
        raise EmoLabelError(
            f"The labels and the votes (on {listed(votes.items, 3)}) share no id and no text. "
            "Give the votes that the labels were made from, and name the ids' column item in both."
        )
    if (items["text"] == "").all():
        items = items.assign(text=labels["text"].groupby(place).first().reindex(items.index, fill_value=""))
    # The labels carry the user's own columns, which votes that came back from Label Studio may have lost.
    own = labels[labels.columns.difference(items.columns)].groupby(place).first()
    added = labels[place == MISSING]
    chosen = {answer: split_labels(answer, votes.answers.labels) for answer in added["label"].unique()}
    given = {label for answer in chosen.values() for label in answer}
    # With no scheme, a label may be one that nobody happened to choose.
    if (strangers := given - {*votes.answers.labels, NO_EMOTION}) and (votes.scheme or strangers == given):
        raise EmoLabelError(f"No annotator had the model's labels {listed(sorted(strangers))}. Use the same in both.")
    answers = added["label"].tolist()
    ticks = {name: [int(name in chosen[answer]) for answer in answers] for name in consensus.names}
    overruled = int(((place != MISSING) & (labels["decided_by"] == MODEL)).sum())
    joined = pd.concat([items.join(own), added.assign(**ticks, votes=0)], ignore_index=True)
    return joined, overruled


def _standard(table: pd.DataFrame) -> pd.DataFrame:
    table = table.apply(cell_texts)
    text = column_named(table, TEXT_COLUMNS) or text_column(table.drop(columns=["label", "decided_by"]))
    if text is None:
        raise EmoLabelError(
            f"{table.attrs.get('source', 'The table of labels')} has no text column (found: {listed(table.columns)}). "
            "Name that column text."
        )
    return table.assign(
        item=row_ids(table, None, table[text].tolist())[0],
        text=table[text],
        label=table["label"].str.strip(),
        confidence=table[sure].str.replace(",", ".") if (sure := column_named(table, ["confidence"])) else "",
        decided_by=table["decided_by"].map(label_key),
    )
