"""The demo from start to stop."""

import os
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from emolabel_backend.demo.samples import YOU, create_studies, simulate_annotators
from emolabel_backend.demo.servers import find_label_studio, running_backend, running_label_studio
from emolabel_backend.demo.state import DemoState
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.studies.deals import Outcome

_WELCOME = """
EmoLabel is running. Log in as

  Email:        {email}
  Password:     {password}

  Label here:   {shortlist}
  The wheel:    {wheel}
  Leaderboard:  {leaderboard}
  Manager:      {manager}

Your two rivals are simulated. To try the other commands, in a second terminal:

  . {folder}/env && emolabel status {folder}/shortlist.yaml

Ctrl+C stops both servers. Your work is kept for the next run."""


def run_demo(folder: Path, tell: Callable[[str], None]) -> NoReturn:
    """Start both servers with the sample studies, and keep them up until interrupted."""
    find_label_studio()
    state = DemoState.open(folder)
    tell("Starting Label Studio, which takes about a minute the first time…")
    with running_label_studio(folder / "label-studio", state.label_studio_port) as label_studio:
        state.token = state.token or open_account(label_studio.url, YOU, state.password).token
        state.save(folder)
        settings = {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": state.token}
        with running_backend(folder / "backend", state.backend_port, settings) as backend:
            settings |= {"EMOLABEL_BACKEND_URL": backend.url, "BASIC_AUTH_USER": "", "BASIC_AUTH_PASS": ""}
            os.environ.update(settings)
            _write_shell_settings(folder / "env", settings)
            tell("Setting up the sample projects…")
            shortlist, wheel = create_studies(folder, backend.url)
            if not state.simulated:
                simulate_annotators(label_studio.url, shortlist, state.password)
                state.simulated = True
                state.save(folder)
            tell(_welcome(folder, state.password, shortlist, wheel))
            while True:
                time.sleep(1)
                label_studio.check_running()
                backend.check_running()


def _write_shell_settings(path: Path, settings: dict[str, str]) -> None:
    lines = [f"export {name}={shlex.quote(value)}\n" for name, value in settings.items()]
    path.write_text("".join(lines) + f'export PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"\n')


def _welcome(folder: Path, password: str, shortlist: Outcome, wheel: Outcome) -> str:
    def link(study: Outcome) -> str | None:
        return next(project.url for project in study.projects if project.annotator == YOU)

    return _WELCOME.format(
        email=YOU,
        password=password,
        shortlist=link(shortlist),
        wheel=link(wheel),
        leaderboard=shortlist.pages[YOU],
        manager=shortlist.manager_page,
        folder=shlex.quote(str(folder)),
    )
