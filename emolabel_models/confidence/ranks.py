"""Annotators in order of reliability."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.agreement.estimate import t_quantile
from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.flags import spam_reasons
from emolabel_models.confidence.following import Following, fit_with_following
from emolabel_models.confidence.sentimentator import sentimentator_confidences
from emolabel_models.confidence.trust import PRIOR_EVIDENCE, Trust, judge_votes, score_variances, seed_gates
from emolabel_models.display import records
from emolabel_models.phrases import counted, listed
from emolabel_models.votes.cells import MISSING, Floats, ratio, totals
from emolabel_models.votes.reading import Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.results import Result
from emolabel_models.votes.votes import Votes

RULES = ("trust", "sentimentator")
LONE_PAIR = "Where two people differ, only seeds or a third person can show which of them is wrong."
# Wider than the normal 1.96, since the belief that judges a vote is itself estimated. Checked by simulation.
_QUANTILE = 2.2
# The variance of scores among annotators, before any of their votes is seen.
_PRIOR_VARIANCE = 0.06


@dataclass(frozen=True, eq=False, repr=False)
class Ranks(Result):
    votes: Votes
    rule: str
    ballots: Ballots
    trust: Trust
    following: Following

    @cached_property
    def annotators(self) -> pd.DataFrame:
        """A row for each annotator, best first. The unrated have no score and come last."""
        order = ["rank", "annotator"]
        return self.by_annotator.sort_values(order, na_position="last", ignore_index=True)

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """A row for each vote, with its `confidence` and the `score_change` that it made."""
        confidence, change = self._by_paper if self.rule == "sentimentator" else judge_votes(self.ballots, self.trust)
        table = self.votes.to_frame().assign(confidence=confidence, score_change=change)
        for name in ("annotation_id", "created_at"):
            if (column := self.votes.column(name)) is not None:
                table[name] = column.to_numpy()
        return table

    @cached_property
    def by_annotator(self) -> pd.DataFrame:
        """The rows of `annotators`, in the order of the votes' own list of them."""
        votes, trusted = self.votes, self._trust_scores()
        score, low, high = (column * self.following.independence for column in trusted)
        if self.rule == "sentimentator":
            score, low, high = self._paper_scores()
        seed = votes.seed[votes.item]
        seeds = totals(votes.annotator, seed != MISSING)
        table = pd.DataFrame(
            {
                "annotator": votes.annotators,
                "score": score,
                "rank": pd.Series(score).round(9).rank(method="min", ascending=False).astype("Int64"),
                "low": low,
                "high": high,
                "votes": np.bincount(votes.annotator),
                "seeds": seeds.astype(int),
                "seed_accuracy": ratio(totals(votes.annotator, seed == votes.answer), seeds),
                "agreement": _agreement_with_others(votes),
                "median_seconds": pd.Series(votes.seconds).groupby(votes.annotator).median().to_numpy(),
            }
        )
        reasons = spam_reasons(votes, table, trusted[2], seed_gates(self.ballots), self.following)
        why = "everyone gives one answer" if self._all_alike else "shares no item with a seed or another annotator"
        unrated = np.where(np.isnan(score), f"unrated: {why}", "")
        return table.assign(
            flagged=[bool(reason) for reason in reasons],
            reason=[reason or str(other) for reason, other in zip(reasons, unrated, strict=True)],
        )

    @property
    def flagged(self) -> list[str]:
        """The likely spammers."""
        return list(self.annotators["annotator"][self.annotators["flagged"]])

    def findings(self) -> list[str]:
        table = self.annotators
        flagged, seeds = self.flagged, int((self.votes.seed != MISSING).sum())
        anchor = f"anchored by {counted(seeds, 'seed')}" if seeds else "with no seeds"
        spammers = f"Likely spammers: {listed(flagged)}." if flagged else "No one looks like a spammer."
        return [
            f"{counted(len(table), 'annotator')} ranked by the {self.rule} rule, {anchor}.",
            LONE_PAIR if self.ballots.is_lone_pair and not flagged else spammers,
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"Annotators": self.annotators}

    def to_dict(self) -> dict[str, object]:
        return {"rule": self.rule, "annotators": records(self.annotators), "rows": self.tally.to_dict()}

    @cached_property
    def _by_paper(self) -> tuple[Floats, Floats]:
        return sentimentator_confidences(self.votes)

    @cached_property
    def _all_alike(self) -> bool:
        """Agreeing on the only answer ever given shows nothing, unless a seed bears it out."""
        votes = self.votes
        return bool(votes.answer.min() == votes.answer.max() and (votes.seed == MISSING).all())

    def _trust_scores(self) -> tuple[Floats, Floats, Floats]:
        trust = self.trust
        unseen = PRIOR_EVIDENCE / (trust.evidence + PRIOR_EVIDENCE)
        variance = score_variances(self.ballots, trust) + _PRIOR_VARIANCE * unseen**2
        scale = np.where(trust.rated & (not self._all_alike), 1, np.nan)
        # A few lucky votes leave no scatter, and no certainty either: the rule of three bounds the low end.
        reach = _QUANTILE * np.sqrt(variance)
        low, high = trust.scores - np.maximum(reach, unseen * trust.scores), trust.scores + reach
        return trust.scores * scale, low.clip(0, 1) * scale, high.clip(0, 1) * scale

    def _paper_scores(self) -> tuple[Floats, Floats, Floats]:
        by_person = pd.Series(self._by_paper[0]).groupby(self.votes.annotator)
        score, reach = (
            np.asarray(by_person.mean(), np.float64),
            t_quantile(by_person.size()) * by_person.sem().to_numpy(),
        )
        return score, (score - reach).clip(0, 1), (score + reach).clip(0, 1)


def rank_annotators(
    source: Source, *, seeds: Reference | None = None, scheme: SchemeLike | None = None, rule: str = "trust"
) -> Ranks:
    """Score each annotator from 0 (chance) to 1, and flag likely spammers.

    `seeds` are items whose label is known. `rule="sentimentator"` gives the published rule.

    >>> table = pd.DataFrame({"Ana": list("aabbab"), "Bo": list("aabbaa"), "Cy": list("bababa")})
    >>> rank_annotators(table, seeds={0: "a", 5: "b"}).annotators["annotator"].tolist()
    ['Ana', 'Bo', 'Cy']
    """
    if rule not in RULES:
        raise EmoLabelError(f"There is no rule named {rule!r}. Use {' or '.join(RULES)}.")
    votes = read_votes(source, scheme=scheme, seeds=seeds)
    ballots = Ballots.of(votes)
    return Ranks(votes.tally, votes, rule, ballots, *fit_with_following(votes, ballots))


def _agreement_with_others(votes: Votes) -> Floats:
    others = np.bincount(votes.item)[votes.item] - 1
    agreeing = (votes.alike - 1) / np.maximum(others, 1)
    return ratio(totals(votes.annotator, agreeing), totals(votes.annotator, others > 0))
