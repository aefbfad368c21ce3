import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from emolabel_backend.demo.servers import HOST, free_port
from emolabel_backend.settings import Settings
from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_backend.state.opening import FORMAT_VERSION, open_store
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_config.errors import EmoLabelError


def test_a_failed_write_changes_nothing(tmp_path):
    store = open_store(Settings(tmp_path))
    with pytest.raises(StoreUnavailableError):
        store.write([Change("table", "first", b"1"), Change("other", None, b"2")])
    assert store.read("table") == {}


def test_a_newer_format_is_refused(tmp_path):
    open_store(Settings(tmp_path)).write([Change("meta", "format", str(FORMAT_VERSION + 1).encode())])
    with pytest.raises(EmoLabelError, match="newer EmoLabel"):
        open_store(Settings(tmp_path))


def test_a_damaged_file_is_named_and_kept(tmp_path):
    (tmp_path / "state.sqlite3").write_text("no database " * 100)
    with pytest.raises(EmoLabelError, match=r"state\.sqlite3.*backup"):
        open_store(Settings(tmp_path))
    assert (tmp_path / "state.sqlite3").read_text().startswith("no database")


def test_the_state_is_private(tmp_path):
    store = open_store(Settings(tmp_path / "state"))
    with store.lock("job"):
        store.write([Change("table", "key", b"text")])
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}


@pytest.mark.parametrize("address", ["localhost:6379", "redis://:hunter2@{host}:{port}/0"])
def test_a_wrong_redis_address_names_the_setting_and_not_the_password(address):
    with pytest.raises(EmoLabelError, match="EMOLABEL_REDIS_URL") as refusal:
        open_store(Settings(redis_url=address.format(host=HOST, port=free_port())))
    assert "hunter2" not in str(refusal.value)


def test_a_large_write_is_whole(tmp_path):
    store = open_store(Settings(tmp_path))
    store.write(Change("table", str(number), b"value") for number in range(1000))
    store.write(Change("table", str(number), None) for number in range(1, 999))
    assert store.read("table") == {"0": b"value", "999": b"value"}


def test_a_closed_store_is_one_whole_file(tmp_path):
    store = SqliteStore(tmp_path / "study")
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda key: store.write([Change("table", str(key), b"value")]), range(20)))
    store.close()
    (file,) = (tmp_path / "study").iterdir()
    file.copy_into(tmp_path)
    assert SqliteStore(tmp_path).count("table") == 20


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "state").touch()
    with pytest.raises(StoreUnavailableError, match=r"Cannot use .*state"):
        SqliteStore(tmp_path / "state")


FULL_DISK = """
import resource, sys
from contextlib import suppress
from pathlib import Path
from emolabel_backend.logs import start_logging
from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_backend.state.sqlite import SqliteStore

start_logging()
store = SqliteStore(Path(sys.argv[1]))
for key, limit in enumerate([-1, 4096, 4096, 4096, -1]):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, -1))
    with suppress(StoreUnavailableError):
        store.write([Change("table", str(key), b"private words")])
    store.write([])
    print(store.healthy, store.count("table"))
"""


def test_a_full_disk_is_logged_once_and_shows_until_a_write_succeeds(tmp_path):
    done = subprocess.run([sys.executable, "-c", FULL_DISK, tmp_path], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["True 1", "False 1", "False 1", "False 1", "True 2"]
    failure, recovery = done.stderr.splitlines()
    assert "ERROR" in failure and "its disk has room" in failure and "private" not in failure
    assert "works again" in recovery
