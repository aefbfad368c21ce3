"""The names that EmoLabel's own labelling configs give to their tags."""

import re

ANSWER = "emotion"
TEXT = "text"
OTHER = "more"
ANSWER_VIEW = "emo-pick"
"""The class of the view around the control whose labels the shortlist orders."""


def rank_control(place: int) -> str:
    """The hidden control that a prediction fills with the shortlist's label at this place, from 1."""
    return f"rank{place}"


def rank_place(control: str) -> int | None:
    """The reverse of `rank_control`."""
    match = re.fullmatch(r"rank([1-9][0-9]{0,3})", control)
    return int(match[1]) if match else None


def is_bookkeeping(control: str) -> bool:
    """Whether a control records what was shown, and so holds no answer."""
    return control == OTHER or rank_place(control) is not None
