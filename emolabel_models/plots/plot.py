"""What `.plot()` returns."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import FilePath, check_output, replacing
from emolabel_models.phrases import listed
from emolabel_models.plots.charts import STYLE, Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    '<title>{}</title><body style="max-width: 60rem; margin: auto; padding: 1rem; font-family: system-ui">{}</html>'
)


class Plot:
    """Charts, one below the other. A notebook shows them, and `save` writes them to a file.

    `plot["Confusions"]` or `plot[0]` is one of the charts alone.
    """

    def __init__(self, charts: Iterable[Chart]) -> None:
        self.charts = [chart for chart in charts if not chart.table.empty]

    def __iter__(self) -> Iterator[Chart]:
        return iter(self.charts)

    def __getitem__(self, which: int | str) -> Plot:
        found = [self.charts[which]] if isinstance(which, int) else [each for each in self if each.title == which]
        if not found:
            raise EmoLabelError(f"No chart has the title {which!r}. These are {listed(each.title for each in self)}.")
        return Plot(found)

    def __repr__(self) -> str:
        return f"Plot({[chart.title for chart in self]})"

    def _repr_html_(self) -> Markup:
        drawn = Markup("").join(chart.html() for chart in self) or Markup("<p>There is nothing to draw.</p>")
        return Markup("<style>{}</style>{}").format(STYLE, drawn)

    def figure(self) -> Figure:
        """The charts as a matplotlib figure, to change as you like."""
        from emolabel_models.plots.figure import draw_figure

        return draw_figure(self.charts)

    def save(self, path: FilePath) -> None:
        """Write the charts as a picture or a web page.

        Args:
            path: A name that ends in .png, .pdf, .svg or .html.
        """
        suffix = Path(path).suffix.lower()
        if suffix not in (".png", ".pdf", ".svg", ".html"):
            raise EmoLabelError(f"Cannot write {path}. End its name in .png, .pdf, .svg or .html.")
        check_output(path)
        with replacing(path) as draft:
            if suffix == ".html":
                draft.write_text(Markup(_PAGE).format(Path(path).stem, self._repr_html_()), "utf-8", "replace")
            else:
                self.figure().savefig(draft, format=suffix[1:], dpi=150)
