import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models import find_consensus, measure_agreement, measure_effects, write_release
from emolabel_models.release.splits import SPLITS, assign_splits
from emolabel_models.studies.study_file import read_study

PEOPLE = ["ana.ruiz@example.org", "A3K9TQ7ZWLM2", "Bo Lindqvist"]
ANSWERS = {
    "one": lambda level: {"label": np.array(["joy", "fear", "anger"])[level]},
    "several": lambda level: {"label": np.array(["joy", "anger|fear", "fear"])[level]},
    "intensities": lambda level: {"anger": level, "fear": (level == 1) * 3},
    "ratings": lambda level: {"valence": level * 3 + 1, "arousal": 7 - level},
}
EXPORTS = Path(__file__).parents[1] / "votes" / "exports"


def sentences(count, seed=0):
    random = np.random.default_rng(seed)
    return [" ".join("".join(word) for word in text) for text in random.choice(list("abcdefghiklmno"), (count, 9, 5))]


def votes(kind="one", count=200):
    random = np.random.default_rng(0)
    item = np.repeat(np.arange(count), 3)
    truth = np.array([0] * 6 + [1] * 3 + [2])[item % 10]
    level = np.where(random.random(len(item)) < 0.9, truth, random.integers(3, size=len(item)))
    table = pd.DataFrame({"item": [f"{each:04}" for each in item], "annotator": PEOPLE * count, **ANSWERS[kind](level)})
    return table.assign(text=np.array(sentences(count))[item])


def read(folder, name):
    return pd.read_csv(folder / f"{name}.csv", dtype={"item": str}, keep_default_na=False, na_values=[""])


def corpus(folder):
    return pd.concat([read(folder, split).assign(split=split) for split in SPLITS], ignore_index=True)


def everything_in(folder):
    return {path.name: path.read_text() for path in folder.rglob("*")}


def model_labels(table):
    """What `emolabel label` writes: the people's items, the model's with a near copy of each of twenty, and a blank."""
    people = find_consensus(table).items[["item", "text", "label", "confidence"]].assign(decided_by="people")
    texts = [*(people["text"][:20] + " again"), *sentences(30, seed=1), "Not sure"]
    model = pd.DataFrame({"item": [f"m{n}" for n in range(51)], "text": texts, "label": "joy", "confidence": 0.97})
    model = model.assign(decided_by="model")
    model.loc[50, ["label", "decided_by"]] = ""
    return pd.concat([people, model]).rename(columns={"item": "id"}).assign(team="billing")


@pytest.mark.parametrize("kind", ANSWERS)
def test_each_kind_is_split_evenly_with_its_final_and_soft_labels(kind, tmp_path):
    table = votes(kind)
    made = write_release(table, tmp_path / "out")
    items, final = corpus(tmp_path / "out").set_index("item"), find_consensus(table).items.set_index("item")
    assert made.sizes == pytest.approx({"train": 140, "dev": 20, "test": 40}, abs=1)
    assert items["label"].to_dict() == final["label"].to_dict()
    counts = pd.crosstab(items["label"], items["split"])[list(SPLITS)]
    assert np.abs(counts - np.outer(counts.sum(axis=1), [0.7, 0.1, 0.2])).max(axis=None) < 2
    answers = read(tmp_path / "out", "answers")
    assert measure_agreement(tmp_path / "out" / "answers.csv").headline[1] == pytest.approx(
        measure_agreement(table).headline[1].value
    )
    assert (answers["split"] == answers["item"].map(items["split"])).all()
    if kind in ("one", "several"):
        shares = answers["label"].str.contains("fear").groupby(answers["item"]).mean()
        assert items["fear_share"].to_dict() == pytest.approx(shares.to_dict(), abs=1e-4)
    else:
        name = table.columns[2]
        assert items[f"{name}_mean"].to_dict() == pytest.approx(table.groupby("item")[name].mean().to_dict(), abs=1e-4)


def test_each_run_gives_the_same_folder_whatever_the_order_of_the_rows(tmp_path):
    table = votes()
    write_release(table, tmp_path / "out")
    first = everything_in(tmp_path / "out")
    write_release(table.sample(frac=1, random_state=0), tmp_path / "out")
    assert everything_in(tmp_path / "out") == first


def test_near_copies_and_the_turns_of_a_dialogue_share_a_split(tmp_path):
    table = votes()
    copies = table.assign(item="c" + table["item"], text=table["text"].str.upper().str[3:] + "!", label="fear")
    split = write_release(pd.concat([table, copies]), tmp_path / "copies").items.set_index("item")["split"]
    assert split[table["item"]].tolist() == split[copies["item"]].tolist() and split.nunique() == 3
    task = table["item"].str[:3]
    turns = write_release(table.assign(item=task + "#" + table["item"].str[3], task_id=task), tmp_path / "turns").items
    assert turns.groupby(turns["item"].str.partition("#")[0])["split"].nunique().max() == 1 < turns["split"].nunique()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 40)), min_size=1, max_size=80), st.integers(0, 5))
def test_families_stay_whole_and_a_share_of_0_gets_nothing(rows, forced):
    stratum, family = np.array(rows).T
    split = assign_splits(stratum, family, family < forced, (0.5, 0, 0.5))
    assert pd.Series(split).groupby(family).nunique().max() == 1 and 1 not in split and not split[family < forced].any()


@pytest.mark.parametrize("form", ["beside the votes", "alone", "among the votes"])
def test_a_models_labels_are_marked_and_stay_in_train_with_their_near_copies(form, tmp_path):
    table = votes()
    labels = model_labels(table)
    labels.to_csv(tmp_path / "labelled.csv", index=False)
    among = labels[labels["decided_by"] == "model"].rename(columns={"id": "item"}).assign(annotator="gpt")
    sources = {"alone": tmp_path / "labelled.csv", "among the votes": pd.concat([table, among])}
    made = write_release(sources.get(form, [table, tmp_path / "labelled.csv"]), tmp_path / "out", columns="team")
    items = corpus(tmp_path / "out").set_index("item")
    by_model = items[items["decided_by"] == "model"]
    assert len(items) == 250 and len(by_model) == 50 and (by_model["team"] == "billing").all()
    assert set(items["split"][[*by_model.index, *table["item"][:60]]]) == {"train"}
    assert (made.sizes["dev"], made.sizes["test"]) == pytest.approx((20, 40), abs=1)
    assert "A model decided 50 labels" in (tmp_path / "out" / "README.md").read_text()
    if form != "alone":
        assert by_model["joy_share"].isna().all() and read(tmp_path / "out", "answers")["rater"].nunique() == 3


def test_datasets_opens_the_folder_and_gets_every_cell_as_it_is(oracle, tmp_path):
    folders = {kind: tmp_path / kind for kind in ANSWERS}
    for kind, folder in folders.items():
        table = votes(kind, 40).assign(sampled=lambda rows: rows["item"] < "0020")
        table["text"] = table["text"].mask(table["item"] == "0007", "NA").mask(table["item"] == "0008", 'Two\n"lines"')
        source = [table, model_labels(table)] if kind == "several" else table
        write_release(source, folder, split="80/0/20" if kind == "ratings" else "70/10/20")
    code = """
import os
os.environ.update(HF_HUB_OFFLINE="1", HF_HOME=given["cache"])
import datasets
result = {
    kind: {name: split.to_list() for name, split in datasets.load_dataset(folder).items()}
    | {"answers": len(datasets.load_dataset(folder, "answers")["train"])}
    for kind, folder in given["folders"].items()
}"""
    loaded = oracle(code, {"cache": str(tmp_path / "hub"), "folders": {k: str(v) for k, v in folders.items()}})
    for kind, splits in loaded.items():
        assert splits.pop("answers") == 120
        assert list(splits) == (["train", "test"] if kind == "ratings" else ["train", "validation", "test"])
        rows = {row["item"]: row for split in splits.values() for row in split}
        assert (rows["0007"]["text"], rows["0008"]["text"], rows["0008"]["sampled"]) == ("NA", 'Two\n"lines"', True)
        assert {item: row["label"] for item, row in rows.items()} == dict(
            corpus(folders[kind])[["item", "label"]].values
        )


def test_nothing_in_the_folder_identifies_anyone(tmp_path):
    table = votes(count=60)
    item = table["item"].astype(int)
    said = {
        1: "Mail kim@example.net",
        2: "Call +1 555 010 4477",
        3: "See https://example.net/t/9",
        4: "A3K9TQ7ZWLM2 sucks",
    }
    table = table.assign(
        item=table["item"].mask(item == 5, "A3K9TQ7ZWLM2-5").mask(item == 6, "kim@example.net"),
        text=table["text"] + " " + item.map(said).fillna(""),
        created_at="2026-03-04T10:11:12Z",
        updated_by="lead@example.org",
        task_id=item + 77000,
        AssignmentId="3XM0HYN6NKZ",
        customer="Kim Okafor",
        setup=np.where(table.index % 2, "/home/ana.ruiz/model", "no-pre"),
        suggested="joy|fear",
        lead_time=4.25,
    )
    table.to_csv(tmp_path / "votes-of-ana.ruiz.csv", index=False)
    settings = {
        "name": "Pilot for lead@example.org",
        "texts": "votes-of-ana.ruiz.csv",
        "annotators": ["ana.ruiz@example.org", "cy.tan@example.org"],
        "scheme": {"joy": "As on www.example.org/joy", "fear": "Afraid | <b>scared</b>", "anger": "Cross"},
        "instructions": "Read twice.\nAsk Bo Lindqvist or cy.tan (555-010-4477) by 2026-03-09 17:00: https://example.org/j/k",
        "backend": "http://labels.example.org:9090",
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    made = write_release(
        tmp_path / "votes-of-ana.ruiz.csv",
        tmp_path / "out",
        study=read_study(tmp_path / "study.yaml"),
        key=tmp_path / "key.csv",
    )
    files = everything_in(tmp_path / "out")
    leak = r"@|://|www|example|ruiz|lindqvist|cy\.tan|A3K9|3XM0|okafor|2026|10:11|555.010|\b770\d\d\b|/home|4\.25|(?<!\\)<b>"
    assert {name: re.findall(f"(?i){leak}", text) for name, text in files.items()} == {name: [] for name in files}
    assert len(files) == 5 and "> Read twice." in files["README.md"] and "overlap design" in files["README.md"]
    assert "on screen for 50% of the answers" in files["README.md"] and "model's first label" in files["README.md"]
    assert made.contacts[["item", "kind"]][:3].to_numpy().tolist() == [
        ["0001", "e-mail address"],
        ["0002", "phone number"],
        ["0003", "link"],
    ]
    # The two keys lead back to the votes.
    answers = read(tmp_path / "out", "answers").merge(read(tmp_path, "out-item-key"), on="item")
    answers = answers.merge(read(tmp_path, "key"), left_on="rater", right_on="pseudonym")
    assert {*map(tuple, answers[["source_item", "annotator", "label"]].values)} == {
        *map(tuple, table[["item", "annotator", "label"]].values)
    }


def test_the_card_has_agreement_what_was_set_aside_and_gaps(tmp_path):
    table = votes().assign(setup=lambda rows: np.where(rows["item"] < "0010", "training-1", "no-pre"))
    table.loc[100, "label"] = ""
    write_release(table, tmp_path / "out", title="Moods: #1")
    card, alpha = (tmp_path / "out" / "README.md").read_text(), measure_agreement(table[30:]).krippendorff_alpha
    assert yaml.safe_load(card.split("---\n")[1])["pretty_name"] == "Moods: #1" and len(corpus(tmp_path / "out")) == 190
    assert f"| {alpha:.3f} | {alpha.low:.3f} to {alpha.high:.3f} | 190 |" in card
    for part in ("1 row: empty answer", "30 rows: from training rounds", "Licence: **[More Information Needed]**"):
        assert part in card


def test_own_columns_and_contacts_are_there_only_when_asked_for(tmp_path):
    table = votes(count=20).assign(topic="bills", split="old", mood=range(60), text=lambda rows: rows["text"] + " @kim")
    assert "topic" not in write_release(table, tmp_path / "out").items
    made = write_release(table, tmp_path / "out", columns=["topic", "split"], keep_contacts=True)
    items = corpus(tmp_path / "out")
    assert items["text"].str.endswith("@kim").all() and len(made.contacts) == 20 and "as they were" in repr(made)
    assert (items["topic"] == "bills").all() and (items["data_split"] == "old").all()
    for column in ("annotator", "mood"):
        with pytest.raises(EmoLabelError, match=f"{column} is no column.*topic, split"):
            write_release(table, tmp_path / "out", columns=column)


def test_nothing_of_the_users_is_lost_or_shared_by_mistake(tmp_path):
    table, folder = votes(count=20), tmp_path / "out"
    with pytest.raises(EmoLabelError, match="would be shared"):
        write_release(table, folder, key=folder / "key.csv")
    write_release(table, folder)
    (folder / "README.md").write_text((folder / "README.md").read_text().replace("Licence: ", "Licence: CC0"))
    before = everything_in(folder)
    with pytest.raises(EmoLabelError, match="your own words"):
        write_release(table, folder, split="80/10/10")
    table.to_csv(tmp_path / "train.csv")
    with pytest.raises(EmoLabelError, match="no part of a release"):
        write_release(table, tmp_path)
    assert everything_in(folder) == before


@pytest.mark.parametrize("split", ["70/30", "70/20/20", "a/b/c", "110/-10/0", "nan/0/0", "", None])
def test_a_wrong_split_is_refused(split, tmp_path):
    with pytest.raises(EmoLabelError, match='split="70/10/20"'):
        write_release(votes(count=5), tmp_path / "out", split=split)


@pytest.mark.parametrize("name", ["plain-choices.json", "several.csv", "stars.json", "regions.json"])
def test_the_command_releases_an_export(name, emolabel, tmp_path):
    outcome = emolabel("release", EXPORTS / name, "-o", tmp_path / "out", "--split", "50/25/25", "--json")
    sizes = json.loads(outcome.out)
    assert (
        sum(sizes[split] for split in SPLITS)
        == len(find_consensus(EXPORTS / name).items)
        == len(corpus(tmp_path / "out"))
    )
    assert (tmp_path / "pseudonym-key.csv").exists() and "pseudonym-key.csv" in outcome.err


def test_the_command_lists_contacts(emolabel, tmp_path):
    votes(count=9).assign(text=lambda rows: rows["text"].mask(rows["item"] == "0004", "I am kim@example.net")).to_csv(
        tmp_path / "votes.csv", index=False
    )
    outcome = emolabel("release", tmp_path / "votes.csv", "-o", tmp_path / "out")
    assert re.search(r"0004.*e-mail address.*kim@example\.net", outcome.out) and "--keep-contacts" in outcome.out


def test_a_text_that_came_back_with_its_guarding_apostrophe_is_released_once(tmp_path):
    table = votes().assign(text=lambda rows: "- " + rows["text"])
    labels = model_labels(table)
    returned = table.assign(text="'" + table["text"], item="task-" + table["item"])
    assert len(write_release([returned, labels], tmp_path / "out").items) == 250


def test_finished_labels_as_a_spreadsheet_saves_them(tmp_path):
    labels = model_labels(votes()).assign(confidence=0.75)
    labels.rename(columns=lambda name: name.replace("_", " ").title()).to_csv(
        tmp_path / "labelled.csv", sep=";", decimal=",", index=False
    )
    by_model = write_release([votes(), tmp_path / "labelled.csv"], tmp_path / "out").items.query(
        "decided_by == 'model'"
    )
    assert len(by_model) == 50 and set(by_model["split"]) == {"train"} and set(by_model["confidence"]) == {0.75}


def test_the_card_allows_for_training_as_the_report_does(tmp_path):
    table, random = votes(), np.random.default_rng(0)
    setup = np.where(table["item"] < "0040", "training-1", random.choice(["default", "no-pre"], len(table)))
    table = table.assign(setup=setup, lead_time=random.uniform(5, 20, len(table)) - 3 * (setup == "default"))
    write_release(table, tmp_path / "out")
    (finding,) = measure_effects(table).time_findings()
    card = (tmp_path / "out" / "README.md").read_text()
    assert all(figure in card for figure in re.findall(r"\d+\.\d", finding))
