"""The same votes, laid out as people lay them out."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import emolabel_models as emo
from emolabel_config.errors import EmoLabelError

PEOPLE = ["Ana", "Bo", "Cy"]
LABELS = ["anger", "fear", "joy", "sadness"]
RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.choice(LABELS, 30)
WIDE = pd.DataFrame(
    {
        "id": range(101, 131),
        "text": [f"This is sentence number {number}." for number in range(30)],
        **{person: np.where(RANDOM.random(30) < 0.7, TRUTH, RANDOM.choice(LABELS, 30)) for person in PEOPLE},
    }
)
LONG = WIDE.melt(["id", "text"], var_name="annotator", value_name="label").rename(columns={"id": "item"})
ALPHA = emo.krippendorff_alpha(LONG).value
CODED = WIDE.replace({label: str(code) for code, label in enumerate(LABELS)})
FORM = WIDE.set_index("text")[PEOPLE].T
TURK = {"item": "HITId", "annotator": "WorkerId", "text": "Input.text", "label": "Answer.emotion.label"}
EXPORT = Path(__file__).with_name("exports") / "plain-choices.json"

LAYOUTS = {
    "a final label": [WIDE.assign(**{"Final label": TRUTH})],
    "confidences beside codes": [CODED.assign(Ana_conf=CODED["Bo"], batch=1)],
    "only rounds": [WIDE.rename(columns={"Ana": "round 1", "Bo": "round 2", "Cy": "round 3"})],
    "wordy headings": [WIDE.rename(columns={person: f"The emotion chosen by {person}" for person in PEOPLE})],
    "a last item named mean": [LONG.drop(columns="text").replace({"item": {130: "mean"}})],
    "a decimal comma": [CODED.assign(Bo=CODED["Bo"] + ",0")],
    "signs": [WIDE.replace({"anger": "-", "joy": "+"})],
    "a totals row": [pd.concat([WIDE, pd.DataFrame([["Total", "", 30, 30, 30]], columns=WIDE.columns)])],
    "a repeated header": [pd.concat([LONG[:40], pd.DataFrame([LONG.columns], columns=LONG.columns), LONG[40:]])],
    "a form": [FORM.rename_axis("Email Address").reset_index().assign(Timestamp="3/5/2024 10:11:12")],
    "an anonymous form": [FORM],
    "a column for each label": [pd.get_dummies(LONG, columns=["label"], prefix="", prefix_sep="", dtype=int)],
    "an id for each vote": [LONG.drop(columns="item").assign(id=range(len(LONG)))],
    "two batches without ids": [WIDE[PEOPLE][:15], WIDE[PEOPLE][15:]],
    "two batches of texts": [WIDE.drop(columns="id")[:15], WIDE.drop(columns="id")[15:]],
    "a file for each person": [own.drop(columns="annotator") for _, own in LONG.groupby("annotator")],
    "Mechanical Turk": [
        pd.concat([LONG.assign(AssignmentStatus="Approved"), LONG.assign(AssignmentStatus="Rejected", label="joy")])
        .assign(SubmitTime="Tue Mar 05 10:11:12 PST 2024")
        .rename(columns=TURK)
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_votes(tmp_path, layout):
    paths = [tmp_path / f"part{place}.csv" for place in range(len(LAYOUTS[layout]))]
    for table, path in zip(LAYOUTS[layout], paths, strict=True):
        table.to_csv(path, index=False)
    votes = emo.read_votes(paths)
    assert (len(votes), len(votes.annotators), len(votes.items)) == (90, 3, 30)
    assert emo.krippendorff_alpha(votes).value == pytest.approx(ALPHA)


@pytest.mark.parametrize("sheets", [[WIDE[:10], WIDE[10:]], LAYOUTS["a file for each person"]])
def test_every_sheet_with_the_header_is_read(tmp_path, sheets):
    with pd.ExcelWriter(tmp_path / "votes.xlsx") as book:
        pd.DataFrame({"Read me": ["Thank you all"]}).to_excel(book, sheet_name="Notes", index=False)
        for place, sheet in enumerate(sheets):
            sheet.to_excel(book, sheet_name=f"Part {place}", index=False)
    assert emo.krippendorff_alpha(tmp_path / "votes.xlsx").value == pytest.approx(ALPHA)


def test_someone_who_always_gives_a_label_of_their_own_is_an_annotator():
    ranks = emo.rank_annotators(WIDE.assign(Di="neutral")).annotators
    assert ranks["annotator"][ranks["flagged"]].tolist() == ["Di"]


@pytest.mark.parametrize(
    "frame",
    [
        LONG.pivot(index="item", columns="annotator", values="label"),
        WIDE.set_index("id")[PEOPLE].rename_axis(None)[::-1],
        LONG.set_index(["item", "annotator"]),
    ],
)
def test_a_frames_index_names_its_items(frame):
    gold = pd.Series(TRUTH, WIDE["id"])
    found, expected = (emo.measure_agreement(each, gold=gold).against_gold for each in (frame, LONG))
    pd.testing.assert_frame_equal(found, expected)


def test_a_column_of_the_same_frame_serves_as_gold():
    wide, long = WIDE[PEOPLE], LONG.assign(known=np.tile(WIDE["Ana"], 3))
    for frame, gold in ((wide, wide["Ana"]), (wide, wide["Ana"][:20]), (long, long["known"])):
        assert emo.measure_agreement(frame, gold=gold).against_gold["accuracy"][0] == 1


def test_an_export_may_be_loaded_first():
    expected = emo.krippendorff_alpha(EXPORT)
    assert emo.krippendorff_alpha(json.loads(EXPORT.read_text())) == expected
    assert emo.krippendorff_alpha(pd.read_json(EXPORT)) == expected


def test_ids_that_start_again_are_refused_and_one_corrected_text_is_not():
    again = [WIDE[:15], WIDE[15:].assign(id=range(101, 116))]
    with pytest.raises(EmoLabelError, match=r'15 ids.*item="text"'):
        emo.read_votes(again)
    assert emo.krippendorff_alpha(emo.read_votes(again, item="text")).value == pytest.approx(ALPHA)
    corrected = LONG.assign(text=["A typo", *LONG["text"][1:]])
    assert "1 id, such as 101" in str(emo.read_votes(corrected).tally)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (pd.crosstab(LONG["item"], LONG["label"]), {}, "a column for each label"),
        (WIDE[PEOPLE].to_numpy(), {}, "Give a path"),
        (WIDE, {"gold": list(TRUTH)}, "a dict by item"),
    ],
)
def test_what_is_no_table_of_votes_is_refused(source, options, cause):
    with pytest.raises(EmoLabelError, match=cause):
        emo.read_votes(source, **options)
