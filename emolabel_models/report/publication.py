"""A methods paragraph and a LaTeX table, to paste into a paper."""

from collections.abc import Iterator
from importlib.metadata import version

from emolabel_models.agreement.estimate import Estimate, or_none
from emolabel_models.agreement.graded import INTERVAL, ORDINAL, SPLIT_HALF
from emolabel_models.agreement.summary import TITLES
from emolabel_models.effects.time_saved import IDLE_RULE
from emolabel_models.phrases import counted, listed
from emolabel_models.report.analyses import Analyses
from emolabel_models.votes.cells import MISSING
from emolabel_models.votes.suggestions import read_suggestions
from emolabel_models.votes.votes import Votes

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
)
_NOMINAL_COLUMNS = {
    "krippendorff_alpha": r"Krippendorff's $\alpha$",
    "fleiss_kappa": r"Fleiss' $\kappa$",
    "gwet_ac1": "AC1",
    "raw_agreement": "Raw",
}
_GRADED_COLUMNS = {ORDINAL: r"Ordinal $\alpha$", INTERVAL: r"Interval $\alpha$", SPLIT_HALF: "Split-half"}


def methods_paragraph(analyses: Analyses) -> str:
    """How the `analyses` were made, in the words of a paper."""
    sentences = [*_design(analyses), *_coefficients(analyses), *_models(analyses.votes)]
    if len(analyses.effects.measured_savings):
        sentences.append(f"Log times were compared within annotators, allowing for practice. {IDLE_RULE}")
    return " ".join([*sentences, f"The analysis was made with EmoLabel {version('emolabel')}."])


def _design(analyses: Analyses) -> Iterator[str]:
    votes, items = analyses.votes, counted(len(analyses.votes.items), "item")
    size = f"giving {counted(len(votes), 'annotation')} ({len(votes) / len(votes.items):.1f} an item)"
    labels = f"{counted(len(analyses.label_votes), analyses.topic)} ({listed(analyses.label_votes, 35)})"
    who = _team(votes).capitalize()
    if votes.collapse:
        yield f"{who} labelled {items}, {size}."
        yield f"For analysis, their answers were reduced by {votes.collapse} to {labels}."
    elif votes.levels:
        yield f"{who} rated {items} on {'the intensity of ' * (votes.kind == 'intensities')}{labels}, {size}."
    else:
        yield f"{who} labelled {items} with {'one or more' if votes.kind == 'several' else 'one'} of {labels}, {size}."
    if shown := read_suggestions(votes).shown.mean():
        yield f"A model's suggestions were on screen for {shown:.0%} of the annotations."
    latest = ", and only a person's latest answer to an item was counted"
    yield f"Skipped and empty answers were excluded{latest * (not votes.anonymous)}."


def _coefficients(analyses: Analyses) -> Iterator[str]:
    agreement, votes = analyses.agreement, analyses.votes
    if not votes.levels:
        yield (
            f"Krippendorff's nominal alpha was {_in_prose(agreement.krippendorff_alpha)}, Fleiss' kappa "
            f"{_in_prose(agreement.fleiss_kappa)} and Gwet's AC1 {_in_prose(agreement.gwet_ac1)}."
        )
    elif len(votes.levels.names) > 1:
        yield f"Disagreement was summed over the {analyses.topic}s, each measured against its range."
    for title, estimate in _further(analyses).items():
        yield f"{title} was {_in_prose(estimate)}."
    if agreement.split_half_reliability.value is not None:
        yield "Split-half reliability covers all splits of each item's ratings, with the Spearman-Brown correction."
    yield "Intervals treat items as the sample: Wilson intervals on the disagreement, with linearised variances."


def _models(votes: Votes) -> Iterator[str]:
    seeds, decided = (int((column != MISSING).sum()) for column in (votes.seed, votes.decision))
    if votes.levels:
        score = "the correlation of their ratings with the item values of a one-factor model"
        final = "levels were means" + ", weighted by those scores and less each rater's offset" * (not votes.anonymous)
        final += ", rounded to whole steps" * votes.levels.whole
    else:
        score = "their chance-corrected agreement with the trust-weighted votes of the others"
        final = "labels came from a regularised Dawid-Skene model"
        final += " started from those scores" * (not votes.anonymous)
    if not votes.anonymous:
        yield f"Annotators were scored by {score}" + (f", anchored on {counted(seeds, 'seed item')}." if seeds else ".")
    yield f"Final {final}" + (f", except for {counted(decided, 'adjudicated item')}." if decided else ".")


def _team(votes: Votes) -> str:
    return "unnamed annotators" if votes.anonymous else counted(len(votes.annotators), "annotator")


def _further(analyses: Analyses) -> dict[str, Estimate]:
    """The coefficients that only some data have."""
    further, pairs = analyses.agreement.by_distance, analyses.kappas(analyses.agreement.pairs)
    if len(analyses.votes.annotators) == 2 and len(pairs):
        kappa, low, high = map(or_none, pairs.iloc[0][["kappa", "low", "high"]])
        further[analyses.kappa_title] = Estimate(kappa, low, high)
    return further


def latex_table(analyses: Analyses) -> str:
    """The agreement in `analyses`. It needs the booktabs package."""
    agreement = analyses.agreement
    columns = _GRADED_COLUMNS if analyses.votes.levels else _NOMINAL_COLUMNS
    first, *others = sorted(columns, key=lambda key: key != agreement.headline_key)
    overall = {"Overall": {name: getattr(agreement, name) for name in columns}}
    lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{lrc{'r' * len(others)}}}", r"\toprule"]
    lines.append(rf" & Items & {columns[first]} (95\% CI) & {' & '.join(columns[key] for key in others)} \\")
    sections = {f"By {analyses.topic}": agreement.emotions, "By setup": agreement.setups, "": overall}
    for heading, groups in (section for section in sections.items() if section[1]):
        caption = rf" \multicolumn{{{len(columns) + 2}}}{{l}}{{\emph{{{heading}}}}} \\"
        lines.append(r"\midrule" + (caption if heading else ""))
        for name, estimates in groups.items():
            alpha, values = estimates[first], (_number(estimates[other].value) for other in others)
            interval = "" if alpha.low is None else f" ({_number(alpha.low)}, {_number(alpha.high)})"
            cells = (name.translate(_LATEX), f"{alpha.n:,}", _number(alpha.value) + interval, *values)
            lines.append(" & ".join(cells) + r" \\")
    shown = {TITLES[key] for key in columns}
    further = [f" {title}: {_number(each.value)}." for title, each in _further(analyses).items() if title not in shown]
    caption = rf"\caption{{Agreement among {_team(analyses.votes)}.{''.join(further)}}}"
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", caption, r"\end{table}"])


def _in_prose(estimate: Estimate) -> str:
    if estimate.value is None:
        return "undefined"
    return f"{estimate.value:.3f}" + (
        "" if estimate.low is None else f" (95% CI {estimate.low:.3f} to {estimate.high:.3f})"
    )


def _number(value: float | None) -> str:
    return "--" if value is None else f"{value:.3f}".replace("-", "$-$")
