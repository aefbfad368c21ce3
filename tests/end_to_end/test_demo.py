import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from emolabel_backend.addresses import allowing_settings
from emolabel_backend.demo.servers import free_port, running_label_studio
from emolabel_backend.demo.state import DemoState
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.gateway import Gateway


@contextmanager
def running_demo(folder):
    """Yield what the demo printed, by heading, and end it with Ctrl+C."""
    command = [sys.executable, "-m", "emolabel_scripts", "demo", "--data-dir", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed = ""
            while "Ctrl+C" not in printed:
                printed += demo.stdout.readline() or pytest.fail(f"The demo stopped after: {printed}")
            yield dict(re.findall(r"^  ([\w ]+): +(\S+)$", printed, re.MULTILINE))
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait() == 0


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


def test_a_newcomer_labels_stops_and_resumes(folder, new_page):
    with running_demo(folder) as printed:
        page = new_page()
        page.goto(printed["Label here"])
        page.fill("[name=email]", printed["Email"])
        page.fill("[name=password]", printed["Password"])
        page.keyboard.press("Enter")
        expect(page.locator(".emo-answer label:visible")).to_have_count(4, timeout=90_000)
        expect(page.locator(".emo-panel img")).to_have_js_property("naturalWidth", 260)
        page.locator(".emo-pick label:visible").first.click()
        with page.expect_response(lambda response: "/annotations" in response.url and response.status == 201):
            page.keyboard.press("Control+Enter")
        page.goto(printed["The wheel"])
        expect(page.locator(".emo-name")).to_have_count(33, timeout=90_000)
        assert httpx.get(printed["Leaderboard"]).is_success
        assert "simulated-careful" in httpx.get(printed["Manager"]).text
    assert all(free_port(urlsplit(printed[link]).port) for link in ("Label here", "Manager"))

    with running_demo(folder) as again:
        assert again == printed
        state = DemoState.open(folder)
        gateway = Gateway(f"http://127.0.0.1:{state.label_studio_port}", state.token)
        counts = gateway.counts(int(re.search(r"/projects/(\d+)", again["Label here"])[1]))
        assert (counts.tasks, counts.annotations, len(list(gateway.projects()))) == (60, 1, 4)


def test_the_ban_on_private_addresses_is_explained_with_its_remedy(folder, emolabel, backend_url, monkeypatch):
    # The demo's database is used again, since a new one takes most of a minute.
    default_bans = {"USE_DEFAULT_BANNED_SUBNETS": "true"}
    with running_label_studio(folder / "label-studio", settings=default_bans) as server:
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
