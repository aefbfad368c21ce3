"""Every chart. Each is described once, and drawn as HTML for a page or a notebook, or by matplotlib for a file."""

from emolabel_models.plots.charts import FEW_ROWS, MOST_ROWS, STYLE, Bars, Chart, Column, Heatmap, Intervals, Lines
from emolabel_models.plots.plot import Plot

__all__ = ["FEW_ROWS", "MOST_ROWS", "STYLE", "Bars", "Chart", "Column", "Heatmap", "Intervals", "Lines", "Plot"]
