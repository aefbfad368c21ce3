"""The report's opening: what the figures come to, in plain words."""

from typing import NamedTuple

import numpy as np

from emolabel_models.phrases import counted, listed
from emolabel_models.report.analyses import Analyses
from emolabel_models.votes.cells import named

# Krippendorff's own thresholds (Content Analysis, 2004).
RELIABLE, TENTATIVE = 0.8, 0.667
_FEWEST_VOTES_TO_NAME = 20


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
    alpha = analyses.agreement.krippendorff_alpha
    if alpha.value is None:
        return "unknown", "Agreement cannot be measured on these annotations."
    opening = f"Agreement is {alpha.wording}"
    if alpha.value < TENTATIVE:
        return "weak", f"Agreement is too low to rely on one person's label (alpha {alpha.value:.2f})."
    if alpha.low is None or alpha.low < TENTATIVE - 0.1:
        return "tentative", f"{opening}, on too few items to be sure of it."
    if alpha.value < RELIABLE:
        return "tentative", f"{opening}: enough for tentative conclusions."
    return "good", f"{opening}: the labels are reliable."


def _agreement(analyses: Analyses) -> str:
    alpha, raw = analyses.agreement.krippendorff_alpha, analyses.agreement.raw_agreement
    if alpha.value is None:
        return f"Alpha is undefined because {alpha.reason}."
    interval = "" if alpha.low is None else f" (95% interval {alpha.low:.2f} to {alpha.high:.2f})"
    answer = "exactly the same labels" if analyses.votes.answers.multi_label else "the same label"
    near = "".join(
        f" Counting near misses, {title[0].lower()}{title[1:]} is {float(estimate):.2f}."
        for title, estimate in analyses.agreement.by_distance.items()
    )
    return (
        f"Two annotators give a text {answer} {raw.value:.0%} of the time. Allowing for chance, "
        f"Krippendorff's alpha is {alpha.value:.2f}{interval}, where {RELIABLE:.2f} is the usual mark for reliable "
        f"data and {TENTATIVE:.2f} for tentative conclusions.{near}"
    )


def _weak_spots(analyses: Analyses) -> str:
    table = analyses.agreement.by_emotion.dropna(subset="alpha").sort_values("alpha")
    table = table[table["votes"] >= _FEWEST_VOTES_TO_NAME]
    mixed = np.triu(analyses.coincidences.to_numpy(), k=1)
    if len(table) < 3 or not mixed.any():
        return ""
    worst, best = table.iloc[0], table.iloc[-1]
    first, second = (analyses.coincidences.index[place] for place in divmod(int(mixed.argmax()), len(mixed)))
    return (
        f"People agree least on {worst['emotion']} ({worst['alpha']:.2f}) and most on {best['emotion']} "
        f"({best['alpha']:.2f}). The commonest mix-up is between {first} and {second}, which makes up "
        f"{mixed.max() / mixed.sum():.0%} of all disagreement."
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
    disputed, alone = (
        int(items["disputed"].sum()),
        int(((items["votes"] == 1) & (items["decided_by"] == "votes")).sum()),
    )
    doubt = (
        f"On {disputed:,} ({disputed / len(items):.0%}) it is disputed and worth a second look."
        if disputed
        else "None is disputed."
    )
    unchecked = f" On {alone:,} it rests on a single vote." if alone else ""
    return f"There is a consensus label for {counted(len(items), 'item')}. {doubt}{unchecked}{_against_gold(analyses)}"


def _against_gold(analyses: Analyses) -> str:
    items, gold = analyses.consensus.items, named(analyses.votes.gold, analyses.votes.answers.names)
    judged = (gold != "") & (items["decided_by"] != "seed")
    if not judged.any():
        return ""
    matching = (items["label"] == gold)[judged].mean()
    return f" It matches the gold label on {matching:.0%} of the {counted(judged.sum(), 'item')} that can test it."
