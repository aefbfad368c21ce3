"""What is deleted in Label Studio leaves the backend's files and its models."""

import io
import zipfile

import pytest

from benchmarks.simulated_project import task
from emolabel_backend.models.directory import WEIGHTS

WORD = "zanzibarqx"


def traces(served):
    """The files and the weights that hold the word, in any encoding that we write."""
    found = {path.name: path.read_bytes() for path in served.backend.settings.data_dir.glob("state.*")}
    for name, packed in served.backend.store.read(WEIGHTS).items():
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            found[name] = b"".join(map(archive.read, archive.namelist()))
    return {name for name, data in found.items() if WORD.encode() in data or WORD.encode("utf-32-le") in data}


@pytest.fixture
def pairs(sentences):
    return [(f"{text} {WORD}" if number < 10 else text, label) for number, (text, label) in enumerate(sentences[:80])]


def test_deleted_tasks_leave_no_trace_and_the_rest_is_learned_again(start, coded, pairs):
    served = start(model="naive-bayes")
    served.deliver(coded.event("TASKS_CREATED", tasks=[task(n, text) for n, (text, _) in enumerate(pairs, 1)]))
    served.label(coded, pairs)
    served.review()
    assert served.status(coded).versions[-1].weights in traces(served)
    served.deliver(coded.event("TASKS_DELETED", tasks=[{"id": number} for number in range(1, 11)]))
    served.review()
    assert traces(served) == set()
    assert served.status(coded).annotations == 70
    assert served.status(coded).versions[-1].labels > 40

    served.deliver(coded.annotated(1, *pairs[0]))  # A webhook that was late.
    served.review()
    assert traces(served) == set()


def test_a_deleted_answer_or_an_unlabelled_task_costs_no_model(served, coded, pairs):
    served.label(coded, pairs)
    served.review()
    version = served.version(coded)
    for event in (
        coded.event("TASKS_DELETED", tasks=[{"id": 999}]),
        coded.event("ANNOTATIONS_DELETED", annotations=[{"id": 101}, {"id": 201}]),
    ):
        served.deliver(event)
        served.review()
        assert served.version(coded) == version


def test_texts_taken_out_of_a_training_file_leave_no_trace(start, coded, pairs):
    served = start(model="naive-bayes")
    served.register({"ann": coded}, examples=pairs)
    served.review()
    assert served.status(coded).versions[-1].weights in traces(served)
    served.register({"ann": coded}, examples=pairs[10:])
    served.review()
    assert traces(served) == set()


def test_a_forgotten_project_leaves_no_trace(start, coded, pairs):
    served = start(model="naive-bayes")
    served.label(coded, pairs)
    served.review()
    assert served.client.delete(f"/api/models/{coded.uid}").status_code == 200
    assert traces(served) == set()
