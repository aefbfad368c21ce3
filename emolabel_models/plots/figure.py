"""Charts drawn by matplotlib, for a picture or a paper."""

import textwrap
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter

from emolabel_config.wheel import PETAL_DEGREES
from emolabel_models.files import whole_characters
from emolabel_models.plots.axis import number
from emolabel_models.plots.charts import ALERT, COLOURS, Bars, Chart, Heatmap, Intervals, Lines
from emolabel_models.plots.wheel import Wheel

_INCHES_WIDE, _INCHES_A_LINE, _NAME_WIDTH, _NOTE_WIDTH = 8, 0.17, 30, 120
_PLAIN_FONT = "DejaVu Sans"


def draw_figure(charts: Sequence[Chart]) -> Figure:
    """The `charts`, one below the other."""
    figure, heights = Figure(layout="constrained"), []
    grid = figure.add_gridspec(max(len(charts), 1))
    for place, chart in enumerate(charts):
        panel = figure.add_subfigure(grid[place])
        axes, note = panel.add_subplot(), textwrap.wrap(chart.note, _NOTE_WIDTH)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=9)
        panel.suptitle(textwrap.fill(chart.title, 80), x=0.01, ha="left", size=12.5)
        panel.supxlabel("\n".join(note), x=0.01, ha="left", size=8, color="0.35")
        heights.append(1 + _INCHES_A_LINE * (_draw(chart, axes) + len(note)))
    # A subfigure takes its place from the grid when the figure is laid out.
    grid.set_height_ratios(heights or [1])
    figure.set_size_inches(_INCHES_WIDE, sum(heights) or 1)
    texts = figure.findobj(Text)
    fonts = _fonts_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set(fontfamily=fonts, parse_math=False)  # A dollar sign in a label is no formula.
    return figure


def _draw(chart: Chart, axes: Axes) -> float:
    """Draw the `chart`, and return its height in lines of text."""
    match chart:
        case Intervals():
            return _intervals(chart, axes)
        case Bars():
            return _bars(chart, axes)
        case Heatmap():
            return _heatmap(chart, axes)
        case Lines():
            return _lines(chart, axes)
    assert isinstance(chart, Wheel)
    return _wheel(chart, axes)


def _intervals(chart: Intervals, axes: Axes) -> float:
    table, rows = chart.table, np.arange(len(chart.table))
    value, low, high = table[[chart.value, "low", "high"]].to_numpy(float, na_value=np.nan).T
    colours = np.where(table.get("flagged", rows < 0), ALERT, COLOURS[0]).tolist()
    axes.hlines(rows, low, high, colours, linewidth=3, alpha=0.45)
    axes.scatter(value, rows, 22, colours, zorder=3, clip_on=False)
    figures = [
        number(middle, chart.form) + f" ({number(start, chart.form)} to {number(end, chart.form)})" * (start <= end)
        for middle, start, end in zip(value.tolist(), low.tolist(), high.tolist(), strict=True)
    ]
    beside = axes.secondary_yaxis("right")
    beside.set_ticks(rows, figures, size=8)
    beside.tick_params(length=0)
    beside.spines[:].set_visible(False)
    axes.set_xlabel(f"{chart.heading} ({chart.interval[0].lower()}{chart.interval[1:]})", size=9)
    return _rows(chart, axes, table[chart.name])


def _bars(chart: Bars, axes: Axes) -> float:
    table, rows = chart.table, np.arange(len(chart.table))
    lanes = 1 if chart.stacked else len(table.columns)
    for place, (lengths, colour) in enumerate(zip(table.to_numpy(float).T, cycle(COLOURS))):
        offset = 0.8 * (place % lanes - (lanes - 1) / 2) / lanes
        axes.barh(rows + offset, abs(lengths), 0.8 / lanes, left=chart.starts[:, place], color=colour)
    if len(table.columns) > 1:
        _legend(axes, axes.containers, table.columns)
    return max(_rows(chart, axes, table.index), len(rows) * lanes * 0.6, len(table.columns) * 1.5)


def _rows(chart: Intervals | Bars, axes: Axes, names: Iterable[object]) -> float:
    axes.set_xticks(list(chart.axis.ticks), chart.axis.ticks.values())
    axes.set(xlim=chart.axis[:2], axisbelow=True)
    axes.grid(axis="x", alpha=0.3)
    axes.axvline(0, color="0.6", linewidth=0.8)
    return _name_rows(axes, names)


def _name_rows(axes: Axes, names: Iterable[object]) -> float:
    wrapped = list(map(_wrapped, names))
    axes.set_yticks(range(len(wrapped)), wrapped)
    axes.set_ylim(len(wrapped) - 0.5, -0.5)
    return len(wrapped) * (1.35 + max(name.count("\n") for name in wrapped))


def _heatmap(chart: Heatmap, axes: Axes) -> float:
    cells, (rows, columns) = chart.table.to_numpy(float, na_value=np.nan), chart.names
    image = axes.imshow(cells, cmap="Blues", vmin=0, vmax=chart.top, aspect="auto")
    columns = list(map(_wrapped, columns))
    longest = max(len(line) for name in columns for line in name.split("\n"))
    turned = longest * len(columns) > 40
    axes.set_xticks(range(len(columns)), columns, rotation=90 * turned)
    axes.spines[:].set_visible(False)
    if chart.with_figures:
        for row, column in np.argwhere(~np.isnan(cells)).tolist():
            ink = "white" if cells[row, column] > 0.55 * chart.top else "black"
            axes.text(column, row, number(cells[row, column], chart.form), ha="center", va="center", color=ink, size=8)
    else:
        axes.figure.colorbar(image, format=FuncFormatter(lambda value, _: number(value, chart.form)), aspect=40)
    return _name_rows(axes, rows) + 0.5 * longest * turned


def _lines(chart: Lines, axes: Axes) -> float:
    lines = list(chart.lines)
    for line, colour in zip(lines, cycle(COLOURS)):
        axes.plot(line.x, line.y, "o-" if line.dotted else "-", color=colour, markersize=4, clip_on=False)
        axes.fill_between(line.x, line.low, line.high, color=colour, alpha=0.15, linewidth=0)
    if chart.series:
        _legend(axes, axes.lines, [line.name for line in lines])
    for meaning, height in chart.marks.items():
        axes.axhline(height, color="0.4", linestyle=":", linewidth=1)
        axes.text(chart.x_axis.high, height, meaning, ha="right", va="bottom", size=8, color="0.35")
    axes.set_xticks(list(chart.x_axis.ticks), chart.x_axis.ticks.values())
    axes.set_yticks(list(chart.axis.ticks), chart.axis.ticks.values())
    axes.set(xlim=chart.x_axis[:2], ylim=chart.axis[:2], xlabel=chart.across)
    axes.grid(axis="y", alpha=0.3)
    return max(18, 1.3 * len(lines))


def _wheel(chart: Wheel, axes: Axes) -> float:
    for place, inner, outer, fill in chart.segments:
        start = (place - 0.5) * PETAL_DEGREES - 90
        axes.add_patch(Wedge((0, 0), outer, start, start + PETAL_DEGREES, width=outer - inner, fc=fill, ec="white"))
    axes.add_patch(Circle((0, 0), chart.hub, color="#e4e7ec"))
    for label, items, x, y in chart.table.itertuples(index=False):
        axes.text(x, y, f"{label}\n{items:,}", ha="center", va="center", size=7 if chart.with_intensities else 9)
    axes.set(xlim=(-300, 300), ylim=(288, -288), aspect="equal", frame_on=False, xticks=[], yticks=[])
    return 36 if chart.with_intensities else 22


def _legend(axes: Axes, handles: Iterable[Any], names: Iterable[object]) -> None:
    axes.legend(handles, list(map(_wrapped, names)), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _wrapped(name: object) -> str:
    text = whole_characters(str(name))
    is_wide = any(character >= "\u2e80" for character in text)  # From here on, a character takes the room of two.
    return textwrap.fill(text, _NAME_WIDTH // (1 + is_wide))


def _fonts_for(text: str) -> list[str]:
    """matplotlib's own font, and then installed ones for the characters that it lacks."""
    missing, fonts = {ord(character) for character in text if character.isprintable()}, []
    for path in [font_manager.findfont(_PLAIN_FONT), *([] if text.isascii() else _installed_fonts())]:
        with suppress(RuntimeError):  # A font of bitmaps, such as coloured emoji, cannot be drawn.
            font = font_manager.get_font(path)
            if font.scalable and (found := {code for code in missing if font.get_char_index(code)}):
                font_manager.fontManager.addfont(path)
                fonts.append(font.family_name)
                missing -= found
        if not missing:
            return fonts
    warnings.filterwarnings("ignore", "Glyph .* missing from font")
    warnings.warn(
        f"No installed font has the characters {''.join(map(chr, sorted(missing)[:8]))}, so a picture shows boxes for "
        "them. Install a font such as Noto Sans CJK, or use the plots in .html.",
        stacklevel=1,
    )
    return fonts


@cache
def _installed_fonts() -> list[str]:
    """Plain ones first. matplotlib's own list misses those that were installed after its first run."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("Sans" not in path, "Regular" not in path, path))
