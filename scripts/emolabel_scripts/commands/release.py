from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.analysis_options import Reading, SeedsOption, is_study
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress


def release(
    reading: Reading,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="A new folder for the corpus.")],
    split: Annotated[
        str, typer.Option("--split", metavar="A/B/C", help="The percentages of train, dev and test.")
    ] = "70/10/20",
    columns: Annotated[str, typer.Option("--columns", metavar="A,B", help="Your own columns to include.")] = "",
    keep_contacts: Annotated[
        bool, typer.Option("--keep-contacts", help="Do not mask addresses, phone numbers and links in the texts.")
    ] = False,
    key: Annotated[
        Path | None,
        typer.Option("--key", metavar="FILE", help="The key to the pseudonyms. By default, beside the folder."),
    ] = None,
    title: Annotated[str | None, typer.Option("--title", help="The corpus' name.")] = None,
    seeds: SeedsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a corpus to publish: splits, each rater's answers under a pseudonym, and a data set card.

    To add a model's labels, give the output of `emolabel label` as one more FILE.
    """
    from emolabel_models import write_release
    from emolabel_models.report.pseudonyms import default_key_file
    from emolabel_models.studies.study_file import read_study

    studies, key = [read_study(path) for path in reading.files if is_study(path)], key or default_key_file(output)
    with progress("Writing the release"):
        made = write_release(
            reading.sources(),
            output,
            split=split,
            columns=columns,
            keep_contacts=keep_contacts,
            key=key,
            study=studies[0] if len(studies) == 1 else None,
            title=title,
            seeds=seeds,
            **reading.options(),
        )
    if as_json:
        print_json(made.to_dict())
    else:
        print_result(made)
    note(f"Wrote {output}." + f" The key to the pseudonyms is {key}. Keep it to yourself." * bool(len(made.key)))
