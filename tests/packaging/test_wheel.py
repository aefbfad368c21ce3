"""The wheel works by itself: away from the checkout, and with no network."""

import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
from uv import find_uv_bin

from emolabel_backend.demo.servers import running_backend

ROOT = Path(__file__).parents[2]
SOURCES = ["label_config/emolabel_config", "emolabel_models", "backend/emolabel_backend", "scripts/emolabel_scripts"]

# Python runs this at start-up. It keeps the checkout out of reach, and refuses every outgoing connection.
SITE_CUSTOMIZE = f"""
import sys
from pathlib import Path

sys.path[:] = [path for path in sys.path if "site-packages" in path or not Path(path).is_relative_to({str(ROOT)!r})]


def refuse_network(event, arguments):
    if event == "socket.connect":
        raise RuntimeError(f"Connected to {{arguments[1]}}")


sys.addaudithook(refuse_network)
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([find_uv_bin(), "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    install = [find_uv_bin(), "pip", "install", "--python", sys.executable, "--no-deps", "--target", folder, wheel]
    subprocess.run(install, check=True)
    (folder / "sitecustomize.py").write_text(SITE_CUSTOMIZE)
    return folder


def test_it_holds_every_file_of_the_four_packages_and_nothing_else(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {
        file.relative_to((ROOT / source).parent).as_posix()
        for source in SOURCES
        for file in (ROOT / source).rglob("*")
        if file.is_file() and {"__pycache__", ".ruff_cache"}.isdisjoint(file.parts)
    }


def test_suggest_and_serve_work_offline(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(installed))

    def run(*arguments):
        return subprocess.run(
            [installed / "bin/emolabel", *arguments], check=True, capture_output=True, text=True
        ).stdout

    ranking = run("suggest", "--text", "I am so happy today!")
    assert "joy" in ranking.splitlines()[2]
    request = {"project": "1.1", "label_config": run("config"), "tasks": [{"id": 1, "data": {"text": "I am scared."}}]}
    with running_backend(tmp_path / "data") as backend:
        [prediction] = httpx.post(f"{backend.url}/predict", json=request, timeout=60).json()["results"]
    assert prediction["result"][0]["value"] == {"choices": ["fear"]}
