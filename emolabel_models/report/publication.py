"""A methods paragraph and a LaTeX table, to paste into a paper."""

from collections.abc import Iterator
from importlib.metadata import version

from emolabel_models.agreement.estimate import Estimate, or_none
from emolabel_models.agreement.summary import TITLES
from emolabel_models.effects.time_saved import IDLE_RULE
from emolabel_models.phrases import counted, listed
from emolabel_models.report.analyses import Analyses
from emolabel_models.votes.cells import MISSING
from emolabel_models.votes.suggestions import read_suggestions

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
)


def methods_paragraph(analyses: Analyses) -> str:
    """How the `analyses` were made, in the words of a paper."""
    votes = analyses.votes
    seeds, decided = (int((column != MISSING).sum()) for column in (votes.seed, votes.decision))
    sentences = [
        *_design(analyses),
        "Skipped and empty answers were excluded, and only a person's latest answer to an item was counted.",
        *_coefficients(analyses),
        "Intervals treat items as the sample: Wilson intervals on the disagreement, with linearised variances.",
        "Annotators were scored by their chance-corrected agreement with the trust-weighted votes of the others"
        + (f", anchored on {counted(seeds, 'seed item')}." if seeds else "."),
        "Final labels came from a regularised Dawid-Skene model started from those scores"
        + (f", except for {counted(decided, 'adjudicated item')}." if decided else "."),
    ]
    if len(analyses.effects.measured_savings):
        sentences.append(f"Log times were compared within annotators, allowing for practice. {IDLE_RULE}")
    return " ".join([*sentences, f"The analysis was made with EmoLabel {version('emolabel')}."])


def _design(analyses: Analyses) -> Iterator[str]:
    votes = analyses.votes
    work = f"{counted(len(votes.annotators), 'annotator')} labelled {counted(len(votes.items), 'item')}"
    size = f"giving {counted(len(votes), 'annotation')} ({len(votes) / len(votes.items):.1f} an item)"
    labels = f"{counted(len(analyses.label_votes), 'label')} ({listed(analyses.label_votes, 35)})"
    if votes.collapse:
        yield f"{work}, {size}. For analysis, their answers were reduced by {votes.collapse} to {labels}."
    else:
        yield f"{work} with {'one or more' if votes.answers.multi_label else 'one'} of {labels}, {size}."
    if shown := read_suggestions(votes).shown.mean():
        yield f"A model's suggestions were on screen for {shown:.0%} of the annotations."


def _coefficients(analyses: Analyses) -> Iterator[str]:
    agreement = analyses.agreement
    yield (
        f"Krippendorff's nominal alpha was {_in_prose(agreement.krippendorff_alpha)}, Fleiss' kappa "
        f"{_in_prose(agreement.fleiss_kappa)} and Gwet's AC1 {_in_prose(agreement.gwet_ac1)}."
    )
    for title, estimate in _further(analyses).items():
        yield f"{title} was {_in_prose(estimate)}."


def _further(analyses: Analyses) -> dict[str, Estimate]:
    """The coefficients that only some data have."""
    further, pairs = analyses.agreement.by_distance, analyses.agreement.pairs
    if len(analyses.votes.annotators) == 2 and len(pairs):
        kappa, low, high = map(or_none, pairs.iloc[0][["kappa", "low", "high"]])
        further["Cohen's kappa"] = Estimate(kappa, low, high)
    return further


def latex_table(analyses: Analyses) -> str:
    """The agreement in `analyses`. It needs the booktabs package."""
    agreement = analyses.agreement
    overall = {"Overall": {name: getattr(agreement, name) for name in TITLES}}
    lines = [r"\begin{table}", r"\centering", r"\begin{tabular}{lrcrrr}", r"\toprule"]
    lines.append(r" & Items & Krippendorff's $\alpha$ (95\% CI) & Fleiss' $\kappa$ & AC1 & Raw \\")
    sections = {"By label": agreement.emotions, "By setup": agreement.setups, "": overall}
    for heading, groups in (section for section in sections.items() if section[1]):
        lines.append(r"\midrule" + (rf" \multicolumn{{6}}{{l}}{{\emph{{{heading}}}}} \\" if heading else ""))
        for name, estimates in groups.items():
            alpha = estimates["krippendorff_alpha"]
            interval = "" if alpha.low is None else f" ({_number(alpha.low)}, {_number(alpha.high)})"
            others = (_number(estimates[other].value) for other in ("fleiss_kappa", "gwet_ac1", "raw_agreement"))
            cells = (name.translate(_LATEX), f"{alpha.n:,}", _number(alpha.value) + interval, *others)
            lines.append(" & ".join(cells) + r" \\")
    further = "".join(f" {title}: {_number(estimate.value)}." for title, estimate in _further(analyses).items())
    caption = rf"\caption{{Agreement among {counted(len(analyses.votes.annotators), 'annotator')}.{further}}}"
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", caption, r"\end{table}"])


def _in_prose(estimate: Estimate) -> str:
    if estimate.value is None:
        return "undefined"
    return f"{estimate.value:.3f}" + (
        "" if estimate.low is None else f" (95% CI {estimate.low:.3f} to {estimate.high:.3f})"
    )


def _number(value: float | None) -> str:
    return "--" if value is None else f"{value:.3f}".replace("-", "$-$")
