"""When a group gets a new version: it adapts to its texts, learns from its labels, and unlearns what was deleted.

Each function returns the changes that publish its result, so that weights and history are stored as one.
"""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from emolabel_backend.label_studio.mirror import SAMPLE_SIZE
from emolabel_backend.models.directory import HISTORIES, PINS, WEIGHTS, Directory, stored_ranker
from emolabel_backend.models.groups import Group, first_ranker
from emolabel_backend.models.history import ModelVersion, Trial
from emolabel_backend.models.trials import (
    FEWEST_LABELS,
    FEWEST_TO_COMPARE,
    Labels,
    label_digest,
    label_digests,
    try_out,
)
from emolabel_backend.state.interface import Change, Store, Table
from emolabel_backend.state.marks import REVISION, mark
from emolabel_models.rankers import Examples, can_cover, fit_ranker, needs_labels, ranker_identity

FEWEST_TEXTS = 50
# Label Studio stores a prediction for each version, so training waits for this much that is new.
_FEWEST_CHANGES = 10
_SHARE_OF_CHANGES = 0.3

TRAINED_ON = Table("trained-on", set[int])
"""By model: the digests of the labels at its last training."""
LEARNED = Table("learned", set[int])
"""By model: the digests of all that any of its versions has learned from."""


def has_stand_in(group: Group, version: ModelVersion) -> bool:
    """Whether the default ranker answers, because the chosen one has had no labels yet."""
    options = group.recipe.options
    return not (version.labels or options.weights) and needs_labels(options.model)


def wants_texts(group: Group, afresh: bool = False) -> bool:
    """Whether more unlabelled texts could make a new version. Once there are labels, training adapts too."""
    newest, options = group.newest, group.recipe.options
    is_settled = group.frozen or options.weights or newest.labels or (2 * newest.texts > SAMPLE_SIZE and not afresh)
    return not is_settled and group.recipe.spec_without_labels.adapts_to_texts


def adapt(group: Group, texts: Collection[str], afresh: bool) -> list[Change]:
    """Adapt to the group's texts as soon as there are enough, and again each time that they double, or `afresh`."""
    spec, scheme = group.recipe.spec_without_labels, group.recipe.question.scheme
    if len(texts) < max(FEWEST_TEXTS, 0 if afresh else 2 * group.newest.texts):
        return []
    ranker = fit_ranker(spec, scheme, texts=texts)
    if ranker_identity(ranker) == ranker_identity(first_ranker(spec, scheme)):
        return []
    weights = stored_ranker(ranker)
    return [weights, *_published(group, weights=weights.key, texts=len(texts))]


def training_is_due(store: Store, group: Group, labels: Labels, requested: bool) -> bool:
    """Whether enough has changed since the last training. "Start Training" needs no change."""
    if group.frozen or len(labels.consensus) + len(labels.given) < FEWEST_LABELS:
        return False
    if (last := TRAINED_ON.get(store, group.model_key)) is None or requested:
        return True
    digests = label_digests(labels.consensus)
    return max(len(digests - last), len(last - digests)) >= max(_FEWEST_CHANGES, _SHARE_OF_CHANGES * len(last))


def retrain(
    directory: Directory, group: Group, labels: Labels, texts: Collection[str]
) -> tuple[Trial | None, list[Change]]:
    """The trial of the best model there now is, and the changes that publish it if it is a new one."""
    training, testing = labels.split()
    if len(testing) < FEWEST_TO_COMPARE or not len(training):
        return None, []
    recipe, newest, key = group.recipe, group.newest, group.model_key
    options, scheme, digests = recipe.options, recipe.question.scheme, label_digests(labels.consensus)
    conditions = testing, scheme, recipe.usual_length
    incumbent = directory.ranker(recipe, newest)
    best = previous = try_out(incumbent, *conditions)
    if (tested := len(best.misses.missed)) < FEWEST_TO_COMPARE:
        return None, []
    new: dict[str, object] = {}
    weights = []
    if not options.weights and (options.coverage or incumbent.learns_from_labels):
        candidate = fit_ranker(recipe.spec, scheme, training, set(texts) - set(training.texts))
        performance, coverage = try_out(candidate, *conditions), options.coverage
        brings_coverage = coverage and can_cover(candidate, coverage) and not can_cover(incumbent, coverage)
        if (
            performance.improves_on(best)
            or (brings_coverage and performance.hit_rate >= best.hit_rate)
            or incumbent.is_outdated
            or has_stand_in(group, newest)  # It only fills the gap until the chosen ranker can answer.
        ):
            best, weights = performance, [stored_ranker(candidate)]
            new = {"weights": weights[0].key, "labels": len(training), "texts": len(texts)}
    trial = Trial(
        held_out=tested,
        hit_rate=best.hit_rate,
        frequency_hit_rate=best.chance,
        previous_hit_rate=previous.hit_rate,
    )
    full_list = options.model != "frequencies" and best.is_at_chance
    changes = [TRAINED_ON.put(key, digests)]
    # While the full list shows, a better model that is still not good enough changes nothing on screen.
    if full_list != newest.full_list or (weights and not full_list):
        changes.append(LEARNED.put(key, label_digests(training) | (LEARNED.get(directory.store, key) or set())))
        changes += [*weights, *_published(group, **new, trial=trial, full_list=full_list)]
    return trial, changes


def unlearn(directory: Directory, group: Group, texts_left: Iterable[str | None]) -> list[Change]:
    """After tasks were deleted: drop each history that may hold their words, so that training starts afresh."""
    scheme = group.recipe.question.scheme
    texts = Examples.collect(scheme, texts_left).texts
    possible = {label_digest(text, target) for text in texts for target in range(-1, len(scheme.labels))}
    keys = [key for key in directory.current().histories if key.partition("/")[0] in group.names]
    if (LEARNED.get(directory.store, group.model_key) or set()) <= possible:
        keys = [key for key in keys if key != group.model_key]
    return drop_histories(directory, keys) if keys else []


def drop_histories(directory: Directory, keys: Collection[str]) -> list[Change]:
    """Remove models with their weights, except those that another group with the same labels shares."""
    snapshot = directory.current()
    own, others = set[str | None](), {snapshot.options.weights}
    for key, history in snapshot.histories.items():
        (own if key in keys else others).update(version.weights for version in history)
    changes = [table.drop(key) for table in (HISTORIES, PINS, TRAINED_ON, LEARNED) for key in keys]
    return [*changes, *(Change(WEIGHTS, weights, None) for weights in own - others if weights), mark(REVISION)]


def _published(group: Group, **new: object) -> list[Change]:
    """Add a version that is the newest one but for the `new` fields."""
    version = group.newest.model_copy(
        update={"number": group.newest.number + 1, "created_at": datetime.now(UTC), **new}
    )
    version = version.model_copy(update={"name": group.recipe.version_name(version.number, version.weights)})
    return [HISTORIES.put(group.model_key, (*group.history, version)), mark(REVISION)]
