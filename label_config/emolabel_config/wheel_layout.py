"""Where each label of the wheel is drawn, in percent of a square."""

import math
from typing import NamedTuple

from emolabel_config import wheel

# The edges of the centre, the three rings and the blends.
_RADII = (7.5, 23.0, 33.5, 44.0, 50.0)
_GAP = 0.2
_BLEND_DEGREES = 36
_ARC_STEPS = 8
HUES = dict(zip(wheel.PETALS, (50, 85, 140, 190, 220, 285, 355, 28), strict=True))
_LIGHTNESS = (88, 78, 68)


class Segment(NamedTuple):
    shape: str
    """A CSS clip path."""
    colour: str
    x: float
    y: float
    turn: float = 0
    """Degrees by which its name is turned."""


def segment(label: str) -> Segment:
    petals = wheel.petals_of(label)
    if not petals:
        return Segment(f"circle({_RADII[0] - _GAP}%)", "hsl(215,18%,74%)", 50, 50)
    angle = list(wheel.PETALS).index(petals[0]) * wheel.PETAL_DEGREES
    if label in wheel.BLENDS:
        angle += wheel.PETAL_DEGREES / 2
        first, second = (f"hsl({HUES[petal]},70%,84%)" for petal in petals)
        colour = f"color-mix(in srgb,{first},{second})"
        upright = angle + 180 if 90 < angle < 270 else angle
        return _ring_segment(len(_LIGHTNESS), angle, _BLEND_DEGREES, colour)._replace(turn=upright)
    ring = wheel.PETALS[petals[0]].index(label)
    return _ring_segment(ring, angle, wheel.PETAL_DEGREES, f"hsl({HUES[petals[0]]},80%,{_LIGHTNESS[ring]}%)")


def _ring_segment(ring: int, angle: float, degrees: float, colour: str) -> Segment:
    inner, outer = _RADII[ring] + _GAP, _RADII[ring + 1] - _GAP
    corners = [*_arc(outer, angle, degrees), *reversed(_arc(inner, angle, degrees))]
    shape = "polygon(" + ",".join(f"{x}% {y}%" for x, y in corners) + ")"
    return Segment(shape, colour, *_point((inner + outer) / 2, angle))


def _arc(radius: float, angle: float, degrees: float) -> list[wheel.Point]:
    span = degrees - 2 * math.degrees(_GAP / radius)
    return [_point(radius, angle + span * (step / _ARC_STEPS - 0.5)) for step in range(_ARC_STEPS + 1)]


def _point(radius: float, angle: float) -> wheel.Point:
    radians = math.radians(angle)
    return round(50 + radius * math.sin(radians), 1), round(50 - radius * math.cos(radians), 1)
