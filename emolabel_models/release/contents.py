"""What goes into a release: the final and soft labels of each item, and each rater's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.confidence.consensus import Consensus, find_consensus
from emolabel_models.files import FilePath
from emolabel_models.phrases import listed
from emolabel_models.release.model_labels import COLUMNS, split_off_labels, with_model_labels
from emolabel_models.report.pseudonyms import with_pseudonyms
from emolabel_models.studies.study_file import StudyFile
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.builder import NoVotesError
from emolabel_models.votes.cells import cell_texts, code_names, ratio, totals
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.reader import Source, read_votes, source_parts
from emolabel_models.votes.suggestions import read_suggestions
from emolabel_models.votes.votes import Votes

_ADDED_LATER = ("split", "source_item")


@dataclass(frozen=True, eq=False)
class Contents:
    items: pd.DataFrame
    """The columns that are published. The items with votes come first, in the votes' order of them."""
    own_columns: list[str]
    consensus: Consensus | None
    """Under pseudonyms. None where there are only finished labels."""
    cast: Votes | None
    """Its votes with the training rounds, whose practice the effects allow for."""
    study: StudyFile | None
    people: list[str]
    """The names that must not get out."""
    key: pd.DataFrame
    left_out: dict[str, int]

    @property
    def votes(self) -> Votes | None:
        return self.consensus.ranks.votes if self.consensus else None

    @property
    def names(self) -> tuple[str, ...]:
        """The columns of the emotions or scales."""
        return self.consensus.names if self.consensus else ()

    @property
    def labels(self) -> Sequence[str]:
        if not (votes := self.votes):
            return sorted(self.items["label"].unique())
        return votes.levels.names if votes.levels else votes.answers.labels

    @property
    def has_parts(self) -> bool:
        """Whether items such as `12#0` are parts of one task."""
        return bool(self.votes and "task_id" in self.votes.source)

    def answers(self, released: pd.DataFrame) -> pd.DataFrame | None:
        """Each vote, by the `released` items' ids and in their order, which hides the order of the work."""
        if not (votes := self.votes):
            return None
        table = votes.to_frame().rename(columns={"annotator": "rater"})
        if (shown := read_suggestions(votes).shown).any():
            table["saw_suggestions"] = shown
        if votes.sampled.any():
            table["sampled"] = votes.sampled
        place = np.argsort(released.index)[votes.item]
        table = table.assign(**{name: released[name].to_numpy()[place] for name in ("item", "split")})
        if votes.levels and votes.levels.whole:
            table = table.astype(dict.fromkeys(table.select_dtypes(float), "Int64"))
        return table.set_axis(place).rename_axis("place").sort_values(["place", *table.columns[1:]])


def gather(
    source: Source, columns: str | Sequence[str], key: FilePath | None, study: StudyFile | None, **reading: Any
) -> Contents:
    """Read a release's source. The arguments are those of `write_release`."""
    parts, labels = split_off_labels([] if isinstance(source, Votes) else source_parts(source))
    items, left_out = labels[labels["label"] != ""], {"texts with no label": int((labels["label"] == "").sum())}
    people = [*study.annotators, *filter(None, [study.adjudicator])] if study else []
    own, votes, consensus, pseudonyms = list(labels.columns.drop(list(COLUMNS))), None, None, pd.DataFrame()
    if parts or isinstance(source, Votes):
        votes = replace(read_votes(source if isinstance(source, Votes) else parts, **reading), from_frame=False)
        people += [] if votes.anonymous else code_names(votes.source["annotator"])[1]
        if votes.in_training.all():
            raise NoVotesError("All answers so far are from training rounds, so there is nothing to release.")
        votes, pseudonyms = with_pseudonyms(votes, key)
        consensus = find_consensus(votes)
        if taken := {"sampled", *_ADDED_LATER}.intersection(consensus.names):
            raise EmoLabelError(f"A release has a column of its own named {min(taken)}. Rename that label.")
        theirs = ("gold", *votes.own_columns, *map(own_name, votes.own_columns))
        own += [name for name in theirs if name in consensus.items]
        items, overruled = with_model_labels(_with_shares(consensus), consensus, items)
        left_out["labels of the model for texts that people labelled"] = overruled
    if not len(items):
        raise NoVotesError("No text has a label yet, so there is nothing to release.")
    named = [name.strip() for name in columns.split(",") if name.strip()] if isinstance(columns, str) else columns
    items, own = _published(items, own, [*["context"] * bool(study and study.has_context), *named], consensus)
    left_out = {what: count for what, count in left_out.items() if count}
    return Contents(items, own, consensus, votes, study, people, pseudonyms, left_out)


def _with_shares(consensus: Consensus) -> pd.DataFrame:
    """Its items, with the soft labels that it gives only for the other kinds of answer."""
    votes, size, columns = consensus.ranks.votes, len(consensus.items), dict[str, Any]()
    if votes.kind == "one":
        for code, label in enumerate(votes.answers.labels):
            share = ratio(totals(votes.item, votes.answer == code, size), totals(votes.item, size=size))
            columns[f"{label}_share"] = share.round(4)
    if votes.sampled.any():
        columns["sampled"] = totals(votes.item, votes.sampled, size) > 0
    return pd.concat([consensus.items.drop(columns=list(columns), errors="ignore"), pd.DataFrame(columns)], axis=1)


def _published(
    items: pd.DataFrame, own: list[str], wanted: Sequence[str], consensus: Consensus | None
) -> tuple[pd.DataFrame, list[str]]:
    """The items with our own columns and the `wanted` ones of the user's `own`, and the names that those then have."""
    ours = [name for name in COLUMNS if name != "text" or (items["text"] != "").any()]
    if consensus:
        votes = consensus.ranks.votes
        rated = votes.levels.names if votes.levels else votes.answers.labels
        soft = [f"{name}_{what}" for what in ("mean" if votes.levels else "share", "share") for name in rated]
        ours += [name for name in dict.fromkeys(("votes", "sampled", *consensus.names, *soft)) if name in items]
    table = items[ours].assign(confidence=pd.to_numeric(items["confidence"], errors="coerce"))
    if "sampled" in table:
        table["sampled"] = table["sampled"].eq(True)
    own, theirs = [name for name in dict.fromkeys(own) if name not in ours], {}
    for name in wanted:
        if (column := column_named(own, [name, own_name(name)])) is None:
            raise EmoLabelError(
                f"{name} is no column of your own that describes the items. "
                + (f"Name any of {listed(own)}." if own else "These votes have none.")
            )
        taken = column in _ADDED_LATER
        theirs[own_name(column) if taken else column] = cell_texts(items[column])
    return table.assign(**theirs).reset_index(drop=True), list(theirs)
