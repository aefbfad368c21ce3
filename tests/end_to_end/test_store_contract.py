"""SQLite and Redis keep the same promises."""

import secrets
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_backend.settings import Settings
from emolabel_backend.state.interface import Change
from emolabel_backend.state.leases import lease
from emolabel_backend.state.opening import open_store


@pytest.fixture(params=["sqlite", "redis"])
def store(request, tmp_path, redis_url):
    return open_store(Settings(tmp_path, redis_url=redis_url if request.param == "redis" else None))


@given(st.lists(st.lists(st.tuples(st.sampled_from(["a", "ü", "a/b", ""]), st.none() | st.binary()), max_size=4)))
def test_a_table_behaves_like_a_dictionary(store, writes):
    table, expected = secrets.token_hex(), {}
    for write in writes:
        store.write(Change(table, key, value) for key, value in write)
        expected |= dict(write)
    assert store.read(table) == {key: value for key, value in expected.items() if value is not None}
    assert {key: store.get(table, key) for key in expected} == expected


def test_setdefault_keeps_the_first_value(store):
    assert [store.setdefault("firsts", "key", value) for value in (b"first", b"second")] == [b"first"] * 2


def test_a_lease_has_one_holder_until_it_is_given_up(store):
    with lease(store, "job") as first, lease(store, "job") as second:
        assert (first, second) == (True, False)
    with lease(store, "job") as third:
        assert third


def test_the_lease_of_a_dead_holder_runs_out(store):
    assert store.claim("abandoned", "dead", 0.01)
    time.sleep(0.05)
    assert store.claim("abandoned", "alive", 60)
    assert not store.claim("abandoned", "dead", 0)
