from dataclasses import asdict

from emolabel_scripts.options import JsonOption, ProjectArgument, QuestionOption
from emolabel_scripts.output import note, print_json, say
from emolabel_scripts.ranker_options import EncoderOption, ModelOption, TrainOption
from emolabel_scripts.study_output import voice


def preannotate(
    project: ProjectArgument,
    model: ModelOption = "default",
    train: TrainOption = None,
    question: QuestionOption = None,
    as_json: JsonOption = False,
    encoder: EncoderOption = None,
) -> None:
    """Store a prediction for every task of a project. If it is stopped, run it again."""
    from emolabel_backend.studies.preannotate import preannotate_project

    done = preannotate_project(project, model=model, train=train, encoder=encoder, question=question, voice=voice())
    for remark in done.notes:
        note(remark)
    if as_json:
        print_json(asdict(done))
        return
    say(f"Stored {done.stored:,} predictions in project {project}, as {done.model_version}.")
    if had := done.tasks - done.stored:
        say(f"{had:,} tasks had one already.")
    if done.without_suggestion:
        say(f"{done.without_suggestion:,} suggest nothing, being blank or not in the model's language.")
