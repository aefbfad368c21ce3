"""The state of each model, in figures and in sentences."""

import time
from datetime import datetime

from pydantic import BaseModel

from emolabel_backend.label_studio.linked_texts import FETCH_PROBLEMS, NEEDS_TOKEN
from emolabel_backend.label_studio.mirror import DETAILS, SYNCS, Sync
from emolabel_backend.models.directory import PINS, Directory
from emolabel_backend.models.groups import Group
from emolabel_backend.models.history import ModelStatus, Trial
from emolabel_backend.models.predictions import has_study_panel, lacks_token
from emolabel_backend.models.trials import FEWEST_LABELS
from emolabel_backend.models.versions import has_stand_in
from emolabel_backend.state.interface import Store, Table
from emolabel_backend.state.marks import CHANGED, REVISION, mark, marks_of
from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import language_notice
from emolabel_models.rankers import can_cover


class Review(BaseModel):
    """The last review of a group under one recipe."""

    changes: str = ""
    """The marks that it has dealt with, as are `requests`."""
    requests: str = ""
    annotations: int = 0
    labels: int = 0
    earned_seeds: int = 0
    trial: Trial | None = None
    notice: str | None = None
    """Why texts in other languages could not be read."""
    problem: str | None = None


class Erasure(BaseModel):
    """The deletions from a group of which no trace is left."""

    marks: str = ""
    tasks: int = 0
    examples: str = ""
    """A fingerprint of the texts of the `train:` file, as it then was."""


REVIEWS = Table("reviews", Review)
ERASURES = Table("erasures", Erasure)
STARTS = Table("starts", float)
"""When the latest `serve` started. Webhooks from before then may have been lost."""


class Staleness(BaseModel):
    """Why the backend may lack some of a group's annotations."""

    heard_at: datetime | None
    """The last webhook or sync."""
    problem: str | None
    """Why the last sync failed. None where nothing has tried one lately."""


def model_status(directory: Directory, group: Group) -> ModelStatus:
    store, served = directory.store, group.served
    review = last_review(store, group)
    trial = review.trial if served == group.newest else served.trial
    notes = _serving_notes(directory, group, trial)
    if not group.frozen and (notice := language_notice() or review.notice):
        notes.append(notice)
    if review.problem:
        notes.append(f"The last update of the scores and the model failed. {review.problem}")
    if problems := {last.problem for last in SYNCS.get_many(store, group.projects).values() if last.problem}:
        notes.append(f"Catching up with Label Studio failed. {min(problems)}")
    return ModelStatus(
        group=group.name,
        title=title_of(store, group),
        projects=[int(number) for uid in group.projects if (number := uid.partition(".")[0]).isdecimal()],
        model_version=served.name,
        annotations=review.annotations,
        labels=review.labels,
        earned_seeds=review.earned_seeds,
        pinned=group.pin is not None,
        frozen=group.frozen,
        full_list=served.full_list,
        trial=trial,
        versions=[group.version(number) for number in range(group.newest.number + 1)],
        pending=review.changes != marks_of(CHANGED, store, group.names),
        notes=notes,
    )


def last_review(store: Store, group: Group) -> Review:
    return REVIEWS.get(store, group.model_key) or Review()


def title_of(store: Store, group: Group) -> str:
    if group.roster:
        return group.roster.name
    details = DETAILS.get(store, group.name)
    return (details and details.title) or f"Project {group.name.partition('.')[0]}"


def synced_since(directory: Directory, seconds: float) -> float:
    """The moment after which a sync is current: within `seconds`, and since any outage that lost webhooks."""
    now = time.time()
    return max(now - seconds, directory.reachable_since, min(now, STARTS.get(directory.store, "latest") or 0))


def staleness(directory: Directory, group: Group, catch_up_seconds: float) -> Staleness | None:
    """None where every project has lately been compared with Label Studio."""
    syncs = SYNCS.get_many(directory.store, group.projects)
    lasts, since = [syncs.get(uid, Sync()) for uid in group.projects], synced_since(directory, 2 * catch_up_seconds)
    if not (stale := [last for last in lasts if last.problem or last.started_at < since]):
        return None
    heard = [each.heard_at for each in DETAILS.get_many(directory.store, group.projects).values() if each.heard_at]
    return Staleness(heard_at=max(heard, default=None), problem=max(last.problem or "" for last in stale) or None)


def pin(store: Store, group: Group, number: int | None) -> None:
    """Serve this version until further notice, or with None the newest again."""
    if number is not None and not 0 <= number <= group.newest.number:
        raise EmoLabelError(f"There is no version {number}. This model has versions 0 to {group.newest.number}.")
    store.write([PINS.drop(group.model_key) if number is None else PINS.put(group.model_key, number), mark(REVISION)])


def _serving_notes(directory: Directory, group: Group, trial: Trial | None) -> list[str]:
    if not group.recipe.question.takes_predictions:
        return ["Ratings get no suggestions, so there is no model."]
    if lacks_token(group):
        return [NEEDS_TOKEN]
    if group.frozen:
        return ["The study is frozen: annotators see the shortlists that were imported with their tasks."]
    if not group.roster and has_study_panel(directory.current().configs.get(group.name, "")):
        return ["It belongs to a study that the backend does not know, and gets no shortlists. Run emolabel create."]
    notes = list(FETCH_PROBLEMS.get_many(directory.store, group.projects).values())
    options, served = group.recipe.options, group.served
    if served.full_list and trial:
        notes.append(
            f"Annotators see the full list, because the shortlist is no better than a fixed one: it holds "
            f"{trial.hit_rate:.0%} of {trial.held_out} held-out emotions, against {trial.frequency_hit_rate:.0%}."
        )
    if group.pin is not None:
        notes.append(f"Version {served.number} is pinned. The newest is {group.newest.number}.")
    if options.weights:
        notes.append("The model came from a folder, and is served as it was trained.")
    elif has_stand_in(group, served):
        notes.append(f"The default ranker stands in until {options.model} has {FEWEST_LABELS} labels.")
    if options.coverage and not can_cover(directory.ranker(group.recipe, served), options.coverage):
        notes.append(
            f"Shortlists keep their fixed length until there are labels for a coverage of {options.coverage:g}."
        )
    return notes
