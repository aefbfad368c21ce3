"""What holds for every command: its inputs survive it, and odd characters or numbers give no traceback."""

import json
import os

import pandas as pd
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import protected_inputs
from emolabel_models.studies.study_file import read_study
from emolabel_models.tables import read_table, write_table

VOTES = "item,annotator,label\n1,Ana,joy\n1,Bo,joy\n2,Ana,fear\n2,Bo,fear\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.yaml").write_text("name: pilot\ntexts: texts.csv\nseeds: seeds.csv\nannotators: a@example.com")
    (tmp_path / "texts.csv").write_text("text\nAt last!\n")
    (tmp_path / "seeds.csv").write_text("item,label\n1,joy\n")
    (tmp_path / "votes.csv").write_text(VOTES)
    (tmp_path / "link.csv").symlink_to("texts.csv")
    os.link("texts.csv", "twin.csv")
    (tmp_path / "pilot.emolabel").mkdir()
    (tmp_path / "pilot.emolabel" / "plan.json").write_text("{}")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "consensus study.yaml -o texts.csv",
        "consensus study.yaml -o out.csv --new-seeds seeds.csv",
        "consensus study.yaml -o link.csv",
        "consensus study.yaml -o twin.csv",
        "consensus study.yaml -o new/../texts.csv",
        "consensus study.yaml -o pilot.emolabel/plan.json",
        "consensus votes.csv -o out.csv --new-seeds OUT.csv",
        "rank study.yaml --annotations texts.csv",
        "rank votes.csv --seeds seeds.csv -o seeds.csv",
        "pull study.yaml -o link.csv",
        "suggest link.csv -o texts.csv",
    ],
)
def test_no_output_replaces_a_file_in_use(emolabel, folder, command):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before, outcome = contents(), emolabel(*command.split())
    assert outcome.code == 1
    assert "would be lost" in outcome.err or "its own record" in outcome.err
    assert contents() == before


def test_a_writer_that_checks_nothing_itself_is_stopped_too(folder):
    with protected_inputs(), pytest.raises(EmoLabelError, match="also an input"):
        read_study(folder / "study.yaml")
        write_table(pd.DataFrame({"a": [1]}), "texts.csv")


def test_an_earlier_commands_input_may_be_replaced(emolabel):
    assert emolabel("agreement", "votes.csv", "--gold", "seeds.csv").code == 0
    assert emolabel("consensus", "votes.csv", "-o", "seeds.csv").code == 0
    assert len(read_table("seeds.csv")) == 2


@pytest.mark.parametrize("odd", ["Oh \ud83d", 10**400], ids=["half an emoji", "huge number"])
@pytest.mark.parametrize("command", ["agreement --json", "rank -o out.xlsx", "consensus -o out.jsonl", "report"])
def test_an_odd_value_in_every_field_of_an_export_is_read(emolabel, folder, command, odd):
    def annotation(person, label):
        result = [{"from_name": "emotion", "value": {"choices": [label]}}]
        return {"id": odd, "completed_by": person, "result": result, "lead_time": 10**400}

    annotations = [annotation(odd, odd), annotation(odd, "joy"), annotation(2, odd)]
    tasks = [{"id": number, "data": {"text": odd, odd: odd}, "annotations": annotations} for number in (1, odd)]
    (folder / "export.json").write_text(json.dumps(tasks))
    assert emolabel(*command.split(), "export.json").code == 0


def test_an_argument_with_a_broken_character_is_refused(emolabel):
    assert "broken character" in emolabel("config", "--labels", "joy,\udcff").err
