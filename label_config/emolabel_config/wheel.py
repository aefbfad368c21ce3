"""Plutchik's wheel, inverted as in Sentimentator: neutral at the centre, the most intense at the tips.

`distance` says how far apart two labels are, `petals_of` where a label lies, and `segment` how it is drawn.
"""

import math
from typing import NamedTuple

type Point = tuple[float, float]

NEUTRAL = "neutral"

# Clockwise from the top, each from mild to intense.
PETALS = {
    "joy": ("serenity", "joy", "ecstasy"),
    "trust": ("acceptance", "trust", "admiration"),
    "fear": ("apprehension", "fear", "terror"),
    "surprise": ("distraction", "surprise", "amazement"),
    "sadness": ("pensiveness", "sadness", "grief"),
    "disgust": ("boredom", "disgust", "loathing"),
    "anger": ("annoyance", "anger", "rage"),
    "anticipation": ("interest", "anticipation", "vigilance"),
}

BLENDS = {
    "love": ("joy", "trust"),
    "submission": ("trust", "fear"),
    "awe": ("fear", "surprise"),
    "disapproval": ("surprise", "sadness"),
    "remorse": ("sadness", "disgust"),
    "contempt": ("disgust", "anger"),
    "aggressiveness": ("anger", "anticipation"),
    "optimism": ("anticipation", "joy"),
}

PETAL_DEGREES = 360 / len(PETALS)
HUES = dict(zip(PETALS, (50, 85, 140, 190, 220, 285, 355, 28), strict=True))

# The edges of the centre, the three rings and the blends, in percent of the drawing's width.
_RADII = (6.5, 26.0, 35.0, 43.5, 50.0)
_GAP = 0.2
_BLEND_DEGREES = 36.0
_ARC_STEPS = 8
_LIGHTNESS = (88, 78, 68)


def _points() -> dict[str, Point]:
    points = {}
    for place, labels in enumerate(PETALS.values()):
        angle = math.radians(place * PETAL_DEGREES)
        for intensity, label in enumerate(labels, start=1):
            points[label] = (intensity / 3 * math.sin(angle), intensity / 3 * math.cos(angle))
    for blend, (first, second) in BLENDS.items():
        points[blend] = (
            (points[first][0] + points[second][0]) / 2,
            (points[first][1] + points[second][1]) / 2,
        )
    return points | {NEUTRAL: (0.0, 0.0)}


POINTS = _points()


def distance(first: Point, second: Point) -> float:
    """How far apart two points are, from 0 to 1 for opposite tips.

    Args:
        first: One of the values of `POINTS`.
        second: Another.

    >>> round(distance(POINTS["ecstasy"], POINTS["trust"]), 6)
    0.354131
    """
    return math.dist(first, second) / 2


def petals_of(label: str) -> tuple[str, ...]:
    """The petal that a wheel label lies on: two for a blend, none for neutral.

    Args:
        label: One of the keys of `POINTS`.

    >>> petals_of("rage"), petals_of("love"), petals_of("neutral")
    (('anger',), ('joy', 'trust'), ())
    """
    return BLENDS.get(label) or tuple(petal for petal, labels in PETALS.items() if label in labels)


class Segment(NamedTuple):
    """One label's part of the drawing, in percent of a square."""

    shape: str
    """A CSS clip path."""
    colour: str
    x: float
    y: float
    turn: float
    """Degrees by which its name is turned."""


def segment(label: str) -> Segment:
    """Lay out one label.

    Args:
        label: One of the keys of `POINTS`.
    """
    petals = petals_of(label)
    if not petals:
        return Segment(f"circle({_RADII[0] - _GAP}%)", "hsl(215,18%,74%)", 50, 50, 0)
    angle = list(PETALS).index(petals[0]) * PETAL_DEGREES
    if label in BLENDS:
        ring, angle, degrees = len(_LIGHTNESS), angle + PETAL_DEGREES / 2, _BLEND_DEGREES
        colour = "color-mix(in srgb," + ",".join(f"hsl({HUES[petal]},70%,84%)" for petal in petals) + ")"
    else:
        ring, degrees = PETALS[petals[0]].index(label), PETAL_DEGREES
        colour = f"hsl({HUES[petals[0]]},80%,{_LIGHTNESS[ring]}%)"
    inner, outer = _RADII[ring] + _GAP, _RADII[ring + 1] - _GAP
    corners = [*_arc(outer, angle, degrees), *reversed(_arc(inner, angle, degrees))]
    shape = "polygon(" + ",".join(f"{x}% {y}%" for x, y in corners) + ")"
    # A name runs along the longer side of its segment. On the four straight petals it fits unturned.
    along = angle if ring else angle + 90
    turn = (along + 90) % 180 - 90 if angle % 90 else 0
    # A straight name in a curved band fits best a little inside its middle. In a wedge it needs the wide end.
    radius = outer - 4 if not ring and not angle % 180 else (inner + outer) / 2 - (0.5 if label in BLENDS else 0)
    return Segment(shape, colour, *_point(radius, angle), turn)


def _arc(radius: float, angle: float, degrees: float) -> list[Point]:
    span = degrees - 2 * math.degrees(_GAP / radius)
    return [_point(radius, angle + span * (step / _ARC_STEPS - 0.5)) for step in range(_ARC_STEPS + 1)]


def _point(radius: float, angle: float) -> Point:
    radians = math.radians(angle)
    return round(50 + radius * math.sin(radians), 1), round(50 - radius * math.cos(radians), 1)
