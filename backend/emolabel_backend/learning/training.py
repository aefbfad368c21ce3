"""Retraining a group's ranker, and deciding whether the result is served."""

import zlib
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from emolabel_backend.api.messages import ModelVersion, Trial
from emolabel_backend.learning.trials import FEWEST_TO_COMPARE, held_out, try_out
from emolabel_backend.serving.directory import HISTORIES, new_revision
from emolabel_backend.serving.groups import Group
from emolabel_backend.serving.rankers import Rankers, has_stand_in, stored_ranker
from emolabel_backend.state.interface import Change
from emolabel_models.rankers import Examples, Ranker, can_cover, fit_with_coverage, make_ranker, ranker_class

FEWEST_LABELS = 20
# Label Studio stores a prediction for each version, so training waits for this much that is new.
_FEWEST_CHANGES = 10
_SHARE_OF_CHANGES = 0.3


@dataclass(frozen=True)
class Labels:
    """What a group has to learn from."""

    consensus: Examples
    seeds: Examples
    """Never learned from: a shortlist that knew the seeds would reward always taking the first label."""
    given: Examples
    """A study's `train:` file."""

    def digests(self) -> set[int]:
        """One number for each consensus label, to tell how many have changed."""
        pairs = zip(self.consensus.texts, self.consensus.targets.tolist(), strict=True)
        return {zlib.crc32(text.encode(), target) for text, target in pairs}

    def split(self) -> tuple[Examples, Examples]:
        """Those to learn from and those held out. Given labels are held out only until there are others."""
        aside = held_out(self.consensus.texts)
        testing = self.consensus.select(aside) + self.seeds
        given_aside = held_out(self.given.texts) & (len(self.consensus) < FEWEST_LABELS)
        testing = testing + self.given.select(given_aside)
        training = self.consensus.select(~aside) + self.given.select(~given_aside)
        tested = set(testing.texts)
        return training.select(np.array([text not in tested for text in training.texts], np.bool_)), testing


def is_due(labels: Labels, last_digests: set[int] | None, requested: bool) -> bool:
    """Whether enough has changed since the last training. "Start Training" needs no change."""
    if len(labels.consensus) + len(labels.given) < FEWEST_LABELS:
        return False
    if last_digests is None or requested:
        return True
    digests = labels.digests()
    changes = max(len(digests - last_digests), len(last_digests - digests))
    return changes >= max(_FEWEST_CHANGES, _SHARE_OF_CHANGES * len(last_digests))


def retrain(group: Group, labels: Labels, corpus: list[str], rankers: Rankers) -> tuple[Trial | None, list[Change]]:
    """The trial of the best model there now is, and the changes that publish it if it is a new one."""
    training, testing = labels.split()
    if len(testing) < FEWEST_TO_COMPARE or not len(training):
        return None, []
    recipe, newest = group.recipe, group.versions[-1]
    scheme = recipe.question.scheme
    conditions = testing, scheme.names, recipe.usual_length
    incumbent = rankers.of(recipe, newest)
    best = previous = try_out(incumbent, *conditions)
    weights, label_count, changes = newest.weights, newest.labels, []
    learned = set(training.texts)
    unlabelled = Examples.collect(scheme, [text for text in corpus if text not in learned])
    if candidate := _candidate(group, training + unlabelled):
        performance = try_out(candidate, *conditions)
        coverage = recipe.options.coverage
        brings_coverage = coverage and can_cover(candidate, coverage) and not can_cover(incumbent, coverage)
        if (
            performance.improves_on(best)
            or (brings_coverage and performance.hit_rate >= best.hit_rate)
            or has_stand_in(recipe, newest)  # It only fills the gap until the chosen ranker can answer.
        ):
            changes.append(stored_ranker(candidate))
            best, weights, label_count = performance, changes[0].key, len(training)
    floor = try_out(make_ranker("frequencies", scheme).fit_examples(training), *conditions)
    trial = Trial(
        held_out=len(testing),
        hit_rate=best.hit_rate,
        frequency_hit_rate=floor.hit_rate,
        previous_hit_rate=previous.hit_rate,
    )
    full_list = recipe.options.model != "frequencies" and best.is_no_better_than(floor)
    # While the full list shows, a better model that is still not good enough changes nothing on screen.
    if full_list == newest.full_list and (full_list or weights == newest.weights):
        return trial, []
    number = newest.number + 1
    version = ModelVersion(
        number=number,
        name=recipe.version_name(number, weights),
        created_at=datetime.now(UTC),
        labels=label_count,
        trial=trial,
        full_list=full_list,
        weights=weights,
    )
    return trial, [*changes, HISTORIES.put(group.model_key, (*group.history, version)), new_revision()]


def _candidate(group: Group, training: Examples) -> Ranker | None:
    options = group.recipe.options
    if options.weights:
        return None
    ranker = ranker_class(options.model)(group.recipe.question.scheme).offer(encoder=options.encoder)
    if options.coverage:
        return fit_with_coverage(ranker, training)
    return ranker.fit_examples(training) if ranker.learns_from_labels else None
