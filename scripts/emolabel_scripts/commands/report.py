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
    pseudonyms: Annotated[bool, typer.Option("--pseudonyms", help="Replace the annotators' names.")] = False,
    key: Annotated[
        Path | None,
        typer.Option(
            "--key", metavar="FILE", help="Who has which pseudonym. By default, pseudonym-key.csv beside the page."
        ),
    ] = None,
    title: Annotated[str | None, typer.Option("--title", help="The page's heading.")] = None,
) -> None:
    """Write every analysis as one self-contained page, with the verdict first."""
    from emolabel_models import write_report
    from emolabel_models.report.pseudonyms import default_key_file

    with progress("Writing the report"):
        votes = reading.votes(seeds=seeds, gold=gold)
        write_report(votes, output, pseudonyms=pseudonyms, key=key, title=title)
    say(str(votes.without_training().tally))
    say(f"Wrote {output}.")
    if pseudonyms and not votes.anonymous:
        say(f"The key to the pseudonyms is {key or default_key_file(output)}. Do not send it with the page.")
