"""A group's stored annotations, put through the offline library."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from emolabel_backend.learning.annotations import read_annotations_of
from emolabel_backend.learning.registration import STUDY_LABELS, StudyLabels
from emolabel_backend.learning.training import Labels
from emolabel_backend.serving.groups import Group
from emolabel_backend.serving.service import withheld_table
from emolabel_backend.state.interface import Change, Store
from emolabel_config.schemes import Scheme
from emolabel_models import Consensus, annotations_from_tasks, find_consensus
from emolabel_models.rankers import Examples
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.answers import SEPARATOR


@dataclass(frozen=True)
class GroupWork:
    scheme: Scheme
    votes: pd.DataFrame
    """The long table, without skips and without labels that the config no longer has."""
    given: StudyLabels
    tidying: list[Change]

    @property
    def seeds(self) -> dict[str, str] | None:
        return self.given.seeds or None

    @cached_property
    def consensus(self) -> Consensus | None:
        return find_consensus(self.votes, seeds=self.seeds, scheme=self.scheme) if len(self.votes) else None

    def labels(self) -> Labels:
        given = Examples.collect(
            self.scheme,
            [text for text, _ in self.given.examples],
            [label for _, label in self.given.examples],
        )
        if self.consensus is None:
            nothing = Examples.collect(self.scheme, [])
            return Labels(nothing, nothing, given)
        items = self.consensus.items
        is_seed = items["decided_by"] == "seed"
        voted = items.assign(confidence=items["confidence"] * items["item"].map(_best_voter(self.consensus)))
        return Labels(self._examples(voted[~is_seed]), self._examples(items[is_seed]), given)

    def _examples(self, items: pd.DataFrame) -> Examples:
        rows = items.assign(label=items["label"].map(lambda answer: _labels_in(self.scheme, answer))).explode("label")
        rows = rows.dropna(subset="label")
        return Examples.collect(self.scheme, rows["text"], rows["label"], rows["confidence"].fillna(0))


def read_group(store: Store, group: Group) -> GroupWork:
    question = group.recipe.question
    members = {project.uid: project for project in group.study.projects} if group.study else {}
    tables, tidying = [], []
    for uid in group.projects:
        stored = read_annotations_of(store, uid)
        tidying += stored.tidying()
        if stored.live:
            table = annotations_from_tasks(stored.live.values(), question)
            if member := members.get(uid):
                setups = [NO_SHORTLIST if item in member.blind else member.setup for item in table["item"]]
                withheld = {item: SEPARATOR.join(each) for item, each in withheld_table(uid).read(store).items()}
                suggested = table["suggested"].mask(table["item"].isin(withheld), table["item"].map(withheld))
                table = table.assign(annotator=member.annotator, setup=setups, suggested=suggested)
            tables.append(table)
    votes = pd.concat(tables or [annotations_from_tasks([], question)], ignore_index=True)
    current = {answer: SEPARATOR.join(_labels_in(question.scheme, answer)) for answer in set(votes["label"])}
    votes["label"] = votes["label"].map(current)
    votes = votes[(votes["label"] != "") & ~votes["was_cancelled"]]
    # Label Studio keeps the annotations of a deleted account, with no name on them.
    votes = votes.replace({"annotator": {"": "unknown"}})
    return GroupWork(question.scheme, votes, STUDY_LABELS.get(store, group.name) or StudyLabels(), tidying)


def _best_voter(consensus: Consensus) -> pd.Series[float]:
    """For each item, how far its most reliable voter is trusted: 1 for the team's best, 0 if flagged.

    Confidence alone is not enough, since an item that only spammers have seen can be unanimous.
    """
    people = consensus.ranks.annotators.set_index("annotator")
    trust = (people["score"] / people["score"].max()).fillna(1).mask(people["flagged"], 0)
    votes = consensus.ranks.votes.to_frame()
    return votes["annotator"].map(trust).astype(float).groupby(votes["item"]).max()


def _labels_in(scheme: Scheme, answer: str) -> list[str]:
    """The scheme's labels among those of an answer, which may have several."""
    wordings = [answer] if scheme.find(answer) else answer.split(SEPARATOR)
    return [label for wording in wordings if (label := scheme.find(wording))]
