"""Following a study, and mending it after a drop-out or a dispute."""

from collections import Counter

import pandas as pd
import pytest


def test_status_and_a_drop_out(study, people, texts_in):
    study.write(people, texts=study.rows(8), seeds=study.rows(2, 50), setups=["no-pre"])
    projects = study.create()
    assert study.run("status")["hours_left"] is None
    people[0].label(projects[0], 3, seconds=10)
    people[0].label(projects[0], 1, choose=lambda text: None)
    people[1].label(projects[1], seconds=4)
    status = study.run("status")
    leaver, steady = status["annotators"][:2]
    assert [leaver[key] for key in ("done", "skipped", "left", "median_seconds")] == [3, 1, 4, 10]
    assert (steady["left"], steady["seed_accuracy"]) == (0, 1)
    assert status["hours_left"] == pytest.approx((4 * 10 + 16 * 4) / 3600)
    assert "11 done, 20 left" in study.emolabel("status", study.path).out
    assert study.run("status") == status
    study.write(seeds=[row | {"label": "neutral"} for row in study.rows(2, 50)])
    assert study.run("status")["annotators"][1]["seed_accuracy"] == 0

    study.run("redeal", "--from", people[0].email, "--dry-run")
    assert len(texts_in(projects[0])) == 8
    for _ in range(2):
        study.run("redeal", "--from", people[0].email.upper())
        assert len(texts_in(projects[0])) == 4
        held = [texts_in(projects[0])[:3], *map(texts_in, projects[1:])]
        assert all(len(texts) == len(set(texts)) for texts in held)
        counts = Counter(text for texts in held for text in texts)
        assert [counts[row["text"]] for row in study.rows(8)] == [3] * 8
    study.write(people[1:])
    assert study.run("create")["departed"] == [people[0].email]
    assert len(study.pull()) == 11


def test_a_dispute_gets_one_more_label_and_then_a_decision(study, people, gateway, texts_in):
    rows = study.rows(6)
    study.write(people[:3], texts=rows, setups=["no-pre"], labels_per_text=2, adjudicator=people[3].email)
    hard, answers = rows[0]["text"], iter(["joy", "fear", "sadness"])

    def choose(text):
        return next(answers) if text == hard else people[0].truth(text)

    for person, project in zip(people, study.create(), strict=False):
        person.label(project, choose=choose)
    (third,) = [each for each in study.run("redeal", "--disputed")["projects"] if each["added"]]
    assert texts_in(third)[4:] == [hard]
    assert not any(each["added"] for each in study.run("redeal", "--disputed")["projects"])
    next(person for person in people if person.email == third["annotator"]).label(third, 1, choose)

    (project,) = study.run("adjudicate")["projects"]
    assert [each["id"] for each in study.run("adjudicate")["projects"]] == [project["id"]]
    (task,) = people[3].label(project, choose=lambda text: "surprise")
    assert all(label in task["data"]["votes"] for label in ("joy", "fear", "sadness"))
    assert gateway.counts(project["id"]).tasks == 1
    output = study.path.with_name("consensus.csv")
    assert study.emolabel("consensus", study.path, "-o", output).code == 0
    decided = pd.read_csv(output).set_index("item").loc["row-0"]
    assert (decided["label"], decided["votes"], decided["origin"]) == ("surprise", 3, "shh")


def test_two_experts_make_seeds(study, people):
    rows = study.rows(5)
    study.write(people[:2], texts=[{"text": row["text"]} for row in rows], design="seeds")
    first, second = study.create()
    people[0].label(first)
    reviewed, dropped = rows[0]["text"], rows[1]["text"]
    people[1].label(second, choose=lambda text: "neutral" if text in (reviewed, dropped) else people[1].truth(text))
    (project,) = study.run("adjudicate", "--by", people[0].email)["projects"]
    people[0].label(project, choose=lambda text: "fear" if text == reviewed else None)
    study.pull("--seeds-out", study.path.with_name("made.csv"))
    seeds = pd.read_csv(study.path.with_name("made.csv")).set_index("text")["label"].to_dict()
    assert seeds == {reviewed: "fear", **{row["text"]: row["label"] for row in rows[2:]}}

    study.write(name=study.settings["name"] + "b", design="overlap", texts=study.rows(4, 50), seeds="made.csv")
    assert [each["seeds"] for each in study.run("create", "--dry-run")["projects"]] == [4, 4]


def test_training_gives_kappa_and_what_to_discuss(study, people):
    rows = [row for row in study.rows(28) if row["label"] in ("joy", "fear")]
    study.write(people[:2], texts=rows, scheme=["joy", "fear"], setups=["no-pre"], training_rounds=1)
    projects = study.create()
    people[0].label(projects[0])
    people[1].label(projects[2], 5)
    (slip,) = people[1].label(projects[2], 1, lambda text: "joy" if "terrified" in text else "fear")
    (training,) = study.run("status")["training"]
    assert training["fleiss_kappa"]["value"] == pytest.approx(23 / 35)
    assert [each["text"] for each in training["disagreements"]] == [slip["data"]["text"]]
    assert slip["data"]["text"] in study.emolabel("status", study.path).out
    assert study.pull().empty
    assert set(study.pull("--training")["setup"]) == {"training-1"}


def test_the_data_set_follows_the_managers_file_and_says_what_is_missing(study, people, texts_in):
    rows = study.rows(6)
    study.write(people[:3], texts=[*rows, rows[0] | {"id": "twin"}], setups=["no-pre"], labels_per_text=1)
    skipped = rows[4]["text"]
    for person, project in zip(people, study.create(), strict=False):
        person.label(project, choose=lambda text: None if text == skipped else people[0].truth(text))
    study.write(texts=[rows[0] | {"text": "Reworded"}, *rows[1:], rows[1] | {"id": "twin"}])
    assert "(id row-0)" in study.emolabel("create", study.path).err
    output = study.path.with_name("dataset.csv")
    said = study.emolabel("consensus", study.path, "-o", output).out
    assert pd.read_csv(output)[["item", "origin"]].to_numpy().tolist() == [[f"row-{n}", "shh"] for n in (0, 1, 2, 3, 5)]
    assert all(part in said for part in ("row-4)", "earlier text: twin", "no longer have: row-0"))

    study.write(texts=rows)
    assert study.run("status")["short"] == 1
    (project,) = [each for each in study.run("redeal", "--short")["projects"] if each["added"]]
    assert texts_in(project)[2:] == [skipped]
    assert study.run("status")["short"] == 0
    assert not any(each["added"] for each in study.run("redeal", "--short")["projects"])


def test_a_mistyped_address_is_corrected_in_the_file(study, people, texts_in):
    study.write(annotators=[people[0].email, "typo@exmaple.com"], texts=study.rows(4), setups=["no-pre"])
    study.create()
    study.write(people[:2])
    assert [len(texts_in(project)) for project in study.create()] == [4, 0, 4]
    assert [each["annotator"] for each in study.run("status")["annotators"]] == [each.email for each in people[:2]]


def test_what_the_manager_edits_in_label_studio_stays_until_the_study_file_changes(study, people, gateway):
    study.write(people[:1], texts=study.rows(2), setups=["no-pre"])
    (project,) = study.create()

    def instructions_after_create():
        study.create()
        return gateway.request("GET", f"/api/projects/{project['id']}/")["expert_instruction"]

    gateway.update_project(project["id"], expert_instruction="Edited by hand")
    assert instructions_after_create() == "Edited by hand"
    study.write(instructions="Mind <the> irony")
    assert "Mind &lt;the&gt; irony" in instructions_after_create()
