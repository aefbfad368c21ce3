from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import LabelsOption, SchemeOption, chosen_scheme, project_number
from emolabel_scripts.output import note, say


def config(
    scheme: SchemeOption = None,
    labels: LabelsOption = None,
    answer: Annotated[
        str | None, typer.Option(metavar="KIND", help="one, several, intensities or ratings. Default: one.")
    ] = None,
    levels: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The levels of intensities, lowest first. Default: 0 to 3.")
    ] = None,
    scales: Annotated[
        str | None,
        typer.Option(metavar="A:1-5,B", help="The scales of ratings. Default: valence and arousal from 1 to 9."),
    ] = None,
    neutral: Annotated[
        str | None, typer.Option(metavar="LABEL", help='Which of your labels says "no emotion".')
    ] = None,
    words: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=TEXT", help="Replace fixed words, as in other=Andere. Repeat it for more."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="The shortlist's length. Default: half the emotions.")
    ] = None,
    context: Annotated[bool, typer.Option("--context", help="Show each task's `context` field too.")] = False,
    project: Annotated[
        int | None,
        typer.Option(
            metavar="ID",
            parser=project_number,
            help="Put a shortlist into this project's config, or renew the one it has.",
        ),
    ] = None,
    question: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The question's words. With --project, the name of the control to use."),
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Store the config in the project, and show its predictions as shortlists.")
    ] = False,
) -> None:
    """Print a labelling config to paste into a Label Studio project."""
    from emolabel_config.question import Question
    from emolabel_config.schemes import DEFAULT_SCHEME, get_scheme, scheme_from_labels

    if project is None:
        if save:
            raise EmoLabelError("--save needs a project to store the config in. Name one with --project.")
        chosen = chosen_scheme(scheme, labels)
        if neutral is not None:
            chosen = scheme_from_labels((chosen or get_scheme(DEFAULT_SCHEME)).names, neutral=neutral)
        own_words = dict(map(_name_and_text, words or ())) | ({} if question is None else {"question": question})
        asked = Question.for_scheme(chosen, top, kind=answer or "one", levels=levels, scales=scales, words=own_words)
        if top and not asked.slots:
            raise EmoLabelError("Ratings have no shortlist. Leave out --top.")
        print(asked.render(context=context))
        return
    if any((scheme, labels, answer, levels, scales, neutral, words, context)):
        raise EmoLabelError(
            "A project keeps its own labels, answer and fields. Give --project only --top, --question and --save."
        )
    import orjson

    from emolabel_backend.label_studio.backends import asked_question
    from emolabel_backend.label_studio.gateway import Gateway
    from emolabel_config.stored_configs import shortlist_copies, with_shortlist

    gateway = Gateway.from_environment()
    own = gateway.project(project)
    control = asked_question(gateway, own, question).control
    xml = with_shortlist(own.label_config, control, top)
    if not save:
        print(xml)
        if gateway.counts(project).predictions:
            note(
                "Pasting does not change the project's stored predictions. If they pre-select a label today, "
                "run this again with --save, which shows them as shortlists."
            )
        return
    # Raw, as the copies must keep every key that another model put into its results.
    predictions = gateway.request("GET", "/api/predictions/", params={"project": project})
    copies = list(shortlist_copies(Question.parse(xml, control), predictions, own.model_version))
    gateway.update_project(project, label_config=xml)
    say(f"Saved the config of project {project}.")
    if copies:
        gateway.import_predictions(project, list(map(orjson.dumps, copies)))
        say(f"Predictions that now show as a shortlist: {len(copies)}. The originals are kept.")


def _name_and_text(option: str) -> tuple[str, str]:
    name, equals, text = option.partition("=")
    if not equals:
        raise EmoLabelError(f"--words takes a name and a text, as in other=Andere, not {option!r}.")
    return name.strip(), text
