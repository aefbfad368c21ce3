import logging
import resource

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from emolabel_backend.settings import MAX_BODY_BYTES, MAX_TASKS

PATHS = ["/setup", "/predict", "/webhook", "/api/studies"]

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


def places(payload):
    """Every container in a payload, with each of its keys."""
    keys = payload if isinstance(payload, dict) else range(len(payload)) if isinstance(payload, list) else ()
    for key in keys:
        yield payload, key
        yield from places(payload[key])


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"null", b"{}", b"\xff\xfe\xfd", b"[" * 100_000], ids=lambda body: body[:4]
)
def test_a_malformed_body_gets_a_400_with_the_cause(served, path, body):
    response = served.client.post(path, data=body, content_type="application/json")
    assert response.status_code == 400
    assert any(word in response.json["error"] for word in ("JSON", "required"))


@pytest.mark.parametrize("path", PATHS[:3])
@given(data=st.data())
def test_no_wrong_field_causes_a_server_error_or_stops_the_reviews(served, ekman, path, data):
    payloads = {"/setup": ekman.setup({}), "/predict": ekman.predict("Hi"), "/webhook": ekman.annotated(1, "Hi", "joy")}
    container, key = data.draw(st.sampled_from(list(places(payloads[path]))))
    container[key] = data.draw(anything)
    assert served.client.post(path, json=payloads[path]).status_code < 500
    served.review()
    assert [note for status in served.client.get("/api/models").json for note in status["notes"]] == []


def test_limits_are_refused_and_stated(served, ekman):
    assert str(MAX_TASKS) in served.post("/predict", ekman.predict() | {"tasks": [{}] * (MAX_TASKS + 1)}, 413)["error"]
    response = served.client.post("/predict", json={}, environ_overrides={"CONTENT_LENGTH": str(MAX_BODY_BYTES + 1)})
    assert (response.status_code, "128 MB" in response.json["error"]) == (413, True)


def test_label_studios_token_and_the_texts_are_neither_logged_nor_is_the_token_kept(served, ekman, caplog):
    caplog.set_level(logging.DEBUG)
    served.post("/setup", ekman.setup() | {"access_token": "the-token"})
    event = ekman.annotated(1, "private words", "joy")
    event["project"] |= {"token": "the-token", "task_data_password": "the-token"}
    served.deliver(event)
    served.shortlists(ekman, "private words")
    served.review()
    assert not any(secret in caplog.text for secret in ("the-token", "private words"))
    assert not any(b"the-token" in path.read_bytes() for path in served.backend.settings.data_dir.glob("state.*"))


def test_metrics_are_in_prometheus_format_and_hold_no_links(served, ekman):
    panel = served.register({"ann": ekman})["links"]["ann"]["panel"]
    served.client.get(panel)
    served.shortlists(ekman, "One", "Two")
    served.deliver(ekman.annotated(1, "One", "joy"))
    text = served.client.get("/metrics").text
    values = {each.name: each.value for family in text_string_to_metric_families(text) for each in family.samples}
    assert (values["emolabel_predictions_total"], values["emolabel_review_pending"], values["emolabel_store_up"]) == (
        2,
        1,
        1,
    )
    assert panel.split("/")[-1] not in text


def test_a_write_that_fails_shows_in_the_metrics_until_one_succeeds(served, ekman):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, before[1]))
    logging.disable()
    try:
        answer = served.client.post("/webhook", json=ekman.annotated(1, "Hi", "joy"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        logging.disable(logging.NOTSET)
    assert (answer.status_code, "disk has room" in answer.json["error"]) == (503, True)
    assert "emolabel_store_up 0" in served.client.get("/metrics").text
    served.deliver(ekman.annotated(1, "Hi", "joy"))
    assert "emolabel_store_up 1" in served.client.get("/metrics").text


@pytest.mark.parametrize(
    ("operation", "call"), [("read", {"table": "weights"}), ("write", {"changes": [["serve-options", "latest", None]]})]
)
def test_commands_cannot_reach_the_backends_own_tables(served, operation, call):
    assert "own" in served.post(f"/api/store/2/{operation}", call, 403)["error"]
