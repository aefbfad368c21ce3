"""What do I send to the client? `write_report`, or `render_report` for the page as a string."""

import hashlib
import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.agreement.summary import measure_agreement
from emolabel_models.confidence.consensus import find_consensus
from emolabel_models.display import records
from emolabel_models.effects.summary import measure_effects
from emolabel_models.files import check_output, protected_inputs, replacing
from emolabel_models.phrases import counted
from emolabel_models.report.analyses import FEWEST_SHARED, MOST_ROWS, Analyses
from emolabel_models.report.publication import latex_table, methods_paragraph
from emolabel_models.report.verdict import verdict_of
from emolabel_models.report.wheel_plot import wheel_plot
from emolabel_models.votes.reader import Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.votes import Votes


def render_report(
    source: Source,
    *,
    seeds: Reference | None = None,
    gold: Reference | None = None,
    scheme: SchemeLike | None = None,
    pseudonyms: bool = False,
    title: str | None = None,
) -> str:
    """The report as one HTML page, which runs no script and fetches nothing.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        pseudonyms: Whether to show numbers in place of the annotators' names.
        title: The page's heading.
    """
    votes = replace(read_votes(source, scheme=scheme, seeds=seeds, gold=gold), from_frame=False)
    if pseudonyms and not votes.anonymous:
        votes = _with_pseudonyms(votes)
    analyses = Analyses(votes, measure_agreement(votes), find_consensus(votes), measure_effects(votes))
    return _template().render(
        **vars(analyses),
        analyses=analyses,
        title=title or "Annotation report",
        verdict=verdict_of(analyses),
        wheel=None if votes.kind == "ratings" else wheel_plot(analyses.label_votes),
        methods=methods_paragraph(analyses),
        latex=latex_table(analyses),
    )


@protected_inputs()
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
    """Write agreement, annotators, consensus and effects as one self-contained page that opens with a verdict.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        path: Where to write the page. It must end in .html.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        pseudonyms: Whether to show numbers in place of the annotators' names.
        title: The page's heading.
    """
    if Path(path).suffix.lower() not in (".html", ".htm") or Path(path).is_dir():
        raise EmoLabelError(f"The report is a web page, and {path} is no name for one. End it in .html.")
    check_output(path, later=True)
    page = render_report(source, seeds=seeds, gold=gold, scheme=scheme, pseudonyms=pseudonyms, title=title)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _with_pseudonyms(votes: Votes) -> Votes:
    """Number the annotators in an order that says nothing of their names, and is the same each time."""
    secret = hashlib.sha256(votes.answer.tobytes() + "\n".join(votes.annotators).encode()).digest()
    numbers = np.random.default_rng(list(secret)).permutation(len(votes.annotators)) + 1
    width = len(str(len(numbers)))
    # The reader's notes can name people, as a wide table's columns do.
    tally = votes.tally._replace(notes=())
    return replace(votes, annotators=[f"Annotator {number:0{width}}" for number in numbers], tally=tally)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("emolabel_models.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(MOST_ROWS=MOST_ROWS, FEWEST_SHARED=FEWEST_SHARED)
    environment.filters.update(records=records, counted=counted, number=_number)
    return environment.get_template("page.html")


def _number(value: float | None, form: str = ".2f") -> str:
    return "–" if pd.isna(value) else re.sub(r"^-(?=[0.]*%?$)", "", format(value, form)).replace("-", "−")
