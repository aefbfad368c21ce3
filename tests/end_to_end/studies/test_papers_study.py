"""The paper's three-by-three study, from the study file to its two tables and its report."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect


def label_on_screen(page, project, texts, click):
    page.goto(project["url"])
    for text in texts:
        expect(page.locator(".emo-text")).to_have_text(text, timeout=60_000)
        click(text)
        with page.expect_response(lambda response: "/annotations" in response.url and response.status == 201):
            page.keyboard.press("Control+Enter")


def test_three_by_three(study, people, page_for, texts_in, new_page, monkeypatch):
    setups = ["pre-ml", "pre-we", "no-pre"]
    study.write(people[:3], texts=study.rows(21), train=study.rows(70, 100), design="latin-square", setups=setups)
    projects = study.create()
    assert [(each["annotator"], each["setup"]) for each in projects] == [
        (person.email, setups[(part - row) % 3]) for row, person in enumerate(people[:3]) for part in range(3)
    ]
    for project in projects:
        assert len(set(map(people[0].truth, texts_in(project)))) == 7

    page = page_for(people[0].account)

    def click(text):
        assert page.locator(".emo-pick label:visible").count() in (3, 4)  # Neutral is among the three, or after them.
        page.locator(f".emo-pick label:has(input[name={people[0].truth(text)}])").click()

    label_on_screen(page, projects[0], texts_in(projects[0]), click)
    for place, project in enumerate(projects[1:], start=1):
        choose = (lambda text: "neutral") if place == 7 else None
        people[place // 3].label(project, choose=choose, seconds=8 if project["setup"] == "no-pre" else 6)

    table = study.pull()
    assert table.groupby(["annotator", "setup"]).size().tolist() == [7] * 9
    assert (table.groupby(["text_set", "setup"]).size() == 7).all()
    assert ((table["shown"] == "") == (table["setup"] == "no-pre")).all()
    assert (table["suggested"].str.count(r"\|") == 2).all()
    assert (table["lead_time"] > 0).all()
    assert set(table["origin"]) == {"shh"}
    assert set(table["item"]) == {row["id"] for row in study.rows(21)}
    assert set(table["flag"]) == {""}

    effects = study.run("effects")
    assert effects == json.loads(study.emolabel("effects", study.path.with_name("out.csv"), "--json").out)
    kappa, seconds = (effects[name] for name in ("kappa", "median_seconds"))
    assert kappa[people[0].email] == pytest.approx(dict.fromkeys(setups, 1.0))
    assert kappa[people[2].email]["no-pre"] < 0
    assert seconds[people[1].email] == {"pre-ml": 6, "pre-we": 6, "no-pre": 8}

    report = study.path.with_name("report.html")
    assert study.emolabel("report", study.path, "--pseudonyms", "-o", report).code == 0
    key = dict(pd.read_csv(key_file := report.with_name("pseudonym-key.csv")).to_numpy())
    page = new_page()
    page.set_content(report.read_text(encoding="utf-8"))
    words, alpha = page.inner_text("body"), study.run("agreement")["krippendorff_alpha"]["value"]
    assert f"alpha is {alpha:.2f}" in page.inner_text("#verdict")
    assert "It is too early" not in page.inner_text("#verdict")
    assert "A total of 21 items were labelled by 3 annotators, giving 63 annotations" in words
    assert "3 setups, varied in a Latin square" in words
    assert f"{key[people[1].email]}\t6.0\t6.0\t8.0" in words
    assert "@" not in page.inner_html("main")
    # The pseudonyms are the study's own, so they need neither the key nor this user's secret.
    key_file.unlink()
    monkeypatch.setenv("XDG_DATA_HOME", str(report.with_name("someone-else")))
    assert study.emolabel("report", study.path, "--pseudonyms", "-o", report).code == 0
    assert dict(pd.read_csv(key_file).to_numpy()) == key


def test_on_the_wheel_the_browser_learns_nothing_of_seeds_gold_or_blind_items(
    study, people, page_for, gateway, texts_in
):
    rows = [{**row, "label": "ecstasy", "before": "Earlier words."} for row in study.rows(6)]
    settings = {"scheme": "plutchik-wheel", "blind": 0.5, "context_column": "before"}
    study.write(people[:1], texts=rows[:4], seeds=rows[4:], **settings)
    (project,) = study.create()
    page, responses = page_for(people[0].account), []
    page.on("requestfinished", lambda request: responses.append(request.response()))

    def click(text):
        expect(page.locator(".emo-context")).to_have_text("Earlier words.")
        box = page.locator(".emo-name", has_text="grief").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    label_on_screen(page, project, texts_in(project), click)
    table = study.pull().set_index("text")
    assert set(table["label"]) == {"grief"}
    assert sorted(table["seed"]) == [""] * 4 + ["ecstasy"] * 2
    assert (table["suggested"] != "").all()

    bodies = {
        response: response.text()
        for response in list(responses)
        if "/api/" in response.url and "json" in response.headers.get("content-type", "")
    }
    for word in ("row-", "shh", '"seed', '"gold', '"blind'):
        assert not any(word in body for body in bodies.values())
    streamed = [json.loads(body) for response, body in bodies.items() if "next_task" in response.url and response.ok]
    assert {task["data"]["text"] for task in streamed} == set(table.index)
    for task in streamed:
        assert (sorted(task["data"]), task["meta"]) == (["context", "item", "text"], {})
        assert bool(task["predictions"]) == (table["setup"][task["data"]["text"]] != "no-pre")
        assert "ecstasy" not in json.dumps(task | {"predictions": None})
    assert gateway.counts(project["id"]).predictions == 3
