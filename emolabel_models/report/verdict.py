"""The report's opening: what the figures come to, in plain words."""

from collections.abc import Iterator

import numpy as np

from emolabel_models.agreement.estimate import FEWEST_ITEMS, Estimate
from emolabel_models.agreement.graded import SPLIT_HALF
from emolabel_models.agreement.summary import TITLES
from emolabel_models.confidence.spam import FEWEST_VOTES
from emolabel_models.phrases import counted
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.headline import RELIABLE, TENTATIVE
from emolabel_models.votes.cells import MISSING

_MOST_NAMED, _PREVAILING = 4, 0.85
_SAME = {
    "one": "the same label",
    "several": "exactly the same labels",
    "intensities": "the same emotions, whatever their levels,",
    "ratings": "the same rating",
}
_BY_DISTANCE = {"one": "", "several": " and for overlap"}


def verdict_of(analyses: Analyses) -> dict[str, str]:
    """By topic, a few sentences on the `analyses`."""
    points = {
        "Agreement": [*_agreement(analyses), *_limits(analyses)],
        "Weak spots": _weak_spots(analyses),
        "Annotators": _annotators(analyses),
        "Data set": _data_set(analyses),
    }
    if analyses.has_suggestions:
        points |= {"Time": analyses.effects.time_findings(), "Anchoring": [analyses.effects.anchoring_finding()]}
    return {topic: text for topic, sentences in points.items() if (text := " ".join(sentences))}


def why_undefined(analyses: Analyses) -> str:
    """Why the `analyses` have no alpha."""
    if not analyses.alpha.n:
        return f"no item {'of the random sample ' * bool(analyses.agreement.chosen)}has more than one answer"
    return str(analyses.alpha.reason)


def names_of(names: list[object]) -> str:
    """The first few `names`, whole."""
    *first, last = [
        *map(str, names[:_MOST_NAMED]),
        *[f"{len(names) - _MOST_NAMED:,} more"] * (len(names) > _MOST_NAMED),
    ]
    return f"{', '.join(first)} and {last}" if first else last


def _with_interval(alpha: Estimate) -> str:
    return f"{alpha:z.2f}" + ("" if alpha.low is None else f" (95% interval {alpha.low:z.2f} to {alpha.high:z.2f})")


def _agreement(analyses: Analyses) -> Iterator[str]:
    agreement, (title, alpha), kind = analyses.agreement, analyses.agreement.headline, analyses.votes.kind
    if alpha.value is None:
        yield f"There is no alpha, because {why_undefined(analyses)}."
        return
    name = title if "'" in title else title[0].lower() + title[1:]
    if alpha.n < FEWEST_ITEMS:
        yield (
            f"So far {name} is {_with_interval(alpha)}. It rests on {counted(alpha.n, 'item')} with more than one "
            f"answer, and a verdict takes at least {FEWEST_ITEMS}."
        )
        return
    if (raw := agreement.raw_agreement.value) is not None:
        yield f"Two annotators give an item {_SAME[kind]} {raw:.0%} of the time."
    yield (
        f"Allowing for chance{_BY_DISTANCE.get(kind, ' and for near misses')}, {name} is {_with_interval(alpha)} "
        f"on {counted(alpha.n, 'item')}. The usual marks are {RELIABLE:.2f} for reliable data and {TENTATIVE:.2f} for "
        "tentative conclusions."
    )
    for other, estimate in agreement.by_distance.items():
        if other == TITLES[SPLIT_HALF]:
            firm = ", so the means can be relied on" * ((estimate.low or 0) >= RELIABLE)
            yield f"An item's mean rating has a split-half reliability of {estimate:z.2f}{firm}."
        elif other != title:
            yield f"{other} is {estimate:z.2f}."


def _limits(analyses: Analyses) -> Iterator[str]:
    """What the figure leaves out, or may owe to something else."""
    agreement, votes = analyses.agreement, analyses.agreement.votes
    if agreement.chosen:
        yield (
            f"This rests on the blind random sample of {counted(len(votes), 'vote')}. The other {agreement.chosen:,} "
            "are left out, since choosing items biases agreement."
        )
    if analyses.alpha.value is None or analyses.alpha.n < FEWEST_ITEMS:
        return
    if votes.kind == "one" and (uses := np.bincount(votes.answer)).max() >= _PREVAILING * len(votes):
        yield (
            f"As {uses.max() / len(votes):.0%} of the votes are for {votes.answers.names[uses.argmax()]}, most "
            "agreement is chance, and alpha turns on the few others."
        )
    if (blind := analyses.blind_alpha) is not None:
        yield f"Among votes cast without suggestions, alpha is {_with_interval(blind)}."
    elif analyses.shown and not agreement.chosen:
        yield f"Suggestions were shown for {analyses.shown:.0%} of the votes, which by itself can raise agreement."


def _weak_spots(analyses: Analyses) -> Iterator[str]:
    table, topic = analyses.label_alphas, analyses.topic
    if len(table) > 1 and table["alpha"].iloc[0] < 1:
        (worst, low), (best, high) = table[["emotion", "alpha"]].iloc[[0, -1]].to_numpy()
        rare = len(analyses.agreement.emotions) - len(table)
        if analyses.hardest:
            yield f"People agree least on {worst} ({low:z.2f}) and most on {best} ({high:z.2f})."
        else:
            yield f"No {topic} is clearly the hardest: alpha runs from {low:z.2f} ({worst}) to {high:z.2f} ({best})."
        if rare:
            yield f"That leaves out {counted(rare, topic)} with too few votes to judge."
    if (mix_up := analyses.mix_up) and len(analyses.agreement.emotions) > 2:
        yield (
            f"The mix-up that stands out most is between {mix_up.first} and {mix_up.second}: it is on "
            f"{counted(mix_up.items, 'item')}, and makes up {_share(mix_up.share, 1)} of all mix-ups."
        )


def _annotators(analyses: Analyses) -> Iterator[str]:
    ranks, flagged, alpha = analyses.consensus.ranks, analyses.flagged["annotator"].tolist(), analyses.alpha
    people = ranks.annotators
    judged = people[people["score"].notna() & (people["votes"] >= FEWEST_VOTES)]
    if flagged:
        team = counted(len(people), "annotator")
        yield f"There are signs of careless work by {len(flagged):,} of {team}: {names_of(flagged)}."
        if (without := analyses.alpha_without_flagged) is not None:
            yield f"Without their votes, alpha is {_with_interval(without)}."
    elif analyses.votes.anonymous:
        yield ranks.caveat
    elif analyses.checked < FEWEST_ITEMS:
        yield "Nobody's work can be judged yet: too few items have a second answer or a seed."
    elif not np.ptp(analyses.votes.exact[0]) or (alpha.value is None and alpha.n and ranks.caveat):
        yield "Nobody's work can be judged on answers that do not vary."
    elif ranks.caveat or judged.empty:
        yield ranks.caveat or f"Nobody has the {FEWEST_VOTES} answers that it takes to judge their work."
    else:
        low, high = (f"{score:.2f}" for score in judged["score"].agg(["min", "max"]))
        span = f"Scores run from {low} to {high}" if low != high else f"The score is {low}"
        yield f"No one is flagged for careless work. {span}, where 0 is chance and 1 is perfect."
        if len(judged) < len(people):
            yield f"That leaves out {counted(len(people) - len(judged), 'annotator')} with too little work to judge."
    if behind := analyses.behind["annotator"].tolist():
        yield f"Not flagged, but clearly below the usual score: {names_of(behind)}."


def _data_set(analyses: Analyses) -> Iterator[str]:
    items, votes = analyses.consensus.items, analyses.votes
    decided, disputed = items["decided_by"].value_counts(), int(items["disputed"].sum())
    alone = int(((items["votes"] == 1) & (items["decided_by"] == "votes")).sum())
    settled = {"from seeds": decided.get("seed", 0), "from an adjudicator": decided.get("adjudication", 0)}
    parts = " and ".join(f"{count:,} {source}" for source, count in settled.items() if count)
    answers = "levels" if votes.levels else "labels"
    yield f"It has {answers} for {counted(len(items), 'item')}{f', {parts}' * bool(parts)}."
    if disputed:
        yield f"On {disputed:,} ({_share(disputed, len(items))}) the votes leave them in doubt: these are disputed."
    elif decided.get("votes", 0) > alone:
        yield "The votes leave none of them in doubt."
    if alone:
        yield f"On {alone:,} ({_share(alone, len(items))}) they rest on a single vote, which nothing checks."
    judged = (votes.gold != MISSING) & (items["decided_by"] != "seed").to_numpy()
    if not judged.any():
        return
    if levels := votes.levels:
        found = items[list(analyses.consensus.names)].to_numpy(float, na_value=np.nan).T
        claim, right = "are within a quarter of the range of the gold levels", levels.near(found, levels.gold)
    else:
        claim, right = "match the gold labels", items["label"].to_numpy() == votes.spelt("gold")
    matches, tested = int(right[judged].sum()), int(judged.sum())
    yield f"They {claim} on {matches:,} of {counted(tested, 'item')} ({_share(matches, tested)})."


def _share(part: float, whole: int) -> str:
    """Never 0% for some, or 100% for nearly all."""
    share = f"{part / whole:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(share, share) if 0 < part < whole else share
