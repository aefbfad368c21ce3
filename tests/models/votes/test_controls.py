"""Exports of every kind of control. Label Studio 1.23 wrote the files in `exports`."""

from pathlib import Path

import pandas as pd
import pytest

import emolabel_models as emo
from emolabel_config.errors import EmoLabelError

EXPORTS, CASES = (Path(__file__).with_name(name) for name in ("exports", "cases"))
ONE_LABEL = {"label": ["anger", "anger", "joy", "joy", "fear", "joy"]}
BY_TURN = {"label": ["anger", "anger", "joy", "joy", "joy", "joy", "fear", "joy", "fear", "joy", "anger", "anger"]}
ANSWERS = {
    "several": {"label": ["anger|fear", "anger", "joy", "joy", "neutral", "neutral"]},
    "intensities": {
        "intensity_anger": [3, 2, 0, 0, 0, 0],
        "intensity_fear": [1, 0, 0, 0, 0, 0],
        "intensity_joy": [0, 0, 1, 3, 0, 0],
    },
    "ratings": {"rating_valence": [-2, -3, 3, 3, 0, 0], "rating_arousal": [7, 6, 8, 9, 1, 2]},
    "stars": {"rating_anger": [1, 2, 2, 3, 3, 4]},
    "numbers": {"rating_valence": [0, -0.5, 1, 0.5, 2, 1.5], "rating_arousal": [0, 1, 2, 3, 4, 5]},
    "taxonomy": ONE_LABEL,
    "regions": ONE_LABEL,
    "paragraphs": BY_TURN,
}


def answers(source, **options):
    table = emo.read_annotations(source, **options).sort_values(["item", "annotator"])
    return table.filter(regex="^(label|intensity_|rating_)").to_dict("list")


def task(*results, number=1, **data):
    annotations = [{"completed_by": person, "result": result} for person, result in enumerate(results)]
    return {"id": number, "data": data or {"text": "Good. Bad."}, "annotations": annotations}


def entry(control, choice=None, **value):
    return {"from_name": control, "value": ({"choices": [choice]} if choice else {}) | value}


@pytest.mark.parametrize("suffix", [".json", ".min.json", ".csv"])
@pytest.mark.parametrize("screen", ANSWERS)
def test_every_format_gives_the_answers(screen, suffix):
    assert answers(EXPORTS / f"{screen}{suffix}") == ANSWERS[screen]


@pytest.mark.parametrize("screen", ["several", "intensities", "ratings"])
def test_one_persons_csv_is_told_from_the_data_beside_it(screen):
    own = pd.read_csv(EXPORTS / f"{screen}.csv", dtype=str).query("annotator == '1'")
    assert answers(own.assign(source=["a", "b", "c"])) == {name: cells[::2] for name, cells in ANSWERS[screen].items()}


@pytest.mark.parametrize("suffix", [".json", ".min.json", ".csv"])
def test_rows_in_any_language_keep_their_shortlist(tmp_path, suffix):
    text = (EXPORTS / f"intensities{suffix}").read_text()
    for english, hausa in {"anger": "fushi", "fear": "tsoro", "joy": "murna"}.items():
        text = text.replace(english, hausa)
    (path := tmp_path / f"export{suffix}").write_text(text)
    assert list(answers(path).values()) == list(ANSWERS["intensities"].values())
    assert set(emo.read_annotations(path)["shown"]) == {"tsoro|fushi"}


def test_headings_may_be_respelt_and_a_faulty_rating_is_named():
    table = pd.read_csv(EXPORTS / "intensities.csv", dtype=str)
    assert list(answers(table.rename(columns=str.upper)).values()) == list(ANSWERS["intensities"].values())
    with pytest.raises(EmoLabelError, match=r"'\(2\)' under anger"):
        emo.read_votes(table.replace({"anger": {"2": "(2)"}}))


def test_a_list_with_one_label_twice_holds_several_peoples_votes():
    assert len(emo.read_votes([{"id": 1, "labels": ["joy", "fear", "joy"]}])) == 3


def test_a_repeaters_answers_are_only_in_the_json_export():
    assert answers(EXPORTS / "repeater.json") == BY_TURN
    assert "Reply number 2." in set(emo.read_annotations(EXPORTS / "repeater.json")["text"])
    with pytest.raises(EmoLabelError, match=r"Repeater.*export JSON"):
        emo.read_votes(EXPORTS / "repeater.csv")


@pytest.mark.parametrize(
    "name", ["taxonomy.json", "per-region.json", "nested-annotations.jsonl", "repeater.json", "own-seed-field.json"]
)
def test_one_set_of_votes_stored_five_ways(name):
    votes = emo.read_votes(CASES / name)
    assert (emo.krippendorff_alpha(votes).value, votes.source["text"].nunique()) == (pytest.approx(0.696, abs=1e-4), 8)


def test_spans_are_items_only_where_the_annotators_share_them():
    good, bad, wider = (
        entry("emotion", label, start=start, end=end, text=label)
        for label, start, end in (("joy", 0, 5), ("fear", 6, 10), ("fear", 4, 10))
    )
    shared = emo.read_annotations([task([good, bad], [good, bad])])
    assert shared[["item", "label"]][:2].to_numpy().tolist() == [["1#0-5", "joy"], ["1#6-10", "fear"]]
    assert answers([task([good, bad], [good, wider])]) == {"label": ["fear|joy"] * 2}


def test_each_turn_can_be_rated_on_several_scales():
    result = [entry(f"{scale}_{turn}", rating=turn + 1) for turn in (0, 1) for scale in ("valence", "arousal")]
    assert answers([task(result, turns=["Hi", "Bye"])]) == {"rating_valence": [1, 2], "rating_arousal": [1, 2]}


def test_turns_of_different_projects_are_matched_by_their_text():
    result = [entry("emotion_0", "joy"), entry("emotion_1", "fear")]
    projects = [pd.DataFrame([task(*[[]] * n, result, number=n, turns=["Hi", "Bye"])]) for n in (1, 2)]
    assert list(emo.read_votes(projects).items) == ["1#0", "1#1"]


def test_labels_come_before_stars_beside_them_which_can_be_named():
    tasks = [task([entry("emotion", "joy"), entry("confidence", rating=4), entry("valence", number=7)])]
    assert answers(tasks) == {"label": ["joy"]}
    assert "under confidence, valence are not read" in str(emo.read_votes(tasks).tally)
    assert answers(tasks, question="valence,confidence") == {"rating_valence": [7], "rating_confidence": [4]}


def test_a_yes_or_no_for_each_emotion_is_a_set_of_labels():
    results = [[entry("joy", first), entry("fear", "No")] for first in ("Yes", "No")]
    assert answers([task(*results)]) == {"label": ["joy", "neutral"]}


def test_an_export_of_other_controls_says_which_are_read():
    with pytest.raises(EmoLabelError, match="No annotation answers a Choices, Taxonomy"):
        emo.read_votes([task([entry("note", text=["Fine"])])])


@pytest.mark.parametrize(
    "record",
    [
        {
            "label": "joy",
            "votes": [{"id": 5, "rater": "a", "emotion": "joy"}, {"id": 6, "rater": "b", "emotion": "fear"}],
        },
        {"annotators": ["a", "b"], "labels": ["joy", "fear"], "tokens": ["A", "long", "day"]},
        {"annotations": {"a": "joy", "b": "fear"}},
        {"labels": {"a": "joy", "b": "fear"}},
        {"annotations": ["joy", "fear"]},
    ],
)
def test_votes_nested_in_a_record(record):
    table = emo.read_annotations([{"id": number, "text": f"Text {number}", **record} for number in (1, 2)])
    assert table[["item", "label"]].to_numpy().tolist() == [[1, "joy"], [1, "fear"], [2, "joy"], [2, "fear"]]
