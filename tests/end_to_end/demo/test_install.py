"""The README's install command, run outside the checkout by someone whose own Python may be any."""

import re
import shlex
import subprocess
from pathlib import Path

import httpx
import pytest
from uv import find_uv_bin

README = (Path(__file__).parents[3] / "README.md").read_text()


@pytest.fixture
def install(tmp_path, newcomers_environment, monkeypatch):
    """Install from a source in place of the README's `.`, and give the program."""
    monkeypatch.chdir(tmp_path)
    newcomers_environment |= {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}

    def run(source):
        *arguments, here = shlex.split(re.search(r"^uv (tool install .*)", README, re.MULTILINE)[1], comments=True)
        assert here == "."
        subprocess.run([find_uv_bin(), *arguments, source], env=newcomers_environment, check=True)
        return tmp_path / "bin/emolabel"

    return run


def test_from_a_git_url_it_ranks_a_text(clone, install, newcomers_environment):
    command = [install(f"git+{clone.as_uri()}"), "suggest", "--text", "I am so happy today!"]
    assert "joy" in subprocess.check_output(command, env=newcomers_environment, text=True).splitlines()[2]


def test_from_a_wheel_the_demo_installs_its_label_studio_once(
    clone, install, newcomers_environment, run_demo, tmp_path
):
    subprocess.run([find_uv_bin(), "build", "--wheel", "--out-dir", tmp_path, clone], check=True)
    program = [install(next(tmp_path.glob("*.whl"))), "demo"]
    # The demo's cache is new. uv keeps its own, which spares the downloads.
    uv_cache = subprocess.check_output([find_uv_bin(), "cache", "dir"], text=True).strip()
    environment = newcomers_environment | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "UV_CACHE_DIR": uv_cache}
    for first_run in (True, False):
        with run_demo(program=program, env=environment) as demo:
            welcome = demo.welcome()
            assert ("Installing Label Studio" in demo.printed) == first_run
            assert "Log in" in httpx.get(welcome["Label here"], follow_redirects=True, timeout=60).text
            assert httpx.get(welcome["Leaderboard"], timeout=60).is_success
