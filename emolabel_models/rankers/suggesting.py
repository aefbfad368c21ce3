"""The function behind `emolabel suggest`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.predictions import Ranking
from emolabel_config.schemes import SchemeLike
from emolabel_models.rankers.catalogue import is_ranker_name
from emolabel_models.rankers.coverage import fit_with_coverage
from emolabel_models.rankers.examples import Examples, clean_texts
from emolabel_models.rankers.labelled import Table, read_labelled
from emolabel_models.rankers.ranking import check_length, fixed_length, rank_texts
from emolabel_models.rankers.spec import make_ranker
from emolabel_models.rankers.training import ranker_to_train
from emolabel_models.tables import TEXT_COLUMNS, find_column, read_texts

_BATCH = 4_096
_SCORE_DIGITS = 4


def suggest(
    texts: Table | Sequence[str],
    *,
    model: str | Path = "default",
    scheme: SchemeLike | None = None,
    train: Table | None = None,
    top: int | None = None,
    coverage: float | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    advance: Callable[[int, int], None] = lambda steps, total: None,
    **options: object,
) -> pd.DataFrame:
    """The texts' own rows and columns, then `suggestion_1`…`suggestion_K` and `score_1`…`score_K`.

    `texts` is a file, a frame or a list. The ranker first sees all of them, and learns from the labels of
    `train`. K is `top`, or the longest list that `coverage` takes, or the scheme's shortlist size.
    Suggestions are missing past the end of a row's list, where a text is blank, and where the ranker cannot
    read it, which `attrs["unreadable"]` counts. `advance` is told of progress; `options` go to the ranker.

    >>> suggest(["Thank you, I love it!"], top=1)["suggestion_1"].tolist()
    ['joy']
    """
    check_length(top, coverage)
    ranker = (make_ranker if train is None else ranker_to_train)(model, scheme, **options)
    table, column = _table_of(texts, text_column)
    if clashes := table.columns[table.columns.astype(str).str.fullmatch(r"(suggestion|score)_\d+")].tolist():
        raise EmoLabelError(f"The texts already have a {clashes[0]} column. Remove or rename such columns.")
    corpus = clean_texts(table[column])
    if is_ranker_name(model):
        examples = Examples.collect(ranker.scheme, corpus)
        if train is not None:
            examples = read_labelled(train, ranker.scheme, text_column, label_column, second=True).examples() + examples
        if coverage is None:
            ranker.fit_examples(examples)
        else:
            fit_with_coverage(ranker, examples)
    shortlists: list[Ranking | None] = []
    for start in range(0, len(corpus), _BATCH):
        rankings = rank_texts(ranker, corpus[start : start + _BATCH], top, coverage)
        # Keeping whole rankings would take several times the memory of the table itself.
        shortlists += [each and Ranking(each.shortlist, each.scores[: each.length], each.length) for each in rankings]
        advance(len(rankings), len(corpus))
    longest = max([1, *(each.length for each in shortlists if each)])
    suggested = table.assign(**_columns(shortlists, longest if coverage else fixed_length(ranker.scheme, top)))
    suggested.attrs["unreadable"] = sum(each is not None and not each.length for each in shortlists)
    return suggested


def _table_of(texts: Table | Sequence[str], column: str | None) -> tuple[pd.DataFrame, str]:
    if isinstance(texts, str | Path):
        return read_texts(texts, column)
    if isinstance(texts, pd.DataFrame):
        return texts, find_column(texts, column or "text", () if column else TEXT_COLUMNS, "text_column=")
    return pd.DataFrame({"text": texts}), "text"


def _columns(shortlists: list[Ranking | None], width: int) -> dict[str, np.ndarray]:
    labels = np.full((len(shortlists), width), None, dtype=object)
    scores = np.full((len(shortlists), width), np.nan)
    for row, ranking in enumerate(shortlists):
        if ranking:
            labels[row, : ranking.length] = ranking.labels
            scores[row, : ranking.length] = ranking.scores
    return {
        f"{name}_{place + 1}": cells[:, place]
        for name, cells in (("suggestion", labels), ("score", scores.round(_SCORE_DIGITS)))
        for place in range(width)
    }
