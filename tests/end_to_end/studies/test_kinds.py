"""A live study of each kind of answer, from its file to its data set."""

import json

import httpx
import pandas as pd
import pytest

from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import running_backend
from emolabel_backend.studies.client import BackendClient

EMOTIONS = ["anger", "fear", "joy"]
KINDS = {
    "several": ({"scheme": EMOTIONS}, ["anger|fear", "neutral", "joy", "fear|joy"]),
    "intensities": ({"scheme": EMOTIONS}, ["anger=3|fear=1", "neutral", "joy=2", "fear=3|joy=1"]),
    "ratings": ({"scales": {"Valenz": "1-5", "arousal": "0-4"}}, [f"Valenz={n + 1}|arousal={n}" for n in (0, 1, 3, 4)]),
}


def result(cell):
    """What our screens store for an answer."""
    if cell == "neutral":
        chosen = {"no_emotion": ["neutral"]}
    elif "=" in cell:
        levels = dict(part.split("=") for part in cell.split("|"))
        chosen = {name: [levels.get(name, "0")] for name in (levels if "Valenz" in levels else EMOTIONS)}
    else:
        chosen = {"emotion": cell.split("|")}
    return [
        {"from_name": name, "to_name": "text", "type": "choices", "value": {"choices": choices}}
        for name, choices in chosen.items()
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_from_the_study_file_to_the_data_set(kind, study, people, gateway, backend_url):
    settings, cells = KINDS[kind]
    rows = [row | {"label": cells[number % 4]} for number, row in enumerate(study.rows(14))]
    truth = {row["text"]: row["label"] for row in rows}
    hard = rows[0]["text"]
    study.write(
        people[:2],
        texts=[{"id": row["id"], "text": row["text"], "rating_count": "7"} for row in rows[:8]],
        seeds=rows[8:12],
        training_texts=rows[12:],
        training_rounds=1,
        blind=0.25,
        answer=kind,
        question="Was fühlt die Person?",
        words={"score": "Punkte", "out_of": "von {}"},
        backend=backend_url,
        **settings,
    )
    created = study.run("create")
    practice, first, other_practice, second = created["projects"]
    assert "Was fühlt die Person?" in gateway.project(first["id"]).label_config

    def answer(person, project, choose=truth.get):
        person.answer = result
        try:
            return person.label(project, choose=choose)
        finally:
            del person.answer

    answer(people[0], practice)
    answer(people[1], other_practice, lambda text: cells[3])
    (training,) = study.run("status")["training"]
    assert sorted(each["gold"] for each in training["disagreements"]) == sorted(cells[:2])

    tasks = answer(people[0], first)
    answer(people[1], second, lambda text: cells[3] if text == hard else truth[text])
    with_shortlist = sum(any(each["result"] for each in task["predictions"]) for task in tasks)
    assert with_shortlist == (0 if kind == "ratings" else 9)
    status = study.run("status")
    assert [(each["done"], each["seed_accuracy"]) for each in status["annotators"]] == [(12, 1), (12, 1)]
    assert status["agreement"]["value"] > 0.6

    (decisions,) = study.run("adjudicate", "--by", people[2].email)["projects"]
    (task,) = answer(people[2], decisions, lambda text: cells[2])
    assert task["data"]["text"] == hard
    pulled = study.pull()
    assert len(pulled) == 25
    assert ("label" in pulled, "rating_count" in pulled) == (kind == "several",) * 2
    data_sets = [study.path.with_name(name) for name in ("from-study.csv", "from-file.csv")]
    for source, output in zip((study.path, study.path.with_name("out.csv")), data_sets, strict=True):
        assert study.emolabel("consensus", source, "-o", output).code == 0
        labels = pd.read_csv(output).set_index("text")["label"]
        assert labels.to_dict() == {row["text"]: row["label"] for row in rows[:12]} | {hard: cells[2]}
    assert study.emolabel("effects", study.path).code == 0

    wait_for(lambda: not BackendClient(backend_url).model(status["model"]["group"]).pending)
    assert not [note for note in study.run("status")["model"]["notes"] if "failed" in note]
    panel = gateway.project(first["id"]).label_config.partition(backend_url)[2].partition("?")[0]
    assert all(words in httpx.get(backend_url + panel).text for words in ("Punkte", "12 von 12"))
    for page in (created["manager_page"], created["manager_page"] + "/report", *created["pages"].values()):
        assert httpx.get(page, timeout=60).status_code == 200

    study.write(answer="one", scales=None, scheme=EMOTIONS)
    assert "answer: it was" in study.emolabel("status", study.path).err


def test_texts_by_address_come_from_label_studios_storage_alone(emolabel, gateway, label_studio, people, tmp_path):
    choices = "".join(f'<Choice value="{name}"/>' for name in EMOTIONS)
    config = (
        f'<View><Text name="t" value="$url" valueType="url"/><Choices name="e" toName="t">{choices}</Choices></View>'
    )
    project = gateway.create_project("By address", config)
    upload = httpx.post(
        f"{gateway.url}/api/projects/{project.id}/import?commit_to_project=false",
        files={"a.txt": ("a.txt", b"I am terrified of the dark cellar.")},
        headers=gateway.client.get_auth_headers(),
    )
    stored = gateway.request("GET", f"/api/import/file-upload/{upload.json()['file_upload_ids'][0]}")["file"]
    own = {"data": {"url": "/data/" + stored.removeprefix("/data/")}}
    gateway.import_tasks(project.id, [own])
    tasks = [own, {"data": {"url": "/data/upload/../../api/users"}}]
    request = {"project": f"{project.id}.{int(project.created_at.timestamp())}", "tasks": tasks}

    with running_backend(tmp_path / "state", settings={"LABEL_STUDIO_URL": "", "LABEL_STUDIO_API_KEY": ""}) as backend:
        assert "texts by address" in emolabel("connect", project.id, "--backend", backend.url).err
    token = {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}
    with running_backend(tmp_path / "state", settings=token) as backend:
        assert "→ fear" in emolabel("connect", project.id, "--backend", backend.url).out
        own, other = httpx.post(f"{backend.url}/predict", json=request, timeout=60).json()["results"]
        assert (own["result"][0]["value"], other["result"]) == ({"choices": ["fear"]}, [])
        notes = json.loads(emolabel("model", project.id, "--backend", backend.url, "--json").out)["notes"]
        assert "stores itself are read" in notes[0]
