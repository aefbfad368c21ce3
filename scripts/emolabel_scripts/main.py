"""The `emolabel` command: its subcommands, and how a mistake is told."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import protected_inputs, whole_characters
from emolabel_models.phrases import in_command
from emolabel_scripts.option_groups import with_groups_expanded

COMMANDS = {
    "Start here": ("demo", "doctor"),
    "Suggest in Label Studio": ("serve", "connect", "preannotate", "config", "worker", "model"),
    "Run a study": ("init", "create", "status", "pull", "redeal", "adjudicate", "revoke"),
    "Label on a budget": ("next", "label", "shares"),
    "Analyse annotations": ("agreement", "rank", "consensus", "effects", "report", "release"),
    "Rank texts offline": ("suggest", "train", "evaluate"),
}
# At Python's default of 700, half the time to read a large export goes on looking for garbage.
_OBJECTS_A_COLLECTION = 100_000


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Label text for emotion in Label Studio: ranked shortlists, studies, agreement and confidence.",
        no_args_is_help=True,
        add_completion=False,
        # Rich's tracebacks print local variables, and those hold tokens and texts.
        pretty_exceptions_enable=False,
    )
    for panel, names in COMMANDS.items():
        for name in names:
            command = getattr(import_module(f"emolabel_scripts.commands.{name}"), name)
            app.command(name, rich_help_panel=panel)(with_groups_expanded(command))
    app.callback()(_common_options)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"emolabel {version('emolabel')}")
        raise typer.Exit


def _common_options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    """Run one command, and exit.

    Args:
        arguments: What follows `emolabel`. By default, the program's own.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # Texts hold emoji, whatever the locale can print.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    for argument in sys.argv[1:] if arguments is None else arguments:
        if whole_characters(argument) != argument and not os.path.lexists(argument):
            _fail(f"{whole_characters(argument)!r} has a broken character. Type it again in a UTF-8 terminal.")
    try:
        with protected_inputs(), in_command.set(True):
            build_app()(arguments, prog_name="emolabel")
    except EmoLabelError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(1)
