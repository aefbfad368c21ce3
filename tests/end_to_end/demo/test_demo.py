import json
import os
import re
import signal
import socket
import tarfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from emolabel_backend.addresses import allowing_settings
from emolabel_backend.demo.lifecycle import DemoState
from emolabel_backend.demo.servers import HOST, free_port, running_label_studio
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_config.errors import EmoLabelError

PATIENCE = 90_000


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def gateway_of(folder):
    state = DemoState.open(folder)
    return Gateway(f"http://{HOST}:{state.label_studio_port}", state.token)


def project_id(link):
    return int(re.search(r"/projects/(\d+)", link)[1])


def work_done(folder):
    """Each project's numbers of tasks and annotations."""
    gateway = gateway_of(folder)
    projects = [list(gateway.tasks(project.id)) for project in gateway.projects()]
    return sorted((len(tasks), sum(len(task["annotations"]) for task in tasks)) for tasks in projects)


def exported_labels(folder, link):
    tasks = gateway_of(folder).request("GET", f"/api/projects/{project_id(link)}/export", params={"exportType": "JSON"})
    return {
        task["data"]["text"]: part["value"]["choices"]
        for task in tasks
        for part in task["annotations"][0]["result"]
        if part["from_name"] == "emotion"
    }


def log_in(page, welcome):
    page.goto(welcome["Label here"])
    for field in ("Email", "Password"):
        page.locator(f"[name={field.lower()}]").click()
        page.keyboard.type(welcome[field])
    page.get_by_role("button", name="Log in").click()


def label_by_mouse(page, count):
    """Click a suggestion and Submit, on one sentence after another. Gives what was chosen for each."""
    chosen = {}
    sentence = page.locator(".emo-text")
    for number in range(count):
        expect(page.locator(".emo-answer label:visible")).to_have_count(5, timeout=PATIENCE)  # With neutral, "Other".
        text = sentence.inner_text().strip()
        option = page.locator(".emo-pick label:visible").nth(number % 3)
        chosen[text] = [option.locator("input").get_attribute("name")]
        option.click()
        page.get_by_role("button", name="Submit").first.click()
        expect(sentence).not_to_have_text(text, timeout=PATIENCE)
    return chosen


def test_a_newcomer_runs_make_demo_and_labels_ten_sentences_by_mouse(clone, run_demo, newcomers_environment, new_page):
    folder = clone / "emolabel-demo"
    # Naming the uv that make installs hides any that this machine has.
    make_demo = {"program": ["make", "demo", "UV=.uv/bin/uv"], "cwd": clone, "env": newcomers_environment}
    with run_demo(**make_demo) as demo:
        welcome = demo.welcome()
        page = new_page()
        log_in(page, welcome)
        chosen = label_by_mouse(page, 10)
        assert len(chosen) == 10
        assert exported_labels(folder, welcome["Label here"]) == chosen
        expect(page.locator(".emo-panel img")).to_have_js_property("naturalWidth", 260, timeout=PATIENCE)
        page.goto(welcome["The wheel"])
        expect(page.locator(".emo-name")).to_have_count(33, timeout=PATIENCE)
        wait_until(lambda: DemoState.open(folder).simulated)
        assert httpx.get(welcome["Leaderboard"]).is_success
        assert next(iter(welcome)) == "Manager"
        assert "simulated-careful" in httpx.get(welcome["Manager"]).text
    assert "database is locked" not in (folder / "label-studio.log").read_text()
    assert demo.printed.count("Stopped. Run it again") == 1
    assert all(free_port(urlsplit(welcome[link]).port) for link in ("Label here", "Manager"))

    with run_demo(**make_demo) as demo:
        assert demo.welcome() == welcome
        assert work_done(folder) == [(60, 0), (60, 10), (60, 40), (60, 40)]


@pytest.fixture
def folder(tmp_path):
    """A demo's folder, with ports that a real demo on this machine does not want."""
    DemoState(label_studio_port=free_port(), backend_port=free_port()).save(tmp_path / "demo")
    return tmp_path / "demo"


def test_it_starts_again_after_a_kill_at_any_stage(folder, run_demo):
    state, log = DemoState.open(folder), folder / "label-studio.log"
    for sign in ("SECRET_KEY", "POST /user/login", "POST /api/projects", "/import", "/user/signup", "/annotations"):
        log.unlink(missing_ok=True)
        with run_demo("--data-dir", folder) as demo:
            wait_until(lambda sign=sign: demo.process.poll() or (log.exists() and sign in log.read_text()))
            assert demo.process.poll() is None, demo.process.stdout.read()
            os.killpg(demo.process.pid, signal.SIGKILL)
        wait_until(lambda: free_port(state.label_studio_port) and free_port(state.backend_port))

    with run_demo("--data-dir", folder) as demo:
        wait_until(lambda: demo.process.poll() or DemoState.open(folder).simulated)
        demo.welcome()
        assert work_done(folder) == [(60, 0), (60, 0), (60, 40), (60, 40)]
        # The servers get no signal from this kill, and must not stay on to hold the ports.
        demo.process.kill()
        wait_until(lambda: free_port(state.label_studio_port) and free_port(state.backend_port))


def test_a_kill_during_the_first_write_leaves_a_folder_that_counts_as_empty(tmp_path):
    (tmp_path / ".0a1b2c3d.demo.json").touch()
    assert DemoState.open(tmp_path) == DemoState.open(tmp_path)


def test_a_folder_of_other_files_is_refused(tmp_path, emolabel):
    (tmp_path / "sentences.csv").write_text("mine")
    assert "holds other files" in emolabel("demo", "--data-dir", tmp_path).err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("server", ["label_studio", "backend"])
def test_a_port_that_another_program_has_is_refused(folder, run_demo, server):
    port = getattr(DemoState.open(folder), f"{server}_port")
    with socket.create_server((HOST, port)), run_demo("--data-dir", folder) as demo:
        demo.wait_for(f"{port}, which is in use")
        assert demo.process.wait() == 1


def test_a_server_that_takes_the_port_during_the_start_is_not_taken_for_ours(tmp_path):
    port = free_port()
    with (
        running_label_studio(tmp_path / "label-studio", port, wait=False) as server,
        socket.create_server((HOST, port)),
        pytest.raises(EmoLabelError, match=f"{port}, which is in use"),
    ):
        server.wait_until_ready()


def test_it_uses_no_proxy_and_runs_once_a_folder(folder, run_demo):
    with socket.create_server((HOST, 0)) as proxy:
        address = f"http://{HOST}:{proxy.getsockname()[1]}"
        settings = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), address) | {"NO_PROXY": "", "no_proxy": ""}
        with run_demo("--data-dir", folder, env=os.environ | settings) as demo:
            demo.welcome()
            with run_demo("--data-dir", folder) as second:
                second.wait_for("is already running")
            assert demo.press_ctrl_c() == 0
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_a_demo_of_0_2_0_keeps_its_work_and_its_submit_button_is_repaired(tmp_path, run_demo, new_page):
    # 0.2.0 wrote this folder, on Python 3.11. Its keys were taken out, so its token is as good as revoked.
    with tarfile.open(Path(__file__).with_name("demo-0.2.0.tar.xz")) as archive:
        archive.extractall(tmp_path)
    with run_demo("--data-dir", tmp_path) as demo:
        welcome = demo.welcome()
        assert welcome["Password"] == "example-password"
        assert welcome["Label here"] == f"http://{HOST}:18765/projects/1/data?labeling=1"
        assert welcome["Leaderboard"].endswith("/board/study-4ac59c4c26e5/56ba5f7f13e319d946def85581239a21")
        assert httpx.get(welcome["Leaderboard"]).is_success
        assert work_done(tmp_path) == [(60, 0), (60, 3), (60, 40), (60, 40)]
        earlier = exported_labels(tmp_path, welcome["Label here"])
        assert sorted(earlier.values()) == [["anger"], ["fear"], ["joy"]]

        gateway = gateway_of(tmp_path)
        for project in gateway.projects():
            assert "[class*=tooltip]" not in gateway.project(project.id).label_config
        page = new_page()
        log_in(page, welcome)
        chosen = label_by_mouse(page, 1)
        assert exported_labels(tmp_path, welcome["Label here"]) == earlier | chosen


def test_the_ban_on_private_addresses_is_explained_with_its_remedy(tmp_path, emolabel, backend_url, monkeypatch):
    default_bans = {"USE_DEFAULT_BANNED_SUBNETS": "true"}
    with running_label_studio(tmp_path / "label-studio", settings=default_bans) as server:
        gateway = Gateway(server.url, open_account(server.url, "banned@example.com", "a long password").token)
        project = gateway.create_project("Banned", emolabel("config").out)
        gateway.request(
            "POST", "/api/jwt/settings", json={"api_tokens_enabled": True, "legacy_api_tokens_enabled": True}
        )
        monkeypatch.setenv("LABEL_STUDIO_URL", server.url)
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", gateway.request("GET", "/api/current-user/token")["token"])
        refusal = emolabel("connect", project.id, "--backend", backend_url).err
        checks = {
            check["name"]: check
            for check in json.loads(emolabel("doctor", "--backend", backend_url, "--json").out)["checks"]
        }
    for name, value in allowing_settings(backend_url).items():
        assert f"{name}={value}" in refusal
        assert f"{name}={value}" in checks["Backend's address"]["detail"]
    assert "legacy" in checks["Token"]["detail"]
