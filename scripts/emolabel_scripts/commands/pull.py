from pathlib import Path
from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, say
from emolabel_scripts.study_output import voice

_DEFAULT_OUTPUT = Path("annotations.csv")


def pull(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY.yaml]", help="The study file.", show_default=False)
    ] = None,
    projects: Annotated[
        list[int] | None,
        typer.Option("--project", metavar="ID…", help="Projects that are no study's, as in --project 3 4 5."),
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="CSV, TSV, JSON Lines or xlsx.")
    ] = _DEFAULT_OUTPUT,
    training: Annotated[bool, typer.Option("--training", help="Include the training rounds.")] = False,
    seeds: Annotated[
        Path | None,
        typer.Option("--seeds-out", metavar="FILE", help="Also write the agreed and adjudicated items as seeds."),
    ] = None,
    question: Annotated[
        str | None, typer.Option("--question", metavar="NAME", help="With --project: the control to read.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Fetch every annotation as one long table, with what was shown and how long it took."""
    from emolabel_backend.studies.pull import pull_projects, pull_study
    from emolabel_models.studies.study_file import read_study
    from emolabel_models.tables import check_outputs, write_table

    sources = sources or []
    if not (all(map(str.isdecimal, sources)) if projects else len(sources) == 1):
        raise EmoLabelError("Give either one study file or --project with the projects' numbers.")
    inputs = [] if projects else [Path(sources[0]), *read_study(Path(sources[0])).files]
    check_outputs([output, seeds], inputs)
    raw_copy: Path | None
    if projects:
        pulled, raw_copy = pull_projects([*projects, *map(int, sources)], output.parent, question, voice())
    else:
        pulled, raw_copy = pull_study(Path(sources[0]), voice())

    table, answered = pulled.table(training=training), int(pulled.is_answered.sum())
    write_table(table, output)
    counts = {
        "on_server": len(pulled.rows),
        "written": len(table),
        "skipped_or_empty": len(pulled.rows) - answered,
        "training_left_out": answered - len(table),
        "flagged": int((table["flag"] != "").sum()),
    }
    if seeds:
        from emolabel_models.studies.disputes import agreed_seeds

        agreed = agreed_seeds(pulled.votes(), pulled.scheme)
        write_table(agreed, seeds)
        counts["seeds"] = len(agreed)
    for remark in pulled.notes:
        note(remark)
    if as_json:
        print_json({"output": output, **counts, "raw_copy": raw_copy, "notes": pulled.notes})
        return
    say(f"Wrote {len(table):,} annotations to {output}. The counts match Label Studio's.")
    if counts["skipped_or_empty"]:
        say(f"Left out {counts['skipped_or_empty']:,} skips and empty answers.")
    if counts["training_left_out"]:
        say(f"Left out {counts['training_left_out']:,} from training rounds, which --training includes.")
    if seeds:
        say(f"Wrote {counts['seeds']:,} seeds to {seeds}, of {pulled.votes()['item'].nunique():,} items.")
    say(f"The raw copy is in {raw_copy}.")
