"""Do the annotators agree? `measure_agreement` gives every measure at once."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from emolabel_config.schemes import SchemeLike
from emolabel_models.agreement.coefficients import (
    NO_CATEGORIES,
    NO_OVERLAP,
    ac1_of,
    alpha_of,
    explained,
    kappa_of,
    raw_agreement_of,
)
from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.estimate import Estimate
from emolabel_models.agreement.graded import INTERVAL, ORDINAL, SPLIT_HALF, graded_coefficients
from emolabel_models.agreement.two_raters import PAIRED_ANNOTATORS, gold_kappas, pair_kappas
from emolabel_models.display import records
from emolabel_models.phrases import counted, option
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, totals
from emolabel_models.votes.levels import RATED, patterns
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.tally import Result
from emolabel_models.votes.votes import Votes

if TYPE_CHECKING:
    from emolabel_models.plots import Plot

TITLES = {
    "krippendorff_alpha": "Krippendorff's alpha",
    "krippendorff_alpha_wheel": "Alpha by wheel distance",
    "krippendorff_alpha_jaccard": "Alpha by Jaccard distance",
    "krippendorff_alpha_masi": "Alpha by MASI distance",
    ORDINAL: "Ordinal alpha",
    INTERVAL: "Interval alpha",
    SPLIT_HALF: "Split-half reliability",
    "fleiss_kappa": "Fleiss' kappa",
    "gwet_ac1": "Gwet's AC1",
    "raw_agreement": "Raw agreement",
}
HEADLINES = {
    "one": "krippendorff_alpha",
    "several": "krippendorff_alpha_masi",
    "intensities": ORDINAL,
    "ratings": INTERVAL,
}
"""The coefficient that fits each kind of answer."""
_NOMINAL = ("krippendorff_alpha", "fleiss_kappa", "gwet_ac1", "raw_agreement")
_NO_NUMBERS = Estimate(None, reason="the answers are not numbers")
_OFF_THE_WHEEL = Estimate(None, reason="the answers are not single labels on Plutchik's wheel")
_SINGLE_LABELS = Estimate(None, reason="no answer has several labels, or they have levels")
_NOT_APPLICABLE = (_OFF_THE_WHEEL, _SINGLE_LABELS, _NO_NUMBERS, NO_CATEGORIES)

Coefficients = Mapping[str, Estimate]


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """What `measure_agreement` found. `headline` is the coefficient to quote.

    Each coefficient, such as `krippendorff_alpha`, is an `Estimate`: a number with `low` and `high`. The DataFrames are
    `overall`, `by_emotion`, `by_setup`, `pairs` (Cohen's kappa for each two annotators) and `against_gold`.

    Where answers have several labels, the nominal coefficients count only identical sets as agreeing. For intensities,
    those are the sets of emotions above 0.
    """

    votes: Votes
    """Those that the figures rest on."""
    chosen: int
    """How many votes were left out for being no part of the random sample."""
    krippendorff_alpha: Estimate
    fleiss_kappa: Estimate
    gwet_ac1: Estimate
    raw_agreement: Estimate
    emotions: Mapping[str, Coefficients]
    """For each label, agreement on whether it applies. For levels, on each emotion or scale."""
    setups: Mapping[str, Coefficients]
    """For each setup, agreement among the votes cast under it."""
    pairs: pd.DataFrame
    against_gold: pd.DataFrame
    pair_limit: int
    krippendorff_alpha_wheel: Estimate = _OFF_THE_WHEEL
    krippendorff_alpha_jaccard: Estimate = _SINGLE_LABELS
    krippendorff_alpha_masi: Estimate = _SINGLE_LABELS
    krippendorff_alpha_ordinal: Estimate = _NO_NUMBERS
    krippendorff_alpha_interval: Estimate = _NO_NUMBERS
    split_half_reliability: Estimate = _NO_NUMBERS

    @property
    def headline_key(self) -> str:
        """The name of the `headline`'s attribute."""
        return HEADLINES[self.votes.kind]

    @property
    def headline(self) -> tuple[str, Estimate]:
        """The coefficient that fits the kind of answer, with its title."""
        return TITLES[self.headline_key], getattr(self, self.headline_key)

    @property
    def applicable(self) -> dict[str, Estimate]:
        """By key, the coefficients that apply to these answers, with the headline first."""
        order = TITLES if self.votes.kind == "one" else sorted(TITLES, key=lambda name: name in _NOMINAL)
        estimates = {name: getattr(self, name) for name in (self.headline_key, *order)}
        return {name: estimate for name, estimate in estimates.items() if estimate not in _NOT_APPLICABLE}

    @property
    def overall(self) -> pd.DataFrame:
        """A row for each coefficient that applies to these answers."""
        rows = [{"coefficient": self.title(name), **asdict(estimate)} for name, estimate in self.applicable.items()]
        return pd.DataFrame(rows).astype(dict.fromkeys(("value", "low", "high"), float))

    def title(self, key: str) -> str:
        """What to call the coefficient with this `key`. Beside another headline, plain alpha is "nominal"."""
        title = "Nominal alpha" if key == HEADLINES["one"] != self.headline_key else TITLES[key]
        return f"{title}, above 0" if key in _NOMINAL and self.votes.kind == "intensities" else title

    @property
    def by_distance(self) -> dict[str, Estimate]:
        """By title, the coefficients that give credit for near misses, where these answers have any."""
        estimates = {TITLES[name]: each for name, each in self.applicable.items() if name not in _NOMINAL}
        return {title: estimate for title, estimate in estimates.items() if estimate.value is not None}

    @property
    def by_emotion(self) -> pd.DataFrame:
        """A row for each label or scale. `alpha` is nominal for labels, and for levels it is the headline's kind."""
        votes, levels = self.votes, self.votes.levels
        table = _breakdown("emotion", self.emotions, self.headline_key if levels else HEADLINES["one"])
        if levels:
            rated = levels.given > 0 if levels.kind == "intensities" else ~np.isnan(levels.given)
            uses = dict(zip(levels.names, rated.sum(axis=1), strict=True))
        else:
            chosen = np.bincount(votes.answer, minlength=len(votes.answers.names))
            uses = dict(zip(votes.answers.labels, chosen @ votes.answers.membership, strict=True))
        table.insert(1, "votes", [int(uses[label]) for label in self.emotions])
        return table

    @property
    def by_setup(self) -> pd.DataFrame:
        """The headline's kind of `alpha`, and the other coefficients, among the votes of each setup."""
        return _breakdown("setup", self.setups, self.headline_key)

    def findings(self) -> list[str]:
        headline, estimate = self.headline
        sentences = [f"{headline} is {estimate}, from {self.votes}."]
        sentences += [f"{title} is {estimate}." for title, estimate in self.by_distance.items() if title != headline]
        if self.chosen:
            sentences.append(
                f"These are the votes marked as sampled at random. The other {self.chosen:,} are left out, as choosing "
                "items biases agreement."
            )
        if self.votes.graded and not self.votes.levels:
            sentences.append("The labels are numbers: quote ordinal alpha if they are ratings, and not mere codes.")
        if len(self.votes.annotators) > self.pair_limit:
            busiest = counted(self.pair_limit, "annotator")
            sentences.append(f"Pairs are among the {busiest} with most votes. {option('pairs')} raises that.")
        return sentences

    def plot(self) -> Plot:
        """The report's charts of agreement and confusions. A notebook shows them, and `.save` writes a file."""
        from emolabel_models.agreement.plots import coefficient_charts, pair_charts
        from emolabel_models.plots import Plot

        coefficients = coefficient_charts(self.votes, self.headline[0], self.overall, self.by_emotion, self.by_setup)
        return Plot([*coefficients, *pair_charts(self.votes, self.pairs, self.against_gold)])

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "Overall": self.overall,
            "By scale" if self.votes.kind == "ratings" else "By emotion": self.by_emotion,
            "By setup": self.by_setup,
            "Cohen's kappa for each pair": self.pairs,
            "Against gold": self.against_gold,
        }
        return {
            title: table.drop(columns="reason") if "reason" in table and table["reason"].isna().all() else table
            for title, table in tables.items()
        }

    def to_dict(self) -> dict[str, object]:
        """Every figure as plain values, for JSON."""

        def nested(groups: Mapping[str, Coefficients]) -> dict[str, object]:
            return {name: {key: asdict(each) for key, each in group.items()} for name, group in groups.items()}

        return {
            **{name: asdict(getattr(self, name)) for name in TITLES},
            "answer": self.votes.kind,
            "headline": self.headline_key,
            "items": len(self.votes.items),
            "annotators": None if self.votes.anonymous else len(self.votes.annotators),
            "votes": len(self.votes),
            "not_sampled": self.chosen,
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
    **reading: Unpack[ReadingOptions],
) -> Agreement:
    """Alpha, Fleiss' kappa, AC1 and raw agreement, overall, by emotion and by setup, with 95% intervals.

    Also Cohen's kappa for each pair of annotators, and for each against the gold labels. Where the answers are
    numbers, ordinal and interval alpha, split-half reliability and weighted kappa are added. Where a `sampled`
    column marks some votes as a random sample, everything rests on those alone.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        pairs: How many annotators to pair up. Those with most votes are taken.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> table = pd.DataFrame({"Ana": ["joy", "joy", "fear", "fear"], "Bo": ["joy", "joy", "fear", "joy"]})
    >>> measure_agreement(table).raw_agreement.value
    0.75
    """
    cast = read_votes(source, scheme=scheme, gold=gold, **reading).without_training()
    votes = cast.representative
    answers, (setup, setups) = votes.answers, votes.setups
    used = np.bincount(votes.answer, minlength=len(answers.names)) > 0
    categories = len(answers.labels) if votes.scheme and not answers.multi_label else int(used.sum())

    def measure(rows: Codes | slice) -> tuple[dict[str, Estimate], list[dict[str, Estimate]], Counts]:
        """On these rows: the coefficients of whole answers, the graded ones of each scale, and the counts."""
        counts, graded = Counts.of(votes.item[rows], votes.answer[rows], len(answers.names)), votes.graded
        if not graded:
            return _nominal(counts, categories), [], counts
        together, by_scale = graded_coefficients(votes.item[rows], graded.scaled(graded.given[:, rows]))
        nominal = dict.fromkeys(_NOMINAL, NO_CATEGORIES) if answers.labels == (RATED,) else _nominal(counts, categories)
        return nominal | together, by_scale, counts

    overall, by_scale, counts = measure(slice(None))
    order = np.argsort(setup.astype(np.min_scalar_type(-len(setups))), kind="stable") if setups else np.arange(0)
    order = order[setup[order] != MISSING]
    by_setup = {}
    for rows in filter(len, np.split(order, np.flatnonzero(np.diff(setup[order])) + 1)):
        coefficients, _, own_counts = measure(rows)
        by_distance = _by_distance(own_counts, votes) if votes.kind == "several" else {}
        by_setup[setups[setup[rows[0]]]] = coefficients | by_distance
    if levels := votes.levels:
        emotions = {
            name: _on_one_scale(votes.item, given > 0 if levels.kind == "intensities" else given, given) | graded
            for name, given, graded in zip(levels.names, levels.given, by_scale, strict=True)
        }
    else:
        emotions = {
            label: _nominal(counts.for_one_label(includes), 2)
            for label, includes in zip(answers.labels, answers.membership.T, strict=True)
            if includes[used].any()
        }
        overall |= _by_distance(counts, votes)
    return Agreement(
        tally=votes.tally,
        votes=votes,
        chosen=len(cast) - len(votes),
        **{name: explained(estimate, votes) for name, estimate in overall.items()},
        emotions=emotions,
        setups=dict(sorted(by_setup.items())),
        pairs=pair_kappas(votes, pairs),
        against_gold=gold_kappas(votes),
        pair_limit=pairs,
    )


def _on_one_scale(item: Codes, answers: Floats | Mask, given: Floats) -> dict[str, Estimate]:
    """The nominal coefficients of the `answers`, where a rating was `given`."""
    if (gaps := np.isnan(given)).all():
        return dict.fromkeys(_NOMINAL, Estimate(None, reason=NO_OVERLAP))
    item, answers = (item[~gaps], answers[~gaps]) if gaps.any() else (item, answers)
    if answers.dtype == bool:
        return _nominal(Counts.of_yes(totals(item, answers).astype(np.intp), np.bincount(item)), 2)
    codes, examples = patterns(answers[None])
    return _nominal(Counts.of(item, codes, len(examples)), len(examples))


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


def _breakdown(name: str, groups: Mapping[str, Coefficients], key: str) -> pd.DataFrame:
    """The alpha that `key` names, with its interval, and the other coefficients' values."""
    first = next(iter(groups.values()), dict.fromkeys(_NOMINAL))
    others = [other for other in TITLES if other != key and first.get(other, _NO_NUMBERS) not in _NOT_APPLICABLE]
    short = {
        other: other.removeprefix("krippendorff_alpha_").replace("krippendorff_alpha", "nominal") for other in others
    }
    numbers, rows = ["alpha", "low", "high", *short.values()], []
    for group, estimates in groups.items():
        alpha, values = estimates[key], [estimates[other].value for other in others]
        rows.append([group, alpha.n, alpha.value, alpha.low, alpha.high, *values, alpha.wording, alpha.reason])
    return pd.DataFrame(rows, columns=[name, "n", *numbers, "wording", "reason"]).astype(dict.fromkeys(numbers, float))
