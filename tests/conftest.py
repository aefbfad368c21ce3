import json
import os
import shutil
import subprocess
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from emolabel_scripts.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# For each fixture: the names of its program, and how to get it.
PROGRAMS = {
    "chromium": (
        (os.environ.get("EMOLABEL_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"),
        "install Chromium (`apt-get install chromium`), or set EMOLABEL_TEST_CHROMIUM to a Chrome program",
    ),
    "redis_server": (
        ("redis-server",),
        "install Redis (`apt-get install redis-server`, `brew install redis`)",
    ),
    "pdflatex": (("pdflatex",), "install LaTeX (`apt-get install texlive-latex-recommended`)"),
}
LEFT_OUT = pytest.StashKey[list]()


def find_program(fixture):
    return next(filter(None, map(shutil.which, PROGRAMS[fixture][0])), None)


@pytest.fixture(scope="session")
def chromium():
    return find_program("chromium") or pytest.fail(PROGRAMS["chromium"][1])


@pytest.fixture(scope="session")
def redis_server():
    return find_program("redis_server") or pytest.fail(PROGRAMS["redis_server"][1])


@pytest.fixture(scope="session")
def pdflatex():
    return find_program("pdflatex") or pytest.fail(PROGRAMS["pdflatex"][1])


@pytest.fixture(scope="session")
def oracle(pytestconfig):
    """Run Python code beside `datasets` and `ppi_py`. It finds its input in `given`, and sets `result`."""
    python = pytestconfig.rootpath / ".oracles" / "bin" / "python"
    assert python.exists(), "Run `make test`, which builds .oracles."

    def run(code, given=None):
        program = f"import json, sys\ngiven = json.load(sys.stdin)\n{code}\nprint(json.dumps(result))"
        done = subprocess.run([python, "-c", program], input=json.dumps(given), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run


def pytest_collection_modifyitems(config, items):
    """Leave out what needs a missing program, and say so. In CI those tests stay, and fail."""
    config.stash[LEFT_OUT] = []
    for fixture, (_, remedy) in PROGRAMS.items():
        needing = [item for item in items if fixture in getattr(item, "fixturenames", ())]
        if needing and not find_program(fixture) and not os.environ.get("CI"):
            config.hook.pytest_deselected(items=needing)
            items[:] = [item for item in items if item not in needing]
            config.stash[LEFT_OUT] += [
                f"Left out. To run them, {remedy}:",
                *(f"  {t.nodeid}" for t in needing),
            ]


def pytest_terminal_summary(terminalreporter, config):
    for line in config.stash.get(LEFT_OUT, []):
        terminalreporter.write_line(line, yellow=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test that skips has checked nothing, so it fails."""
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def no_settings_of_the_user(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "user-data"))
    for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY", "BASIC_AUTH_USER", "BASIC_AUTH_PASS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("EMOLABEL_REDIS_URL", raising=False)
    monkeypatch.delenv("EMOLABEL_ENCODER", raising=False)
    # A backend that an earlier test started in this process has switched waiting off.
    monkeypatch.setattr("emolabel_models.encoders.multilingual.MultilingualSource.waits", True)


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """A machine that has never had the model for other languages and cannot fetch it. Gives its cache folder."""
    from huggingface_hub import constants

    from emolabel_models.encoders import load_model

    source = load_model().multilingual
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("EMOLABEL_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(source, "_encoder", None)
    monkeypatch.setattr(source, "_failed_at", {})
    monkeypatch.setattr(type(source), "notice", None)
    monkeypatch.setattr(type(source), "waits", True)
    return tmp_path / "cache"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def emolabel(capsys):
    """Run the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
