"""The function behind `emolabel suggest`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.conformal import counted_labels
from emolabel_models.rankers.examples import clean_texts
from emolabel_models.rankers.labelled import Table, ranker_inputs, read_labelled, table_of_texts
from emolabel_models.rankers.shortlists import best_among, check_length, fixed_length, shortlist_lengths
from emolabel_models.rankers.spec import checked_specs, fit_ranker

_BATCH = 4_096
_SCORE_DIGITS = 4


def suggest(
    texts: Table | Sequence[str],
    *,
    model: str | Path = "default",
    scheme: SchemeLike | None = None,
    answer: str | None = None,
    levels: object = None,
    train: Table | None = None,
    top: int | None = None,
    coverage: float | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    advance: Callable[[int, int], None] = lambda steps, total: None,
    **options: object,
) -> pd.DataFrame:
    """The texts' own rows and columns, then `suggestion_1`…`suggestion_K` and `score_1`…`score_K`.

    For several, `probability_<label>` follows for each label, and for intensities `expected_<emotion>`. For one label,
    a neutral label that takes no place on the list has a `probability_` column.

    Suggestions are missing past the end of a row's list, where a text is blank, and where the ranker cannot read it,
    which `attrs["unreadable"]` counts.

    Args:
        texts: A file, a DataFrame or a list. The ranker first adapts to all of them.
        model: A ranker's name, or a trained one's folder.
        scheme: The labels to rank. By default `ekman`, a trained ranker's own, or the emotions that have a column each
            in `train`.
        answer: What to predict: "one", "several" or "intensities". By default one, or a trained ranker's own.
        levels: The levels of intensities, such as "0-4". By default, 0 to 3.
        train: A file or DataFrame of labelled texts to learn from.
        top: The shortlist's length, K. By default, half the scheme's emotions. A length with room for every label
            lists the neutral one too.
        coverage: In place of `top`, list as many labels as it takes to hold the right one this often.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column in `train`, likewise.
        advance: Is told how many more texts are done, and of how many.
        **options: The ranker's options, as `RankerSpec` lists them.

    >>> suggest(["Thank you, I love it!"], top=1)["suggestion_1"].tolist()
    ['joy']
    """
    check_length(top, coverage)
    (spec,) = checked_specs([model], coverage, options, answer, levels)
    examples = None
    if train is not None:
        labelled = read_labelled(train, scheme, text_column, label_column, second=True, spec=spec)
        scheme, examples = labelled.scheme, labelled.examples(context=True)
    table, column = table_of_texts(texts, text_column)
    _check_free(table, table.columns[table.columns.astype(str).str.fullmatch(r"(suggestion|score)_\d+")])
    corpus = ranker_inputs(clean_texts(table[column]), table, column, [spec.column])
    ranker = fit_ranker(spec, scheme, examples, corpus)
    own_columns = _label_columns(ranker, spec.answer)
    _check_free(table, own_columns)

    names, counted = np.array(ranker.scheme.names, object), counted_labels(ranker)
    if (top or 0) >= len(names) and spec.answer != "intensities":
        counted[:] = True
    scores, lengths = np.full((len(corpus), len(names)), np.nan), np.zeros(len(corpus), np.intp)
    orders = np.zeros(scores.shape, np.int16)
    for start in range(0, len(corpus), _BATCH):
        batch = range(start, min(start + _BATCH, len(corpus)))
        rows = [row for row in batch if corpus[row]]
        given = [corpus[row] for row in rows]
        found = ranker.label_scores(given)
        scores[rows], orders[rows] = (
            found.astype(float).round(_SCORE_DIGITS),
            best_among(ranker.merits(found), counted),
        )
        lengths[rows] = shortlist_lengths(ranker, ranker.readable(given), found, top, coverage)
        advance(len(batch), len(corpus))
    scores[lengths == 0] = np.nan

    width = int(lengths.max(initial=1)) if coverage else min(fixed_length(ranker.scheme, top), int(counted.sum()))
    is_listed = np.arange(width) < (lengths if coverage else width * (lengths > 0))[:, None]
    listed = {
        "suggestion": np.where(is_listed, names[orders[:, :width]], np.array(None)),
        "score": np.where(is_listed, np.take_along_axis(scores, orders[:, :width], axis=1), np.nan),
    }
    columns = {f"{name}_{place + 1}": cells[:, place] for name, cells in listed.items() for place in range(width)}
    suggested = table.assign(**columns, **{heading: scores[:, place] for heading, place in own_columns.items()})
    suggested.attrs["unreadable"] = int(np.sum(lengths == 0)) - corpus.count("")
    return suggested


def _label_columns(ranker: Ranker, answer: str) -> dict[str, int]:
    """By heading, the places of the labels whose scores have columns of their own."""
    counted = counted_labels(ranker)
    shown = {"one": ~counted, "several": counted | ~counted, "intensities": counted}[answer]
    word = "expected" if answer == "intensities" else "probability"
    return {f"{word}_{name}": place for place, name in enumerate(ranker.scheme.names) if shown[place]}


def _check_free(table: pd.DataFrame, headings: Iterable[str]) -> None:
    if clashes := [heading for heading in headings if heading in table.columns]:
        raise EmoLabelError(f"The texts already have a {clashes[0]} column. Remove or rename such columns.")
