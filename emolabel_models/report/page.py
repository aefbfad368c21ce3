"""Filling the report's template."""

import os
import re
from functools import cache
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.display import records
from emolabel_models.phrases import counted
from emolabel_models.replacing import replacing
from emolabel_models.report import selections
from emolabel_models.report.analyses import Analyses, with_pseudonyms
from emolabel_models.report.publication import latex_table, methods_paragraph
from emolabel_models.report.verdict import verdict_of
from emolabel_models.report.wheel_plot import wheel_plot
from emolabel_models.votes.reading import Source, read_votes
from emolabel_models.votes.references import Reference


def render_report(
    source: Source,
    *,
    seeds: Reference | None = None,
    gold: Reference | None = None,
    scheme: SchemeLike | None = None,
    pseudonyms: bool = False,
    title: str | None = None,
) -> str:
    """The report as one HTML page, which runs no script and fetches nothing. `pseudonyms` hides names."""
    votes = read_votes(source, scheme=scheme, seeds=seeds, gold=gold)
    analyses = Analyses.of(with_pseudonyms(votes) if pseudonyms else votes)
    return (
        _environment()
        .get_template("page.html")
        .render(
            **vars(analyses),
            analyses=analyses,
            title=title or "Annotation report",
            verdict=verdict_of(analyses),
            select=selections,
            wheel=wheel_plot(analyses.label_votes),
            methods=methods_paragraph(analyses),
            latex=latex_table(analyses),
        )
    )


def write_report(
    source: Source,
    path: str | os.PathLike[str],
    *,
    seeds: Reference | None = None,
    gold: Reference | None = None,
    scheme: SchemeLike | None = None,
    pseudonyms: bool = False,
    title: str | None = None,
) -> None:
    """Write agreement, annotators, consensus and effects as one self-contained page that opens with a verdict."""
    if Path(path).suffix.lower() not in (".html", ".htm") or Path(path).is_dir():
        raise EmoLabelError(f"The report is a web page, and {path} is no name for one. End it in .html.")
    page = render_report(source, seeds=seeds, gold=gold, scheme=scheme, pseudonyms=pseudonyms, title=title)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("emolabel_models.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(records=records, counted=counted, number=_number)
    return environment


def _number(value: float | None, form: str = ".2f") -> str:
    return "–" if pd.isna(value) else re.sub(r"^-(?=[0.]*%?$)", "", format(value, form)).replace("-", "−")
