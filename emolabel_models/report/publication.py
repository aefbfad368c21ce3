"""A methods paragraph and a LaTeX table, to paste into a paper."""

from emolabel_models.agreement.estimate import Estimate
from emolabel_models.agreement.measuring import TITLES
from emolabel_models.annotations.cells import MISSING
from emolabel_models.effects.timing import IDLE_RULE
from emolabel_models.phrases import counted, listed
from emolabel_models.report.analyses import Analyses

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
)


def methods_paragraph(analyses: Analyses) -> str:
    votes, agreement = analyses.votes, analyses.agreement
    seeds, decided = (int((column != MISSING).sum()) for column in (votes.seed, votes.decision))
    sentences = [
        f"{counted(len(votes.annotators), 'annotator')} labelled {counted(len(votes.items), 'item')} with "
        f"{'one or more' if votes.answers.multi_label else 'one'} of {counted(len(analyses.label_votes), 'label')} "
        f"({listed(analyses.label_votes, 35)}), giving {counted(len(votes), 'annotation')} "
        f"({len(votes) / len(votes.items):.1f} an item).",
        "Skipped and empty answers were excluded, and only a person's latest answer to an item was counted.",
        f"Krippendorff's nominal alpha was {_in_prose(agreement.krippendorff_alpha)}, Fleiss' kappa "
        f"{_in_prose(agreement.fleiss_kappa)} and Gwet's AC1 {_in_prose(agreement.gwet_ac1)}.",
        "Intervals treat items as the sample: Wilson intervals on the disagreement, with linearised variances.",
        "Annotators were scored by their chance-corrected agreement with the trust-weighted votes of the others"
        + (f", anchored on {counted(seeds, 'seed item')}." if seeds else "."),
        "Final labels came from a regularised Dawid-Skene model started from those scores"
        + (f", except for {counted(decided, 'adjudicated item')}." if decided else "."),
    ]
    if not analyses.effects.time_saved.empty:
        sentences.append(f"Times were compared within annotators, by their medians. {IDLE_RULE}")
    return " ".join([*sentences, "The analysis was made with EmoLabel."])


def latex_table(analyses: Analyses) -> str:
    """Needs the booktabs package."""
    agreement = analyses.agreement
    overall = {"Overall": {name: getattr(agreement, name) for name in TITLES}}
    lines = [r"\begin{table}", r"\centering", r"\begin{tabular}{lrcrrr}", r"\toprule"]
    lines.append(r" & Items & Krippendorff's $\alpha$ (95\% CI) & Fleiss' $\kappa$ & AC1 & Raw \\")
    for groups in filter(None, (agreement.emotions, agreement.setups, overall)):
        lines.append(r"\midrule")
        for name, estimates in groups.items():
            alpha = estimates["krippendorff_alpha"]
            interval = "" if alpha.low is None else f" ({_number(alpha.low)}, {_number(alpha.high)})"
            others = (_number(estimates[other].value) for other in ("fleiss_kappa", "gwet_ac1", "raw_agreement"))
            cells = (name.translate(_LATEX), f"{alpha.n:,}", _number(alpha.value) + interval, *others)
            lines.append(" & ".join(cells) + r" \\")
    caption = rf"\caption{{Agreement among {counted(len(analyses.votes.annotators), 'annotator')}.}}"
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", caption, r"\end{table}"])


def _in_prose(estimate: Estimate) -> str:
    if estimate.value is None:
        return "undefined"
    return f"{estimate.value:.3f}" + (
        "" if estimate.low is None else f" (95% CI {estimate.low:.3f} to {estimate.high:.3f})"
    )


def _number(value: float | None) -> str:
    return "--" if value is None else f"{value:.3f}".replace("-", "$-$")
