from pathlib import Path
from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.output import say


def init(
    study: Annotated[Path, typer.Argument(metavar="[STUDY.yaml]", help="The file to write.")] = Path("study.yaml"),
    texts: Annotated[
        str, typer.Option("--texts", metavar="FILE", help="The texts, from the study file's folder.")
    ] = "sentences.csv",
) -> None:
    """Write a commented study file to start from."""
    from emolabel_models.studies.study_file import study_template

    if study.is_dir():
        study /= "study.yaml"
    if study.exists():
        raise EmoLabelError(f"{study} is already there. Name another file, as in emolabel init pilot.yaml.")
    study.parent.mkdir(parents=True, exist_ok=True)
    study.write_text(study_template("pilot" if study.stem == "study" else study.stem, texts), encoding="utf-8")
    say(f"Wrote {study}. Fill in the texts and annotators, then run emolabel create {study} --dry-run")
