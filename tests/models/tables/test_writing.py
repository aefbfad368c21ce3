import csv
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import replacing
from emolabel_models.tables import check_outputs, read_table, write_table

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", "{=1+1}"]


def test_no_csv_cell_starts_a_formula_and_numbers_stay_numbers(tmp_path):
    write_table(pd.DataFrame({"=text": FORMULAS, "score": "-0.5"}), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert not [text for text, _ in rows if text[0] in "=+-@\t"]
    assert {score for _, score in rows[1:]} == {"-0.5"}


COLUMNS = {
    "str": st.text(' a,"\r\n\té\0', max_size=4).filter(lambda text: not text.startswith(("\t", "\r"))),
    "float64": st.floats(allow_infinity=False).filter(bool),
    "Int64": st.integers(-5, 5),
    "boolean": st.booleans(),
    "object": st.sampled_from([1, True, 1.0, "a,b", ["x", "y"]]),
    "category": st.sampled_from(["a", "b,c"]),
    "datetime64[s, UTC]": st.just("2027-01-02 12:00"),
}


@given(st.data(), st.sets(st.sampled_from(list(COLUMNS)), min_size=1), st.sampled_from([",", "\t"]))
def test_delimited_text_is_what_pandas_writes(tmp_path_factory, data, kinds, separator):
    cells = {kind: data.draw(st.lists(st.none() | COLUMNS[kind], min_size=3, max_size=3)) for kind in sorted(kinds)}
    table = pd.DataFrame({kind: pd.Series(column, dtype=kind) for kind, column in cells.items()})
    write_table(table, path := tmp_path_factory.getbasetemp() / ("out.csv" if separator == "," else "out.tsv"))
    assert path.read_bytes().decode() == table.to_csv(sep=separator, index=False, lineterminator="\r\n")


def test_a_workbook_holds_no_formula(tmp_path):
    times = pd.Timestamp("2027-01-02 12:00", tz="Europe/Paris")
    write_table(pd.DataFrame({"text": FORMULAS, "created_at": times}), tmp_path / "out.xlsx")
    assert b"<f" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    table = read_table(tmp_path / "out.xlsx")
    assert list(table["text"]) == FORMULAS
    assert set(table["created_at"]) == {"2027-01-02 11:00:00"}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".json"])
@given(texts=st.lists(st.text("'=+-@\t\r\n\",; a1.é😢"), min_size=1))
def test_what_is_written_is_read_back_unchanged(tmp_path, suffix, texts):
    write_table(pd.DataFrame({"item": range(len(texts)), "text": texts}), tmp_path / f"out{suffix}")
    assert list(read_table(tmp_path / f"out{suffix}", ["item", "text"])["text"]) == texts


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
def test_half_an_emoji_can_be_written(tmp_path, suffix):
    write_table(pd.DataFrame({"text": ["Oh \ud83d"], "tags": [["a"]]}, dtype=object), tmp_path / f"out{suffix}")
    assert read_table(tmp_path / f"out{suffix}")["text"].item() == "Oh �"


def test_a_full_disk_is_a_message_and_leaves_nothing_behind(tmp_path):
    program = (
        "import resource, pandas, emolabel_models.tables as tables\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "for name in ('out.xlsx', 'out.csv', 'out.jsonl'):\n"
        "    try: tables.write_table(pandas.DataFrame({'n': range(2000)}), name)\n"
        "    except ValueError as error: print(error)"
    )
    run = subprocess.run([sys.executable, "-Bc", program], cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout.count("Cannot write out."), run.stderr, list(tmp_path.iterdir())) == (3, "", [])


def test_a_text_too_long_for_a_workbook_is_refused_not_cut(tmp_path):
    with pytest.raises(EmoLabelError, match="cut short"):
        write_table(pd.DataFrame({"text": ["a" * 40_000]}), tmp_path / "out.xlsx")


def test_an_output_may_not_replace_an_input(tmp_path):
    (tmp_path / "votes.csv").touch()
    with pytest.raises(EmoLabelError, match="also an input"):
        check_outputs([tmp_path / "votes.csv"], [tmp_path / "." / "votes.csv"])


@given(st.lists(st.from_regex(r"-?[0-9]{1,9}(\.[0-9]{1,8})?", fullmatch=True), min_size=1, max_size=4))
def test_numbers_go_back_into_a_workbook_as_numbers_and_lose_no_digit(tmp_path, cells):
    write_table(pd.DataFrame({"own": cells, "id": "1040", "zip": "00540"}), tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx")["own"].tolist() == cells
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python()[1][1:] == [1040, "00540"]
