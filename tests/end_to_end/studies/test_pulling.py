from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from emolabel_backend.label_studio import gateway as gateway_module
from emolabel_backend.label_studio import sync
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.mirror import Mirror, project_uid
from emolabel_backend.state.sqlite import SqliteStore

PLAIN = """<View><Text name="s" value="$sentence"/>
<Choices name="feeling" toName="s"><Choice value="Happy" alias="h"/><Choice value="Sad" alias="s"/></Choices></View>"""


def test_later_pulls_follow_edits_and_deletions_and_flag_other_accounts(study, people, gateway, monkeypatch):
    monkeypatch.setattr(gateway_module, "TASKS_A_PAGE", 2)
    monkeypatch.setattr(sync, "_COMMIT_DELAY", pd.Timedelta(0))
    owner, intruder = people[:2]
    study.write([owner], texts=study.rows(6), setups=["no-pre"])
    (project,) = study.create()
    owner.label(project, 4)
    owner.label(project, 1, choose=lambda text: None)
    first = study.pull()
    assert [study.pulled[key] for key in ("on_server", "written", "skipped_or_empty")] == [5, 4, 1]

    overwritten, edited, deleted, kept = sorted(first["annotation_id"])
    for person, annotation in ((intruder, overwritten), (owner, edited)):
        person.gateway.request("PATCH", f"/api/annotations/{annotation}/", json={"result": owner.answer("fear")})
    last = list(gateway.tasks(project["id"]))[-1]["id"]
    intruder.gateway.request("POST", f"/api/tasks/{last}/annotations/", json={"result": owner.answer("joy")})
    second = study.pull().sort_values("annotation_id")
    assert second["label"].tolist()[:2] == ["fear", "fear"]
    assert second["annotator"].tolist() == [owner.email] * 4 + [intruder.email]
    assert second["flag"].tolist() == [
        *(f"overwritten by {intruder.email}", "", "", ""),
        f"wrong account: meant for {owner.email}",
    ]
    assert study.run("status")["annotators"][0]["flags"][-2:] == ["overwritten (1)", "wrong account (1)"]

    gateway.request("DELETE", f"/api/annotations/{deleted}/")
    assert sorted(study.pull()["annotation_id"])[:3] == [overwritten, edited, kept]
    mirror = Mirror(project_uid(project["id"], gateway.project(project["id"]).created_at))
    states = SqliteStore(Path(study.pulled["raw_copy"]).parent).keys(mirror.annotations)
    counts = Counter(int(key.partition("/")[0]) for key in states)
    assert [counts[each] for each in (overwritten, edited, deleted, kept)] == [2, 2, 1, 1]


def test_counts_that_differ_from_the_servers_write_nothing(study, people, monkeypatch):
    study.write(people[:1], texts=study.rows(2), setups=["no-pre"])
    people[0].label(study.create()[0])
    tasks = Gateway.tasks
    monkeypatch.setattr(Gateway, "tasks", lambda *arguments: list(tasks(*arguments))[1:])
    outcome = study.emolabel("pull", study.path, "-o", study.path.with_name("out.csv"))
    assert "counts 2 annotations" in outcome.err
    assert not study.path.with_name("out.csv").exists()


def test_projects_made_by_hand_share_items_by_text(emolabel, gateway, people, tmp_path):
    ids = []
    for person, sentences in zip(people, (["=Yay", "Boo"], ["Boo", "=Yay"]), strict=False):
        ids.append(gateway.create_project("By hand", PLAIN, maximum_annotations=2).id)
        gateway.import_tasks(ids[-1], [{"data": {"sentence": text, "shop": "north"}} for text in sentences])
        for task in gateway.tasks(ids[-1]):
            value = {"choices": ["s" if task["data"]["sentence"] == "Boo" else "h"]}
            result = [{"from_name": "feeling", "to_name": "s", "type": "choices", "value": value}]
            for author in (person, people[2]):
                author.gateway.request("POST", f"/api/tasks/{task['id']}/annotations/", json={"result": result})
    assert emolabel("pull", "--project", *ids, "-o", tmp_path / "out.csv").code == 0
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.groupby(["item", "text", "label"]).size().tolist() == [4, 4]
    assert set(table["text"] + table["label"]) == {"'=YayHappy", "BooSad"}
    assert set(table["annotator"]) == {person.email for person in people[:3]}
    assert set(table["setup"] + table["shop"]) == {"no-prenorth"}
    assert "has no project 987654" in emolabel("pull", "--project", 987654, "-o", tmp_path / "out.csv").err


def test_both_kinds_of_token(gateway, label_studio):
    legacy = Gateway(label_studio.url, gateway.request("GET", "/api/current-user/token")["token"])
    with pytest.raises(ValueError, match="did not accept the token"):
        Gateway(label_studio.url, "0" * 40).own_address()
    settings = gateway.request("GET", "/api/jwt/settings")
    gateway.request("POST", "/api/jwt/settings", json=settings | {"legacy_api_tokens_enabled": True})
    try:
        assert legacy.own_address() == gateway.own_address() == label_studio.email
    finally:
        gateway.request("POST", "/api/jwt/settings", json=settings)
