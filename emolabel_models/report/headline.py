"""Can the labels be trusted? One sentence, from alpha and its interval alone."""

from typing import Literal, NamedTuple

from emolabel_models.agreement.estimate import FEWEST_ITEMS, Estimate
from emolabel_models.phrases import counted

# Krippendorff's own marks (Content Analysis, 2004), to the two decimals at which alpha is shown.
RELIABLE, TENTATIVE = 0.8, 0.67


class Headline(NamedTuple):
    tone: Literal["good", "tentative", "weak", "unknown"]
    sentence: str


def headline(alpha: Estimate, answer: str = "label") -> Headline:
    """The verdict on `alpha`, which is firm only where the whole interval is on one side of a mark.

    Args:
        alpha: With its interval, and the items that it rests on.
        answer: What an annotator gives: "label" or "rating".

    >>> headline(Estimate(0.74, 0.7, 0.78, n=400)).sentence
    'Agreement is high enough for tentative conclusions (alpha 0.74).'
    """
    if alpha.value is None:
        return Headline("unknown", "Agreement cannot be measured on these annotations.")
    if alpha.n < FEWEST_ITEMS or alpha.low is None or alpha.high is None:
        return Headline("unknown", f"It is too early to judge agreement, on {counted(alpha.n, 'item')}.")
    value, low, high = (round(each, 2) for each in (alpha.value, alpha.low, alpha.high))
    figure = f"(alpha {value:z.2f})"
    if high < TENTATIVE:
        return Headline("weak", f"Agreement is too low to rely on one person's {answer} {figure}.")
    if low >= RELIABLE:
        return Headline("good", f"Agreement is high: the {answer}s are reliable {figure}.")
    if low >= TENTATIVE:
        perhaps = ", and probably for firm ones" * (value >= RELIABLE)
        return Headline("tentative", f"Agreement is high enough for tentative conclusions{perhaps} {figure}.")
    lean = (
        "high enough for tentative conclusions" if value >= TENTATIVE else f"too low to rely on one person's {answer}"
    )
    return Headline("unknown", f"Agreement may be {lean}, but that is not certain {figure}.")
