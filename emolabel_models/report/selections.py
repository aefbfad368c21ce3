"""What the page shows of each result, cut to a size that can be read."""

import pandas as pd

from emolabel_models.effects.timing import active_seconds
from emolabel_models.report.analyses import Analyses
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import MISSING

MOST_ROWS = 40
FEWEST_SHARED = 5
_MOST_CONFUSED_LABELS, _MOST_DISPUTED, _MOST_IN_PAIR_GRID = 12, 15, 12


def annotator_rows(analyses: Analyses) -> pd.DataFrame:
    """Of a crowd, the ten best and then the flagged and the weakest."""
    people = analyses.consensus.ranks.annotators
    rest = people.iloc[10:].sort_values(["flagged", "score"], ascending=[False, True])
    return pd.concat([people.head(10), rest.head(MOST_ROWS - 10).sort_index()])


def confusion_shares(analyses: Analyses) -> pd.DataFrame:
    """Given one annotator's answer (row), the share of the others' answers that each column has."""
    shares = analyses.coincidences.div(analyses.coincidences.sum(axis=1), axis=0)
    return shares.iloc[:_MOST_CONFUSED_LABELS, :_MOST_CONFUSED_LABELS]


def pair_grid(analyses: Analyses) -> pd.DataFrame:
    """Cohen's kappa, annotator by annotator, among those with most votes."""
    people = analyses.consensus.ranks.annotators.nlargest(_MOST_IN_PAIR_GRID, "votes")["annotator"].sort_values()
    pairs = analyses.agreement.pairs.query(f"n >= {FEWEST_SHARED}")
    grid = pairs.pivot(index="annotator_1", columns="annotator_2", values="kappa").reindex(index=people, columns=people)
    return grid.combine_first(grid.T)


def label_shares(analyses: Analyses) -> pd.Series:
    return analyses.consensus.items["label"].value_counts().head(MOST_ROWS // 2)


def most_disputed(analyses: Analyses) -> pd.DataFrame:
    items = analyses.consensus.items
    disputed = items.assign(backing=items["agreeing"] / items["votes"])[items["disputed"]]
    return disputed.sort_values(["backing", "confidence"]).head(_MOST_DISPUTED)


def time_quartiles(analyses: Analyses) -> pd.DataFrame:
    """For each setup, the quartiles of the seconds that a text took."""
    codes, names = analyses.votes.setups
    seconds = pd.Series(active_seconds(analyses.votes))[codes != MISSING if names else slice(None)].dropna()
    table = (
        seconds.groupby(codes[seconds.index])
        .describe()
        .set_axis(["n", "mean", "spread", "least", "low", "median", "high", "most"], axis=1)
    )
    table.insert(0, "setup", [names[code] if names else "All votes" for code in table.index])
    return table.sort_values("setup", key=lambda setups: setups.replace(NO_SHORTLIST, "\uffff")).head(MOST_ROWS)
