"""The function behind `emolabel suggest`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Ranking
from emolabel_config.schemes import SchemeLike
from emolabel_models.rankers.examples import clean_texts
from emolabel_models.rankers.labelled import Table, read_labelled
from emolabel_models.rankers.shortlists import check_length, fixed_length, rank_texts
from emolabel_models.rankers.spec import checked_specs, fit_ranker, make_ranker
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

    Suggestions are missing past the end of a row's list, where a text is blank, and where the ranker cannot read it,
    which `attrs["unreadable"]` counts.

    Args:
        texts: A file, a DataFrame or a list. The ranker first adapts to all of them.
        model: A ranker's name, or a trained one's folder.
        scheme: The labels to rank. By default `ekman`, or a trained ranker's own.
        train: A file or DataFrame of labelled texts to learn from.
        top: The shortlist's length, K. By default, half the scheme's emotions.
        coverage: In place of `top`, list as many labels as it takes to hold the right one this often.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column in `train`, likewise.
        advance: Is told how many more texts are done, and of how many.
        **options: The ranker's options, as `RankerSpec` lists them.

    >>> suggest(["Thank you, I love it!"], top=1)["suggestion_1"].tolist()
    ['joy']
    """
    check_length(top, coverage)
    (spec,) = checked_specs([model], coverage, options)
    examples = None
    if train is not None:
        scheme = make_ranker(model, scheme).scheme
        examples = read_labelled(train, scheme, text_column, label_column, second=True).examples()
    table, column = _table_of(texts, text_column)
    if clashes := table.columns[table.columns.astype(str).str.fullmatch(r"(suggestion|score)_\d+")].tolist():
        raise EmoLabelError(f"The texts already have a {clashes[0]} column. Remove or rename such columns.")
    corpus = clean_texts(table[column])
    ranker = fit_ranker(spec, scheme, examples, corpus)
    shortlists: list[Ranking | None] = []
    for start in range(0, len(corpus), _BATCH):
        rankings = rank_texts(ranker, corpus[start : start + _BATCH], top, coverage)
        # Keeping whole rankings would take several times the memory of the table itself.
        shortlists += [each and _shortlist_only(each) for each in rankings]
        advance(len(rankings), len(corpus))
    longest = max([1, *(each.length for each in shortlists if each)])
    suggested = table.assign(**_columns(shortlists, longest if coverage else fixed_length(ranker.scheme, top)))
    suggested.attrs["unreadable"] = sum(each is not None and not each.length for each in shortlists)
    return suggested


def _shortlist_only(ranking: Ranking) -> Ranking:
    scores = dict(zip(ranking.labels, ranking.scores, strict=True))
    return Ranking(ranking.shortlist, tuple(scores[label] for label in ranking.shortlist), ranking.length)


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
