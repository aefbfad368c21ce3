"""Do the annotators agree? `measure_agreement` gives every measure at once."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from emolabel_config.schemes import SchemeLike
from emolabel_models.agreement.coefficients import ac1_of, alpha_of, kappa_of, raw_agreement_of
from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.estimate import Estimate
from emolabel_models.agreement.two_raters import PAIRED_ANNOTATORS, gold_kappas, pair_kappas
from emolabel_models.display import records
from emolabel_models.phrases import counted
from emolabel_models.votes.cells import MISSING
from emolabel_models.votes.reader import Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.tally import Result
from emolabel_models.votes.votes import Votes

TITLES = {
    "krippendorff_alpha": "Krippendorff's alpha",
    "krippendorff_alpha_wheel": "Alpha by wheel distance",
    "krippendorff_alpha_jaccard": "Alpha by Jaccard distance",
    "krippendorff_alpha_masi": "Alpha by MASI distance",
    "fleiss_kappa": "Fleiss' kappa",
    "gwet_ac1": "Gwet's AC1",
    "raw_agreement": "Raw agreement",
}
_OFF_THE_WHEEL = Estimate(None, reason="the answers are not single labels on Plutchik's wheel")
_SINGLE_LABELS = Estimate(None, reason="no answer has several labels")

Coefficients = Mapping[str, Estimate]


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """Where answers have several labels, the nominal coefficients count only identical sets as agreeing."""

    votes: Votes
    krippendorff_alpha: Estimate
    fleiss_kappa: Estimate
    gwet_ac1: Estimate
    raw_agreement: Estimate
    emotions: Mapping[str, Coefficients]
    """For each label, agreement on whether it applies."""
    setups: Mapping[str, Coefficients]
    """For each setup, agreement among the votes cast under it."""
    pairs: pd.DataFrame
    against_gold: pd.DataFrame
    pair_limit: int
    krippendorff_alpha_wheel: Estimate = _OFF_THE_WHEEL
    krippendorff_alpha_jaccard: Estimate = _SINGLE_LABELS
    krippendorff_alpha_masi: Estimate = _SINGLE_LABELS

    @property
    def overall(self) -> pd.DataFrame:
        """A row for each coefficient that applies to these answers."""
        estimates = {title: getattr(self, name) for name, title in TITLES.items()}
        rows = [
            {"coefficient": title, **asdict(estimate)}
            for title, estimate in estimates.items()
            if estimate not in (_OFF_THE_WHEEL, _SINGLE_LABELS)
        ]
        return pd.DataFrame(rows).astype(dict.fromkeys(("value", "low", "high"), float))

    @property
    def by_distance(self) -> dict[str, Estimate]:
        """By title, the alphas that give credit for near misses, where these answers have any."""
        estimates = {TITLES[name]: getattr(self, name) for name in TITLES if name.startswith("krippendorff_alpha_")}
        return {title: estimate for title, estimate in estimates.items() if estimate.value is not None}

    @property
    def by_emotion(self) -> pd.DataFrame:
        table = _breakdown("emotion", self.emotions)
        chosen = np.bincount(self.votes.answer, minlength=len(self.votes.answers.names))
        uses = dict(zip(self.votes.answers.labels, chosen @ self.votes.answers.membership, strict=True))
        table.insert(1, "votes", [int(uses[label]) for label in self.emotions])
        return table

    @property
    def by_setup(self) -> pd.DataFrame:
        return _breakdown("setup", self.setups)

    def findings(self) -> list[str]:
        sentences = [f"Krippendorff's alpha is {self.krippendorff_alpha}, from {self.votes}."]
        sentences += [f"{title} is {estimate}." for title, estimate in self.by_distance.items()]
        if len(self.votes.annotators) > self.pair_limit:
            sentences.append(
                f"Pairs are among the {counted(self.pair_limit, 'annotator')} with most votes. --pairs raises that."
            )
        return sentences

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "Overall": self.overall,
            "By emotion": self.by_emotion,
            "By setup": self.by_setup,
            "Cohen's kappa for each pair": self.pairs,
            "Against gold": self.against_gold,
        }
        return {
            title: table if table["reason"].notna().any() else table.drop(columns="reason")
            for title, table in tables.items()
        }

    def to_dict(self) -> dict[str, object]:
        def nested(groups: Mapping[str, Coefficients]) -> dict[str, object]:
            return {name: {key: asdict(each) for key, each in group.items()} for name, group in groups.items()}

        return {
            **{name: asdict(getattr(self, name)) for name in TITLES},
            "items": len(self.votes.items),
            "annotators": len(self.votes.annotators),
            "votes": len(self.votes),
            "labels": list(self.emotions),
            "multi_label": self.votes.answers.multi_label,
            "by_emotion": nested(self.emotions),
            "by_setup": nested(self.setups),
            "pairs": records(self.pairs),
            "pairs_complete": len(self.votes.annotators) <= self.pair_limit,
            "against_gold": records(self.against_gold),
            "rows": self.tally.to_dict(),
        }


def measure_agreement(
    source: Source,
    *,
    scheme: SchemeLike | None = None,
    gold: Reference | None = None,
    pairs: int = PAIRED_ANNOTATORS,
) -> Agreement:
    """Alpha, Fleiss' kappa, AC1 and raw agreement, overall, by emotion and by setup, with 95% intervals.

    Also Cohen's kappa for each pair of annotators, and for each against the gold labels.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        pairs: How many annotators to pair up. Those with most votes are taken.

    >>> table = pd.DataFrame({"Ana": ["joy", "joy", "fear", "fear"], "Bo": ["joy", "joy", "fear", "joy"]})
    >>> measure_agreement(table).raw_agreement.value
    0.75
    """
    votes = read_votes(source, scheme=scheme, gold=gold)
    answers = votes.answers
    counts = Counts.of(votes.item, votes.answer, len(answers.names))
    used = np.flatnonzero(counts.by_answer(counts.count))
    categories = len(answers.labels) if votes.scheme and not answers.multi_label else len(used)
    setup, setups = votes.setups
    order = np.argsort(setup, kind="stable") if setups else np.arange(0)
    order = order[setup[order] != MISSING]
    by_setup = {
        setups[setup[rows[0]]]: Counts.of(votes.item[rows], votes.answer[rows], len(answers.names))
        for rows in np.split(order, np.flatnonzero(np.diff(setup[order])) + 1)
        if len(rows)
    }
    return Agreement(
        tally=votes.tally,
        votes=votes,
        **_nominal(counts, categories),
        **_by_distance(counts, votes),
        emotions={
            label: _nominal(counts.for_one_label(includes), 2)
            for label, includes in zip(answers.labels, answers.membership.T, strict=True)
            if includes[used].any()
        },
        setups={name: _nominal(by_setup[name], categories) for name in sorted(by_setup)},
        pairs=pair_kappas(votes, pairs),
        against_gold=gold_kappas(votes),
        pair_limit=pairs,
    )


def _nominal(counts: Counts, categories: int) -> dict[str, Estimate]:
    return {
        "krippendorff_alpha": alpha_of(counts),
        "fleiss_kappa": kappa_of(counts),
        "gwet_ac1": ac1_of(counts, categories),
        "raw_agreement": raw_agreement_of(counts),
    }


def _by_distance(counts: Counts, votes: Votes) -> dict[str, Estimate]:
    if votes.answers.multi_label:
        return {
            "krippendorff_alpha_jaccard": alpha_of(counts, votes.answers.distances()),
            "krippendorff_alpha_masi": alpha_of(counts, votes.answers.masi_distances()),
        }
    distances = votes.answers.wheel_distances
    return {} if distances is None else {"krippendorff_alpha_wheel": alpha_of(counts, distances)}


def _breakdown(name: str, groups: Mapping[str, Coefficients]) -> pd.DataFrame:
    """Alpha with its interval, and the other coefficients' values."""
    others = ["fleiss_kappa", "gwet_ac1", "raw_agreement"]
    numbers = ["alpha", "low", "high", *others]
    rows = []
    for group, estimates in groups.items():
        alpha = estimates["krippendorff_alpha"]
        values = [estimates[other].value for other in others]
        rows.append([group, alpha.n, alpha.value, alpha.low, alpha.high, *values, alpha.wording, alpha.reason])
    return pd.DataFrame(rows, columns=[name, "n", *numbers, "wording", "reason"]).astype(dict.fromkeys(numbers, float))
