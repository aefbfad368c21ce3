import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models import read_annotations, read_votes
from emolabel_models.tables import write_table

VOTE = ["item", "annotator", "label"]
WIDE = pd.DataFrame(
    {"id": [1, 2], "text": ["NA", "null"], "Ana": ["joy", "fear"], "Bo": ["Joy ", ""], "set": ["a", "a"]}
)
VOTES = [["1", "Ana", "joy"], ["1", "Bo", "joy"], ["2", "Ana", "fear"]]


def long(*rows, columns=()):
    return pd.DataFrame(rows, columns=[*VOTE, *columns])


def labels_of(*labels, **options):
    return read_annotations(long(*((item, "Ana", label) for item, label in enumerate(labels))), **options)[
        "label"
    ].tolist()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".xlsx"])
@pytest.mark.parametrize("table", [WIDE, read_annotations(WIDE)], ids=["wide", "long"])
def test_long_and_wide_tables_in_every_format(tmp_path, table, suffix):
    write_table(table, tmp_path / f"votes{suffix}")
    read = read_annotations(tmp_path / f"votes{suffix}")
    assert read[VOTE].to_numpy().tolist() == VOTES
    assert read["text"].tolist() == ["NA", "NA", "null"]
    assert read["set"].tolist() == ["a"] * 3


def test_a_wide_table_says_which_columns_were_annotators_and_can_be_told():
    table = WIDE.assign(Cy=["x", "x"], gold=["joy", "joy"])
    assert read_annotations(table).attrs["tally"].notes == (
        "Read as a column for each annotator: Ana, Bo. No one's answers are taken from set, Cy.",
    )
    assert set(read_annotations(table, annotator="Ana, cy")["annotator"]) == {"Ana", "Cy"}


def test_columns_go_by_their_usual_names_or_the_users():
    table = pd.DataFrame([["1", "Ana", "joy", "x"]], columns=["Task", "Worker ID", "Answer", "label 2"])
    assert read_annotations(table)[VOTE].to_numpy().tolist() == [["1", "Ana", "joy"]]
    assert read_annotations(table, label="label 2")["label"].tolist() == ["x"]


def test_a_missing_column_is_named_with_its_option():
    with pytest.raises(EmoLabelError, match=r"no annotator column \(found: item, who, label\).*annotator="):
        read_annotations(pd.DataFrame([["1", "Ana", "joy"]], columns=["item", "who", "label"]))


def test_spellings_of_ids_are_merged_and_rows_without_one_are_counted():
    table = read_annotations(
        long(("1", "Ana", "a"), (" 1.0", "ana. ", "b"), ("", "Bo", "a"), (2, None, "a"), (2, "Bo", "NA"))
    )
    assert table[VOTE].to_numpy().tolist() == [["1", "Ana", "b"]]
    assert table.attrs["tally"].set_aside == {
        "empty answer": 1,
        "no item": 1,
        "no annotator": 1,
        "replaced by a later answer": 1,
    }


def test_a_later_empty_answer_does_not_undo_a_vote():
    assert read_annotations(long((1, "Ana", "joy"), (1, "Ana", " ")))["label"].tolist() == ["joy"]


@pytest.mark.parametrize(
    "cell",
    [
        "joy|fear",
        "Fear, joy",
        "joy; fear",
        "['joy', 'fear']",
        ["fear", "joy"],
        {"joy", "fear"},
        np.array(["joy", "fear"]),
        "('joy', 'fear')",
        "['joy' 'fear']",
    ],
)
def test_several_labels_in_a_cell(cell):
    assert labels_of("joy", "fear", cell)[2] == "fear|joy"


def test_a_label_with_a_comma_or_a_bar_in_its_name_stays_whole():
    assert labels_of("Yes", "Yes, very", "Glad | Merry") == ["Yes", "Yes, very", "Glad | Merry"]


def test_a_stray_stop_or_a_spreadsheet_error_is_no_new_label():
    assert labels_of("joy", "Joy.", "#REF!", "etc.") == ["joy", "joy", "etc."]


def test_a_scheme_gives_the_spelling_and_refuses_strangers():
    assert labels_of("JOY", "😢 Sad", scheme="ekman") == ["joy", "sadness"]
    with pytest.raises(EmoLabelError, match="not in the scheme: hungry"):
        labels_of("joy", "hungry", scheme="ekman")


def test_free_text_in_the_label_column_is_refused():
    with pytest.raises(EmoLabelError, match=r"1,001 different labels.*label="):
        labels_of(*(f"word{number}" for number in range(1001)))


def test_one_cell_of_endless_labels_is_refused():
    with pytest.raises(EmoLabelError, match="30,000 different labels"):
        labels_of("word0", "|".join(f"word{number}" for number in range(30_000)))


def test_the_wheel_collapses():
    wheel = ("rage", "serenity", "neutral", "awe")
    assert labels_of(*wheel, collapse="petals") == ["anger", "joy", "neutral", "fear|surprise"]
    assert labels_of(*wheel, collapse="polarity") == ["negative", "positive", "neutral", "neutral"]
    with pytest.raises(EmoLabelError, match="'hungry'"):
        labels_of("hungry", collapse="polarity")


def test_seeds_collapse_with_the_votes():
    votes = read_votes(long((1, "Ana", "rage")), collapse="petals", seeds={1: "annoyance"})
    assert votes.seed.tolist() == votes.answer.tolist()


def test_a_decision_is_kept_and_is_no_vote():
    table = long((1, "Ana", "joy", "no-pre"), (1, "Ana", "fear", "adjudication"), columns=["setup"])
    assert read_annotations(read_annotations(table))[["label", "setup"]].to_numpy().tolist() == [
        ["joy", "no-pre"],
        ["fear", "adjudication"],
    ]
    assert len(read_votes(table)) == 1


def test_reading_leaves_the_users_frame_alone():
    table = long((1, "Ana", "Joy "), (1, "Ana", "joy"))
    before = table.copy()
    read_annotations(table, collapse="polarity")
    pd.testing.assert_frame_equal(table, before)
    assert not table.attrs


@given(
    st.lists(st.tuples(st.integers(0, 4), st.sampled_from("ABC"), st.sampled_from(["joy", "JOY ", "fear", "", None])))
)
def test_each_person_keeps_their_last_answer_and_the_rows_add_up(rows):
    rows = [(9, "A", "joy"), *rows]
    expected = {(item, person): label.strip().lower() for item, person, label in rows if label}
    table = read_annotations(long(*rows))
    assert {(item, person): label for item, person, label in table[VOTE].to_numpy()} == expected
    assert (table.attrs["tally"].read, table.attrs["tally"].used) == (len(rows), len(expected))
