"""All that the report draws on, computed once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from emolabel_models.agreement.confusions import mix_ups
from emolabel_models.agreement.estimate import FEWEST_ITEMS, Estimate
from emolabel_models.agreement.plots import TOPICS
from emolabel_models.agreement.summary import Agreement, measure_agreement
from emolabel_models.confidence.consensus import Consensus, find_consensus
from emolabel_models.effects.summary import Effects, measure_effects
from emolabel_models.report.headline import Headline, headline
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import MISSING, Floats, ratio, totals
from emolabel_models.votes.suggestions import read_suggestions
from emolabel_models.votes.votes import Votes

_MOST_DISPUTED, _FEWEST_MIX_UPS, _EXAMPLES = 15, 5, 2
_CLEARLY_LOWER = 0.1


class MixUp(NamedTuple):
    first: str
    second: str
    share: float
    """Of all the times that two annotators chose two different labels."""
    items: int


@dataclass(frozen=True, eq=False)
class Analyses:
    votes: Votes
    agreement: Agreement
    consensus: Consensus
    effects: Effects

    @classmethod
    def of(cls, votes: Votes) -> Self:
        """Every analysis of the `votes`."""
        kept = votes.without_training()
        return cls(kept, measure_agreement(kept), find_consensus(kept), measure_effects(votes))

    @property
    def alpha(self) -> Estimate:
        return self.agreement.headline[1]

    @property
    def headline(self) -> Headline:
        return headline(self.alpha, "rating" if self.votes.levels else "label")

    @property
    def topic(self) -> str:
        return TOPICS[self.votes.kind]

    @property
    def checked(self) -> int:
        """How many items can test an annotator, by a second answer or a seed."""
        votes = self.votes
        return int(np.count_nonzero((totals(votes.item, size=len(votes.items)) > 1) | (votes.seed != MISSING)))

    @cached_property
    def shown(self) -> float:
        """The share of the votes that were cast with suggestions on screen."""
        return float(read_suggestions(self.votes).shown.mean())

    @property
    def has_suggestions(self) -> bool:
        """Whether any were shown, or a setup beside no-pre says that they were."""
        setups = self.votes.setups[1]
        return self.votes.kind != "ratings" and (self.shown > 0 or (NO_SHORTLIST in setups and len(setups) > 1))

    @property
    def blind_alpha(self) -> Estimate | None:
        """Agreement among the votes without a shortlist, where those are a part and are enough."""
        setups = self.agreement.setups
        alpha = setups.get(NO_SHORTLIST, {}).get(self.agreement.headline_key) if len(setups) > 1 else None
        return alpha if alpha is not None and alpha.value is not None and alpha.n >= FEWEST_ITEMS else None

    @cached_property
    def flagged(self) -> pd.DataFrame:
        """The rows of the flagged annotators. First come those who did most harm: many votes, and a low score."""
        people = self.consensus.ranks.annotators
        people = people[people["flagged"]]
        return people.iloc[np.argsort(-people["votes"] * (1 - people["score"].fillna(0)), kind="stable")]

    @cached_property
    def behind(self) -> pd.DataFrame:
        """The rows of those who are not flagged and still score clearly below the `usual` score, lowest first."""
        people = self.consensus.ranks.annotators
        people = people[~people["flagged"]].dropna(subset="score").sort_values("score")
        people = people.assign(usual=people["score"].iloc[1:].median())
        enough = len(people) > 2 and self.checked >= FEWEST_ITEMS
        return people[(people["high"] < people["usual"] - _CLEARLY_LOWER) & enough]

    @cached_property
    def alpha_without_flagged(self) -> Estimate | None:
        """Where there is such a figure, on enough items."""
        sound = ~self.consensus.ranks.by_annotator["flagged"].to_numpy()[self.votes.annotator]
        sound &= self.votes.sampled | ~self.votes.sampled.any()
        if self.flagged.empty or not sound.any():
            return None
        alpha = measure_agreement(self.votes.only(sound), pairs=2).headline[1]
        return alpha if alpha.value is not None and alpha.n >= FEWEST_ITEMS else None

    @property
    def sound_alpha(self) -> float:
        """Agreement, without the flagged where that is known."""
        return float(self.alpha if self.alpha_without_flagged is None else self.alpha_without_flagged)

    @cached_property
    def label_alphas(self) -> pd.DataFrame:
        """The rows of `by_emotion` that rest on enough, lowest first. Of two labels, each is the other's absence."""
        table = self.agreement.by_emotion.dropna(subset=["alpha", "low"])
        enough = (table[["n", "votes"]].min(axis=1) >= FEWEST_ITEMS) & (len(table) > 1 + (self.votes.kind == "one"))
        return table[enough].sort_values("alpha")

    @property
    def hardest(self) -> str | None:
        """The label or scale with least agreement, where that is clearly less than on most others."""
        table = self.label_alphas
        stands_out = len(table) > 1 and table["high"].iloc[0] < table["alpha"].iloc[1:].median()
        return table["emotion"].iloc[0] if stands_out and table["high"].iloc[0] < table["low"].max() else None

    @cached_property
    def mix_up(self) -> MixUp | None:
        """The commonest of the mix-ups that happen clearly more often than the use of their two labels explains."""
        votes = self.agreement.votes
        if votes.kind == "ratings" or self.alpha.n < FEWEST_ITEMS:
            return None
        for first, second, share, _ in mix_ups(votes).query("stands_out").head(1).reset_index().to_numpy():
            if (items := int(np.count_nonzero(self._split_between(votes, first, second)))) >= _FEWEST_MIX_UPS:
                return MixUp(first, second, share, items)
        return None

    def examples(self, *labels: str) -> list[str]:
        """Items on which the votes were most split: between two `labels`, or over one label or scale."""
        votes = self.votes
        if len(labels) == 2:
            split = self._split_between(votes, *labels)
        else:
            levels = votes.levels
            given = levels.given[levels.names.index(labels[0])] if levels else self._chose(votes, labels[0])
            rated, given = totals(votes.item, ~np.isnan(given)), np.nan_to_num(given)
            split = np.nan_to_num(
                ratio(totals(votes.item, given**2), rated) - ratio(totals(votes.item, given), rated) ** 2
            )
        places = np.argsort(-split, kind="stable")[:_EXAMPLES]
        items = self.consensus.items.iloc[places[split[places] > 1e-9]]
        return [f"“{_opening(text)}”" if text else f"item {item}" for item, text in items[["item", "text"]].to_numpy()]

    @property
    def most_disputed(self) -> pd.DataFrame:
        items = self.consensus.items
        disputed = items.assign(backing=items["agreeing"] / items["votes"])[items["disputed"]]
        return disputed.sort_values(["backing", "confidence"]).head(_MOST_DISPUTED)

    @staticmethod
    def _chose(votes: Votes, label: str) -> Floats:
        return np.asarray(votes.answers.membership[votes.answer, votes.answers.labels.index(label)], dtype=float)

    def _split_between(self, votes: Votes, first: str, second: str) -> Floats:
        """For each item, the votes for one label and not the other, on the side that has fewer."""
        lead = self._chose(votes, first) - self._chose(votes, second)
        return np.minimum(*(totals(votes.item, side, len(votes.items)) for side in (lead > 0, lead < 0)))


def _opening(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 140 else f"{text[:139]}…"
