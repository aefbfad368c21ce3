"""The kinds of chart. `html` draws one with no script, to fit any width and take the page's own text colour."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from emolabel_models.display import records
from emolabel_models.plots.axis import Axis, Floats, number

STYLE = Markup(files("emolabel_models.plots").joinpath("templates/charts.css").read_text(encoding="utf-8"))
"""What a page with charts needs in its style sheet."""
# Each stands out on white and on black.
COLOURS = ("#3b7dd8", "#d9821a", "#2e9e6b", "#d1495b", "#8a63d2", "#17a2b8", "#d169b5", "#9a7b5a", "#8a94a3", "#9a9a22")
ALERT = "#d1495b"
MOST_ROWS, FEW_ROWS = 40, 15
"""As many as can be read in one chart, and as many as are picked from a crowd of more."""
_MOST_COLUMNS_WITH_FIGURES, _LONGEST_COLUMN_NAME, _MOST_DOTS = 12, 18, 40

TEMPLATES = Environment(
    loader=PackageLoader("emolabel_models.plots"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(COLOURS=COLOURS)
TEMPLATES.filters.update(records=records, number=number)


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    table: pd.DataFrame
    _: KW_ONLY
    note: str = ""
    """How to read it, in a sentence or two."""
    form: str = ".2f"
    """How its figures are written, as `format` takes it."""

    def html(self) -> Markup:
        """One <figure>. The page must have `STYLE`."""
        return Markup(TEMPLATES.get_template(f"{type(self).__name__.lower()}.html").render(chart=self))


class Column(NamedTuple):
    """A column of a chart's table, to be written beside the chart. With no `form` it holds words."""

    name: str
    heading: str
    form: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Intervals(Chart):
    """A dot for each row's `value`, and a line from its `low` to its `high`.

    A row's `remark`, where the table has that column, is written under it, and its `flagged` makes it red.
    """

    name: str
    value: str
    heading: str
    interval: str = "95% interval"
    span: tuple[float, float] = (0, 0)
    """What the axis covers at least."""
    columns: Sequence[Column] = ()

    @cached_property
    def axis(self) -> Axis:
        return Axis.covering(self.span, self.table[[self.value, "low", "high"]].astype(float), form=self.form)


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(Chart):
    """A bar for each cell of the table, whose index has the names. A row's bars lie side by side, or are `stacked`."""

    form: str = ","
    stacked: bool = False
    total: int | None = None
    """What the bars are parts of, to give each as a share too."""

    @cached_property
    def axis(self) -> Axis:
        return Axis.covering(0, self.table.sum(axis=1) if self.stacked else self.table, form=self.form)

    @property
    def starts(self) -> Floats:
        """Where each bar starts."""
        lengths = np.nan_to_num(self.table.to_numpy(float))
        return np.asarray(lengths.cumsum(axis=1) - lengths if self.stacked else np.minimum(lengths, 0))


@dataclass(frozen=True, eq=False, kw_only=True)
class Heatmap(Chart):
    """The table's figures, shaded from 0 to `top`."""

    top: float = 1

    @property
    def with_figures(self) -> bool:
        return len(self.table.columns) <= _MOST_COLUMNS_WITH_FIGURES

    @property
    def names(self) -> tuple[list[str], list[str]]:
        """Of the rows and of the columns. Long names that both have are written once, and numbered."""
        rows, columns = list(map(str, self.table.index)), list(map(str, self.table.columns))
        if rows != columns or max(map(len, rows), default=0) <= _LONGEST_COLUMN_NAME:
            return rows, columns
        numbers = [str(place + 1) for place in range(len(rows))]
        return [f"{place}. {name}" for place, name in zip(numbers, rows, strict=True)], numbers


class Line(NamedTuple):
    name: str
    x: Floats
    y: Floats
    low: Floats
    high: Floats

    @property
    def dotted(self) -> bool:
        return len(self.x) <= _MOST_DOTS

    @staticmethod
    def stretches(values: Floats) -> list[np.ndarray]:
        """The places of each unbroken run of `values`."""
        known = np.flatnonzero(np.isfinite(values))
        return [run for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(run)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Chart):
    """Column `y` against column `x`, with a band from `low` to `high` where the table has those.

    `x` holds numbers, times, or names that are evenly spaced in their order.
    """

    x: str
    y: str
    series: str | None = None
    """The column that says which line a row is on."""
    across: str = ""
    """The title of the horizontal axis."""
    span: tuple[float, float] = (0, 0)
    """What the vertical axis covers at least."""
    marks: Mapping[str, float] = field(default_factory=dict)
    """Heights to rule a line at, by what they mean."""

    @cached_property
    def axis(self) -> Axis:
        return Axis.covering(self.span, list(self.marks.values()), self._heights, form=self.form)

    @property
    def x_axis(self) -> Axis:
        return self._along[0]

    @property
    def lines(self) -> Iterator[Line]:
        codes, names = pd.factorize(self.table[self.series] if self.series else np.full(len(self.table), ""))
        for code, name in enumerate(names):
            rows = np.flatnonzero(codes == code)
            rows = rows[np.argsort(self._along[1][rows], kind="stable")]
            yield Line(str(name), self._along[1][rows], *self._heights[rows].T)

    @cached_property
    def _along(self) -> tuple[Axis, Floats]:
        return Axis.along(self.table[self.x]) if len(self.table) else (Axis(0, 1, {}), np.zeros(0))

    @cached_property
    def _heights(self) -> Floats:
        return self.table.reindex(columns=[self.y, "low", "high"]).to_numpy(float, na_value=np.nan)
