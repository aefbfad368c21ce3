"""Who is reliable, and who is spamming? `rank_annotators`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.agreement.estimate import FEWEST_ITEMS, t_quantile
from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.confusion import confusion_matrices
from emolabel_models.confidence.raters import Raters, fit_raters
from emolabel_models.confidence.sentimentator import sentimentator_confidences
from emolabel_models.confidence.spam import (
    FEWEST_VOTES,
    NEAR_CHANCE,
    Decline,
    Habits,
    find_declines,
    find_habits,
    is_at_chance,
)
from emolabel_models.confidence.trust import PRIOR_EVIDENCE, SuggestionUse, Trust, fit_trust, seed_gates
from emolabel_models.display import records
from emolabel_models.phrases import counted, listed
from emolabel_models.votes.cells import MISSING, Floats, Mask, medians, ratio, totals
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.tally import Result
from emolabel_models.votes.votes import Votes

if TYPE_CHECKING:
    from emolabel_models.plots import Plot

RULES = ("trust", "sentimentator")
TRUSTED_SCORE = 0.6
# Wider than the normal 1.96, since the belief that judges a vote is itself estimated. Checked by simulation.
_QUANTILE = 2.2
# The variance of scores among annotators, before any of their votes is seen.
_PRIOR_VARIANCE = 0.06
_NO_EVIDENCE = 1e-6
_SHUT_GATE = 0.05
_TOO_FAST_SECONDS = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Ranks(Result):
    """What `rank_annotators` found.

    `annotators` has a row for each person, with their `score`, its interval and any flag. `annotations` has one for
    each vote, `confusion` holds each person's confusion matrix, and `flagged` names the likely spammers.
    """

    votes: Votes
    rule: str
    habits: Habits
    trust: Trust | Raters
    suggestion_use: SuggestionUse

    @cached_property
    def annotators(self) -> pd.DataFrame:
        """A row for each annotator, best first. Then come the unrated, and last those who always give one answer."""
        table = self.by_annotator
        return table.assign(last=self._last).sort_values(["last", "rank", "annotator"], ignore_index=True)[[*table]]

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """A row for each vote, with its `confidence` and the `score_change` that it made."""
        if self.rule == "sentimentator":
            confidence, change = self._by_paper
        else:
            trust, everything = self.trust, np.ones(len(self.votes), dtype=bool)
            if self.habits.constant.any() and isinstance(trust, Trust):
                trust = replace(trust, ballots=Ballots.of(self.votes, everything))
            confidence, change = trust.credits.confidence, trust.credits.change * ~self._last[self.votes.annotator]
        table = self.votes.to_frame().assign(confidence=confidence, score_change=change)
        for name in ("annotation_id", "created_at"):
            if (column := self.votes.column(name)) is not None:
                table[name] = column.to_numpy()
        return table

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """How often each annotator gave each answer (column) where another was believed right (row).

        `confusion.loc["Ana"]` is one person's matrix. Several labels and levels have a matrix for each emotion or
        scale, as `confusion.loc["Ana", "fear"]`. Items with one vote and no seed or decision are left out.
        """
        return confusion_matrices(self.trust, self.suggestion_use.independence)

    @cached_property
    def by_annotator(self) -> pd.DataFrame:
        """The rows of `annotators`, in the order of the votes' own list of them."""
        votes, trusted = self.votes, self._trust_scores()
        if self.rule == "sentimentator":
            score, low, high = self._paper_scores()
        else:
            score, low, high = np.where(self._last, 0, trusted * self.suggestion_use.independence)
        rank = pd.Series(score).round(9).rank(method="min", ascending=False)
        rank = rank.mask(self._last, int(np.sum(~self._last)) + 1)
        on_seed, others = np.flatnonzero((votes.seed != MISSING)[votes.item]), totals(votes.item)[votes.item] - 1
        seeds = totals(votes.annotator[on_seed], size=len(votes.annotators))
        right = totals(votes.annotator[on_seed], votes.matches("seed", on_seed), len(seeds))
        agreeing = totals(votes.annotator, _backing(votes, others))
        timed = ~np.isnan(votes.seconds)
        table = pd.DataFrame(
            {
                "annotator": votes.annotator_ids(),
                "score": score,
                "rank": rank.astype("Int64"),
                "low": low,
                "high": high,
                "votes": np.bincount(votes.annotator),
                "seeds": seeds.astype(int),
                "seed_accuracy": ratio(right, seeds),
                "agreement": ratio(agreeing, totals(votes.annotator, others > 0)),
                "median_seconds": medians(votes.annotator[timed], votes.seconds[timed], len(seeds)),
            }
        )
        if isinstance(self.trust, Raters):
            table.insert(len(table.columns) - 1, "offset", self.trust.offsets.mean(axis=0))
        reasons = pd.Series([""]) if votes.anonymous else self._reasons(table, *trusted[1:])
        witness = "an annotator whose answers vary" if self.habits.constant.any() else "another annotator"
        unrated = f"unrated: {self._unrankable or f'shares no item with a seed or {witness}'}"
        flagged = reasons != ""
        return table.assign(flagged=flagged, reason=reasons.mask(~flagged & np.isnan(score), unrated))

    @property
    def flagged(self) -> list[str]:
        """The likely spammers."""
        return list(self.annotators["annotator"][self.annotators["flagged"]])

    @cached_property
    def declines(self) -> list[Decline]:
        """Whose work fell off, and where."""
        return [] if self._unrankable else find_declines(self.votes, self.trust.credits)

    @property
    def caveat(self) -> str:
        """Why these votes cannot tell the annotators apart, or "" where they can."""
        if self.votes.anonymous:
            return "The votes do not say who cast them, so all count alike and nobody can be ranked."
        if self._unrankable:
            return f"Nobody can be ranked without seeds: {self._unrankable}."
        if self.trust.lone_pair:
            return "Where two people differ, only seeds or a third person can show which of them is wrong."
        if np.isnan(self._trust_scores()).all():
            return "Nobody can be ranked without seeds: no two people whose answers vary labelled the same item."
        return ""

    def findings(self) -> list[str]:
        seeds = int((self.votes.seed != MISSING).sum())
        anchor = f"anchored by {counted(seeds, 'seed')}" if seeds else "with no seeds"
        ranked = int(self.by_annotator["score"][~self._last].count())
        sentences = [f"{counted(ranked, 'annotator')} ranked by the {self.rule} rule, {anchor}."] if ranked else []
        if self.flagged:
            sentences.append(f"Likely spammers: {listed(self.flagged)}.")
        if self.caveat or not self.flagged:
            sentences.append(self.caveat or "No one looks like a spammer.")
        return sentences

    def plot(self) -> Plot:
        """The report's chart of the scores. A notebook shows it, and `.save` writes a file."""
        from emolabel_models.confidence.plots import rank_charts
        from emolabel_models.plots import Plot

        return Plot(rank_charts(self.annotators))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"Annotators": self.annotators}

    def to_dict(self) -> dict[str, object]:
        """What `rank --json` prints."""
        people = records(self.annotators)
        return {"rule": self.rule, "annotators": people, "caveat": self.caveat or None, "rows": self.tally.to_dict()}

    @cached_property
    def _by_paper(self) -> tuple[Floats, Floats]:
        return sentimentator_confidences(self.votes)

    @property
    def _last(self) -> Mask:
        return self.habits.constant & (self.rule == "trust")

    @cached_property
    def _unrankable(self) -> str:
        """Where agreement shows nothing and no seed stands in for it, the reason."""
        votes = self.votes
        if votes.anonymous:
            return "the votes have no names"
        if (votes.seed != MISSING).any():
            return ""
        if not np.ptp(votes.exact[0]):
            return "everyone gives one answer"
        at_chance = (
            self.trust.at_chance
            if isinstance(self.trust, Raters)
            else is_at_chance(votes, ~self.habits.constant[votes.annotator])
        )
        if at_chance and np.count_nonzero(totals(votes.item) > 1) < FEWEST_ITEMS:
            return "too few items are shared to tell agreement from chance"
        return "the team agrees no more than chance would" if at_chance else ""

    def _trust_scores(self) -> Floats:
        """Three rows: the scores, and the ends of their intervals."""
        trust = self.trust
        unseen = PRIOR_EVIDENCE / (trust.evidence + PRIOR_EVIDENCE)
        reach = _QUANTILE * np.sqrt(trust.variances + _PRIOR_VARIANCE * unseen**2)
        # A few lucky votes leave no scatter, and no certainty either: the rule of three bounds the low end.
        low = trust.scores - np.maximum(reach, unseen * trust.scores)
        rated = (trust.evidence > _NO_EVIDENCE) & ~self.habits.constant & (not self._unrankable)
        scores: Floats = np.where(rated, np.clip([trust.scores, low, trust.scores + reach], 0, 1), np.nan)
        return scores

    def _paper_scores(self) -> tuple[Floats, Floats, Floats]:
        by_person = pd.Series(self._by_paper[0]).groupby(self.votes.annotator)
        score = np.asarray(by_person.mean(), np.float64)
        reach = t_quantile(by_person.size()) * by_person.sem().to_numpy()
        return score, (score - reach).clip(0, 1), (score + reach).clip(0, 1)

    def _reasons(self, table: pd.DataFrame, lows: Floats, highs: Floats) -> pd.Series:
        """For each annotator, what speaks against them, in words that can be put to them."""
        votes, habits, use = self.votes, self.habits, self.suggestion_use
        reasons: list[list[str]] = [[] for _ in votes.annotators]
        # On a task so hard that everyone scores low, a low score singles out no one.
        usual = 1 if (lows >= TRUSTED_SCORE).any() else pd.Series(highs).quantile(0.75)
        for person in np.flatnonzero(highs < np.minimum(NEAR_CHANCE, usual / 2)):
            reasons[person].append("agrees with others little more than chance would")
        gates = seed_gates(self.trust.ballots) if isinstance(self.trust, Trust) else self.trust.seed_gates
        for person in np.flatnonzero(gates < _SHUT_GATE):
            seeds, accuracy = table["seeds"][person], table["seed_accuracy"][person]
            missed = f"matches only {seeds * accuracy:.0f} of {seeds} seeds"
            reasons[person].append(f"follows the {seeds} seeds no better than chance would" if votes.levels else missed)
        for person in np.flatnonzero(habits.excessive):
            [answer] = votes.spelt("answer", np.argmax(votes.exact[0] == habits.favourite[person], keepdims=True))
            reasons[person].append(f"chooses {answer} {habits.share[person]:.0%} of the time")
        for decline in self.declines:
            reasons[decline.annotator].append(
                f"work fell off at about item {votes.items[votes.item[decline.later[0]]]}, after {decline.sound:,} "
                f"answers: scores {decline.score_before:.2f} before it and {decline.score_after:.2f} since"
            )
        for person in np.flatnonzero((use.independence < 0.5) & (use.model_errors >= 3)):
            share = use.took_first[person] / use.shown[person]
            reasons[person].append(f"takes the first suggestion {share:.0%} of the time")
        seconds, timed = table["median_seconds"], totals(votes.annotator, ~np.isnan(votes.seconds))
        hasty = seconds < min(_TOO_FAST_SECONDS, seconds.quantile(0.75) / 3)
        for person in np.flatnonzero(hasty & (timed >= FEWEST_VOTES)):
            reasons[person].append(f"takes {seconds[person]:.1f} s a text, too little to read it")
        return pd.Series(["; ".join(found) for found in reasons])


def rank_annotators(
    source: Source,
    *,
    seeds: Reference | None = None,
    scheme: SchemeLike | None = None,
    rule: str = "trust",
    **reading: Unpack[ReadingOptions],
) -> Ranks:
    """Score each annotator from 0 (chance) to 1, and flag likely spammers.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        rule: "trust", or "sentimentator" for the published rule.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> table = pd.DataFrame({"Ana": list("aabbab"), "Bo": list("aabbaa"), "Cy": list("bababa")})
    >>> rank_annotators(table, seeds={0: "a", 5: "b"}).annotators["annotator"].tolist()
    ['Ana', 'Bo', 'Cy']
    """
    if rule not in RULES:
        raise EmoLabelError(f"There is no rule named {rule!r}. Use {' or '.join(RULES)}.")
    votes = read_votes(source, scheme=scheme, seeds=seeds, **reading).without_training()
    if votes.anonymous:
        raise EmoLabelError("Ranking needs names, and these votes do not say who cast them. Add an annotator column.")
    if votes.levels and rule != "trust":
        raise EmoLabelError(f"The {rule} rule is for labels, and these answers are {votes.kind}. Use the trust rule.")
    return ranks_of(votes, rule)


def ranks_of(votes: Votes, rule: str = "trust") -> Ranks:
    """`rank_annotators` for any `votes`. Where they are anonymous, nobody is rated by any `rule`."""
    habits = find_habits(votes)
    if votes.levels:
        raters = fit_raters(votes, votes.levels, habits.constant)
        return Ranks(votes.tally, votes, rule, habits, raters, SuggestionUse(*np.zeros((3, len(votes.annotators)))))
    ballots = Ballots.of(votes, last_resort(votes, np.ones(len(votes), dtype=bool), habits.constant[votes.annotator]))
    return Ranks(votes.tally, votes, rule, habits, *fit_trust(ballots, habits.constant))


def _backing(votes: Votes, others: Floats) -> Floats:
    """For each vote, the share of the `others` on its item that match it. For levels, whether it is near their mean."""
    if not (levels := votes.levels):
        return (votes.alike - 1) / np.maximum(others, 1)

    def others_mean(given: Floats) -> Floats:
        rated, own = ~np.isnan(given), np.nan_to_num(given)
        return ratio(totals(votes.item, own)[votes.item] - own, totals(votes.item, rated)[votes.item] - rated)

    return (levels.near(levels.given, map(others_mean, levels.given)) & (others > 0)).astype(float)


def last_resort(votes: Votes, heard: Mask, careless: Mask) -> Mask:
    """The `votes` that are `heard`, of which the `careless` ones count only on an item that has no others."""
    return heard & ~(careless & (totals(votes.item, heard & ~careless) > 0)[votes.item])
