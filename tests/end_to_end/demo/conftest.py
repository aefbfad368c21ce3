import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


class Demo:
    """A demo in a process group of its own, as in a terminal."""

    def __init__(self, process):
        self.process, self.printed = process, ""

    def wait_for(self, words):
        while words not in self.printed:
            self.printed += self.process.stdout.readline() or pytest.fail(f"The demo stopped after: {self.printed}")

    def welcome(self):
        """The links and the login, by heading."""
        self.wait_for("Ctrl+C")
        return dict(re.findall(r"^  ([\w ]+): +(\S+)$", self.printed, re.MULTILINE))

    def press_ctrl_c(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGINT)
        self.printed += self.process.stdout.read()
        return self.process.wait()


@pytest.fixture
def run_demo():
    @contextmanager
    def run(*arguments, program=(sys.executable, "-m", "emolabel_scripts", "demo"), **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        with subprocess.Popen([*program, *arguments], process_group=0, **pipes, **options) as process:
            demo = Demo(process)
            try:
                yield demo
            finally:
                demo.press_ctrl_c()

    return run


@pytest.fixture
def clone(tmp_path):
    """A repository of the files as they are now, with nothing built or installed in it."""
    folder = tmp_path / "clone"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Everything"]):
        subprocess.run(["git", *settings, *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def newcomers_environment():
    """Without what points at this checkout's environments, or at the make that runs the tests."""
    ours = ("EMOLABEL_", "VIRTUAL_ENV", "PYTHONPATH", "MAKE", "MFLAGS")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}
