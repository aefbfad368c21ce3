"""How far a study is: each person's work, the agreement so far, and the training rounds."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import PlainSerializer, PlainValidator

import emolabel_models
from emolabel_models.agreement.estimate import Estimate, or_none
from emolabel_models.setups import ADJUDICATION
from emolabel_models.studies.guests import GUESTS
from emolabel_models.studies.long_table import Pulled
from emolabel_models.studies.material import BATCH
from emolabel_models.studies.plan import Batch, Plan, Work
from emolabel_models.studies.spending import Outlook, Spending
from emolabel_models.votes.votes import Votes

_SECONDS_AN_HOUR = 3600

# Pydantic would make one without its constructor, which is what gives it its value as a number.
StoredEstimate = Annotated[Estimate, PlainValidator(lambda fields: Estimate(**fields)), PlainSerializer(asdict)]
_ALPHA = "Krippendorff's alpha"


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
    fleiss_kappa: StoredEstimate | None
    agreement_title: str
    agreement: StoredEstimate | None
    """Fleiss' kappa, or for other kinds of answer the coefficient that fits them."""
    disagreements: list[Disagreement]


@dataclass(frozen=True)
class Progress:
    done: int
    left: int
    """Where work is dealt on demand, that includes the answers that are in nobody's queue yet."""
    hours_left: float | None
    """Everyone's hours together."""
    krippendorff_alpha: StoredEstimate | None
    fleiss_kappa: StoredEstimate | None
    agreement_title: str
    agreement: StoredEstimate | None
    """The coefficient that fits the kind of answer."""
    annotators: list[PersonProgress]
    training: list[TrainingRound]
    adjudication_done: int
    adjudication_skipped: int
    adjudication_left: int
    caveat: str
    """Why the scores cannot tell the annotators apart, or ""."""
    short: int
    """Texts that will end with fewer labels than planned."""
    spending: Spending | None = None
    """In an adaptive study, whose agreement is that of its random sample."""


def measure_progress(
    pulled: Pulled,
    plan: Plan,
    ranks: emolabel_models.Ranks | None,
    outlook: Outlook | None = None,
    is_closed: bool = False,
) -> Progress:
    """Training and adjudication are counted apart from the work itself.

    Args:
        pulled: The study's annotations.
        plan: What was dealt.
        ranks: Those of its votes, or None while it has none.
        outlook: In an adaptive study, what the backend last found.
        is_closed: Whether nothing more will be dealt.
    """
    votes, work = pulled.votes(by_key=True), pulled.work()
    by_name = ranks.annotators.set_index("annotator").to_dict("index") if ranks else {}
    pace = or_none(votes["lead_time"][votes["setup"] != ADJUDICATION].median())
    marked = pulled.rows[pulled.rows["flag"] != ""]
    # Someone who left before doing anything, as a mistyped address does, has nothing to show.
    present = dict.fromkeys(batch.annotator for batch in plan.stage("work") if _had_a_part(batch, plan, work))
    people = [_person(person, marked, plan, work, by_name.get(person, {}), pace) for person in present]
    spending = Spending.of(votes, plan, work, outlook or Outlook(), is_closed) if plan.budget else None
    undealt = 0 if is_closed else _undealt(plan, spending)
    hours = [*(person.hours_left for person in people), _hours(undealt, pace)]
    adjudications = list(plan.stage("adjudication"))
    decided, _, undecided = _counts(adjudications, work)
    handed_on = {key for batch in adjudications for key in (*work.labelled.get(batch.name, ()), *work.waiting(batch))}
    passed_over = len({key for batch in adjudications for key in work.skipped.get(batch.name, ())} - handed_on)
    compared = ranks.votes if ranks and (spending is None or spending.sampled) else None
    title, agreement = fitting_agreement(compared) if compared else (_ALPHA, None)
    alpha = emolabel_models.krippendorff_alpha(compared) if compared and compared.kind != "one" else agreement
    return Progress(
        done=sum(person.done for person in people),
        left=sum(person.left for person in people) + undealt,
        hours_left=None if None in hours else sum(filter(None, hours)),
        krippendorff_alpha=alpha,
        agreement_title=f"{title} in the random sample" if spending else title,
        agreement=agreement,
        fleiss_kappa=emolabel_models.fleiss_kappa(compared) if compared else None,
        annotators=people,
        training=[_round(number, pulled, plan, work) for number in sorted({b.number for b in plan.stage("training")})],
        adjudication_done=decided,
        adjudication_skipped=passed_over,
        adjudication_left=undecided,
        caveat=ranks.caveat if ranks else "",
        short=len(short_of_labels(votes, plan, work, ranks.flagged if ranks else ())) if plan.labels_per_text else 0,
        spending=spending,
    )


def _undealt(plan: Plan, spending: Spending | None) -> int:
    """How many more answers will be asked for, at most."""
    if not plan.on_demand or (spending and spending.state != "running"):
        return 0
    held = plan.labels_held()
    if spending:
        return max(spending.budget - held.total(), 0)
    dealt = sum(min(count, plan.labels_per_text) for key, count in held.items() if key not in plan.extra_seeds)
    return plan.texts * plan.labels_per_text - dealt


def _hours(tasks: int, pace: float | None) -> float | None:
    return None if pace is None and tasks else tasks * (pace or 0) / _SECONDS_AN_HOUR


def short_of_labels(votes: pd.DataFrame, plan: Plan, work: Work, flagged: Collection[str]) -> list[str]:
    """The texts that will end with fewer labels than planned. `votes` names items by key.

    A skip gives none, nor does a second answer from one account, nor the work of someone who is flagged.
    """
    if plan.budget:
        return []
    counts = (votes["setup"] != ADJUDICATION) & ~votes["annotator"].isin(flagged)
    item, keys = pd.factorize(votes["item"])
    annotator, people = pd.factorize(votes["annotator"])
    labels = np.bincount(
        pd.unique((item * len(people) + annotator)[counts]) // max(len(people), 1), minlength=len(keys)
    )
    labels[item[(votes["seed"] != "") | (votes["setup"] == ADJUDICATION)]] = plan.labels_per_text
    waiting = Counter(chain.from_iterable(map(work.waiting, plan.stage("work"))))
    given = dict(zip(keys.tolist(), labels.tolist(), strict=True))
    dealt = plan.items("work")
    if plan.on_demand:
        dealt = {key for key, count in plan.labels_held().items() if count >= plan.labels_per_text}
    return sorted(key for key in dealt if given.get(key, 0) + waiting.get(key, 0) < plan.labels_per_text)


def _had_a_part(batch: Batch, plan: Plan, work: Work) -> bool:
    return batch.annotator not in plan.departed or batch.name in work.labelled or batch.name in work.skipped


def _person(
    person: str, marked: pd.DataFrame, plan: Plan, work: Work, rank: dict[Any, Any], pace: float | None
) -> PersonProgress:
    batches = [batch for batch in plan.stage("work") if batch.annotator == person]
    done, skipped, left = _counts(batches, work)
    seconds = or_none(rank.get("median_seconds"))
    pace = pace if seconds is None else seconds
    flags = ["left the study"] if person in plan.departed else []
    if rank.get("flagged"):
        flags.append(rank["reason"])
    marks = marked["flag"][marked[BATCH].isin([batch.name for batch in batches])]
    kinds = marks.str.split("; ").explode().str.replace(r":.*| by .*", "", regex=True)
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
        hours_left=_hours(left, pace),
    )


def _round(number: int, pulled: Pulled, plan: Plan, work: Work) -> TrainingRound:
    batches = [batch for batch in plan.stage("training") if batch.number == number]
    done, _, left = _counts([batch for batch in batches if batch.annotator != GUESTS], work)
    table, title = pulled.votes(training=True), "Fleiss' kappa" if pulled.asked.kind == "one" else "agreement"
    table = table[table["setup"] == batches[0].reported_setup]
    if table.empty:
        return TrainingRound(number, done, left, None, title, None, [])
    votes = emolabel_models.read_votes(table, scheme=pulled.scheme)
    is_right = votes.answer == votes.gold[votes.item]
    if levels := votes.levels:
        is_right = levels.near(levels.given, levels.gold[:, votes.item])
    answers = votes.to_frame().assign(label=votes.spelt("answer"), gold=votes.spelt("gold", votes.item), right=is_right)
    texts = dict(zip(table["item"], table["text"], strict=True))
    disagreements = [
        Disagreement(texts[item], rows["gold"].iloc[0], dict(zip(rows["annotator"], rows["label"], strict=True)))
        for item, rows in answers.groupby("item", sort=False)
        if not rows["right"].all()
    ]
    kappa = emolabel_models.fleiss_kappa(votes)
    agreement = kappa if pulled.asked.kind == "one" else fitting_agreement(votes)[1]
    return TrainingRound(number, done, left, kappa, title, agreement, disagreements)


def fitting_agreement(votes: Votes) -> tuple[str, Estimate]:
    """The name and the value of the coefficient that fits the kind of these `votes`."""
    if votes.kind == "one":
        return _ALPHA, emolabel_models.krippendorff_alpha(votes)
    return emolabel_models.measure_agreement(votes, pairs=2).headline


def _counts(batches: list[Batch], work: Work) -> tuple[int, int, int]:
    return (
        sum(len(work.labelled.get(batch.name, ())) for batch in batches),
        sum(len(work.skipped.get(batch.name, ())) for batch in batches),
        sum(len(work.waiting(batch)) for batch in batches),
    )
