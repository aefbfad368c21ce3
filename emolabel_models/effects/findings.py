"""What an effect comes to, in a sentence that says no more than its interval does."""

from pathlib import PureWindowsPath
from typing import Any, Literal

import pandas as pd

from emolabel_models.agreement.estimate import FEWEST_ITEMS
from emolabel_models.phrases import counted
from emolabel_models.setups import WITH_SHORTLIST

type Finding = Literal["up", "down", "none", "unclear", "too few", "unmeasured"]

SLIGHT_SWAY, SLIGHT_SAVING = 0.05, 0.1
"""An effect is called absent only where its whole interval is within this of zero."""


def setup_name(setup: str) -> str:
    """What to call a `setup` in a sentence that may be published. A model folder's path can name its owner.

    >>> setup_name("/home/ana/tickets"), setup_name("pre-ml")
    ('tickets', 'pre-ml')
    """
    path = PureWindowsPath(setup)  # It takes either kind of slash.
    return path.name or setup if path.root or setup.startswith("~") else setup


def finding_of(value: float, low: float, high: float, count: int, slight: float) -> Finding:
    """What an effect of this `value`, from `low` to `high` on `count` items, shows.

    >>> [finding_of(0.1, low, high, 300, 0.05) for low, high in [(0.02, 0.18), (-0.03, 0.23), (-0.04, 0.04)]]
    ['up', 'unclear', 'none']
    """
    if pd.isna(value):
        return "unmeasured"
    if count < FEWEST_ITEMS or pd.isna(low):
        return "too few"
    if low > 0 or high < 0:
        return "up" if low > 0 else "down"
    return "none" if max(-low, high) <= slight else "unclear"


def sway_of(row: dict[str, Any]) -> Finding:
    """What a `row` of `Effects.anchoring` shows."""
    return finding_of(row["anchoring"], row["low"], row["high"], row["items"], SLIGHT_SWAY)


def anchoring_sentence(row: dict[str, Any], whose: str = "") -> str:
    """For a `row` of `Effects.anchoring`. `whose` is its setup, where there are several."""
    under, finding = f" under {setup_name(whose)}" * bool(whose), sway_of(row)
    if finding == "unmeasured":
        return f"Anchoring{under} cannot be measured: {row['reason']}."
    if finding == "too few":
        return (
            f"It is too early to tell whether the suggestions{under} swayed people, on {counted(row['items'], 'item')}."
        )
    verdict = {
        "up": f"The suggestions{under} swayed people",
        "down": f"The suggestions{under} put people off",
        "none": f"The suggestions{under} had no sway of more than {100 * SLIGHT_SWAY:.0f} points",
        "unclear": f"It is not clear whether the suggestions{under} swayed people",
    }[finding]
    value, low, high = (f"{100 * row[name]:+z.1f}" for name in ("anchoring", "low", "high"))
    return (
        f"{verdict}: the model's first label was chosen {row['when_shown']:.0%} of the time when it was shown and "
        f"{row['when_not_shown']:.0%} when not ({value} points, 95% interval {low} to {high})."
    )


def time_sentence(row: dict[str, Any], times: int) -> str:
    """For a `row` of `Effects.time_saved`, with so many `times` on the side that has fewer."""
    setup, saved, low, high = setup_name(row["setup"]), row["saved"], row["low"], row["high"]
    shortlist = "shortlist" if setup == WITH_SHORTLIST else f"{setup} shortlist"
    finding = finding_of(saved, low, high, times, SLIGHT_SAVING)
    if finding == "unmeasured":
        return f"The {shortlist}'s effect on time cannot be measured: {row['reason']}."
    change = f"{abs(saved):.1%} {'shorter' if saved >= 0 else 'longer'}"
    if row["reason"]:
        return f"Times under {setup} were {change}, but {row['reason']}."
    if finding == "too few":
        return f"It is too early to tell whether the {shortlist} saved time, with {counted(times, 'time')} to compare."
    if finding in ("up", "down"):
        least, most = sorted((abs(low), abs(high)))
        change = f"{'cut' if finding == 'up' else 'raised'} the time a text takes by {abs(saved):.1%}"
        return f"The {shortlist} {change} (95% interval {least:.1%} to {most:.1%})."
    verdict = f"It is not clear whether the {shortlist} saved time"
    if finding == "none":
        verdict = f"The {shortlist} changed the time a text takes by less than {SLIGHT_SAVING:.0%}"
    return f"{verdict}: times were {change} (95% interval {-low:.1%} longer to {high:.1%} shorter)."
