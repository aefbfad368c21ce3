import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated_project import CODES, plain_config, task
from emolabel_backend.jobs import review
from emolabel_backend.jobs.review import ReviewJob
from emolabel_backend.models.trials import held_out
from emolabel_config.question import Question
from emolabel_config.schemes import scheme_from_labels
from emolabel_models.rankers.default import DefaultRanker


def test_webhooks_alone_teach_it_and_a_restart_forgets_nothing(start, coded, sentences):
    served, unseen = start(), sentences[-100:]
    before = served.version(coded)
    assert served.accuracy(coded, unseen) < 0.4
    served.label(coded, sentences[:100])
    served.review()
    restarted = start()
    assert restarted.version(coded) == served.version(coded) != before
    assert restarted.accuracy(coded, unseen) > 0.8


def test_versions_stay_few(served, coded, sentences):
    for first in range(0, 300, 10):
        served.label(coded, sentences[first : first + 10], first=first + 1)
        served.review()
    assert 2 <= len(served.status(coded).versions) <= 10


def test_a_worse_model_is_not_served(served, coded, sentences):
    served.label(coded, sentences[:200])
    served.review()
    version = served.version(coded)
    aside = held_out([text for text, _ in sentences[:200]])
    for number, (text, label) in enumerate(sentences[:200], start=1):
        if not aside[number - 1]:
            served.deliver(coded.annotated(number, text, CODES[CODES.index(label) - 1], edit=1))
    served.review()
    assert served.version(coded) == version
    assert served.accuracy(coded, sentences[-100:]) > 0.8


def test_spammers_do_not_teach_it_even_as_a_majority(served, coded, sentences):
    team = {name: replace(coded, id=number) for number, name in enumerate(["good", "fine", "spam", "junk", "bot"], 1)}
    served.register(team, seeds={f"item-{number}": sentences[number - 1][1] for number in range(1, 16)})
    for name, project in team.items():
        honest = name in ("good", "fine")
        served.label(project, sentences[:90] if honest else [(text, CODES[0]) for text, _ in sentences[:200]])
    served.review()
    assert served.accuracy(team["good"], sentences[-100:]) > 0.8


def test_seeds_are_never_learned_from(served, coded, sentences):
    served.register({"ann": coded}, seeds={"item-1": sentences[0][1]}, examples=sentences[:30])
    served.label(coded, sentences[:30])
    training, testing = served.study(coded.uid).training_labels().split()
    assert sentences[0][0] in testing.texts
    assert not set(training.texts) & set(testing.texts)


@given(st.lists(st.text(), max_size=30), st.integers(0, 3000))
def test_a_text_held_out_now_was_held_out_before(texts, added):
    later = held_out(texts + [str(number) for number in range(added)])[: len(texts)]
    assert not (later & ~held_out(texts)).any()


def test_start_training_does_not_wait_for_enough_changes(served, coded, sentences):
    served.label(coded, sentences[:40])
    served.review()
    served.label(coded, sentences[40:49], first=41)
    served.review()
    waiting = served.status(coded).trial
    served.deliver(coded.event("START_TRAINING"))
    served.review()
    assert served.status(coded).trial.held_out > waiting.held_out


def test_a_changed_label_set_keeps_what_still_applies(served, coded, sentences):
    served.label(coded, sentences[:150])
    served.review()
    labels = [*CODES[1:], "class 7"]
    changed = replace(coded, label_config=Question.for_scheme(scheme_from_labels(labels)).render())
    assert served.version(changed).endswith("v0")
    assert ReviewJob(served.backend).due() == [coded.uid]
    assert set(served.shortlists(changed, "I was furious.")[0]) <= set(labels)
    served.review()
    assert served.accuracy(changed, [pair for pair in sentences[-100:] if pair[1] in labels]) > 0.8


def test_several_labels_in_one_answer_are_all_learned(served, coded, sentences):
    project = replace(coded, label_config=plain_config(CODES))
    for number, (text, label) in enumerate(sentences[:100], start=1):
        event = project.annotated(number, text, label)
        if number % 10 == 0:
            event["annotation"]["result"][0]["value"]["choices"].append(CODES[CODES.index(label) - 1])
        served.deliver(event)
    served.review()
    assert served.status(project).notes == []
    assert served.accuracy(project, sentences[-100:]) > 0.8


def test_the_full_list_shows_while_the_shortlist_is_no_better_than_frequencies(served, coded, sentences):
    random = Random(1)
    served.label(coded, [(text, random.choices(CODES, [8, 5, 3, 1, 1, 1])[0]) for text, _ in sentences[:300]])
    before = served.version(coded)
    served.review()
    assert served.version(coded) != before
    assert served.shortlists(coded, "I was glad.") == [[]]
    assert "no better than a fixed one" in served.status(coded).notes[0]
    served.deliver(*(coded.annotated(number, *pair, edit=1) for number, pair in enumerate(sentences[:300], 1)))
    served.review()
    assert served.accuracy(coded, sentences[-100:]) > 0.8


def test_work_that_a_crash_left_is_due_after_the_restart(start, coded, sentences):
    start().label(coded, sentences[:30])
    restarted = start()
    assert ReviewJob(restarted.backend).due() == [coded.uid]
    assert restarted.status(coded).pending
    restarted.review()
    assert ReviewJob(restarted.backend).due() == []
    assert not restarted.status(coded).pending


def test_a_failed_training_keeps_the_model_and_logs_no_text(served, coded, sentences, monkeypatch, caplog):
    def fail(directory, group, labels, texts):
        raise ValueError(labels.consensus.texts[0])

    monkeypatch.setattr(review, "retrain", fail)
    before = served.version(coded)
    served.label(coded, sentences[:30])
    served.review()
    assert served.version(coded) == before
    assert "failed" in served.status(coded).notes[0]
    assert "ValueError" in caplog.text
    assert not any(text in caplog.text for text, _ in sentences[:30])
    assert ReviewJob(served.backend).due() == [coded.uid]


def test_it_adapts_to_the_projects_unlabelled_texts_unless_they_are_deleted(served, coded, sentences, monkeypatch):
    fitted = []
    fit = DefaultRanker.fit_examples
    monkeypatch.setattr(DefaultRanker, "fit_examples", lambda self, seen: fitted.extend(seen.texts) or fit(self, seen))
    version = served.version(coded)
    served.deliver(coded.event("TASKS_CREATED", tasks=[task(901, "Kept."), task(902, "Deleted.")]))
    served.deliver(coded.event("TASKS_DELETED", tasks=[{"id": 902}]))
    served.review()
    assert served.version(coded) == version
    served.label(coded, sentences[:30])
    served.review()
    assert {"Kept.", "Deleted."} & set(fitted) == {"Kept."}


def test_the_same_model_on_another_screen_has_another_version(served, coded, sentences):
    served.label(coded, sentences[:40])
    served.review()
    on_shortlist, shorter = (
        served.version(coded),
        replace(coded, label_config=Question.for_scheme(scheme_from_labels(CODES), 2).render()),
    )
    served.version(shorter)
    served.review()
    assert served.version(shorter)[-2:] == on_shortlist[-2:] == "v1"
    assert served.version(shorter) != on_shortlist


@pytest.mark.parametrize("shared_items", [0, 60])
def test_a_busy_spammer_does_not_teach_a_project_without_seeds(served, coded, sentences, shared_items):
    for annotator in (1, 2):
        served.label(coded, sentences[:80], annotator)
    first = 80 - shared_items
    served.label(coded, [(text, CODES[0]) for text, _ in sentences[first:300]], annotator=3, first=first + 1)
    served.review()
    assert served.accuracy(coded, sentences[-100:]) > 0.8


def test_a_mostly_neutral_project_keeps_its_shortlist(served, ekman, sentences):
    emotions = dict(zip(CODES, ["anger", "joy", "fear", "sadness", "surprise", "disgust"], strict=True))
    plain = [(f"The train to town {number} leaves at noon.", "neutral") for number in range(900)]
    pairs = [*((text, emotions[code]) for text, code in sentences[:200]), *plain]
    events = [ekman.annotated(number, *pair) for number, pair in enumerate(pairs)]
    bulk = {part: [event[part] for event in events] for part in ("annotation", "task")}
    served.deliver(ekman.event("ANNOTATIONS_CREATED", **bulk))
    served.review()
    status = served.status(ekman)
    assert (status.full_list, status.trial.frequency_hit_rate) == (False, 0.5)
    assert 10 < status.trial.held_out < 60
    (shortlist,) = served.shortlists(ekman, plain[0][0])
    assert (len(shortlist), "neutral" in shortlist) == (3, False)


def test_forgetting_a_project_or_a_study_leaves_nothing_of_it_and_all_of_the_others(served, coded, sentences, tmp_path):
    def stored():
        with closing(sqlite3.connect(tmp_path / "state/state.sqlite3")) as database:
            return set(database.execute('SELECT "table", key FROM records'))

    served.label(coded, sentences[:40])
    served.review()
    before, alone, member = stored(), replace(coded, id=2), replace(coded, id=3)
    served.register({"ann": member}, blind=["item-1"])
    for project in (alone, member):
        served.version(project)
        served.shortlists(project, "A text.")
        served.deliver(project.event("TASKS_CREATED", tasks=[task(1, "A text.")]), project.event("START_TRAINING"))
        served.label(project, sentences[100 * project.id :][:40])
    served.review()
    for project in (alone, member):
        assert served.client.delete(f"/api/models/{served.status(project).group}").status_code == 200
    assert stored() == before
