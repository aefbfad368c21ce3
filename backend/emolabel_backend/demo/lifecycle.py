"""The demo from start to stop, and what it keeps between runs so that its links and its login stay the same."""

import os
import secrets
import shlex
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NoReturn, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from emolabel_backend.demo.servers import Server, find_label_studio, free_port, running_backend, running_label_studio
from emolabel_config.errors import EmoLabelError
from emolabel_models.files import replacing

if TYPE_CHECKING:
    from emolabel_backend.studies.deals import Outcome

YOU = "you@example.com"

_STATE_FILE = "demo.json"
# Not the usual 8080 and 9090, which a user's real servers want.
_LABEL_STUDIO_PORT = 8765
_BACKEND_PORT = 9765
_WELCOME = """
EmoLabel is running. Follow a study here, or start your own:

  Manager:      {manager}

To label, log in to Label Studio:

  Email:        {email}
  Password:     {password}
  Label here:   {shortlist}
  The wheel:    {wheel}
  Leaderboard:  {leaderboard}

Two simulated rivals fill the leaderboard in the first minute. To try the other commands, in a second terminal:

  . {folder}/env && emolabel status {folder}/shortlist.yaml

Ctrl+C stops both servers. Your work is kept for the next run."""


class DemoState(BaseModel):
    """The login and the ports of one demo folder."""

    format: Literal[1] = 1
    password: str = Field(default_factory=lambda: secrets.token_hex(8))
    token: str | None = None
    label_studio_port: int | None = Field(default_factory=lambda: free_port(_LABEL_STUDIO_PORT) or free_port())
    backend_port: int | None = Field(default_factory=lambda: free_port(_BACKEND_PORT) or free_port())
    simulated: bool = False
    """Whether the simulated annotators have done their part."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Read a demo's state, or begin one.

        Args:
            folder: A demo's folder, or one that is new or empty.
        """
        path = folder / _STATE_FILE
        if path.exists():
            try:
                return cls.model_validate_json(path.read_bytes())
            except ValidationError:
                raise EmoLabelError(
                    f"{path} is damaged or from a newer EmoLabel. Upgrade, or give another --data-dir."
                ) from None
        # A first run that was killed may have left a draft of the state.
        if any(not file.name.endswith(f".{_STATE_FILE}") for file in folder.glob("*")):
            raise EmoLabelError(f"{folder} holds other files. Give the demo an empty --data-dir.")
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)  # It holds the password and the token.
        state = cls()
        state.save(folder)
        return state

    def save(self, folder: Path) -> None:
        """Write the state, whole or not at all.

        Args:
            folder: The demo's folder.
        """
        _write_secret(folder / _STATE_FILE, self.model_dump_json(indent=2))


def run_demo(folder: Path, tell: Callable[[str], None]) -> NoReturn:
    """Start both servers with the sample studies, and keep them up until interrupted.

    Args:
        folder: Where the demo is kept between runs.
        tell: Shows progress, and then the links and the login.
    """
    state = DemoState.open(folder)
    find_label_studio(tell)
    try:
        lock = FileLock(folder / "demo.lock").acquire(blocking=False)
    except Timeout:
        raise EmoLabelError(f"The demo in {folder} is already running. Stop it, or give another --data-dir.") from None
    tell("Starting Label Studio…")
    # Given a login, it makes the account at its start, and finishes one that a stop left half made.
    settings = {"LABEL_STUDIO_USERNAME": YOU, "LABEL_STUDIO_PASSWORD": state.password}
    # The user may start to label while the simulated annotators are at work.
    settings["EMOLABEL_QUEUE_WRITERS"] = "true"
    with lock, running_label_studio(folder / "label-studio", state.label_studio_port, settings, wait=False) as server:
        _serve(folder, state, server, tell)


def _serve(folder: Path, state: DemoState, label_studio: Server, tell: Callable[[str], None]) -> NoReturn:
    # While Label Studio starts, another core compiles and loads our own code. The backend proper needs the token.
    if not state.token:
        with running_backend(folder / "backend", state.backend_port):
            pass
    from emolabel_backend.demo import samples

    label_studio.wait_until_ready()
    state.token = _working_token(label_studio.url, state)
    state.save(folder)
    tell("Setting up the sample projects…")
    settings = {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": state.token}
    with running_backend(folder / "backend", state.backend_port, settings) as backend:
        settings |= {"EMOLABEL_BACKEND_URL": backend.url, "BASIC_AUTH_USER": "", "BASIC_AUTH_PASS": ""}
        os.environ.update(settings)
        _write_shell_settings(folder / "env", settings)
        shortlist, wheel = samples.create_studies(folder, backend.url, YOU)
        tell(_welcome(folder, state.password, shortlist, wheel))
        if not state.simulated:
            try:
                samples.simulate_annotators(label_studio.url, shortlist, state.password)
                state.simulated = True
                state.save(folder)
            except EmoLabelError as error:
                tell(f"The simulated rivals stopped, and will go on at the next run. {error}")
        while True:
            time.sleep(1)
            label_studio.check_running()
            backend.check_running()


def _welcome(folder: Path, password: str, shortlist: Outcome, wheel: Outcome) -> str:
    def link(study: Outcome) -> str | None:
        return next((project.url for project in study.projects if project.annotator == YOU), None)

    return _WELCOME.format(
        email=YOU,
        password=password,
        shortlist=link(shortlist),
        wheel=link(wheel),
        leaderboard=shortlist.pages.get(YOU),
        manager=shortlist.manager_page,
        folder=shlex.quote(str(folder)),
    )


def _working_token(url: str, state: DemoState) -> str:
    """The stored token, or a new one if there is none or the user has revoked it."""
    from emolabel_backend.label_studio.accounts import open_account
    from emolabel_backend.label_studio.gateway import Gateway

    if state.token:
        with suppress(EmoLabelError):
            Gateway(url, state.token).own_address()
            return state.token
    return open_account(url, YOU, state.password).token


def _write_shell_settings(path: Path, settings: dict[str, str]) -> None:
    lines = [f"export {name}={shlex.quote(value)}\n" for name, value in settings.items()]
    lines.append(f'export PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"\n')
    _write_secret(path, "".join(lines))


def _write_secret(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.chmod(0o600)
        draft.write_text(text, encoding="utf-8")
