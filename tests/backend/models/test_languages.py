"""Texts in other languages, and with a context."""

from benchmarks.simulated_project import task
from emolabel_backend.jobs.review import ReviewJob
from emolabel_models.rankers import make_ranker, rank_texts, with_context

GERMAN = "Ich habe schreckliche Angst vor dem dunklen Keller."


def test_offline_the_list_is_full_and_later_the_model_reads_and_adapts(served, ekman, offline, monkeypatch):
    tasks = [task(number, f"Ich freue mich so sehr auf die Reise mit der Nummer {number}.") for number in range(60)]
    served.deliver(ekman.event("TASKS_CREATED", tasks=tasks))
    served.review()
    answer = served.post("/predict", ekman.predict(GERMAN, "I am so happy today!"))
    unread, english = answer["results"]
    assert (unread["result"], english["model_version"]) == ([], answer["model_version"])
    assert unread["model_version"] != answer["model_version"]
    assert "not English get no shortlist" in served.status(ekman).notes[0]
    assert ReviewJob(served.backend).due() == []

    monkeypatch.undo()  # The machine comes online.
    assert served.shortlists(ekman, GERMAN)[0][0] == "fear"
    assert ReviewJob(served.backend).due() == [ekman.uid]
    served.review()
    assert served.version(ekman) != answer["model_version"]
    assert (served.status(ekman).notes, ReviewJob(served.backend).due()) == ([], [])


def test_a_tasks_context_is_read(served, ekman):
    text, context, request = "Me too.", "I am terrified of what is in the cellar.", ekman.predict("Me too.")
    request["tasks"][0]["data"]["context"] = context
    (prediction,) = served.post("/predict", request)["results"]
    alone, together = rank_texts(make_ranker(), [text, with_context(text, context)])
    assert (
        tuple(entry["value"]["choices"][0] for entry in prediction["result"]) == together.shortlist != alone.shortlist
    )
