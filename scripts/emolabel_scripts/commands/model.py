from typing import TYPE_CHECKING, Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import DEFAULT_BACKEND, BackendOption, JsonOption
from emolabel_scripts.output import print_json, say
from emolabel_scripts.table_output import print_table

if TYPE_CHECKING:
    from emolabel_backend.models.history import ModelStatus


def model(
    project: Annotated[
        str | None, typer.Argument(help="A project's number or a study's name. Without it, all are listed.")
    ] = None,
    pin: Annotated[int | None, typer.Option(metavar="VERSION", help="Serve this version until --unpin.")] = None,
    rollback: Annotated[bool, typer.Option("--rollback", help="Pin the version before the one served.")] = False,
    unpin: Annotated[bool, typer.Option("--unpin", help="Serve the newest version again.")] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Remove its texts, annotations and models from the backend.")
    ] = False,
    backend: BackendOption = DEFAULT_BACKEND,
    as_json: JsonOption = False,
) -> None:
    """Show what a running backend has learned, and pin or roll back a model."""
    from emolabel_backend.studies.client import BackendClient

    actions = (pin is not None) + rollback + unpin + forget
    if actions > 1:
        raise EmoLabelError("Give only one of --pin, --rollback, --unpin and --forget.")
    if actions and project is None:
        raise EmoLabelError("Name the project or the study, as in emolabel model 12 --rollback.")
    client = BackendClient(backend)
    statuses = client.models()
    if project is None:
        return print_json([each.model_dump(mode="json") for each in statuses]) if as_json else _print_all(statuses)
    status = _find(statuses, project)
    if forget:
        client.forget(status.group)
        return print_json({"forgotten": status.group}) if as_json else say(f"The backend has forgotten {status.title}.")
    if actions:
        status = client.pin(status.group, _previous(status) if rollback else pin)
    return print_json(status.model_dump(mode="json")) if as_json else _print_history(status)


def _find(statuses: list[ModelStatus], wanted: str) -> ModelStatus:
    found = [each for each in statuses if wanted in (each.group, each.title, *map(str, each.projects))]
    if not found:
        raise EmoLabelError(f"The backend knows no project or study {wanted!r}. Run emolabel model to list them.")
    if len(found) > 1:
        groups = ", ".join(f"{each.group} ({each.title})" for each in found)
        raise EmoLabelError(f"{wanted!r} fits several models. Name one of: {groups}.")
    return found[0]


def _previous(status: ModelStatus) -> int:
    served = next(version.number for version in status.versions if version.name == status.model_version)
    if served == 0:
        raise EmoLabelError(f"{status.title} is served its first version, so there is none to go back to.")
    return served - 1


def _print_all(statuses: list[ModelStatus]) -> None:
    if not statuses:
        say("No project has called the backend yet. Attach one with emolabel connect PROJECT.")
        return
    rows = [
        (
            each.title,
            ", ".join(map(str, each.projects)),
            each.annotations,
            each.model_version,
            each.trial and each.trial.hit_rate,
        )
        for each in statuses
    ]
    print_table(["name", "projects", "annotations", "version", "hit rate"], rows)
    for status in statuses:
        for sentence in status.notes:
            say(f"{status.title}: {sentence}")


def _print_history(status: ModelStatus) -> None:
    rows = [
        (
            version.number,
            version.name,
            version.created_at and f"{version.created_at:%Y-%m-%d %H:%M} UTC",
            version.texts,
            version.labels,
            version.trial and version.trial.hit_rate,
            version.trial and version.trial.previous_hit_rate,
            version.trial and version.trial.frequency_hit_rate,
            "served" if version.name == status.model_version else "",
        )
        for version in status.versions
    ]
    columns = ["version", "name", "made", "texts", "labels", "hit rate", "the one before", "a fixed list", ""]
    print_table(columns, rows, title=f"{status.title}: {status.annotations} annotations")
    for sentence in status.notes:
        say(sentence)
