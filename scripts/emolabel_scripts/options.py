"""Options that several commands share."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from emolabel_config.errors import EmoLabelError

if TYPE_CHECKING:
    from emolabel_config.schemes import Scheme

SchemeOption = Annotated[
    str | None,
    typer.Option("--scheme", metavar="NAME", help="ekman, plutchik, plutchik-wheel or goemotions."),
]
LabelsOption = Annotated[
    str | None, typer.Option("--labels", metavar="A,B,C", help="Your own labels, in place of a scheme.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
BackendOption = Annotated[
    str,
    typer.Option("--backend", metavar="URL", envvar="EMOLABEL_BACKEND_URL", help="Where `serve` listens."),
]
DEFAULT_BACKEND = "http://127.0.0.1:9090"  # On Windows, trying `localhost` outlasts Label Studio's time limit.


def project_number(given: str) -> int:
    """A project's number, or its address as the browser shows it.

    >>> project_number("12"), project_number("http://localhost:8080/projects/12/data?tab=3")
    (12, 12)
    """
    if found := re.fullmatch(r"(?:.*/projects/)?(\d{1,18})(?:[/?#].*)?", given.strip()):
        return int(found[1])
    raise typer.BadParameter(f"{given!r} is no project. Give the number that follows /projects/ in its address.")


ProjectArgument = Annotated[
    int, typer.Argument(metavar="PROJECT", parser=project_number, help="Its address, or the number after /projects/.")
]
QuestionOption = Annotated[
    str | None, typer.Option("--question", metavar="NAME", help="The Choices control to use, if there are several.")
]


def chosen_scheme(scheme: str | None, labels: str | None) -> Scheme | None:
    """The scheme that `--scheme` or `--labels` asks for, or None where neither was given."""
    from emolabel_config.schemes import get_scheme, scheme_from_labels

    if scheme is not None and labels is not None:
        raise EmoLabelError("Give either --scheme or --labels, not both.")
    if labels is not None:
        return scheme_from_labels(label for label in labels.split(",") if label.strip())
    return None if scheme is None else get_scheme(scheme)
