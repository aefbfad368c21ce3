"""Counts of labels, drawn on Plutchik's wheel."""

import colorsys
import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from emolabel_config import wheel
from emolabel_config.emotions import known_emotion
from emolabel_config.wheel import HUES
from emolabel_models.phrases import listed
from emolabel_models.plots.charts import Chart

_HUB, _RIM, _BLEND_RING = 38, 215, 246
_LONGEST_CAPTION = 14


class Segment(NamedTuple):
    """A part of a petal, between two radii. `place` counts petals clockwise from the top."""

    place: float
    inner: float
    outer: float
    fill: str

    @property
    def path(self) -> str:
        """Its outline, as SVG takes it."""
        inner, outer = self.inner, self.outer
        corners = ((-0.5, outer), (0.5, outer), (0.5, inner), (-0.5, inner))
        a, b, c, d = ("{},{}".format(*_at(self.place + side, radius)) for side, radius in corners)
        return f"M{a}A{outer:.1f},{outer:.1f} 0 0 1 {b}L{c}A{inner},{inner} 0 0 0 {d}Z"


@dataclass(frozen=True, eq=False, kw_only=True)
class Wheel(Chart):
    """The table has a caption in each row: a `label` and its `items`, at `x` and `y`."""

    segments: list[Segment]
    with_intensities: bool
    hub: float = _HUB


def wheel_of(label_counts: pd.Series) -> list[Wheel]:
    """The chart of how many items have each label, or no chart where fewer than half are for emotions on the wheel."""
    items: Counter[str] = Counter()
    elsewhere, names = {}, {}
    for label, count in zip(label_counts.index, label_counts.tolist(), strict=True):
        if (emotion := known_emotion(label)) in wheel.POINTS:
            items[emotion] += count
            names[emotion] = label if len(label) <= _LONGEST_CAPTION else emotion
        else:
            elsewhere[label] = count
    neutral = items.pop(wheel.NEUTRAL, 0)
    if len(+items) < 2 or items.total() + neutral < sum(elsewhere.values()):
        return []
    with_intensities, most = not items.keys() <= wheel.PETALS.keys(), max(items.values())
    segments = [Segment(place, _HUB, _RIM, "#f4f6f8") for place in range(len(wheel.PETALS))]
    captions = [(wheel.NEUTRAL, neutral, 0.0, 0.0)] if neutral or with_intensities else []
    for place, (petal, labels) in enumerate(wheel.PETALS.items()):
        if with_intensities:
            edges = (_HUB, 108, 162, _RIM)
            for label, inner, outer in zip(labels, edges, edges[1:], strict=False):
                segments.append(Segment(place, inner, outer, _fill(petal, 0.97 - 0.32 * (items[label] / most) ** 0.5)))
                captions.append((label, items[label], *_at(place, outer - 27)))
            captions.append((blend := list(wheel.BLENDS)[place], items[blend], *_at(place + 0.5, _BLEND_RING)))
        elif items[petal]:
            reach = math.sqrt(_HUB**2 + (_RIM**2 - _HUB**2) * items[petal] / most)
            segments.append(Segment(place, _HUB, reach, _fill(petal, 0.63)))
            captions.append((petal, items[petal], *_at(place, _BLEND_RING + 4 + 14 * (place % 2))))
    note = "A petal's area shows its items."
    if with_intensities:
        note = "Deeper colour means more items. Intensity grows outwards, and blends lie between the petals."
    if elsewhere:
        note += f" Not on the wheel: {listed((f'{label} ({count:,})' for label, count in elsewhere.items()), 20)}."
    table = pd.DataFrame(captions, columns=["label", "items", "x", "y"]).replace({"label": names})
    return [Wheel("Items on Plutchik's wheel", table, note=note, segments=segments, with_intensities=with_intensities)]


def _fill(petal: str, lightness: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(HUES[petal] / 360, lightness, 0.57)).hex()


def _at(place: float, radius: float) -> wheel.Point:
    angle = math.radians(place * wheel.PETAL_DEGREES)
    return round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)
