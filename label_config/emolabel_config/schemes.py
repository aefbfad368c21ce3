"""Sets of labels, with their descriptions, polarity and distances.

`get_scheme` gives a built-in scheme, `scheme_from_labels` makes a user's own, and `as_scheme` takes either.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from emolabel_config import wheel
from emolabel_config.emotions import Polarity, emotions, known_emotion, label_key
from emolabel_config.errors import EmoLabelError

DEFAULT_SCHEME = "ekman"
WHEEL_SCHEME = "plutchik-wheel"
CUSTOM_SCHEME = "custom"
MAX_LABELS = 1000

BUILT_IN_LABELS = {
    "ekman": ("anger", "disgust", "fear", "joy", "sadness", "surprise", "neutral"),
    "plutchik": (*wheel.PETALS, "neutral"),
    WHEEL_SCHEME: tuple(wheel.POINTS),
    "goemotions": (
        *("admiration", "amusement", "anger", "annoyance", "approval", "caring", "confusion", "curiosity"),
        *("desire", "disappointment", "disapproval", "disgust", "embarrassment", "excitement", "fear"),
        *("gratitude", "grief", "joy", "love", "nervousness", "optimism", "pride", "realization", "relief"),
        *("remorse", "sadness", "surprise", "neutral"),
    ),
}
_SCHEMES_WITH_GEOMETRY = ("plutchik", WHEEL_SCHEME)
_SENTIMENTS: dict[str, Polarity] = {"positive": "positive", "negative": "negative"}


@dataclass(frozen=True)
class Label:
    """One option of a question. Only the labels of Plutchik's schemes have a point on the wheel."""

    name: str
    description: str = ""
    polarity: Polarity = "either"
    point: wheel.Point | None = None


@dataclass(frozen=True)
class Scheme:
    """The labels that can be chosen, in the order in which they are listed."""

    name: str
    labels: tuple[Label, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The labels as they are spelt."""
        return tuple(label.name for label in self.labels)

    @cached_property
    def neutral(self) -> str | None:
        """The label that says "no emotion", if there is one.

        >>> scheme_from_labels(["Freude", "Wut", "sachlich"], neutral="sachlich").neutral
        'sachlich'
        """
        return next((label.name for label in self.labels if label.polarity == "neutral"), None)

    @cached_property
    def emotions(self) -> tuple[str, ...]:
        """The labels without the neutral one."""
        return tuple(name for name in self.names if name != self.neutral)

    @property
    def shortlist_size(self) -> int:
        """Half the emotions, rounded down, neutral not counted. The wheel counts its petals.

        >>> get_scheme("ekman").shortlist_size
        3
        """
        if self.name == WHEEL_SCHEME:
            return len(wheel.PETALS) // 2
        return max(1, sum(label.polarity != "neutral" for label in self.labels) // 2)

    def find(self, wording: str) -> str | None:
        """The label that is spelt like this, case and spaces aside.

        Args:
            wording: Any text. One that is no label gives None.
        """
        return self._name_by_key.get(label_key(wording))

    def distances(self) -> NDArray[np.float64]:
        """Between each pair of labels: the wheel's distance, or 0 and 1 where the scheme has no geometry."""
        points = [label.point for label in self.labels if label.point is not None]
        if len(points) < len(self.labels):
            return 1 - np.eye(len(self.labels))
        return np.array([[wheel.distance(first, second) for second in points] for first in points])

    @cached_property
    def _name_by_key(self) -> dict[str, str]:
        return {label_key(name): name for name in self.names}


type SchemeLike = Scheme | str | Sequence[str]
"""A scheme, a built-in scheme's name, or a list of labels."""


def get_scheme(name: str) -> Scheme:
    """A built-in scheme, by name.

    Args:
        name: "ekman", "plutchik", "plutchik-wheel" or "goemotions".
    """
    if (labels := BUILT_IN_LABELS.get(label_key(name))) is None:
        raise EmoLabelError(
            f"There is no scheme named {name!r}. Use one of {', '.join(BUILT_IN_LABELS)}, or list your own labels."
        )
    return scheme_from_labels(labels)


def scheme_from_labels(
    names: Iterable[str], descriptions: Mapping[str, str] | None = None, neutral: str | None = None
) -> Scheme:
    """A scheme in the user's own wording and order. Known emotions bring their description and polarity.

    The labels of a built-in scheme, in any order or letter case, get its name and its geometry.

    Args:
        names: At least two different labels.
        descriptions: What annotators are told of a label, by its name.
        neutral: The label that says "no emotion". The usual words for that, in many languages, need no naming.

    >>> scheme_from_labels(["Happy", "no emotion", "hungry"]).labels[0].polarity
    'positive'
    """
    described = descriptions or {}
    names = list(names)
    # The stock descriptions are in English, which "neutral" or "surprise" among French labels is not.
    in_english = [bool(known_emotion(name, english_only=True)) for name in names if known_emotion(name)]
    is_english = 2 * sum(in_english) >= len(in_english)
    labels = [_label(name.strip(), described.get(name), is_english) for name in names]
    keys = [label_key(label.name) for label in labels]
    _check(keys)
    if neutral is not None:
        if label_key(neutral) not in keys:
            raise EmoLabelError(f"The neutral label {neutral!r} is not one of the labels. Add it to them.")
        for place, label in enumerate(labels):
            if keys[place] == label_key(neutral):
                labels[place] = replace(label, polarity="neutral")
            elif label.polarity == "neutral":
                labels[place] = replace(label, polarity="either")
    built_in = (name for name, known in BUILT_IN_LABELS.items() if set(known) == set(keys))
    scheme_name = next(built_in, CUSTOM_SCHEME)
    if scheme_name in _SCHEMES_WITH_GEOMETRY:
        labels = [replace(label, point=wheel.POINTS[key]) for label, key in zip(labels, keys, strict=True)]
    return Scheme(scheme_name, tuple(labels))


def as_scheme(scheme: SchemeLike) -> Scheme:
    """Take a scheme in any of the forms that users give one.

    Args:
        scheme: A scheme, a built-in scheme's name, or a list of labels.
    """
    if isinstance(scheme, Scheme):
        return scheme
    return get_scheme(scheme) if isinstance(scheme, str) else scheme_from_labels(map(str, scheme))


def _label(name: str, description: str | None, is_english: bool) -> Label:
    if (emotion := known_emotion(name)) is None:
        return Label(name, description or "", _SENTIMENTS.get(label_key(name), "either"))
    known = emotions()[emotion]
    return Label(name, description or (known["description"] if is_english else ""), known["polarity"])


def _check(keys: list[str]) -> None:
    if not 2 <= len(keys) <= MAX_LABELS:
        raise EmoLabelError(f"A scheme needs from 2 to {MAX_LABELS} labels, and this one has {len(keys)}.")
    if "" in keys:
        raise EmoLabelError("One of the labels is blank. Name it or remove it.")
    if repeated := sorted({key for key in keys if keys.count(key) > 1}):
        raise EmoLabelError(f"These labels are listed twice, letter case aside: {', '.join(repeated)}. Keep one.")
