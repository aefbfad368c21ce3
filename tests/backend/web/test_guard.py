from base64 import b64encode

import pytest

from emolabel_backend.settings import Credentials

PRIVATE = [
    ("POST", "/setup"),
    ("POST", "/predict"),
    ("POST", "/webhook"),
    ("POST", "/api/studies"),
    ("PUT", "/api/models/1.1/pin"),
    ("GET", "/api/models"),
    ("GET", "/metrics"),
    ("GET", "/"),
    ("GET", "/manager/1.1/report"),
    ("GET", "/no-such-page"),
]


@pytest.fixture
def locked(start):
    return start(credentials=Credentials("user", "pässword")).client


@pytest.mark.parametrize("header", [None, "Basic dXNlcjp3cm9uZw==", "Basic ü", "Bearer pässword"])
def test_everything_but_health_needs_the_password(locked, header):
    headers = {"Authorization": header} if header else {}
    for method, path in PRIVATE:
        response = locked.open(path, method=method, json={}, headers=headers)
        assert (response.status_code, response.www_authenticate.type) == (401, "basic"), path
    assert locked.get("/health", headers=headers).json["status"] == "UP"


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_the_password_opens_it_under_any_name(locked, encoding):
    headers = {"Authorization": "Basic " + b64encode("user:pässword".encode(encoding)).decode(), "Host": "backend:9090"}
    assert locked.get("/api/models", headers=headers).status_code == 200


def test_a_page_cannot_use_a_password_that_the_browser_remembers(locked):
    response = locked.get("/api/models", auth=("user", "pässword"), headers={"Origin": "https://site.example"})
    assert response.status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:8080"},
        {"Host": "site.example:9090"},
        {"Host": "localhost.site.example"},
        {"Host": "notlocalhost"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_without_a_password_a_web_page_can_neither_drive_nor_read_it(served, headers):
    for method, path in PRIVATE:
        response = served.client.open(path, method=method, json={}, headers=headers)
        assert response.status_code == 403, path
        assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://backend:9090"}, {"Origin": "https://behind-a-proxy.example", "Sec-Fetch-Site": "same-origin"}],
)
def test_its_own_pages_may_post(locked, ekman, headers):
    headers = {"Host": "backend:9090", **headers}
    assert locked.post("/setup", json=ekman.setup(), auth=("user", "pässword"), headers=headers).status_code == 200


def test_a_form_cannot_pass_for_json(served, ekman):
    assert served.client.post("/webhook", data='{"action": "X"}', content_type="text/plain").status_code == 415


def test_without_a_password_other_machines_are_refused_whatever_server_runs_it(served):
    response = served.client.get("/api/models", environ_base={"REMOTE_ADDR": "192.0.2.1"})
    assert response.status_code == 403
    assert "BASIC_AUTH_USER and BASIC_AUTH_PASS" in response.json["error"]


@pytest.mark.parametrize(
    "host", ["localhost:9090", "127.0.0.1:9090", "[::1]:9090", "host.docker.internal:9090", "emolabel.localhost:9090"]
)
def test_label_studio_is_let_in(served, ekman, host):
    assert served.client.post("/setup", json=ekman.setup(), headers={"Host": host}).status_code == 200


def test_the_panel_image_and_followed_links_are_let_in(served, ekman):
    study = served.register({"ann": ekman})
    for path, kind in ((study["links"]["ann"]["panel"], "image"), (study["manager_page"], "document")):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": kind}
        assert served.client.get(path, headers=headers).status_code == 200
