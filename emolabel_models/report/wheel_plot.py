"""The votes drawn on Plutchik's wheel, as shapes for the template."""

import math
from collections import Counter
from typing import NamedTuple

from emolabel_config import wheel
from emolabel_config.emotions import known_emotion
from emolabel_config.wheel import HUES

_HUB, _RIM, _BLEND_RING = 38, 215, 246


class Segment(NamedTuple):
    label: str
    votes: int
    path: str
    fill: str
    caption_at: wheel.Point


class WheelPlot(NamedTuple):
    outlines: list[str]
    segments: list[Segment]
    with_intensities: bool
    elsewhere: dict[str, int]
    """Labels that have no place on the wheel."""


def wheel_plot(label_votes: dict[str, int]) -> WheelPlot | None:
    """Draw `label_votes`, a count for each label. None where fewer than half are for emotions on the wheel."""
    votes: Counter[str] = Counter()
    elsewhere = {}
    for label, count in label_votes.items():
        if (emotion := known_emotion(label)) in wheel.POINTS:
            votes[emotion] += count
        else:
            elsewhere[label] = count
    neutral = votes.pop(wheel.NEUTRAL, 0)
    if len(votes) < 2 or votes.total() + neutral < sum(elsewhere.values()):
        return None
    with_intensities = not votes.keys() <= wheel.PETALS.keys()
    segments = _rings(votes) if with_intensities else _petals(votes)
    hub = f"M{-_HUB},0a{_HUB},{_HUB} 0 1 0 {2 * _HUB},0a{_HUB},{_HUB} 0 1 0 {-2 * _HUB},0"
    segments.append(Segment(wheel.NEUTRAL, neutral, hub, "#e4e7ec", (0, 0)))
    outlines = [_sector(place, _HUB, _RIM) for place in range(len(wheel.PETALS))]
    return WheelPlot(outlines, segments, with_intensities, elsewhere)


def _petals(votes: Counter[str]) -> list[Segment]:
    """A petal's area shows its votes."""
    segments = []
    for place, petal in enumerate(wheel.PETALS):
        reach = math.sqrt(_HUB**2 + (_RIM**2 - _HUB**2) * votes[petal] / max(votes.values()))
        fill = f"hsl({HUES[petal]} 55% 63%)"
        segments.append(Segment(petal, votes[petal], _sector(place, _HUB, reach), fill, _at(place, _BLEND_RING + 4)))
    return segments


def _rings(votes: Counter[str]) -> list[Segment]:
    """A segment's depth of colour shows its votes."""
    edges, segments = (_HUB, 108, 162, _RIM), []
    for place, (petal, labels) in enumerate(wheel.PETALS.items()):
        for label, inner, outer in zip(labels, edges, edges[1:], strict=False):
            fill = f"hsl({HUES[petal]} 58% {97 - 32 * math.sqrt(votes[label] / max(votes.values())):.0f}%)"
            caption_at = _at(place, outer - (33 if inner == _HUB else 27))
            segments.append(Segment(label, votes[label], _sector(place, inner, outer), fill, caption_at))
    blends = enumerate(wheel.BLENDS)
    return segments + [
        Segment(blend, votes[blend], "", "none", _at(place + 0.5, _BLEND_RING)) for place, blend in blends
    ]


def _at(place: float, radius: float) -> wheel.Point:
    angle = math.radians(place * wheel.PETAL_DEGREES)
    return round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)


def _sector(place: int, inner: float, outer: float) -> str:
    corners = ((-0.5, outer), (0.5, outer), (0.5, inner), (-0.5, inner))
    a, b, c, d = ("{},{}".format(*_at(place + side, radius)) for side, radius in corners)
    return f"M{a}A{outer:.1f},{outer:.1f} 0 0 1 {b}L{c}A{inner},{inner} 0 0 0 {d}Z"
