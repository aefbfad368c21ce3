from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.analysis_options import GoldOption, Reading, SeedsOption
from emolabel_scripts.output import progress, say


def report(
    reading: Reading,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The page to write.")] = Path(
        "report.html"
    ),
    seeds: SeedsOption = None,
    gold: GoldOption = None,
    pseudonyms: Annotated[bool, typer.Option("--pseudonyms", help="Hide the annotators' names.")] = False,
    title: Annotated[str | None, typer.Option("--title", help="The page's heading.")] = None,
) -> None:
    """Write every analysis as one self-contained page, with the verdict first."""
    from emolabel_models import write_report

    with progress("Writing the report"):
        votes = reading.votes(seeds=seeds, gold=gold)
        write_report(votes, output, pseudonyms=pseudonyms, title=title)
    say(str(votes.tally))
    say(f"Wrote {output}.")
