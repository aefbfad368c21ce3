"""The state of each model, in figures and in sentences."""

from emolabel_backend.api.messages import ModelStatus
from emolabel_backend.jobs.reviewing import REVIEWS, Review, marks_of
from emolabel_backend.learning.catch_up import CATCH_UPS
from emolabel_backend.learning.marks import CHANGED
from emolabel_backend.learning.training import FEWEST_LABELS
from emolabel_backend.learning.webhooks import DETAILS
from emolabel_backend.serving.directory import PINS, Directory, new_revision
from emolabel_backend.serving.groups import Group
from emolabel_backend.serving.rankers import Rankers, has_stand_in
from emolabel_backend.state.interface import Store
from emolabel_config.errors import EmoLabelError
from emolabel_models.rankers import can_cover


def model_status(store: Store, rankers: Rankers, group: Group) -> ModelStatus:
    marks = marks_of(group, CHANGED.read(store))
    review, served = REVIEWS.get(store, group.model_key) or Review(), group.served
    status = ModelStatus(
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
        trial=review.trial if served == group.versions[-1] else served.trial,
        versions=list(group.versions),
        pending=review.changes != marks,
        notes=[],
    )
    status.notes += _serving_notes(rankers, group, status)
    if review.problem:
        status.notes.append(f"The last update of the scores and the model failed. {review.problem}")
    problems = {last.problem for uid in group.projects if (last := CATCH_UPS.get(store, uid)) and last.problem}
    if problems:
        status.notes.append(f"Catching up with Label Studio failed. {min(problems)}")
    return status


def title_of(store: Store, group: Group) -> str:
    if group.study:
        return group.study.name
    details = DETAILS.get(store, group.name)
    return (details and details.title) or f"Project {group.name.partition('.')[0]}"


def pin(directory: Directory, group: Group, number: int | None) -> None:
    if number is not None and not 0 <= number < len(group.versions):
        raise EmoLabelError(f"There is no version {number}. This model has versions 0 to {len(group.versions) - 1}.")
    change = PINS.drop(group.model_key) if number is None else PINS.put(group.model_key, number)
    directory.store.write([change, new_revision()])


def _serving_notes(rankers: Rankers, group: Group, status: ModelStatus) -> list[str]:
    if group.frozen:
        return ["The study is frozen: annotators see the shortlists that were imported with their tasks."]
    notes, recipe, served = [], group.recipe, group.served
    if served.full_list and (trial := status.trial):
        notes.append(
            f"Annotators see the full list, because the shortlist is no better than label frequencies: "
            f"it holds {trial.hit_rate:.0%} of {trial.held_out} held-out labels, "
            f"and they hold {trial.frequency_hit_rate:.0%}."
        )
    if status.pinned:
        notes.append(f"Version {served.number} is pinned. The newest is {group.versions[-1].number}.")
    if recipe.options.weights:
        notes.append("The model came from a folder, and is served as it was trained.")
    elif has_stand_in(recipe, served):
        notes.append(f"The default ranker stands in until {recipe.options.model} has {FEWEST_LABELS} labels.")
    coverage = recipe.options.coverage
    if coverage and not (served.weights and can_cover(rankers.of(recipe, served), coverage)):
        notes.append(f"Shortlists keep their fixed length until there are labels for a coverage of {coverage:g}.")
    return notes
