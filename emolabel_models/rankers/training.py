"""The function behind `emolabel train`."""

from pathlib import Path

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.catalogue import is_ranker_name
from emolabel_models.rankers.coverage import fit_with_coverage
from emolabel_models.rankers.labelled import Table, read_labelled
from emolabel_models.rankers.model_file import save_ranker
from emolabel_models.rankers.spec import make_ranker


def train(
    labelled: Table,
    output: str | Path | None = None,
    *,
    model: str | Path = "default",
    scheme: SchemeLike | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    **options: object,
) -> Ranker:
    """Fit a ranker on a file or frame of labelled texts, and save it in the `output` folder if one is given.

    Rows without a label only show what the corpus is like. The ranker comes ready for `coverage=`.
    `options` go to the ranker: `tune`, `lexicon`, `vectors` or `encoder`.
    """
    ranker = ranker_to_train(model, scheme, **options)
    if output is not None and Path(output).is_file():
        raise EmoLabelError(f"{output} is a file. Name a folder to save the model in.")
    fit_with_coverage(ranker, read_labelled(labelled, ranker.scheme, text_column, label_column).examples())
    if output is not None:
        save_ranker(ranker, output)
    return ranker


def ranker_to_train(model: str | Path, scheme: SchemeLike | None, **options: object) -> Ranker:
    """A ranker to train. Training a saved model would silently drop all that it had learned."""
    ranker = make_ranker(model, scheme, **options)
    if not is_ranker_name(model):
        raise EmoLabelError(
            f"{model} is already trained. To add labels, train --model {ranker.name} on the old and the new together."
        )
    return ranker
