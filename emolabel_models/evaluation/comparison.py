"""The function behind `emolabel evaluate`: each ranker is tried on texts whose labels it has not seen."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme, SchemeLike
from emolabel_models.evaluation.metrics import MultilabelScoring, Scoring
from emolabel_models.evaluation.results import Evaluation, Trial, tabulate
from emolabel_models.phrases import option
from emolabel_models.rankers import Ranker, RankerSpec, best_first, fit_ranker, make_ranker
from emolabel_models.rankers.conformal import covering_lengths
from emolabel_models.rankers.examples import UNLABELLED, Examples, Floats, Mask
from emolabel_models.rankers.labelled import Table, read_labelled
from emolabel_models.rankers.shortlists import check_length, fixed_length
from emolabel_models.rankers.spec import checked_specs, full_name

FOLDS = 5
_FLOOR = "frequencies"
_FEWEST_TO_FOLD = 10
_CURVE_SIZES = (0, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000)
# A point this near the last one would cost a fit and show nothing new.
_NEAR_THE_END = 0.75
# On this many texts a point is known to about a percent, and further splits are not worth their time.
_ENOUGH_FOR_THE_CURVE = 5_000


class _Split(NamedTuple):
    training: Examples
    """Labelled, and ordered by a digest of the text, so that the first few are a fair sample."""
    test: Examples


def evaluate(
    labelled: Table,
    models: str | Path | Sequence[str | Path] = "default",
    *,
    train: Table | None = None,
    scheme: SchemeLike | None = None,
    answer: str | None = None,
    levels: object = None,
    top: int | None = None,
    coverage: float | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    advance: Callable[[int, int], None] = lambda steps, total: None,
    **options: object,
) -> Evaluation:
    """Compare rankers on labelled texts. No text is ever scored by a model that has learned its label.

    Args:
        labelled: A file or a DataFrame. A text with several labels is tested once for each.
        models: Rankers' names, or trained ones' folders. `frequencies` is added.
        train: Other labelled texts to learn from, in place of 5-fold cross-validation.
        scheme: The labels to rank. By default `ekman`, the first trained ranker's own, or the emotions that have a
            column each.
        answer: What to predict: "one", "several" or "intensities". By default one, or a trained ranker's own.
        levels: The levels of intensities, such as "0-4". By default, 0 to 3.
        top: The shortlist's length. By default, half the scheme's emotions.
        coverage: Also measure lists that are to hold the right label this often.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column, likewise.
        advance: Is told how many more steps are done, and of how many.
        **options: As `RankerSpec` lists them. Each goes to the rankers that take it.
    """
    check_length(top, None)
    check_length(None, coverage)
    named = [models] if isinstance(models, str | Path) else models
    specs = dict(zip(map(str, named), checked_specs(named, coverage, options, answer, levels), strict=True))
    first = next(iter(specs.values()))
    floor = specs[_FLOOR] = RankerSpec(model=_FLOOR, answer=first.answer, levels=first.levels, coverage=coverage)
    saved = [spec for spec in specs.values() if spec.is_saved]
    if saved and scheme is None:
        scheme = make_ranker(saved[0].model).scheme
    is_one = floor.answer == "one"

    def answered(examples: Examples) -> Mask:
        return examples.targets != UNLABELLED if is_one else examples.is_answered

    def count(examples: Examples) -> int:
        return len(examples) if is_one else round(examples.weights.sum())

    read = partial(read_labelled, spec=floor, read=[spec.column for spec in specs.values()])
    rows = read(labelled, scheme, text_column, label_column)
    scheme, examples = rows.scheme, rows.examples(context=True)
    known = examples.select(answered(examples))
    test, corpus = _unseen(known, saved, scheme), examples.texts
    if not (is_one or any(scheme.names[target] != scheme.neutral for target in test.labelled().targets)):
        raise EmoLabelError("None of these texts has an emotion. Evaluate on some that do.")
    set_aside = {"no text or no label": rows.set_aside, "learned by a saved model": count(known) - count(test)}
    if train is None:
        splits, method = _cross_validation(test), f"{FOLDS}-fold cross-validation"
    else:
        given = read(train, scheme, text_column, label_column, second=True).examples(context=True)
        has_label, repeated = answered(given), np.isin(given.digests(), test.digests())
        set_aside["training rows that repeat a test text"] = count(given.select(has_label & repeated))
        training = given.select(has_label & ~repeated).in_order()
        if not training:
            raise EmoLabelError(
                f"Every training text is also a test text. Leave out {option('train')} to cross-validate."
            )
        corpus = corpus + given.select(~has_label).texts
        splits, method = [_Split(training, test)], f"trained on {count(training):,} others"
    if is_one and test.weights.min() < 1:
        method += ", counting a text once for each of its labels"

    step = partial(advance, 1, len(specs) * len(splits))
    trials = {name: _run_trial(spec, scheme, splits, corpus, step) for name, spec in specs.items()}
    set_aside = {reason: number for reason, number in set_aside.items() if number}
    return tabulate(trials, fixed_length(scheme, top), method, set_aside)


def _unseen(test: Examples, saved: list[RankerSpec], scheme: Scheme) -> Examples:
    for spec in saved:
        ranker = fit_ranker(spec, scheme)
        if ranker.learns_from_labels:
            test = test.select(~np.isin(test.digests(), ranker.seen_digests_))
        if not test:
            raise EmoLabelError(
                f"{spec.model} was trained on all of these texts. Evaluate it on others, "
                f"or cross-validate {full_name(ranker)} by its name."
            )
    return test


def _cross_validation(examples: Examples) -> list[_Split]:
    if len(set(examples.texts)) < _FEWEST_TO_FOLD:
        raise EmoLabelError(
            f"Cross-validation takes at least {_FEWEST_TO_FOLD} different labelled texts. "
            f"Label more, or give others to learn from with {option('train')}."
        )
    folds = examples.folds(FOLDS)
    return [_Split(examples.select(folds != fold).in_order(), examples.select(folds == fold)) for fold in range(FOLDS)]


def _run_trial(
    spec: RankerSpec, scheme: Scheme, splits: list[_Split], corpus: list[str], step: Callable[[], None]
) -> Trial:
    """The corpus has the test texts too, without their labels: a ranker in use also sees what it ranks."""
    learns = not spec.is_saved and make_ranker(spec.model).learns_from_labels
    fewest = min(round(split.training.weights.sum()) for split in splits)
    by_size: dict[int, list[Floats]] = {size: [] for size in _CURVE_SIZES if learns and size < _NEAR_THE_END * fewest}
    results, lengths = [], []
    ranker, unreadable, tested = None, 0, 0
    for training, test in splits:
        if ranker is None or learns or (spec.coverage and not spec.is_saved):
            ranker = fit_ranker(spec, scheme, None if spec.is_saved else training, corpus)
        scores = ranker.label_scores(test.texts)
        results.append(_with_merits(ranker, scheme, scores))
        unreadable += int(np.sum(~ranker.readable(test.texts)))
        if spec.coverage:
            lengths.append(covering_lengths(ranker, scores, spec.coverage))
        # The curve's fits need no held-out scores, and take over what a search has found.
        plain = spec.model_copy(update={"coverage": None, "tune": False, **ranker.learned().get("settings_", {})})
        for size in list(by_size) if tested < _ENOUGH_FOR_THE_CURVE else ():
            try:
                smaller = fit_ranker(plain, scheme, training.select(training.weights.cumsum() < size + 1e-6), corpus)
                by_size[size].append(_with_merits(smaller, scheme, smaller.label_scores(test.texts)))
            except EmoLabelError:  # So few texts may hold nothing that this ranker can use.
                del by_size[size]
        tested += len(test)
        step()
    assert ranker is not None
    tests = sum((split.test for split in splits[1:]), splits[0].test)
    score = partial(_scoring, spec, scheme, ranker.counts_neutral, tests)
    scoring = score(results)
    return Trial(
        scoring,
        {size: score(parts) for size, parts in by_size.items()} | {fewest: scoring} if learns else {},
        np.concatenate(lengths) if lengths else None,
        unreadable,
        float(ranker.pretrained_on(tests.texts).mean()),
    )


def _with_merits(ranker: Ranker, scheme: Scheme, scores: Floats) -> Floats:
    """Scores and merits, in the scheme's order. A saved ranker keeps the order that it was trained in."""
    both: Floats = np.stack([scores, ranker.merits(scores)])
    return both[..., [ranker.scheme.names.index(name) for name in scheme.names]]


def _scoring(spec: RankerSpec, scheme: Scheme, counts_neutral: bool, tests: Examples, parts: list[Floats]) -> Scoring:
    scores, merits = np.concatenate(parts, axis=1)
    tested = tests.select(slice(len(scores)))
    neutral = scheme.names.index(scheme.neutral) if scheme.neutral else UNLABELLED
    common = scheme.names, best_first(merits), tested.targets, neutral, counts_neutral
    if spec.answer == "one":
        return Scoring(*common)
    levels = tested.levels(scheme)
    return MultilabelScoring(*common, answer=spec.answer, scores=scores, levels=levels, weights=tested.weights)
