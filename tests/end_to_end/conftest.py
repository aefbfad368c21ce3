"""A real Label Studio, backend, browser and Redis, all on loopback."""

import os
import secrets
import subprocess
import time
from dataclasses import dataclass

import pytest
import redis
from playwright.sync_api import sync_playwright

from emolabel_backend.demo.servers import HOST, free_port, running_backend, running_label_studio
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.gateway import Gateway


@dataclass(frozen=True)
class LabelStudio:
    url: str
    email: str
    password: str
    token: str

    def sign_up(self, email):
        return open_account(self.url, email, f"password of {email}")


@pytest.fixture(scope="session")
def label_studio_url(tmp_path_factory):
    """Started once for all tests, unless EMOLABEL_TEST_LABEL_STUDIO_URL names a throwaway one."""
    if url := os.environ.get("EMOLABEL_TEST_LABEL_STUDIO_URL"):
        yield url
        return
    with running_label_studio(tmp_path_factory.mktemp("label-studio")) as server:
        yield server.url


@pytest.fixture(scope="session")
def label_studio(label_studio_url):
    account = open_account(label_studio_url, f"manager-{secrets.token_hex(4)}@example.com", secrets.token_hex())
    return LabelStudio(label_studio_url, account.email, account.password, account.token)


@pytest.fixture(autouse=True)
def label_studio_in_environment(request, monkeypatch):
    if "label_studio" in request.fixturenames:
        label_studio = request.getfixturevalue("label_studio")
        monkeypatch.setenv("LABEL_STUDIO_URL", label_studio.url)
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", label_studio.token)


@pytest.fixture(scope="session")
def gateway(label_studio):
    return Gateway(label_studio.url, label_studio.token)


@pytest.fixture(scope="session")
def backend_url(tmp_path_factory):
    with running_backend(tmp_path_factory.mktemp("backend")) as server:
        yield server.url


@pytest.fixture(scope="session")
def browser(chromium):
    """It reaches nothing but loopback. Intercepting requests would do that too, and turn its cache off."""
    only_loopback = ["--disable-quic", "--no-proxy-server", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=[*only_loopback, "--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Make a page with cookies of its own."""
    contexts = []

    def make(width=1280, height=720, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(90_000)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def page_for(new_page, label_studio_url):
    """Make a page on which an account is logged in."""

    def log_in(account, **options):
        page = new_page(**options)
        form = f"{label_studio_url}/user/login/"
        page.request.get(form)
        csrf = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
        fields = {"email": account.email, "password": account.password, "csrfmiddlewaretoken": csrf}
        assert page.request.post(form, form=fields, max_redirects=0).status == 302
        return page

    return log_in


@pytest.fixture(scope="session")
def redis_url(redis_server, tmp_path_factory):
    port = free_port()
    options = ["--bind", HOST, "--port", str(port), "--save", "", "--dir", tmp_path_factory.mktemp("redis")]
    with subprocess.Popen([redis_server, *options], stdout=subprocess.DEVNULL) as process:
        url = f"redis://{HOST}:{port}/0"
        try:
            for _ in range(100):
                try:
                    redis.Redis.from_url(url).ping()
                    break
                except redis.ConnectionError:
                    time.sleep(0.1)
            yield url
        finally:
            process.terminate()
