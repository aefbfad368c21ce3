"""Faults that a real Label Studio cannot be made to have."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from emolabel_backend.addresses import HttpClient
from emolabel_backend.label_studio import backends, connection, gateway
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway, ImportFailedError
from emolabel_config.errors import EmoLabelError


@pytest.fixture
def server(monkeypatch):
    """Answers with its `replies` in turn, each a status and a body, and keeps the `requests`."""
    monkeypatch.setattr(connection, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr(gateway, "_IMPORT_POLL_SECONDS", 0)

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            served.requests.append((self.path, self.headers["Authorization"]))
            status, body = served.replies.pop(0)
            if status:
                self.send_response(status)
                self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_GET = do_POST = do_PATCH = answer

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.gateway = [], Gateway(f"http://127.0.0.1:{served.server_port}/", " secret\n")
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.shutdown()


def test_a_read_is_tried_again(server):
    server.replies = [(None, ""), (503, "<html>"), (200, [{"id": 1, "email": "A@x.org"}])]
    assert server.gateway.accounts() == {1: "a@x.org"}
    assert server.requests == [("/api/users/", "Token secret")] * 3


@pytest.mark.parametrize("status", [None, 502, 429])
def test_an_import_is_sent_once(server, status):
    server.replies = [(status, "<html>")] * 3
    with pytest.raises(LabelStudioError) as raised:
        server.gateway.import_tasks(1, [{"data": {}}])
    assert raised.value.may_pass
    assert len(server.requests) == 1


def test_a_project_is_asked_for_once(server):
    server.replies = [(502, {})] * 3
    with pytest.raises(LabelStudioError):
        server.gateway.create_project("Pilot", "<View/>")
    assert len(server.requests) == 1


def test_a_refused_token_is_renewed_once(server):
    server.replies = [(401, {"detail": "Invalid token."})] * 3
    with pytest.raises(LabelStudioError, match=r"did not accept the token \(Invalid token\)"):
        server.gateway.accounts()
    assert len(server.requests) == 2


def test_a_queued_import_is_awaited(server):
    states = [(200, {"status": status, "error": None}) for status in ("created", "in_progress", "completed")]
    server.replies, seen = [(201, {"import": 7}), states[0], (503, ""), *states[1:]], []
    server.gateway.import_tasks(1, [{"data": {}}], lambda import_id: seen.append((import_id, len(server.requests))))
    assert seen == [(7, 1)]
    assert [path for path, _ in server.requests] == ["/api/projects/1/import"] + ["/api/projects/1/imports/7/"] * 4


def test_a_failed_import_gives_its_cause(server):
    server.replies = [(201, {"import": 7}), (200, {"status": "failed", "error": "Task 0:\nno text."})]
    with pytest.raises(ImportFailedError, match=r"project 1: Task 0: no text\.$") as raised:
        server.gateway.import_predictions(1, [b"{}"])
    assert not raised.value.may_pass


def test_an_import_that_never_starts_is_not_taken_for_a_failed_one(server, monkeypatch):
    monkeypatch.setattr(gateway, "IMPORT_PATIENCE_SECONDS", -1)
    server.replies = [(200, {"status": "created"})]
    with pytest.raises(LabelStudioError, match="its workers") as raised:
        server.gateway.wait_for_import(1, 7)
    assert not raised.value.may_pass and not isinstance(raised.value, ImportFailedError)


CALLS = {
    "release": lambda server: server.release(),
    "accounts": lambda server: server.accounts(),
    "own_address": lambda server: server.own_address(),
    "project": lambda server: server.project(1),
    "projects": lambda server: list(server.projects()),
    "create_project": lambda server: server.create_project("Pilot", "<View/>"),
    "update_project": lambda server: server.update_project(1, title="Pilot"),
    "import_tasks": lambda server: server.import_tasks(1, [{"data": {}}]),
    "wait_for_import": lambda server: server.wait_for_import(1, 7),
    "annotation_count": lambda server: server.annotation_count(1),
    "tasks": lambda server: list(server.tasks(1)),
    "backends": lambda server: backends.attached_backends(server, 1),
    "webhooks": lambda server: backends.backend_webhook(server, 1, "http://127.0.0.1"),
    "open_account": lambda server: open_account(server.url, "a@example.com", "password"),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_reply_of_the_wrong_shape_is_named_as_such(server, name):
    for body in ("", None, 5, {"ok": True}, [5], [{}], {"results": [{}], "tasks": [5]}):
        server.replies = [(200, body)]
        with pytest.raises(EmoLabelError, match="did not answer as Label Studio"):
            CALLS[name](server.gateway)


@pytest.mark.parametrize("value", ["\ud800", 10**30])
def test_a_value_that_json_cannot_hold_is_refused_unsent(server, value):
    with pytest.raises(EmoLabelError, match="cannot be sent"):
        server.gateway.import_tasks(1, [{"data": {"text": value}}])
    assert server.requests == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "emolabel.localhost"])
def test_requests_to_this_machine_pass_by_a_proxy(server, monkeypatch, host):
    # A proxy is sent the whole address, and a server the path alone.
    for name in ("HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, server.gateway.url)
    server.replies = [(200, []), (200, "")]
    Gateway(f"http://{host}:{server.server_port}/studio", "secret").accounts()
    HttpClient("http://studio.example").get("/health")
    assert [path for path, _ in server.requests] == ["/studio/api/users/", "http://studio.example/health"]


@pytest.mark.parametrize(
    "root", ["http://projects", "https://lab.example/projects/studio", "http://h/projects/2024/ls"]
)
@pytest.mark.parametrize(
    "page", ["", "/", "/projects/?page=1", "/projects/12/data?tab=3", "/projects/3/settings/ml", "/user/account/tokens"]
)
def test_a_page_is_cut_from_the_address_and_a_sub_path_is_kept(root, page):
    assert Gateway(root + page, "secret").url == root


@pytest.mark.parametrize("reply", [(302, ""), (200, "<html>A page</html>"), (404, "<html>Not found</html>")])
def test_another_kind_of_server_is_named_as_such_and_no_redirect_is_followed(server, reply):
    server.replies = [reply]
    with pytest.raises(LabelStudioError, match="did not answer as Label Studio's API does"):
        server.gateway.accounts()
    assert len(server.requests) == 1


def test_paging_goes_on_where_the_server_caps_a_page(server):
    def page(total, *ids):
        tasks = [{"id": number, "data": {}, "updated_at": ""} for number in ids]
        return 200, {"total": total, "total_annotations": 0, "total_predictions": 0, "tasks": tasks}

    server.replies = [page(3, 4, 7), page(1, 9)]
    assert [task["id"] for task in server.gateway.tasks(1)] == [4, 7, 9]


@pytest.mark.parametrize(
    ("url", "token", "said"),
    [
        *((url, "a", "no web address") for url in ("localhost:8080", "http://h:x", "http://h:99999", "http://a..b")),
        ("http://h", "“a”", "Copy it"),
    ],
)
def test_settings_that_cannot_work(url, token, said):
    with pytest.raises(EmoLabelError, match=said):
        Gateway(url, token)
