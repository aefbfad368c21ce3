"""SQLite and Redis keep the same promises."""

import random
import re
import secrets
import subprocess
import sys
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_backend.demo.servers import HOST, free_port
from emolabel_backend.state.interface import Change, StoreUnavailableError, drop_table
from emolabel_backend.state.redis import RedisStore
from emolabel_backend.state.sqlite import SqliteStore

KEYS = ["a", "ü", "a/b", ""]
HOLDER = """
import sys, time
from pathlib import Path
from emolabel_backend.state import redis, sqlite

redis.LOCK_SECONDS = 0.5
store = redis.RedisStore(sys.argv[1]) if "://" in sys.argv[1] else sqlite.SqliteStore(Path(sys.argv[1]))
with store.lock("abandoned") as is_held:
    print(is_held, flush=True)
    time.sleep(600)
"""


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path, redis_url):
    return redis_url if request.param == "redis" else tmp_path


@pytest.fixture
def store(place):
    return RedisStore(place) if isinstance(place, str) else SqliteStore(place)


@pytest.fixture
def own_redis(redis_server, tmp_path):
    """Start a Redis with some options, whose files are in `tmp_path`."""
    processes = []

    def start(*options):
        port = str(free_port())
        command = [redis_server, "--bind", HOST, "--port", port, "--dir", tmp_path, "--rdbcompression", "no", *options]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        assert any(b"Ready to accept" in line for line in processes[-1].stdout)
        return RedisStore(f"redis://{HOST}:{port}/0")

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@given(st.lists(st.lists(st.none() | st.tuples(st.sampled_from(KEYS), st.none() | st.binary()), max_size=4)))
def test_a_table_behaves_like_a_dictionary(store, writes):
    table, expected = secrets.token_hex(), {}
    store.write([Change(f"{table}/other", "a", b"kept")])
    for write in writes:
        store.write(Change(table, *step) if step else drop_table(table) for step in write)
        for step in write:
            expected = expected | dict([step]) if step else {}
    expected = {key: value for key, value in expected.items() if value is not None}
    assert store.read(table) == store.get_many(table, KEYS) == expected
    assert [store.get(table, key) for key in KEYS] == [expected.get(key) for key in KEYS]
    assert store.keys(table) == set(expected)
    assert (store.count(table), store.count(f"{table}/other")) == (len(expected), 1)


def test_many_keys_or_none_can_be_asked_for(store):
    store.write(Change("many", str(number), b"%d" % number) for number in range(0, 2500, 2))
    assert store.get_many("many", map(str, range(2500))) == store.read("many")
    assert store.get_many("many", []) == {}


def test_setdefault_keeps_the_first_value(store):
    assert [store.setdefault("firsts", "key", value) for value in (b"first", b"second")] == [b"first"] * 2


def test_a_lock_has_one_holder_until_it_is_given_up(store):
    with store.lock("job:a/b") as first, store.lock("job:a/b") as second, store.lock("another") as other:
        assert (first, second, other) == (True, False, True)
    with pytest.raises(OSError, match="the job's own"), store.lock("job:a/b"):
        raise OSError("the job's own")
    with store.lock("job:a/b") as third:
        assert third


def test_those_who_wait_take_turns(store):
    def add_one():
        with store.lock("turns", wait=True):
            before = store.get("turns", "taken") or b""
            time.sleep(0.02)
            store.write([Change("turns", "taken", before + b"x")])

    threads = [threading.Thread(target=add_one) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert store.get("turns", "taken") == b"xxxx"


def test_a_long_job_keeps_its_lock_and_a_killed_one_loses_it(store, place):
    with subprocess.Popen([sys.executable, "-c", HOLDER, place], stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline().strip() == b"True"
            time.sleep(1.2)
            with store.lock("abandoned") as is_held:
                assert not is_held
        finally:
            holder.kill()
    with store.lock("abandoned", wait=True) as is_held:
        assert is_held


def values_in_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {value for file in files for value in re.findall(rb"<\d{7}>", file.read_bytes())}


@pytest.mark.parametrize(
    "options",
    [None, ("--appendonly", "yes"), ("--appendonly", "yes", "--save", ""), ("--appendonly", "no")],
    ids=["sqlite", "log and snapshot", "log", "snapshot"],
)
def test_removed_and_replaced_values_are_erased_from_the_files(own_redis, tmp_path, options):
    store, chance = own_redis(*options) if options else SqliteStore(tmp_path), random.Random(0)
    store.write([Change("dropped", "key", b"<9999999>")])
    store.erase_traces()
    assert values_in_files(tmp_path) == {b"<9999999>"}
    for first in range(0, 8000, 200):
        values = (b"<%07d>" % number * chance.randrange(1, 60) for number in range(first, first + 200))
        store.write(Change("t", str(chance.randrange(3000)), chance.choice([value, None])) for value in values)
    store.write([drop_table("dropped")])
    store.erase_traces()
    assert values_in_files(tmp_path) == {value[:9] for value in store.read("t").values()}


def test_erasing_makes_no_file_where_redis_keeps_none(own_redis, tmp_path):
    own_redis("--save", "").erase_traces()
    assert list(tmp_path.iterdir()) == []


def test_a_redis_that_forbids_rewriting_is_named_in_the_log(own_redis, caplog):
    rights = ("default", "on", "nopass", "~*", "+@all", "-bgrewriteaof", "-bgsave", "-config")
    own_redis("--appendonly", "yes", "--user", *rights).erase_traces()
    assert re.findall(r"Redis refuses (\w+), so deleted texts stay", caplog.text) == ["BGREWRITEAOF", "BGSAVE"]


def test_a_full_redis_is_unhealthy_and_its_error_quotes_no_text(own_redis, caplog):
    store = own_redis("--maxmemory", "1")
    with pytest.raises(StoreUnavailableError, match="memory and disk have room"):
        store.write([Change("table", "key", b"private words")])
    assert not store.healthy
    assert "Nothing can be stored" in caplog.text and "private" not in caplog.text
