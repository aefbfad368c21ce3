"""Label Studio and the backend as child processes on loopback, and the install of Label Studio that this needs."""

import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from uv import find_uv_bin

from emolabel_backend.addresses import allowing_settings
from emolabel_config.errors import EmoLabelError

HOST = "127.0.0.1"

_PINS = Path(__file__).with_name("label-studio-pins.txt")
LABEL_STUDIO_VERSION: str = re.findall(r"^label-studio==(\S+)", _PINS.read_text(), re.MULTILINE)[0]

_START_SECONDS = 600
_STOP_SECONDS = 10
# What each server prints once it holds its port. An answer from the port could be any program's.
_ANNOUNCEMENT = re.compile(rf"(?:server|ready) at (http://{re.escape(HOST)}:\d+)\D")
_NO_PHONING_HOME = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
# The user's own settings could point a throwaway server at their real database, account or Redis.
_FOREIGN_PREFIXES = ("LABEL_STUDIO_", "HEARTEX_", "DJANGO_", "POSTGRE_", "EMOLABEL_", "BASIC_AUTH_")
_FOREIGN_NAMES = ("HOST", "PORT", "USERNAME", "PASSWORD", "DATABASE_NAME", "BASE_DATA_DIR")
# Label Studio would send its calls to the backend, texts included, through the user's proxy.
_NO_PROXY = {"NO_PROXY": "*", "no_proxy": "*"}
# The log is read as it grows, and thousands of modules are compiled once and not at every start.
_PYTHON_SETTINGS = {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True)
class Server:
    """A child process that serves `url` and writes to `log`."""

    name: str
    url: str
    process: subprocess.Popen[bytes]
    log: Path

    def check_running(self) -> None:
        """Raise an EmoLabelError if the process has ended."""
        if self.process.poll() is not None:
            raise EmoLabelError(f"{self.name} has stopped. The cause is at the end of {self.log}.")

    def wait_until_ready(self) -> None:
        """Return once this very process listens at `url`."""
        deadline = time.monotonic() + _START_SECONDS
        while not (announced := _ANNOUNCEMENT.search(said := self.log.read_text(errors="replace"))):
            if "* Trying to start at" in said:  # Label Studio moves on to the next port when its own is taken.
                raise _address_in_use(self.name, self.url)
            self.check_running()
            if time.monotonic() > deadline:
                raise EmoLabelError(f"{self.name} did not start in {_START_SECONDS} s. See {self.log}.")
            time.sleep(0.05)
        if announced[1] != self.url:
            raise _address_in_use(self.name, self.url)


def free_port(wanted: int = 0) -> int | None:
    """Find a loopback port that nothing listens on, or None if the wanted one is taken.

    Args:
        wanted: The port to try, or 0 for any.
    """
    with suppress(OSError), socket.create_server((HOST, wanted)) as probe:
        return int(probe.getsockname()[1])
    return None


def find_label_studio(tell: Callable[[str], None] = print) -> Path:
    """Find Label Studio's program: the one that EMOLABEL_LABEL_STUDIO names, else make's, else one installed now.

    Args:
        tell: Shows a line of progress.
    """
    if named := os.environ.get("EMOLABEL_LABEL_STUDIO"):
        if found := shutil.which(named):
            return Path(found).resolve()
        raise EmoLabelError(f"EMOLABEL_LABEL_STUDIO names {named}, which is not a program. Correct it, or unset it.")
    environment = Path(".label-studio").absolute()
    if not (environment / "installed").exists():
        # An environment works only with the Python that made it.
        key = hashlib.sha256(_PINS.read_bytes() + os.fsencode(sys.base_prefix)).hexdigest()[:8]
        environment = user_cache_path("emolabel", ensure_exists=True) / f"label-studio-{LABEL_STUDIO_VERSION}-{key}"
        with FileLock(f"{environment}.lock"):
            if not (environment / "installed").exists():
                tell(f"Installing Label Studio {LABEL_STUDIO_VERSION} in {environment}…")
                _install_label_studio(environment)
    return _program_in(environment, "label-studio")


def running_label_studio(
    folder: Path, port: int | None = None, settings: Mapping[str, str] | None = None, *, wait: bool = True
) -> AbstractContextManager[Server]:
    """Run a Label Studio that contacts no one and accepts a backend on loopback, for the length of a `with`.

    Args:
        folder: Where it keeps its data. Its log lies beside that.
        port: Where it listens. By default, any free port.
        settings: Environment variables for it.
        wait: If false, enter at once, and leave `wait_until_ready` to the caller.
    """
    program = find_label_studio()
    environment = program.parent.parent
    command = [str(program)]
    if (environment / "pyvenv.cfg").exists():
        command = _launched(_program_in(environment, "python"), LABEL_STUDIO_VERSION)
    command += ["start", "--no-browser", "--internal-host", HOST]
    # With --data-dir alone, it also makes its default folder in the user's home.
    own = {"LABEL_STUDIO_BASE_DATA_DIR": str(folder.absolute())} | _NO_PHONING_HOME | _NO_PROXY
    all_settings = own | allowing_settings(f"http://{HOST}") | dict(settings or {})
    return _running("Label Studio", command, folder, port, all_settings, wait)


def running_backend(
    folder: Path, port: int | None = None, settings: Mapping[str, str] | None = None
) -> AbstractContextManager[Server]:
    """Run `emolabel serve` for the length of a `with`.

    Args:
        folder: Where it keeps its state. Its log lies beside that.
        port: Where it listens. By default, any free port.
        settings: Environment variables for it.
    """
    command = [*_launched(Path(sys.executable), "backend"), "serve", "--host", HOST]
    return _running("The backend", command, folder, port, settings or {}, wait=True)


def _install_label_studio(environment: Path) -> None:
    uv = [find_uv_bin(), "--quiet"]
    try:
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, environment], check=True)
        subprocess.run([*uv, "pip", "install", "--python", environment, "--no-deps", "-r", _PINS], check=True)
    except subprocess.CalledProcessError:
        raise EmoLabelError(
            "Label Studio could not be installed, for the reason above. "
            "Try again, or set EMOLABEL_LABEL_STUDIO to the program of one that you have."
        ) from None
    (environment / "installed").touch()


def _program_in(environment: Path, name: str) -> Path:
    folder = sysconfig.get_path("scripts", "venv", vars={"base": str(environment)})
    return Path(folder, name + sysconfig.get_config_var("EXE"))


def _launched(python: Path, program: str) -> list[str]:
    return [str(python), str(Path(__file__).with_name("launcher.py")), str(os.getpid()), program]


def _address_in_use(name: str, url: str) -> EmoLabelError:
    return EmoLabelError(f"{name} needs {url}, which is in use. Stop the program that has it.")


@contextmanager
def _running(
    name: str, command: Sequence[str], folder: Path, port: int | None, settings: Mapping[str, str], wait: bool
) -> Iterator[Server]:
    if (chosen := free_port(port or 0)) is None:
        raise _address_in_use(name, f"http://{HOST}:{port}")
    folder.mkdir(parents=True, exist_ok=True)
    log = folder.with_suffix(".log")
    inherited = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(_FOREIGN_PREFIXES) and key not in _FOREIGN_NAMES
    }
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "--port", str(chosen), "--data-dir", str(folder.absolute())],
            env=inherited | _PYTHON_SETTINGS | dict(settings),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        server = Server(name, f"http://{HOST}:{chosen}", process, log)
        if wait:
            server.wait_until_ready()
        yield server
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_STOP_SECONDS)
        process.kill()
        process.wait()
