from typing import Annotated

import typer

from emolabel_scripts.options import DEFAULT_BACKEND, BackendOption, JsonOption, project_number
from emolabel_scripts.output import note, print_json, say


def doctor(
    backend: BackendOption = DEFAULT_BACKEND,
    project: Annotated[
        int | None, typer.Option(metavar="ID", parser=project_number, help="Check this project too.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check Label Studio, the token and the backend, and give the fix for each fault."""
    from emolabel_backend.studies.doctor import diagnose

    checks = list(diagnose(backend, project))
    faults = [check.name for check in checks if not check.ok]
    if as_json:
        print_json({"ok": not faults, "checks": [check._asdict() for check in checks]})
    else:
        for check in checks:
            say(f"{'ok' if check.ok else 'FAULT':<6}{check.name}: {check.detail}")
    if faults:
        note(f"error: These checks failed: {', '.join(faults)}.")
        raise typer.Exit(1)
