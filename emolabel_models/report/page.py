"""What do I send to the client? `write_report`, or `render_report` for the page as a string."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Unpack

from jinja2 import PackageLoader, Template

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.files import FilePath, check_output, protected_inputs, replacing
from emolabel_models.phrases import counted, option
from emolabel_models.plots.charts import STYLE, TEMPLATES
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.latex import as_latex, latex_table, with_commands
from emolabel_models.report.pseudonyms import default_key_file, with_pseudonyms
from emolabel_models.report.publication import methods_paragraph
from emolabel_models.report.steps import next_steps
from emolabel_models.report.verdict import verdict_of
from emolabel_models.tables import check_outputs
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference


def render_report(
    source: Source,
    *,
    seeds: Reference | None = None,
    gold: Reference | None = None,
    scheme: SchemeLike | None = None,
    pseudonyms: bool = False,
    key: FilePath | None = None,
    title: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> str:
    """The report as one HTML page, which runs no script and fetches nothing.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        pseudonyms: Whether to replace the annotators' names. Each keeps their pseudonym from one run to the next.
        key: A table of who has which pseudonym, to read if it exists and then to write. By default there is none.
        title: The page's heading.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.
    """
    if key and not pseudonyms:
        raise EmoLabelError(f"{option('key')} is the key to pseudonyms. Ask for them with {option('pseudonyms')}.")
    votes = replace(read_votes(source, scheme=scheme, seeds=seeds, gold=gold, **reading), from_frame=False)
    analyses = Analyses.of(with_pseudonyms(votes, key).votes if pseudonyms else votes)
    methods = methods_paragraph(analyses)
    return _template().render(
        **vars(analyses),
        analyses=analyses,
        title=title or "Annotation report",
        verdict=verdict_of(analyses),
        steps=next_steps(analyses),
        methods=methods,
        methods_latex=with_commands(as_latex(methods)),
        latex=latex_table(analyses),
    )


@protected_inputs()
def write_report(
    source: Source,
    path: FilePath,
    *,
    seeds: Reference | None = None,
    gold: Reference | None = None,
    scheme: SchemeLike | None = None,
    pseudonyms: bool = False,
    key: FilePath | None = None,
    title: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> None:
    """Write agreement, annotators, consensus and effects as one self-contained page that opens with a verdict.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        path: Where to write the page. It must end in .html.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        pseudonyms: Whether to replace the annotators' names. Each keeps their pseudonym from one run to the next.
        key: A table of who has which pseudonym, to read if it exists and then to write. Keep it to yourself.
            By default, pseudonym-key.csv beside the page.
        title: The page's heading.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.
    """
    if Path(path).suffix.lower() not in (".html", ".htm") or Path(path).is_dir():
        raise EmoLabelError(f"The report is a web page, and {path} is no name for one. End it in .html.")
    check_output(path, later=True)
    key = key or (default_key_file(path) if pseudonyms else None)
    check_outputs([key])
    page = render_report(
        source, seeds=seeds, gold=gold, scheme=scheme, pseudonyms=pseudonyms, key=key, title=title, **reading
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


@cache
def _template() -> Template:
    environment = TEMPLATES.overlay(loader=PackageLoader("emolabel_models.report"))
    return environment.get_template("page.html", globals={"STYLE": STYLE, "counted": counted})
