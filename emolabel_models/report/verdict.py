"""The report's opening: what the figures come to, in plain words."""

from typing import NamedTuple

import numpy as np

from emolabel_models.agreement.graded import SPLIT_HALF
from emolabel_models.agreement.summary import TITLES
from emolabel_models.phrases import counted, listed
from emolabel_models.report.analyses import Analyses
from emolabel_models.votes.cells import MISSING

# Krippendorff's own thresholds (Content Analysis, 2004).
RELIABLE, TENTATIVE = 0.8, 0.667
_FEWEST_VOTES_TO_NAME = 20
_SAME = {
    "one": "the same label",
    "several": "exactly the same labels",
    "intensities": "exactly the same emotions, whatever their levels,",
    "ratings": "the same rating",
}


class Verdict(NamedTuple):
    tone: str
    headline: str
    points: dict[str, str]


def verdict_of(analyses: Analyses) -> Verdict:
    """A headline for the `analyses`, and a few sentences on each topic."""
    points = {
        "Agreement": _agreement(analyses),
        "Weak spots": _weak_spots(analyses),
        "Annotators": _annotators(analyses),
        "Data set": _data_set(analyses),
    }
    if analyses.has_suggestions:
        points["Time"] = " ".join(analyses.effects.time_findings())
        points["Anchoring"] = analyses.effects.anchoring_finding()
    return Verdict(*_headline(analyses), {topic: text for topic, text in points.items() if text})


def _headline(analyses: Analyses) -> tuple[str, str]:
    alpha, answer = analyses.agreement.headline[1], "rating" if analyses.votes.levels else "label"
    if alpha.value is None:
        return "unknown", "Agreement cannot be measured on these annotations."
    opening = f"Agreement is {alpha.wording}"
    if alpha.value < TENTATIVE:
        return "weak", f"Agreement is too low to rely on one person's {answer} (alpha {alpha.value:.2f})."
    if alpha.low is None or alpha.low < TENTATIVE - 0.1:
        return "tentative", f"{opening}, on too few items to be sure of it."
    if alpha.value < RELIABLE:
        return "tentative", f"{opening}: enough for tentative conclusions."
    return "good", f"{opening}: the {answer}s are reliable."


def _agreement(analyses: Analyses) -> str:
    agreement, (headline, alpha) = analyses.agreement, analyses.agreement.headline
    if alpha.value is None:
        return f"Alpha is undefined because {alpha.reason}."
    interval = "" if alpha.low is None else f" (95% interval {alpha.low:.2f} to {alpha.high:.2f})"
    answer, raw = _SAME[analyses.votes.kind], agreement.raw_agreement.value
    sentences = [] if raw is None else [f"Two annotators give a text {answer} {raw:.0%} of the time."]
    sentences.append(
        f"Allowing for chance{'' if analyses.votes.kind == 'one' else ' and for near misses'}, "
        f"{_in_sentence(headline)} is {alpha.value:.2f}{interval}, where {RELIABLE:.2f} is the usual mark for "
        f"reliable data and {TENTATIVE:.2f} for tentative conclusions."
    )
    for title, estimate in agreement.by_distance.items():
        if title == TITLES[SPLIT_HALF]:
            sentences.append(f"An item's mean rating has a split-half reliability of {estimate:.2f}.")
        elif title != headline:
            sentences.append(f"{title} is {estimate:.2f}.")
    return " ".join(sentences)


def _in_sentence(title: str) -> str:
    """A coefficient's `title`, with a capital only where that belongs to someone's name."""
    return title if "'" in title else title[0].lower() + title[1:]


def _weak_spots(analyses: Analyses) -> str:
    table = analyses.agreement.by_emotion.dropna(subset="alpha").sort_values("alpha")
    table = table[table["votes"] >= _FEWEST_VOTES_TO_NAME]
    # Of two labels, each is the other's absence, so they have one alpha.
    if len(table) < 2 + (analyses.votes.kind == "one") or table["alpha"].nunique() < 2:
        return ""
    worst, best = (f"{row['emotion']} ({row['alpha']:.2f})" for row in (table.iloc[0], table.iloc[-1]))
    if analyses.votes.levels:
        return f"People agree least on {worst} and most on {best}."
    mixed = np.triu(analyses.coincidences.to_numpy(), k=1)
    first, second = (analyses.coincidences.index[place] for place in divmod(int(mixed.argmax()), len(mixed)))
    return (
        f"People agree least on {worst} and most on {best}. The commonest mix-up is between {first} and {second}, "
        f"which makes up {mixed.max() / mixed.sum():.0%} of all disagreement."
    )


def _annotators(analyses: Analyses) -> str:
    ranks = analyses.consensus.ranks
    people, scores = ranks.annotators, ranks.annotators["score"]
    if ranks.flagged:
        return (
            f"The work of {len(ranks.flagged):,} of {counted(len(people), 'annotator')} shows signs of spamming and "
            f"should be checked: {listed(ranks.flagged, 5)}. {ranks.caveat}"
        ).strip()
    return ranks.caveat or (
        f"No one shows signs of spamming. Scores run from {scores.min():.2f} to {scores.max():.2f}, "
        "where 0 is chance and 1 is perfect."
    )


def _data_set(analyses: Analyses) -> str:
    items = analyses.consensus.items
    disputed = int(items["disputed"].sum())
    alone = int(((items["votes"] == 1) & (items["decided_by"] == "votes")).sum())
    doubt = (
        f"On {disputed:,} ({disputed / len(items):.0%}) it is disputed and worth a second look."
        if disputed
        else "None is disputed."
    )
    unchecked = f" On {alone:,} it rests on a single vote." if alone else ""
    return f"There is a consensus for {counted(len(items), 'item')}. {doubt}{unchecked}{_against_gold(analyses)}"


def _against_gold(analyses: Analyses) -> str:
    votes, items = analyses.votes, analyses.consensus.items
    judged = (votes.gold != MISSING) & (items["decided_by"] != "seed").to_numpy()
    if not judged.any():
        return ""
    if levels := votes.levels:
        found = items[list(analyses.consensus.names)].to_numpy(float, na_value=np.nan).T
        claim, right = "is within a quarter of the range of the gold levels", levels.near(found, levels.gold)
    else:
        claim, right = "matches the gold label", items["label"].to_numpy() == votes.spelt("gold")
    tested = counted(int(judged.sum()), "item")
    return f" It {claim} on {right[judged].mean():.0%} of the {tested} that can test it."
