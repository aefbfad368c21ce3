"""How far a study is: each person's work, the agreement so far, and the training rounds."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from emolabel_models import Estimate, fleiss_kappa, krippendorff_alpha, rank_annotators, read_annotations, read_votes
from emolabel_models.agreement.estimate import or_none
from emolabel_models.setups import ADJUDICATION
from emolabel_models.studies.gaps import short_of_labels
from emolabel_models.studies.item_files import BATCH
from emolabel_models.studies.long_table import Pulled
from emolabel_models.studies.plan import Batch, Plan, Work

_SECONDS_AN_HOUR = 3600


@dataclass(frozen=True)
class PersonProgress:
    annotator: str
    done: int
    skipped: int
    left: int
    median_seconds: float | None
    seeds: int
    seed_accuracy: float | None
    score: float | None
    flags: list[str]
    hours_left: float | None
    """At their median pace, or everyone's if they have none yet."""


@dataclass(frozen=True)
class Disagreement:
    text: str
    gold: str
    labels: dict[str, str]
    """By annotator."""


@dataclass(frozen=True)
class TrainingRound:
    number: int
    done: int
    left: int
    fleiss_kappa: Estimate | None
    disagreements: list[Disagreement]


@dataclass(frozen=True)
class Progress:
    done: int
    left: int
    hours_left: float | None
    """Everyone's hours together."""
    krippendorff_alpha: Estimate | None
    fleiss_kappa: Estimate | None
    annotators: list[PersonProgress]
    training: list[TrainingRound]
    adjudication_done: int
    adjudication_skipped: int
    adjudication_left: int
    short: int
    """Texts that will end with fewer labels than planned."""


def measure_progress(pulled: Pulled, plan: Plan, work: Work) -> Progress:
    """Training and adjudication are counted apart from the work itself."""
    votes = pulled.votes()
    votes = votes[votes["setup"] != ADJUDICATION]
    checked = read_votes(votes, scheme=pulled.scheme) if len(votes) else None
    ranks = rank_annotators(checked).annotators.set_index("annotator").to_dict("index") if checked else {}
    pace = or_none(pd.to_numeric(votes["lead_time"]).median())
    # Someone who left before doing anything, as a mistyped address does, has nothing to show.
    present = dict.fromkeys(batch.annotator for batch in plan.stage("work") if _had_a_part(batch, plan, work))
    people = [_person(person, pulled, plan, work, ranks.get(person, {}), pace) for person in present]
    flagged = [str(person) for person, rank in ranks.items() if rank["flagged"]]
    hours = [person.hours_left for person in people]
    decided, passed_over, undecided = _counts(list(plan.stage("adjudication")), work)
    return Progress(
        done=sum(person.done for person in people),
        left=sum(person.left for person in people),
        hours_left=None if None in hours else sum(filter(None, hours)),
        krippendorff_alpha=krippendorff_alpha(checked) if checked else None,
        fleiss_kappa=fleiss_kappa(checked) if checked else None,
        annotators=people,
        training=[_round(number, pulled, plan, work) for number in sorted({b.number for b in plan.stage("training")})],
        adjudication_done=decided,
        adjudication_skipped=passed_over,
        adjudication_left=undecided,
        short=len(short_of_labels(pulled.votes(by_key=True), plan, work, flagged)),
    )


def _had_a_part(batch: Batch, plan: Plan, work: Work) -> bool:
    return batch.annotator not in plan.departed or batch.name in work.labelled or batch.name in work.skipped


def _person(
    person: str, pulled: Pulled, plan: Plan, work: Work, rank: dict[Any, Any], pace: float | None
) -> PersonProgress:
    batches = [batch for batch in plan.stage("work") if batch.annotator == person]
    done, skipped, left = _counts(batches, work)
    seconds = or_none(rank.get("median_seconds"))
    pace = pace if seconds is None else seconds
    flags = ["left the study"] if person in plan.departed else []
    if rank.get("flagged"):
        flags.append(rank["reason"])
    marks = pulled.rows["flag"][pulled.rows[BATCH].isin([batch.name for batch in batches])]
    kinds = marks[marks != ""].str.split("; ").explode().str.replace(r":.*| by .*", "", regex=True)
    flags += [f"{kind} ({count:,})" for kind, count in kinds.value_counts().sort_index().items()]
    return PersonProgress(
        annotator=person,
        done=done,
        skipped=skipped,
        left=left,
        median_seconds=seconds,
        seeds=rank.get("seeds", 0),
        seed_accuracy=or_none(rank.get("seed_accuracy")),
        score=or_none(rank.get("score")),
        flags=flags,
        hours_left=None if pace is None and left else left * (pace or 0) / _SECONDS_AN_HOUR,
    )


def _round(number: int, pulled: Pulled, plan: Plan, work: Work) -> TrainingRound:
    batches = [batch for batch in plan.stage("training") if batch.number == number]
    done, _, left = _counts(batches, work)
    votes = pulled.votes(training=True)
    votes = votes[votes["setup"] == batches[0].reported_setup]
    if votes.empty:
        return TrainingRound(number, done, left, None, [])
    votes = read_annotations(votes, scheme=pulled.scheme)
    disagreements = [
        Disagreement(item["text"].iloc[0], gold, dict(zip(item["annotator"], item["label"], strict=True)))
        for _, item in votes.groupby("item", sort=False)
        if (item["label"] != (gold := item["gold"].iloc[0])).any()
    ]
    return TrainingRound(number, done, left, fleiss_kappa(votes), disagreements)


def _counts(batches: list[Batch], work: Work) -> tuple[int, int, int]:
    return (
        sum(len(work.labelled.get(batch.name, ())) for batch in batches),
        sum(len(work.skipped.get(batch.name, ())) for batch in batches),
        sum(len(work.waiting(batch)) for batch in batches),
    )
