"""From a project's own wording of a label to the emotion that it names."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any, Literal, TypedDict

Polarity = Literal["positive", "negative", "either", "neutral"]


class Emotion(TypedDict):
    """One entry of emotions.toml."""

    polarity: Polarity
    description: str
    wordings: list[str]


@cache
def emotions() -> dict[str, Emotion]:
    """Every emotion known by name."""
    return _read("emotions.toml")


def label_key(wording: str) -> str:
    """What two spellings of one label have in common.

    Args:
        wording: A label as someone typed it.

    >>> label_key(" No  Emotion ")
    'no emotion'
    """
    return " ".join(unicodedata.normalize("NFKC", wording).casefold().split())


def known_emotion(wording: str, *, english_only: bool = False) -> str | None:
    """The emotion that a label names, whatever its case, word form, emoji or numbering.

    A label that joins several names counts only where they all mean one emotion.

    Args:
        wording: A label as someone typed it. One that names no known emotion gives None.
        english_only: Pass over the basic emotions' names in other languages.

    >>> [known_emotion(label) for label in ("😢 Sad", "1. ANGRY", "no_emotion", "Joy / happy", "not happy")]
    ['sadness', 'anger', 'neutral', 'joy', None]
    >>> known_emotion("Überraschung"), known_emotion("悲しみ")
    ('surprise', 'sadness')
    """
    phrases = map(_letters, re.split(r"[/,|&(]|\bor\b|\band\b", label_key(wording)))
    meanings = {_emotion_by_wording(english_only).get(phrase) for phrase in phrases if phrase}
    return meanings.pop() if len(meanings) == 1 else None


def _letters(key: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", key))


@cache
def _emotion_by_wording(english_only: bool) -> dict[str, str]:
    translations = {} if english_only else _read("translations.toml")
    foreign = {_letters(label_key(each)): name for name, names in translations.items() for each in names.split(",")}
    return foreign | {each: name for name, emotion in emotions().items() for each in (name, *emotion["wordings"])}


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))
