"""Items on which the annotators did not settle, and the seeds that come of those on which they did."""

from collections import Counter
from collections.abc import Collection

import pandas as pd

import emolabel_models
from emolabel_config.schemes import Scheme
from emolabel_models.setups import ADJUDICATION, NO_SHORTLIST
from emolabel_models.studies.keys import shuffled
from emolabel_models.studies.plan import Batch, Plan, Work
from emolabel_models.studies.study_file import EXPERTS, StudyFile


def open_disputes(
    votes: pd.DataFrame, plan: Plan, work: Work, study: StudyFile, *, extra_labels_may_wait: bool = False
) -> tuple[dict[str, str], list[str]]:
    """The disputed items that wait for no label and no adjudicator, each with its votes, and notes.

    `votes` names items by key. Between experts who make seeds, every disagreement is a dispute.
    """
    if votes.empty:
        return {}, ["Nobody has labelled anything yet."]
    items = emolabel_models.find_consensus(
        votes, scheme=None if study.answer == "ratings" else study.asked.scheme
    ).items
    split = (items["agreeing"] < items["votes"]) & (items["decided_by"] == "votes")
    items = items[split if study.design == "seeds" else items["disputed"]]
    items = items[items["item"].isin(plan.items("work") - plan.votes.keys())]

    awaited = Counter(key for batch in plan.stage("work") for key in work.waiting(batch))
    ready = ~items["item"].isin(awaited.keys())
    if plan.on_demand:
        ready &= items["votes"] >= max(plan.labels_per_text, 2 if plan.budget else 1)
    if extra_labels_may_wait and plan.labels_per_text and not plan.budget:
        ready |= items["votes"] >= plan.labels_per_text
    notes = []
    if unready := int((~ready & (items["votes"] > 1)).sum()):
        notes.append(f"{unready:,} disputed items are left for later, as they still wait for a label.")
    elif not ready.any():
        notes.append("No new item is in dispute.")
    return dict(zip(items["item"][ready], items["counts"][ready], strict=True)), notes


def add_adjudication(plan: Plan, adjudicator: str, disputes: dict[str, str]) -> None:
    """Give the disputes to one person, after any that they already have."""
    if not disputes:
        return
    batch = next((batch for batch in plan.stage("adjudication") if batch.annotator == adjudicator), None)
    if batch is None:
        batch = Batch(annotator=adjudicator, stage="adjudication", setup=NO_SHORTLIST)
        plan.batches.append(batch)
    batch.add(shuffled(disputes, plan.name, batch.name))
    plan.votes |= disputes


def stranded_disputes(plan: Plan, work: Work, adjudicator: str, absent: Collection[str]) -> dict[str, str]:
    """Take back the disputes of `absent` adjudicators. Returns those, and the ones that were only skipped.

    None is returned that `adjudicator` has had already.
    """
    taken_care_of: set[str] = set()
    for batch in plan.stage("adjudication"):
        if batch.annotator == adjudicator:
            taken_care_of.update(batch.items)
        elif batch.annotator in absent:
            batch.withdraw(set(work.waiting(batch)))
        taken_care_of.update(work.labelled.get(batch.name, ()), work.waiting(batch))
    open_items = plan.items("work") - taken_care_of
    return {key: votes for key, votes in plan.votes.items() if key in open_items}


def agreed_seeds(votes: pd.DataFrame, scheme: Scheme | None) -> pd.DataFrame:
    """The items that two or more people labelled alike and nobody otherwise, or that were adjudicated."""
    items = emolabel_models.find_consensus(votes, scheme=scheme).items
    unanimous = (items["votes"] >= EXPERTS) & (items["agreeing"] == items["votes"])
    seeds = items[unanimous | (items["decided_by"] == ADJUDICATION)]
    return seeds[[column for column in ("item", "text", "context", "label") if column in seeds]]
