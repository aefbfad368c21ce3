import csv
import json
from pathlib import Path

import pandas as pd
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme
from emolabel_models import annotations_from_tasks, read_annotations

EXPORTS = Path(__file__).parent / "exports"
EKMAN = Question.parse(Question.for_scheme(get_scheme("ekman")).render())
VOTE = ["item", "annotator", "label"]


def choice(*labels, control="emotion"):
    return {"from_name": control, "to_name": "text", "type": "choices", "value": {"choices": list(labels)}}


def task(number, *results, data=None, key="annotations", **fields):
    annotations = [
        {"id": 10 * number + place, "completed_by": place, "result": result, **fields}
        for place, result in enumerate(results, start=1)
    ]
    return {"id": number, "data": data or {"text": f"Text number {number}"}, key: annotations}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="export.json"):
        path = tmp_path / name
        if name.endswith(".json"):
            path.write_text(json.dumps(content))
        else:
            separator = "\t" if name.endswith(".tsv") else ","
            pd.DataFrame(content).sort_index(axis=1).to_csv(
                path, sep=separator, index=False, quoting=csv.QUOTE_NONNUMERIC
            )
        return path

    return save


def flat(number, annotator, data=None, **answers):
    return {**(data or {"text": f"Text number {number}"}), "id": number, **answers} | {
        "annotator": annotator,
        "annotation_id": 10 * number + (annotator if isinstance(annotator, int) else 0),
    }


def test_every_format_of_one_project_gives_one_table(saved):
    as_tsv = saved(pd.read_csv(EXPORTS / "plain-choices.csv"), "export.tsv")
    paths = [*EXPORTS.glob("plain-choices.*"), as_tsv]
    columns = [*VOTE, "text", "lead_time", "created_at"]
    tables = [read_annotations(path)[columns].sort_values(VOTE).to_numpy().tolist() for path in paths]
    assert len(tables) == 4
    assert len(tables[0]) == 41
    assert all(table == tables[0] for table in tables)


def test_every_row_is_accounted_for():
    tally = read_annotations(EXPORTS / "plain-choices.json").attrs["tally"]
    assert (tally.read, tally.used) == (44, 41)
    assert tally.set_aside == {"skipped": 1, "empty answer": 1, "replaced by a later answer": 1}


def test_the_account_survives_a_second_reading_but_not_a_filter():
    table = read_annotations(EXPORTS / "plain-choices.json")
    assert read_annotations(table).attrs["tally"] == table.attrs["tally"]
    assert read_annotations(table.head(5)).attrs["tally"].read == 5


def test_the_tables_attrs_can_be_saved_with_it():
    attrs = read_annotations(EXPORTS / "plain-choices.json", scheme="ekman").attrs
    assert json.loads(json.dumps(attrs))["tally"][0] == 44


def test_no_tasks_give_an_empty_table():
    assert annotations_from_tasks([])[VOTE].empty


def test_a_shortlist_is_read_as_what_was_shown_and_not_as_the_answer():
    row = read_annotations(EXPORTS / "shortlist.json").iloc[2]
    assert (row["label"], row["shown"], row["opened_other"]) == ("disgust", "neutral|surprise|anger", True)


def test_a_cleared_shortlist_is_recovered_from_the_prediction():
    prediction = {"result": [choice("joy", control="rank1"), choice("fear", control="rank2")]}
    assert annotations_from_tasks([task(1, [choice("fear")], prediction=prediction)])["shown"][0] == "joy|fear"


@pytest.mark.parametrize("name", ["export.json", "export.csv"])
def test_flat_exports_of_a_shortlist(saved, name):
    rows = [flat(1, 1, rank1="joy", rank2="fear", more="Other", emotion="anger"), flat(1, 2, emotion="joy")]
    table = read_annotations(saved(rows, name))
    assert table[["label", "shown", "opened_other"]].to_numpy().tolist() == [
        ["anger", "joy|fear", True],
        ["joy", "", False],
    ]


def test_a_skip_with_a_result_is_still_no_label(saved):
    tasks = [task(1, [choice("joy")], was_cancelled=True), task(2, [choice("fear")])]
    assert read_annotations(saved(tasks))["label"].tolist() == ["fear"]


def test_old_exports_and_unlabelled_tasks(saved):
    tasks = [task(1), task(2, [choice("joy")], key="completions")]
    assert read_annotations(saved(tasks))[VOTE].to_numpy().tolist() == [["2", "1", "joy"]]


@pytest.mark.parametrize("who", ["ana@example.com", {"id": 7, "email": "ana@example.com"}])
@pytest.mark.parametrize("name", ["tasks.json", "min.json", "export.csv"])
def test_an_annotator_is_an_address_or_an_object(saved, who, name):
    content = task(1, [choice("joy")], completed_by=who) if name == "tasks.json" else flat(1, who, emotion="joy")
    assert read_annotations(saved([content], name))["annotator"].tolist() == ["ana@example.com"]


def test_several_choices_are_one_set_in_every_format(saved):
    cell = {"choices": ["joy", "fear"]}
    paths = [
        saved([task(1, [choice("joy", "fear")], [choice("joy")])]),
        saved([flat(1, 1, emotion=cell), flat(1, 2, emotion="joy")], "min.json"),
        saved([flat(1, 1, emotion=json.dumps(cell)), flat(1, 2, emotion="joy")], "export.csv"),
    ]
    assert [read_annotations(path)["label"].tolist() for path in paths] == [["fear|joy", "joy"]] * 3


@pytest.mark.parametrize("name", ["tasks.json", "min.json", "export.csv"])
def test_several_questions_are_listed_and_one_can_be_named(saved, name):
    answers = [{"emotion": "joy", "topic": "work"}, {"emotion": "fear", "topic": "home"}]
    results = [[choice(label, control=control) for control, label in each.items()] for each in answers]
    rows = [flat(1, place, **each) for place, each in enumerate(answers, start=1)]
    path = saved([task(1, *results)] if name == "tasks.json" else rows, name)
    with pytest.raises(EmoLabelError, match=r"emotion, topic.*question="):
        read_annotations(path)
    assert read_annotations(path, question="topic")["label"].tolist() == ["work", "home"]
    with pytest.raises(EmoLabelError, match=r"'mood'.*emotion"):
        read_annotations(path, question="mood")


def test_data_fields_are_no_questions_and_stay_as_the_users_columns(saved):
    data = {"text": "At last it came", "source": "forum", "_data_emotion": "anger"}
    table = read_annotations(
        saved(
            [flat(1, 1, data, emotion="joy"), flat(1, 2, data, emotion="fear"), flat(1, 3, data, emotion="")],
            "export.csv",
        )
    )
    assert table[["label", "source", "data_emotion"]].to_numpy().tolist() == [
        ["joy", "forum", "anger"],
        ["fear", "forum", "anger"],
    ]


def test_json_min_is_refused_where_data_could_pass_for_an_answer(saved):
    data = {"text": "At last it came", "emotion": "anger"}
    path = saved([flat(1, 1, data, emotion="joy"), flat(1, 2, data)])
    with pytest.raises(EmoLabelError, match="Export JSON or CSV"):
        read_annotations(path)


def test_a_data_field_never_replaces_a_column_of_ours():
    data = {"$undefined$": "At last", "label": "anger", "annotator": "x", "emotion": "fear", "gold": "joy"}
    row = annotations_from_tasks([task(1, [choice("joy")], data=data)]).iloc[0]
    assert row[["text", "label", "data_label", "data_emotion", "gold"]].tolist() == [
        "At last",
        "joy",
        "anger",
        "fear",
        "joy",
    ]


def test_an_item_field_is_the_item_only_where_it_identifies_the_text():
    def items(*fields):
        tasks = [
            task(place, [choice("joy")], data={"text": f"Text {place}", "item": field})
            for place, field in enumerate(fields)
        ]
        return annotations_from_tasks(tasks)["item"].tolist()

    assert items("a", "b") == ["a", "b"]
    assert items("shoes", "shoes") == ["0", "1"]


@pytest.mark.parametrize("name", ["export.json", "export.csv"])
@pytest.mark.parametrize(("by_hand", "item"), [({}, "task-3"), ({"item": "a"}, "task-3"), ({"item": "c"}, "c")])
def test_a_task_imported_by_hand_leaves_the_other_items_their_names(saved, name, by_hand, item):
    data = enumerate([{"text": "One", "item": "a"}, {"text": "Two", "item": "3"}, {"text": "Three", **by_hand}], 1)
    rows = [task(n, [choice("joy")], data=own) if "json" in name else flat(n, 1, own, emotion="joy") for n, own in data]
    assert read_annotations(saved(rows, name))["item"].tolist() == ["a", "3", item]


@pytest.mark.parametrize("field", ["seed", "gold"])
def test_a_tasks_own_seed_or_gold_field_gives_no_labels(field):
    tasks = [task(1, [choice("joy")], data={"text": "At last", field: 42})]
    for table in (annotations_from_tasks(tasks), annotations_from_tasks(tasks, EKMAN), read_annotations(tasks)):
        assert field not in table
        assert table[f"data_{field}"].tolist() == ["42"]


def test_a_renamed_control_and_an_added_label_are_told():
    tasks = [task(1, [choice("joy", control="feeling")], [choice("joy", "hope")], [choice("work", control="topic")])]
    table = annotations_from_tasks(tasks, EKMAN)
    assert table["label"].tolist() == ["", "joy|hope", ""]
    told = str(read_annotations(table).attrs["tally"])
    assert "1 annotation are under the control feeling" in told
    assert "labels that the question lacks: hope." in told


def test_a_control_renamed_halfway_through_an_export_is_told(saved):
    old = saved([task(1, [choice("joy")], [choice("joy", control="feeling")], [choice("work", control="topic")])])
    other = saved([task(2, [choice("fear")])], "other.json")
    told = str(read_annotations([old, other], question="emotion").attrs["tally"])
    assert "1 annotation are under the control feeling" in told


def test_tasks_with_ever_new_fields_are_refused():
    with pytest.raises(EmoLabelError, match="limit is 2,000"):
        annotations_from_tasks(task(n, [choice("joy")], data={f"field {n}": 1}) for n in range(2001))


def test_a_parsed_config_turns_aliases_into_labels():
    question = Question.parse(
        '<View><Text name="t" value="$body"/><Choices name="emotion" toName="t">'
        '<Choice value="Joy" alias="J"/><Choice value="Fear" alias="F"/></Choices></View>'
    )
    row = annotations_from_tasks([task(1, [choice("F")], data={"body": "Oh"})], question).iloc[0]
    assert (row["label"], row["text"]) == ("Fear", "Oh")


def test_projects_of_one_person_each_are_joined_by_text(saved):
    def project(name, person, *tasks):
        return saved(
            [task(number, [choice("joy")], data={"text": text}, completed_by=person) for number, text in tasks], name
        )

    paths = [
        project("a.json", 1, (1, "Yes"), (2, "No"), (3, "No")),
        project("b.json", 2, (1, "Maybe"), (8, "No"), (9, "Yes")),
    ]
    table = read_annotations(paths)
    assert table["item"].tolist() == ["1", "2", "3", "1-2", "2", "1"]
    assert "matched by their text" in str(table.attrs["tally"])


def test_the_same_project_exported_twice_counts_once():
    assert len(read_annotations([EXPORTS / "plain-choices.json", EXPORTS / "plain-choices.csv"])) == 41


def test_a_choice_named_like_a_gap_is_a_label_in_an_export(saved):
    assert read_annotations(saved([task(1, [choice("N/A")])]))["label"].tolist() == ["N/A"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[]", "no votes"), ('[{"id": 1, "data"', "not valid JSON"), ("[1, 2]", "not an object"), ("", "empty")],
)
def test_a_file_without_annotations_says_why(tmp_path, content, cause):
    (tmp_path / "export.json").write_text(content)
    with pytest.raises(EmoLabelError, match=cause):
        read_annotations(tmp_path / "export.json")
