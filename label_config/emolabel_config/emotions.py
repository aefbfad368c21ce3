"""From a project's own wording of a label to the emotion that it names."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Literal, TypedDict

Polarity = Literal["positive", "negative", "either", "neutral"]


class Emotion(TypedDict):
    """One entry of emotions.toml."""

    polarity: Polarity
    description: str
    wordings: list[str]


@cache
def emotions() -> dict[str, Emotion]:
    """Every emotion known by name."""
    return tomllib.loads(files(__package__).joinpath("emotions.toml").read_text(encoding="utf-8"))


def label_key(wording: str) -> str:
    """What two spellings of one label have in common.

    Args:
        wording: A label as someone typed it.

    >>> label_key(" No  Emotion ")
    'no emotion'
    """
    return " ".join(unicodedata.normalize("NFKC", wording).casefold().split())


def known_emotion(wording: str) -> str | None:
    """The emotion that a label names, whatever its case, word form, emoji or numbering.

    A label that joins several names counts only where they all mean one emotion.

    Args:
        wording: A label as someone typed it. One that names no known emotion gives None.

    >>> [known_emotion(label) for label in ("😢 Sad", "1. ANGRY", "no_emotion", "Joy / happy", "not happy")]
    ['sadness', 'anger', 'neutral', 'joy', None]
    """
    parts = re.split(r"[/,|&(]|\bor\b|\band\b", label_key(wording))
    phrases = (" ".join(re.findall(r"[^\W\d_]+", part)) for part in parts)
    meanings = {_emotion_by_wording().get(phrase) for phrase in phrases if phrase}
    return meanings.pop() if len(meanings) == 1 else None


@cache
def _emotion_by_wording() -> dict[str, str]:
    return {wording: name for name, emotion in emotions().items() for wording in (name, *emotion["wordings"])}
