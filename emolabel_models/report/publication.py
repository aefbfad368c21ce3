"""A methods paragraph, to paste into a paper. Its own words have no sign that LaTeX would take for a command."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from emolabel_models.agreement.estimate import Estimate, or_none
from emolabel_models.display import records
from emolabel_models.effects.findings import setup_name, sway_of
from emolabel_models.effects.summary import ALL_SETUPS
from emolabel_models.effects.time_saved import IDLE_RULE
from emolabel_models.phrases import counted
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.verdict import why_undefined
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import MISSING, as_text, totals
from emolabel_models.votes.tally import IN_TRAINING
from emolabel_models.votes.votes import Votes

_MOST_LISTED = 40


def methods_paragraph(analyses: Analyses) -> str:
    """How the `analyses`' votes were gathered and what was found, in the words of a paper."""
    parts = (_task, _design, _set_aside, _coefficients, _models, _effects)
    sentences = [sentence for part in parts for sentence in part(analyses)]
    return " ".join([*sentences, f"The analysis was made with EmoLabel {version('emolabel')}."])


def team_of(votes: Votes) -> str:
    """Who cast the `votes`."""
    return "unnamed annotators" if votes.anonymous else counted(len(votes.annotators), "annotator")


def further_coefficients(analyses: Analyses) -> dict[str, Estimate]:
    """By title, those that only some `analyses` have."""
    further, pairs, weighted = analyses.agreement.by_distance, analyses.agreement.pairs, bool(analyses.votes.levels)
    if len(analyses.votes.annotators) == 2 and len(pairs):
        kappa, low, high = (or_none(pairs["weighted_" * weighted + name].iloc[0]) for name in ("kappa", "low", "high"))
        if kappa is not None:
            further["Weighted kappa" if weighted else "Cohen's kappa"] = Estimate(kappa, low, high)
    return further


def _task(analyses: Analyses) -> Iterator[str]:
    votes, answers, levels = analyses.votes, analyses.votes.answers, analyses.votes.levels
    opening = f"A total of {counted(len(votes.items), 'item')} {'was' if len(votes.items) == 1 else 'were'}"
    who = f"by {team_of(votes)}, giving {counted(len(votes), 'annotation')}"
    if levels:
        lowest, highest = np.nanmin(levels.given), np.nanmax(levels.given)
        what = f"{'on' if votes.kind == 'ratings' else 'for the intensity of'} {_listed(levels.names, analyses.topic)}"
        yield f"{opening} rated {who}."
        yield f"They were rated {what}, with answers from {as_text(lowest)} to {as_text(highest)}."
        return
    # An empty answer is held as a label that the scheme may not have.
    empty = answers.neutral & (votes.kind == "several")
    used = answers.membership[np.unique(votes.answer)].any(axis=0) & ~empty
    offered = ~empty if votes.scheme else used
    labels = _listed([label for label, kept in zip(answers.labels, offered, strict=True) if kept], "label")
    unused = f", of which {used.sum():,} {'was' if used.sum() == 1 else 'were'} used" * bool((offered != used).any())
    yield f"{opening} labelled {who}."
    if votes.collapse:
        yield f"For analysis, the answers were reduced by {votes.collapse} to {labels}{unused}."
    elif votes.kind == "several":
        yield f"An answer could have any number of {labels}{', or none' * bool(empty.any())}{unused}."
    else:
        yield f"Each answer was one of {labels}{unused}." if offered.sum() > 1 else f"The answers used only {labels}."


def _listed(names: list[str] | tuple[str, ...], noun: str) -> str:
    return counted(len(names), noun) + f" ({', '.join(names)})" * (0 < len(names) <= _MOST_LISTED)


def _design(analyses: Analyses) -> Iterator[str]:
    votes, (setup, setups) = analyses.votes, analyses.votes.setups
    each, people = np.bincount(votes.item), len(votes.annotators)
    each = each[each > 0]
    if each.min() < each.max():
        yield f"An item had from {each.min():,} to {each.max():,} annotations, and {each.mean():.1f} on average."
    elif each[0] == people > 1:
        yield "Every annotator saw every item."
    else:
        yield f"Each item had {counted(int(each[0]), 'annotation')}."
    if analyses.agreement.chosen:
        sample = analyses.agreement.votes
        yield (
            f"A random sample of {counted(len(sample.items), 'item')} was labelled without suggestions, giving "
            f"{counted(len(sample), 'annotation')}, and all agreement figures rest on these alone. The other "
            "annotations were not part of that sample, and most went to items chosen for being hard."
        )
    if len(setups) > 1:
        named = ", ".join(setup_name(name) + " (no suggestions)" * (name == NO_SHORTLIST) for name in sorted(setups))
        how = "in a Latin square" if _is_latin_square(votes) else "within annotators"
        if not (totals(np.unique((votes.annotator * len(setups) + setup)[setup != MISSING]) // len(setups)) > 1).any():
            how = "between annotators"
        yield f"There were {len(setups)} setups, varied {how}: {named}."
    if analyses.shown:
        share = "all" if analyses.shown == 1 else f"{100 * analyses.shown:.0f} percent"
        yield f"A model's suggestions were on screen for {share} of the annotations."


def _is_latin_square(votes: Votes) -> bool:
    """Whether each person met each set of texts under another setup, as a study's `text_set` column tells."""
    (setup, setups), sets = votes.setups, votes.column("text_set")
    if sets is None:
        return False
    cells = sets.to_frame("set").assign(person=votes.annotator, setup=setup).astype({"set": "string"})
    cells = cells[cells["set"].fillna("") != ""].drop_duplicates()
    repeats = any(cells.duplicated(["person", name]).any() for name in ("set", "setup"))
    return not repeats and cells["set"].nunique() == len(setups) and cells.groupby("set")["setup"].nunique().min() > 1


def _set_aside(analyses: Analyses) -> Iterator[str]:
    tally = analyses.votes.tally
    if practised := tally.set_aside.get(IN_TRAINING):
        yield f"Training rounds, with {counted(practised, 'annotation')}, were left out."
    latest = ", and only a person's latest answer to an item was counted"
    yield f"Skipped and empty answers were excluded{latest * (not analyses.votes.anonymous)}."


def _coefficients(analyses: Analyses) -> Iterator[str]:
    agreement, votes = analyses.agreement, analyses.votes
    if analyses.alpha.value is None:
        yield f"Agreement could not be measured: {why_undefined(analyses)}."
        return
    yield f"Agreement was measured on the {counted(analyses.alpha.n, 'item')} with more than one annotation."
    if votes.levels and len(votes.levels.names) > 1:
        yield f"Disagreement was summed over the {analyses.topic}s, each measured against its range."
    for title, estimate in further_coefficients(analyses).items() if votes.kind != "one" else ():
        yield f"{title} was {_figure(estimate)}."
    if not votes.levels:
        yield (
            f"{'On whole sets of labels, ' * (votes.kind == 'several')}Krippendorff's nominal alpha was "
            f"{_figure(agreement.krippendorff_alpha)}, Fleiss' kappa {_figure(agreement.fleiss_kappa)} and Gwet's AC1 "
            f"{_figure(agreement.gwet_ac1)}."
        )
    for title, estimate in further_coefficients(analyses).items() if votes.kind == "one" else ():
        yield f"{title} was {_figure(estimate)}."
    if (blind := analyses.blind_alpha) is not None:
        yield f"Among annotations made without suggestions, alpha was {_figure(blind)}."
    if agreement.split_half_reliability.value is not None:
        yield "Split-half reliability covers all splits of each item's ratings, with the Spearman-Brown correction."
    yield (
        "Brackets hold 95 percent confidence intervals. Those of agreement treat items as the sample, and are Wilson "
        "intervals on the disagreement, with linearised variances."
    )


def _models(analyses: Analyses) -> Iterator[str]:
    votes, scored = analyses.votes, analyses.consensus.ranks.annotators["score"].notna().any()
    seeds, decided = (analyses.consensus.items["decided_by"].eq(by).sum() for by in ("seed", "adjudication"))
    if votes.levels:
        score = "the correlation of their ratings with the item values of a one-factor model"
        final = "levels were means" + ", weighted by those scores and less each rater's offset" * bool(scored)
        final += ", rounded to whole steps" * votes.levels.whole
    else:
        score = "their chance-corrected agreement with the trust-weighted votes of the others"
        final = "labels came from a regularised Dawid-Skene model" + " started from those scores" * bool(scored)
    if scored:
        anchors = int((votes.seed != MISSING).sum())
        yield f"Annotators were scored by {score}{f', anchored on {counted(anchors, "seed item")}' * bool(anchors)}."
    if flagged := len(analyses.flagged):
        without = analyses.alpha_without_flagged
        yield (
            f"The work of {counted(flagged, 'annotator')} was flagged as careless, and is included in the agreement "
            f"figures{f'; without it, alpha was {_figure(without)}' if without is not None else ''}."
        )
    fixed = [counted(count, noun) for count, noun in ((seeds, "seed item"), (decided, "adjudicated item")) if count]
    yield f"Final {final}{f', except for {" and ".join(fixed)}' * bool(fixed)}."


def _effects(analyses: Analyses) -> Iterator[str]:
    effects = analyses.effects
    if not analyses.has_suggestions:
        return
    if savings := records(effects.measured_savings):
        found = "; ".join(
            f"{_hundredths(row, 'saved', 'percent')} under {setup_name(str(row['setup']))}" for row in savings
        )
        yield (
            "Log times were compared within annotators, allowing for practice. "
            f"{IDLE_RULE.replace(' is ', ' was ')} The time saved against no suggestions was {found}."
        )
    elif len(effects.time_saved):
        yield f"Time saved was not estimated: {_cause(effects.time_saved['reason'].iloc[0])}."
    if measured := [row for row in effects.sways if sway_of(row) != "unmeasured"]:
        found = "; ".join(
            _hundredths(row, "anchoring", "points")
            + (" overall" if row["setup"] == ALL_SETUPS else f" under {setup_name(row['setup'])}")
            for row in measured
        )
        yield (
            "Anchoring, the rise in how often the model's first label was chosen when it was shown, at the same stage "
            f"of the work, was {found}."
        )
    else:
        yield f"Anchoring was not estimated: {_cause(effects.sways[0]['reason'])}."


def _cause(reason: str) -> str:
    """A `reason` without the advice that follows it."""
    return reason.partition(". ")[0]


def _hundredths(row: dict[str, object], name: str, unit: str) -> str:
    value, low, high = (100 * np.asarray(row[each], dtype=float) for each in (name, "low", "high"))
    return f"{value:z.1f} {unit}" + f" [{low:z.1f}, {high:z.1f}]" * bool(low <= high)


def _figure(estimate: Estimate) -> str:
    if estimate.value is None:
        return "undefined"
    return f"{estimate:z.3f}" + ("" if estimate.low is None else f" [{estimate.low:z.3f}, {estimate.high:z.3f}]")
