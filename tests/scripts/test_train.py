import json
from pathlib import Path

import pandas as pd
import pytest

from emolabel_models import load_ranker, rank_texts
from emolabel_models.tables import write_table

LABELLED = Path(__file__).parents[1] / "fixtures" / "labelled.csv"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_saved_model_brings_its_own_labels_and_its_coverage(emolabel):
    rows = pd.read_csv(LABELLED).query("label in ['joy', 'fear', 'neutral']")
    rows.replace({"joy": "X1", "fear": "X2", "neutral": "X3"}).to_csv("coded.csv", index=False)
    assert "24 labelled texts" in emolabel("train", "coded.csv", "--labels", "X1,X2,X3", "-o", "model").out
    outcome = emolabel("suggest", "--text", "I am so scared.", "--model", "model", "--coverage", 0.9, "--json")
    assert json.loads(outcome.out)[0]["suggestion_1"] == "X2"


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "xlsx"])
def test_each_format_with_named_columns_and_unlabelled_rows(emolabel, suffix):
    rows = pd.DataFrame({"said": ["Hooray", "Boo", "Hm", ""], "felt": ["JOY ", "anger", "", "joy"]})
    write_table(rows, f"rows.{suffix}")
    columns = ["--text-column", "said", "--label-column", "felt"]
    outcome = emolabel("train", f"rows.{suffix}", *columns, "--model", "naive-bayes", "-o", "model", "--json")
    assert json.loads(outcome.out)["texts"] == 2


def test_labels_outside_the_scheme_are_listed_with_their_rows(emolabel):
    Path("rows.csv").write_text("text,label\na,joy\nb,guilt\n\nc,jyo\nd,joy|guilt\n")
    outcome = emolabel("train", "rows.csv", "-o", "model")
    assert '"guilt" in rows 3, 6; "jyo" in row 5' in outcome.err
    assert not Path("model").exists()


def test_it_learns_from_what_consensus_writes(emolabel):
    answers = {"The zebra came.": "fear|joy", "The otter came.": "joy", "The heron came.": "neutral"}
    votes = [(text, text, who, answer) for text, answer in answers.items() for who in ("ann", "bob", "cy")]
    pd.DataFrame(votes, columns=["item", "text", "annotator", "label"]).to_csv("votes.csv", index=False)
    emolabel("consensus", "votes.csv", "-o", "dataset.csv")
    assert sorted(pd.read_csv("dataset.csv")["label"]) == ["fear|joy", "joy", "neutral"]

    assert "3 labelled texts" in emolabel("train", "dataset.csv", "--model", "pre-ml", "-o", "model").out
    zebra, otter, heron = rank_texts(load_ranker("model"), answers, top=2)
    assert (set(zebra.shortlist), otter.labels[0], heron.labels[0]) == ({"fear", "joy"}, "joy", "neutral")


@pytest.mark.parametrize(
    ("labels", "counts"), [("joy,fear,No emotion", [1.5, 0.5, 1]), ("joy,fear", [1.5, 0.5]), ("Fear,Joy", [0.5, 1.5])]
)
def test_several_labels_share_a_row_and_no_emotion_goes_to_the_neutral_label(emolabel, labels, counts):
    Path("rows.csv").write_text("text,label\na,Fear | joy\nb,joy\nc,neutral\n")
    emolabel("train", "rows.csv", "--labels", labels, "--model", "frequencies", "-o", "model")
    expected = [(1 + count) / (len(counts) + sum(counts)) for count in counts]
    assert load_ranker("model").label_scores(["Any"])[0] == pytest.approx(expected)


def test_a_file_without_labels(emolabel):
    Path("rows.csv").write_text("text,label\na,\n")
    assert "no row with both a text and a label" in emolabel("train", "rows.csv", "-o", "model").err


def test_a_saved_model_is_not_silently_trained_from_scratch(emolabel):
    emolabel("train", LABELLED, "--model", "frequencies", "-o", "model")
    assert "already trained" in emolabel("train", LABELLED, "--model", "model", "-o", "again").err


def test_the_output_must_be_a_folder(emolabel):
    assert "is a file" in emolabel("train", LABELLED, "-o", LABELLED).err
