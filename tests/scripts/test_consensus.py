import json
from pathlib import Path

import pandas as pd
import pytest

EXPORTS = Path(__file__).parents[1] / "models/votes/exports"


@pytest.fixture
def votes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text(
        "item,annotator,label,text,source\n1,A,joy,=1+1,web\n1,B,joy,=1+1,web\n2,A,fear,NA,book\n"
    )
    return "votes.csv"


def test_the_data_set_holds_no_formula_and_keeps_the_users_columns(emolabel, votes):
    assert "not a probability" in emolabel("consensus", votes, "-o", "out.csv").out
    table = pd.read_csv("out.csv", keep_default_na=False)
    assert table[["text", "label", "votes", "source"]].to_numpy().tolist() == [
        ["'=1+1", "joy", 2, "web"],
        ["NA", "fear", 1, "book"],
    ]


def test_json_lines_and_projection(emolabel, votes):
    Path("fi.tsv").write_text("id\ttext\n2\tEi\n3\tMuu\n")
    done = emolabel("consensus", votes, "-o", "out.jsonl", "--translations", "fi.tsv", "--projected", "fi.csv")
    assert json.loads(Path("out.jsonl").read_text().splitlines()[0])["text"] == "=1+1"
    assert pd.read_csv("fi.csv")["label"].fillna("").tolist() == ["fear", ""]
    assert "1 with no label" in done.err


def test_new_seeds_are_listed(emolabel, tmp_path):
    done = emolabel("consensus", EXPORTS / "plain-choices.json", "--new-seeds", tmp_path / "seeds.csv", "--json")
    assert json.loads(done.out)["new_seeds"] == pd.read_csv(tmp_path / "seeds.csv", dtype=str)["item"].tolist() != []


@pytest.mark.parametrize(
    "options", [("-o", "votes.csv"), ("-o", "a.csv", "--new-seeds", "a.csv"), ("--projected", "a.csv")]
)
def test_nothing_is_overwritten_by_mistake(emolabel, votes, options):
    before = Path(votes).read_text()
    assert emolabel("consensus", votes, *options).code == 1
    assert (Path(votes).read_text(), Path("a.csv").exists()) == (before, False)
