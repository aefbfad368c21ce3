"""The function behind `emolabel evaluate`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.evaluation.results import Evaluation, tabulate
from emolabel_models.evaluation.trials import Split, run_trial
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.catalogue import is_ranker_name
from emolabel_models.rankers.examples import UNLABELLED, Examples
from emolabel_models.rankers.labelled import Table, read_labelled
from emolabel_models.rankers.ranking import check_length, fixed_length
from emolabel_models.rankers.spec import make_ranker

FOLDS = 5
_FLOOR = "frequencies"
_FEWEST_TO_FOLD = 10


def evaluate(
    labelled: Table,
    models: str | Path | Sequence[str | Path] = "default",
    *,
    train: Table | None = None,
    scheme: SchemeLike | None = None,
    top: int | None = None,
    coverage: float | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    advance: Callable[[int, int], None] = lambda steps, total: None,
    **options: object,
) -> Evaluation:
    """Compare rankers, by name or folder, on a file or frame of labelled texts. `frequencies` is added.

    They learn from `train`, or else by 5-fold cross-validation. No text is ever scored by a model that has
    learned its label. Each of `options` goes to the rankers that take it, and `advance` is told of progress.
    """
    check_length(top, None)
    check_length(None, coverage)
    rankers = _rankers([models] if isinstance(models, str | Path) else models, scheme, options)
    scheme = rankers[_FLOOR].scheme
    rows = read_labelled(labelled, scheme, text_column, label_column)
    examples = rows.examples()
    test = _unseen(examples.labelled(), rankers)
    corpus = Examples.collect(scheme, examples.texts)
    set_aside = {
        "no text or no label": rows.set_aside,
        "learned by a saved model": len(examples.labelled()) - len(test),
    }
    if train is None:
        splits, method = _cross_validation(test, corpus), f"{FOLDS}-fold cross-validation"
    else:
        given = read_labelled(train, scheme, text_column, label_column, second=True).examples()
        repeated = np.isin(given.digests(), test.digests()) & (given.targets != UNLABELLED)
        set_aside["training rows that repeat a test text"] = int(repeated.sum())
        splits = [_held_out(given.select(~repeated), test, corpus)]
        method = f"trained on {len(splits[0].training):,} others"
    steps = len(rankers) * len(splits)
    trials = {name: run_trial(ranker, splits, coverage, lambda: advance(1, steps)) for name, ranker in rankers.items()}
    return tabulate(
        trials, fixed_length(scheme, top), method, {why: count for why, count in set_aside.items() if count}
    )


def _rankers(models: Sequence[str | Path], scheme: SchemeLike | None, options: dict[str, object]) -> dict[str, Ranker]:
    if scheme is None:
        scheme = next((make_ranker(model).scheme for model in models if not is_ranker_name(model)), None)
    rankers = {str(model): make_ranker(model, scheme) for model in (*models, _FLOOR)}
    untrained = [ranker.offer(**options) for name, ranker in rankers.items() if is_ranker_name(name)]
    for option, value in options.items():
        if value and not any(option in ranker.get_params() for ranker in untrained):
            raise EmoLabelError(f"None of these rankers takes --{option}. Leave it out, or add one that does.")
    return rankers


def _unseen(test: Examples, rankers: dict[str, Ranker]) -> Examples:
    for name, ranker in rankers.items():
        if ranker.is_fitted and ranker.learns_from_labels:
            test = test.select(~np.isin(test.digests(), ranker.seen_digests_))
            if not len(test):
                raise EmoLabelError(
                    f"{name} was trained on all of these texts. Evaluate it on others, "
                    f"or cross-validate with --model {ranker.name}."
                )
    return test


def _cross_validation(examples: Examples, corpus: Examples) -> list[Split]:
    if len(set(examples.texts)) < _FEWEST_TO_FOLD:
        raise EmoLabelError(
            f"Cross-validation takes at least {_FEWEST_TO_FOLD} different labelled texts. "
            "Label more, or give others to learn from with --train."
        )
    folds = examples.folds(FOLDS)
    return [
        Split(examples.select(folds != fold).shuffled(), examples.select(folds == fold), corpus)
        for fold in range(FOLDS)
    ]


def _held_out(given: Examples, test: Examples, corpus: Examples) -> Split:
    if not len(given.labelled()):
        raise EmoLabelError("Every training text is also a test text. Leave out --train to cross-validate.")
    return Split(given.labelled().shuffled(), test, corpus + given.select(given.targets == UNLABELLED))
