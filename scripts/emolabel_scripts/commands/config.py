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
    describe: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=TEXT", help="What annotators are told of a label. Repeat it for more."),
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
    from emolabel_config.words import WORD_NAMES

    if project is None:
        if save:
            raise EmoLabelError("--save needs a project to store the config in. Name one with --project.")
        chosen = chosen_scheme(scheme, labels)
        if neutral or describe:
            names = (chosen or get_scheme(DEFAULT_SCHEME)).names
            chosen = scheme_from_labels(names, _by_name("--describe", describe, names), neutral)
        own_words = _by_name("--words", words, WORD_NAMES) | ({} if question is None else {"question": question})
        asked = Question.for_scheme(chosen, top, kind=answer or "one", levels=levels, scales=scales, words=own_words)
        if top and not asked.slots:
            raise EmoLabelError("Ratings have no shortlist. Leave out --top.")
        print(asked.render(context=context))
        return
    if any((scheme, labels, answer, levels, scales, neutral, describe, words, context)):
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


def _by_name(option: str, pairs: list[str] | None, names: tuple[str, ...]) -> dict[str, str]:
    texts = {}
    for pair in pairs or ():
        name, equals, text = pair.partition("=")
        if not equals or name.strip() not in names:
            raise EmoLabelError(f"{option} takes NAME=TEXT, not {pair!r}. The names are {', '.join(names)}.")
        texts[name.strip()] = text
    return texts
