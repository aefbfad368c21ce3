"""The same intensities and ratings, laid out as people lay them out."""

from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import emolabel_models as emo
from emolabel_config.errors import EmoLabelError

CASES = Path(__file__).with_name("cases")
EMOTIONS = ["anger", "fear", "joy", "sadness"]
BY_COLUMN = pd.read_csv(CASES / "intensities-column-per-emotion.csv")
BY_ROW = pd.read_csv(CASES / "intensities-row-per-emotion.csv")
BY_PERSON = pd.read_csv(CASES / "intensities-column-per-annotator.csv")
BY_BOTH = BY_COLUMN.pivot(index=["item", "text"], columns="annotator")
NO_EMOTION = BY_COLUMN[BY_COLUMN[EMOTIONS].sum(axis=1) == 0]
HAUSA = dict(zip(EMOTIONS, ["fushi", "tsoro", "murna", "bakin ciki"], strict=True))
ORDINAL_ALPHAS = [0.8809, 0.7189, 1, 0.4704]


def headed(form):
    return BY_COLUMN.rename(columns={name: form.format(name) for name in EMOTIONS})


def with_cells(change):
    return BY_COLUMN.assign(**{name: BY_COLUMN[name].map(change) for name in EMOTIONS})


def nested(fold):
    return pd.DataFrame({"id": item, **fold(rows)} for item, rows in BY_COLUMN.groupby("item"))


def alphas(votes, level="ordinal"):
    turn = pd.Series(votes.item).groupby(votes.item).cumcount()
    grids = (pd.DataFrame({"turn": turn, "item": votes.item, "given": row}) for row in votes.levels.given)
    return [krippendorff.alpha(grid.pivot(index="turn", columns="item"), level_of_measurement=level) for grid in grids]


INTENSITIES = {
    "a column for each emotion": [BY_COLUMN],
    "a row for each emotion": [BY_ROW],
    "a column for each annotator": [BY_PERSON],
    "a column for each of both": [BY_BOTH.set_axis(BY_BOTH.columns.map("{0[1]}_{0[0]}".format), axis=1).reset_index()],
    "a prefix": [headed("Answer.{}")],
    "a suffix": [headed("{} intensity")],
    "a form's grid": [headed("How strong is each emotion in the text? [{}]")],
    "German": [BY_COLUMN.rename(columns=dict(zip(EMOTIONS, ["Wut", "Angst", "Freude", "Trauer"], strict=True)))],
    "one unknown emotion": [BY_COLUMN.rename(columns={"fear": "Fremdscham"})],
    "an unknown language": [BY_COLUMN.rename(columns=HAUSA)],
    "an unknown language in rows": [BY_ROW.replace(HAUSA).rename(columns={"emotion": "yanayi", "intensity": "karfi"})],
    "an unknown language by person": [BY_PERSON.replace(HAUSA).rename(columns={"emotion": "yanayi"})],
    "other numbers": [
        BY_COLUMN.assign(
            age=[31, 25, 58] * 8, year=2020 + BY_COLUMN["item"], ms=range(900, 924), difficulty=[1, 2] * 12
        )
    ],
    "other numbers and an unknown language": [
        BY_COLUMN.rename(columns=HAUSA).assign(age=[31, 25, 58] * 8, year=2020 + BY_COLUMN["item"], ms=range(900, 924))
    ],
    "a model's scores": [BY_COLUMN.assign(expected_anger=0.5, expected_fear=0.25)],
    "a confidence for each row": [BY_ROW.assign(confidence=[1, 2, 3] * 32)],
    "rows sorted by emotion": [BY_ROW.sort_values("emotion", kind="stable")],
    "a corrected row": [pd.concat([BY_ROW[:1].assign(intensity=0), BY_ROW])],
    "rows only for what applies": [
        pd.concat([BY_ROW.query("intensity > 0"), NO_EMOTION[["item", "text", "annotator"]].assign(emotion="none")])
    ],
    "blanks for zeros": [with_cells(lambda level: level or "")],
    "words": [with_cells(["None", "Low", "Moderate", "High"].__getitem__)],
    "numbers with words": [with_cells(["0 - not at all", "1", "2 (clearly)", "3: very much"].__getitem__)],
    "a box for no emotion": [BY_COLUMN.assign(neutral=BY_COLUMN.index.isin(NO_EMOTION.index).astype(int))],
    "an average beside the annotators": [BY_PERSON.assign(mean=BY_PERSON["r1"] / 2, intensity=BY_PERSON["r2"])],
    "an unknown emotion that all agree on": [BY_COLUMN.rename(columns={"joy": "Schadenfreude"})],
    "an id for each row": [BY_ROW.drop(columns="item").assign(id=range(96))],
    "a stray stop": [BY_ROW.assign(emotion=["Anger.", *BY_ROW["emotion"][1:]])],
    "no ids": [BY_COLUMN.drop(columns="item")],
    "no names": [BY_COLUMN.drop(columns="annotator")],
    "no names in rows": [BY_ROW.drop(columns="annotator")],
    "no names and an unknown language": [BY_COLUMN.drop(columns="annotator").rename(columns=HAUSA)],
    "a file for each person": [own.drop(columns="annotator") for _, own in BY_COLUMN.groupby("annotator")],
    "a file of rows for each person": [own.drop(columns="annotator") for _, own in BY_ROW.groupby("annotator")],
    "a file for each person, in an unknown language": [
        own.drop(columns="annotator").rename(columns=HAUSA) for _, own in BY_COLUMN.groupby("annotator")
    ],
    "a file with nothing above 1": [own for _, own in BY_COLUMN.groupby(BY_COLUMN[EMOTIONS].max(axis=1) > 1)],
    "a file of the texts": [BY_COLUMN.drop(columns="text"), BY_COLUMN[["item", "text"]].drop_duplicates()],
}
NESTED = {
    "a list of objects": lambda rows: {"annotations": rows[["annotator", *EMOTIONS]].to_dict("records")},
    "objects in objects": lambda rows: {
        "raters": [{"worker_id": row["annotator"], "emotions": dict(row[EMOTIONS])} for _, row in rows.iterrows()]
    },
    "by annotator": lambda rows: {"votes": rows.set_index("annotator")[EMOTIONS].to_dict("index")},
    "lists side by side": lambda rows: {"annotators": list(rows["annotator"]), **rows[EMOTIONS].to_dict("list")},
    "a list for each emotion": lambda rows: {"ratings": rows[EMOTIONS].to_dict("list")},
}


@pytest.mark.parametrize("layout", INTENSITIES)
def test_every_layout_gives_the_same_intensities(tmp_path, layout):
    paths = [tmp_path / f"part{place}.csv" for place in range(len(INTENSITIES[layout]))]
    for table, path in zip(INTENSITIES[layout], paths, strict=True):
        table.to_csv(path, index=False)
    votes = emo.read_votes(paths)
    assert (votes.kind, len(votes), votes.anonymous) == ("intensities", 24, "no names" in layout)
    assert sorted(alphas(votes)) == pytest.approx(sorted(ORDINAL_ALPHAS), abs=1e-4)
    assert votes.source["text"].nunique() == 8


@pytest.mark.parametrize("layout", NESTED)
def test_nested_records_give_the_same_intensities(tmp_path, layout):
    nested(NESTED[layout]).to_json(tmp_path / "votes.jsonl", orient="records", lines=True)
    assert alphas(emo.read_votes(tmp_path / "votes.jsonl")) == pytest.approx(ORDINAL_ALPHAS, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "names", "level", "expected"),
    [
        ("stars.json", ("anger",), "ordinal", [0.8809]),
        ("ratings.csv", ("rating",), "interval", [0.8491]),
        ("ratings-without-names.csv", ("V", "A", "D"), "interval", [0.9051, 0.9154, 0.6849]),
    ],
)
def test_ratings(name, names, level, expected):
    votes = emo.read_votes(CASES / name)
    assert (votes.kind, votes.levels.names) == ("ratings", names)
    assert alphas(votes, level) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "table",
    [
        with_cells(lambda level: level + 1),
        with_cells(lambda level: level - 1),
        with_cells(lambda level: 25 * level + 10.5).rename(columns=HAUSA),
        BY_COLUMN.rename(columns={"anger": "valence", "fear": "arousal", "joy": "dominance", "sadness": "irony"}),
        BY_ROW.assign(intensity=BY_ROW["intensity"] + 1).rename(columns={"emotion": "aspect", "intensity": "rating"}),
    ],
)
def test_scales_on_which_zero_is_no_absence_are_ratings(table):
    votes = emo.read_votes(table)
    assert (votes.kind, alphas(votes)) == ("ratings", pytest.approx(ORDINAL_ALPHAS, abs=1e-4))


def test_the_long_table_comes_before_the_users_own_columns():
    table = emo.read_annotations(BY_COLUMN.query("annotator == 'r1'")).assign(anger=1, fear=0, joy=1, sadness=0)
    assert emo.read_votes(table).own_columns == EMOTIONS


def test_a_large_shuffled_table_is_told_from_a_sample_of_its_items():
    large = pd.concat([BY_ROW.assign(item=BY_ROW["item"] + 8 * copy) for copy in range(60)])
    votes = emo.read_votes(large.sample(frac=1, random_state=0))
    assert (votes.kind, len(votes), votes.levels.given.sum()) == ("intensities", 60 * 24, large["intensity"].sum())


def test_the_column_of_the_levels_can_be_named():
    assert alphas(emo.read_votes(BY_ROW, label="intensity")) == pytest.approx(ORDINAL_ALPHAS, abs=1e-4)


def test_an_emotion_that_comes_with_the_item_is_no_answer():
    assert alphas(emo.read_votes(BY_ROW.query("emotion == 'anger'"))) == pytest.approx([0.8809], abs=1e-4)


def test_an_unknown_emotion_counts_where_each_item_has_one_vote():
    own = BY_COLUMN.query("annotator == 'r1'").rename(columns={"sadness": "Heimweh"}).assign(year=2020)
    assert emo.read_votes(own).levels.names == ("anger", "fear", "joy", "Heimweh")


@pytest.mark.parametrize("prefix", ["rating_", "anger_"])
def test_numbered_ratings_of_an_item_are_annotators(prefix):
    wide = BY_COLUMN.pivot(index="item", columns="annotator", values="anger").add_prefix(prefix).reset_index()
    assert len(emo.read_votes(wide).annotators) == 3


def test_a_gap_is_no_zero_where_zeros_are_written():
    gaps = BY_COLUMN.assign(anger=[None, *BY_COLUMN["anger"][1:]])
    for table in (gaps, gaps.assign(**{name: gaps[name] + 1 for name in EMOTIONS})):
        assert np.isnan(emo.read_votes(table).levels.given).sum() == 1


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3))), st.sampled_from(["{}", "{}.0", "{},0", " {}"]))
def test_levels_come_back_whole_from_columns_and_from_rows(rows, form):
    rows = [(0, 2), *rows]
    table = pd.DataFrame(rows, columns=["fear", "joy"]).map(form.format).assign(item=1, annotator=range(len(rows)))
    for each in (table, table.melt(["item", "annotator"], var_name="emotion")):
        np.testing.assert_array_equal(emo.read_votes(each).levels.given.T, rows)


@pytest.mark.parametrize(
    "table",
    [
        BY_ROW.assign(intensity=BY_ROW["intensity"] > 0),
        BY_PERSON.replace({name: {0: "no", 1: "yes", 2: "yes", 3: "yes"} for name in ("r1", "r2", "r3")}),
        pd.concat(
            [
                BY_ROW.query("intensity > 0").drop(columns="intensity"),
                NO_EMOTION[["item", "text", "annotator"]].assign(emotion="neutral"),
            ]
        ),
    ],
)
def test_ticks_in_rows_are_one_answer(table):
    expected = emo.read_annotations(with_cells(bool)).set_index(["item", "annotator"])["label"]
    assert emo.read_annotations(table).set_index(["item", "annotator"])["label"].to_dict() == expected.to_dict()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            BY_ROW.assign(intensity=BY_ROW["intensity"].map(["a", "b", "c", "d"].__getitem__)),
            "4 different answers.*differ in intensity",
        ),
        (
            BY_COLUMN.drop(columns="text").assign(item=BY_COLUMN["item"] % 2, turn=BY_COLUMN["item"] * 7),
            "differ in turn",
        ),
        (BY_COLUMN.assign(anger=[-99, *BY_COLUMN["anger"][1:]]), "-99 under anger"),
        (BY_ROW.query("emotion < 'j'").assign(intensity=["writer", "reader"] * 24), "differ in intensity"),
        (BY_COLUMN.rename(columns={"annotator": "who"}), "no annotator column"),
        (BY_COLUMN.drop(columns="annotator").drop_duplicates("item"), "no votes to compare"),
        ([BY_COLUMN, BY_COLUMN[["item", "annotator"]].assign(label="joy")], "different kinds"),
    ],
)
def test_no_layout_is_read_as_another(source, cause):
    with pytest.raises(EmoLabelError, match=cause):
        emo.read_votes(source)
