"""What a manager needs in order to pay guests. Nobody is ever rejected here: at worst they are for review."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Literal

import pandas as pd

from emolabel_backend.studies.guests.tables import Guest, Tables, guests_project
from emolabel_backend.studies.study import Study
from emolabel_models.confidence.spam import FEWEST_VOTES, NEAR_CHANCE
from emolabel_models.studies.progress import PersonProgress

type Recommendation = Literal["approve", "review", "wait"]

_ORDER = ("approve", "review", "wait")


@dataclass(frozen=True)
class Payment:
    id: str
    """The worker's id, or a volunteer's pseudonym."""
    recommendation: Recommendation
    state: str
    answers: int
    active_minutes: float
    seeds: int
    seed_accuracy: float | None
    flags: list[str]
    source: str
    submission: str
    code: str


def payments(study: Study) -> list[Payment]:
    """One for each guest, those to approve first."""
    if not guests_project(study.roster):
        return []
    people = {person.annotator: person for person in study.progress.annotators}
    guests = Tables(study.store, study.name).guests.read(study.store).values()
    found = [_payment(guest, people.get(guest.name)) for guest in guests if guest.source != "annotator"]
    return sorted(found, key=lambda each: (_ORDER.index(each.recommendation), each.source, each.id))


def people_table(people: Iterable[Payment | PersonProgress]) -> pd.DataFrame:
    """As a file holds them. With nobody, it has the headings for paying."""
    rows = [asdict(person) | {"flags": "; ".join(person.flags)} for person in people]
    return pd.DataFrame(rows, columns=None if rows else [field.name for field in fields(Payment)])


def approval_list(found: Iterable[Payment]) -> str:
    """The workers to approve, an id on each line, as Prolific's bulk approval takes them."""
    return "".join(f"{each.id}\n" for each in found if each.recommendation == "approve" and each.source != "volunteer")


def _payment(guest: Guest, person: PersonProgress | None) -> Payment:
    flags = list(person.flags) if person else []
    # A flag of `rank` takes more proof than a short stint gives, and a review takes less.
    if person and not flags and person.done >= FEWEST_VOTES and person.score is not None and person.score < NEAR_CHANCE:
        flags.append(f"a score of {person.score:.2f}, near that of guessing")
    if 2 * len(guest.skipped) > guest.done:
        flags.append(f"skipped {len(guest.skipped)} of {guest.done} texts")
    if guest.step == "screened out":
        flags.append(f"{sum(guest.practised.values())} of {len(guest.practised)} right in the qualifying round")
    if guest.source == "unknown":
        flags.append("joined after the copy from which the study was restored")
    state = _state(guest)
    recommendation: Recommendation = "approve" if state == "finished" and not flags else "review"
    if guest.stand_ins:
        flags.append("came back in another browser, by id alone")
    return Payment(
        id=guest.name,
        recommendation="wait" if guest.is_present else recommendation,
        state=state,
        answers=guest.done - len(guest.skipped),
        active_minutes=round(guest.active_seconds / 60, 1),
        seeds=person.seeds if person else 0,
        seed_accuracy=person.seed_accuracy if person else None,
        flags=flags,
        source=guest.source,
        submission=guest.submission,
        code=guest.code,
    )


def _state(guest: Guest) -> str:
    if guest.is_revoked or guest.is_away:
        return "revoked" if guest.is_revoked else "left"
    return guest.step if guest.has_ended else "working" if guest.step in ("qualified", "work") else "qualifying"
