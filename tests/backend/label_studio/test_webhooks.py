import json
from dataclasses import replace
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated_project import plain_config, task

CAPTURED = json.loads(Path(__file__).with_name("webhooks.json").read_text())
project_ids = count(100)


def votes(served, uid):
    table = served.study(uid).votes
    return dict(zip(table["text"], table["label"], strict=True))


def test_label_studios_own_payloads_end_in_the_right_state(served):
    uid, text = "25.1798892575", CAPTURED["ANNOTATION_CREATED"]["task"]["data"]["text"]
    states = []
    for event in CAPTURED.values():
        served.deliver(event)
        states.append(votes(served, uid).get(text))
    assert states == [None, "joy", "fear", None, None, None, None]


@given(st.data())
def test_order_repeats_and_tidying_do_not_matter(served, ekman, data):
    project = replace(ekman, id=next(project_ids))
    events = [
        project.annotated(1, "edited", "joy"),
        project.annotated(1, "edited", "fear", edit=1),
        project.annotated(1, "edited", "anger", edit=2),
        project.annotated(2, "deleted", "joy"),
        project.annotated(2, "deleted", "fear", edit=1),
        project.event("ANNOTATIONS_DELETED", annotations=[{"id": 201}]),
        project.annotated(3, "task deleted", "joy"),
        project.event("TASKS_DELETED", tasks=[{"id": 3}]),
        project.annotated(4, "skipped", None),
        project.annotated(5, "skipped, then answered", None),
        project.annotated(5, "skipped, then answered", "joy", edit=1),
    ]
    for event in data.draw(st.permutations(events + data.draw(st.lists(st.sampled_from(events), max_size=5)))):
        served.deliver(event)
        if data.draw(st.booleans()):
            assert served.study(project.uid, "erase").pulled
    assert votes(served, project.uid) == {"edited": "anger", "skipped, then answered": "joy"}


def test_annotations_made_in_bulk_are_stored(served, ekman):
    annotations = [ekman.annotated(number, "", "joy")["annotation"] for number in (1, 2)]
    served.deliver(ekman.event("ANNOTATIONS_CREATED", annotation=annotations, task=[task(1, "a"), task(2, "b")]))
    assert votes(served, ekman.uid) == {"a": "joy", "b": "joy"}


def test_half_an_emoji_does_not_stop_the_review(served, ekman):
    served.deliver(ekman.annotated(1, "cut \ud83d", "joy"))
    served.review()
    assert (served.status(ekman).annotations, served.status(ekman).notes) == (1, [])


def test_a_remade_project_or_another_servers_does_not_mix(served, ekman):
    remade = replace(ekman, created_at=ekman.created_at + timedelta(days=1))
    same_second = replace(ekman, created_at=ekman.created_at + timedelta(microseconds=1))
    served.deliver(ekman.annotated(1, "old", "joy"), remade.annotated(1, "new", "fear"))
    assert "another Label Studio" in served.post("/webhook", same_second.annotated(1, "other", "anger"), 409)["error"]
    assert (votes(served, ekman.uid), votes(served, remade.uid)) == ({"old": "joy"}, {"new": "fear"})


def test_a_late_webhook_does_not_bring_back_an_old_config(served, ekman):
    changed = replace(ekman, label_config=plain_config(["joy", "boredom"]))
    for project, day in ((changed, 2), (ekman, 1)):
        event = project.event("PROJECT_UPDATED")
        event["project"]["updated_at"] = f"2026-02-0{day}T00:00:00Z"
        served.deliver(event)
    assert served.backend.directory.current().configs[ekman.uid] == changed.label_config


@pytest.mark.parametrize("missing", ["action", "project", "annotation", "task"])
def test_an_incomplete_event_is_refused_with_what_it_lacks(served, ekman, missing):
    event = ekman.annotated(1, "text", "joy")
    del event[missing]
    assert missing in served.post("/webhook", event, 400)["error"]


def test_other_actions_are_ignored(served):
    assert served.post("/webhook", {"action": "LABEL_LINK_CREATED"}) == {"status": "ignored"}


def test_a_task_imported_by_hand_leaves_the_other_items_their_names(served, ekman):
    by_hand = ekman.annotated(3, "By hand", "joy")
    del by_hand["task"]["data"]["item"]
    served.deliver(ekman.annotated(1, "One", "joy"), ekman.annotated(2, "Two", "joy"), by_hand)
    assert served.study(ekman.uid).votes["item"].tolist() == ["item-1", "item-2", "3"]


@pytest.mark.parametrize("field", ["seed", "gold"])
def test_a_users_own_field_does_not_become_the_labels(served, ekman, field):
    for number in range(1, 6):
        event = ekman.annotated(number, f"Text {number}", "joy")
        event["task"]["data"][field] = 42
        served.deliver(event)
    served.review()
    assert served.status(ekman).notes == []
    assert set(served.study(ekman.uid).consensus.items["label"]) == {"joy"}
