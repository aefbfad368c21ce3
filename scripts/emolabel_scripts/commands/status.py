from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emolabel_scripts.guest_output import print_guests, write_payments
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, say
from emolabel_scripts.study_output import StudyArgument, duration, voice
from emolabel_scripts.table_output import print_table

if TYPE_CHECKING:
    from emolabel_backend.models.history import ModelStatus
    from emolabel_models.studies.progress import Progress, TrainingRound


def status(
    study: StudyArgument,
    training: Annotated[
        bool, typer.Option("--training", help="Show the disagreements of every training round.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Write a row for each guest, or to a .txt the ids to approve."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show each person's progress and quality, the agreement so far and the hours left."""
    from emolabel_backend.studies.pull import read_status

    found = read_status(study, voice())
    for remark in found.notes:
        note(remark)
    if output:
        write_payments(found, output)
    if as_json:
        model = found.model and found.model.model_dump(mode="json")
        more = {"model": model, "guests": list(map(asdict, found.guests)), "notes": found.notes}
        print_json({"name": found.name, **asdict(found.progress), **more})
        return
    _print_training(found.progress, every_round=training)
    _print_work(found.name, found.progress)
    print_guests(found.guests)
    if found.model:
        _print_model(found.model)


def _print_work(name: str, progress: Progress) -> None:
    print_table(
        ["annotator", "done", "skipped", "left", "median time", "seed accuracy", "score", "flags"],
        [
            (
                *(person.annotator, person.done, person.skipped, person.left),
                None if person.median_seconds is None else f"{person.median_seconds:.1f} s",
                None if person.seed_accuracy is None else f"{person.seed_accuracy:.0%} of {person.seeds}",
                *(person.score, "; ".join(person.flags)),
            )
            for person in progress.annotators
        ],
        f"{name}: {progress.done:,} done, {progress.left:,} left",
    )
    for sentence in progress.spending.sentences() if progress.spending else ():
        say(sentence)
    if progress.done and progress.agreement is not None:
        say(f"Agreement so far ({progress.agreement_title}): {progress.agreement}")
    if progress.caveat:
        say(progress.caveat)
    if progress.left and progress.hours_left is not None:
        busiest = ""
        if progress.left == sum(person.left for person in progress.annotators):
            longest = max(person.hours_left or 0 for person in progress.annotators)
            busiest = f", {duration(longest)} for the busiest person"
        say(f"Time left: {duration(progress.hours_left)} in all{busiest}.")
    if progress.short:
        say(
            f"Texts short of a label, through skips, wrong accounts or flagged work: {progress.short:,}. "
            "emolabel redeal --short deals them again."
        )
    if any(counts := (progress.adjudication_done, progress.adjudication_skipped, progress.adjudication_left)):
        say("Adjudication: {:,} decided, {:,} skipped, {:,} left.".format(*counts))


def _print_training(progress: Progress, *, every_round: bool) -> None:
    if not progress.training:
        return
    # As words, since the table would print an estimate as a bare number, with no interval or reason.
    figures = [None if each.agreement is None else str(each.agreement) for each in progress.training]
    print_table(
        ["round", "done", "left", "disagreements", progress.training[0].agreement_title],
        [
            (each.number, each.done, each.left, len(each.disagreements), figure)
            for each, figure in zip(progress.training, figures, strict=True)
        ],
        "Training",
    )
    finished = [each for each in progress.training if not each.left]
    # The round just finished is the one to discuss, until the work itself is under way.
    latest = finished[-1:] if not progress.done else []
    for each in progress.training if every_round else latest:
        _print_disagreements(each)
    if finished and not (latest or every_round):
        say("--training shows the disagreements of each round.\n")


def _print_disagreements(training: TrainingRound) -> None:
    if training.disagreements:
        print_table(
            ["text", "gold", "answers"],
            [
                (
                    each.text,
                    each.gold,
                    ", ".join(f"{person}: {label}" for person, label in each.labels.items()),
                )
                for each in training.disagreements
            ],
            f"To discuss from round {training.number}",
        )


def _print_model(model: ModelStatus) -> None:
    state = "frozen" if model.frozen else "pinned" if model.pinned else f"{model.labels:,} labels so far"
    say(f"Live model: {model.model_version} ({state}).")
    if model.trial:
        say(
            f"Its shortlist held the emotion of {model.trial.hit_rate:.0%} of {model.trial.held_out:,} "
            f"held-out texts. A fixed list would hold {model.trial.frequency_hit_rate:.0%}."
        )
    for remark in model.notes:
        say(remark)
