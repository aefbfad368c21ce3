import socket

import httpx
import pytest

from emolabel_backend.demo.servers import HOST, running_backend
from emolabel_backend.settings import MAX_BODY_BYTES


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "settings", "cause"),
    [
        (["--host", "0.0.0.0"], {}, "Set BASIC_AUTH_USER and BASIC_AUTH_PASS"),
        (["--host", ""], {}, "Set BASIC_AUTH_USER and BASIC_AUTH_PASS"),
        ([], {"BASIC_AUTH_USER": "user"}, "Set both"),
        (["--model", "best"], {}, "neither a ranker"),
        (["--model", "pre-ml", "--encoder", "other"], {}, "no encoder option"),
        (["--coverage", "95"], {}, "between 0 and 1"),
        ([], {"EMOLABEL_CATCH_UP_SECONDS": "often"}, "EMOLABEL_CATCH_UP_SECONDS"),
    ],
)
def test_a_mistake_stops_it_before_anything_is_stored(emolabel, monkeypatch, tmp_path, options, settings, cause):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    outcome = emolabel("serve", *options)
    assert (outcome.code, cause in outcome.err) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_it_runs_on_a_production_server_and_stops_cleanly(tmp_path, emolabel):
    with running_backend(tmp_path / "state") as server:
        port = httpx.URL(server.url).port
        assert httpx.get(f"{server.url}/health").headers["Server"] == "EmoLabel"
        with socket.create_connection((HOST, port)) as connection:
            connection.sendall(
                f"POST /predict HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {MAX_BODY_BYTES + 1}\r\n\r\n".encode()
            )
            assert b" 413 " in connection.recv(1000)
        assert "Choose another --port" in emolabel("serve", "--port", port).err
    assert server.process.returncode == 0
    assert "Traceback" not in server.log.read_text()


def test_a_worker_needs_redis(emolabel):
    assert "EMOLABEL_REDIS_URL is not set" in emolabel("worker").err
