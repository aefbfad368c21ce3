import csv
import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models.tables import find_column, read_table, read_text, read_texts
from emolabel_models.tables.delimited import _broken_quote_line

CLEAN = 'text,label\n"Café, at last; it’s open",joy\nNA,neutral\n"She said ""no""",anger\n'
ROWS = [["Café, at last; it’s open", "joy"], ["NA", "neutral"], ['She said "no"', "anger"]]
SEMICOLONS = 'text;label\n"Café, at last; it’s open";joy\nNA;neutral\n"She said ""no""";anger\n'

SAVED_FORMS = {
    "clean": CLEAN.encode(),
    "semicolons": SEMICOLONS.encode(),
    "separator hint": f"sep=;\n{SEMICOLONS}".encode(),
    "unquoted tabs": "\n".join(map("\t".join, [["text", "label"], *ROWS])).encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "windows line ends": CLEAN.replace("\n", "\r\n").encode(),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "blank rows": ("\n\n" + CLEAN.replace("joy\n", "joy\n\n,\n  \n") + ",\n\n").encode(),
    "title": f"Pilot study\n{CLEAN}".encode(),
    "title with commas": f"Pilot, round 2, March\n\n{CLEAN}".encode(),
    "padded title": f"Pilot study;\n;\n{SEMICOLONS}".encode(),
    "trailing separators": CLEAN.replace("\n", ",,\n").encode(),
    "spaces after commas": CLEAN.replace(",label", ", label").replace(",joy", ", joy").encode(),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()).encode(),
}


def saved(tmp_path, content, name="table.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_gives_the_clean_table(tmp_path, form):
    table = read_table(saved(tmp_path, SAVED_FORMS[form]), ["text", "label"])
    assert list(table.columns) == ["text", "label"]
    assert table.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp1251", "Я очень рад тебя видеть\nМне страшно идти домой"),
        ("cp1250", "Bardzo się cieszę, że cię widzę\nBoję się wracać do domu"),
        ("cp1253", "Χαίρομαι πολύ που σε βλέπω\nΦοβάμαι να πάω σπίτι"),
        ("cp932", "今日はとても嬉しいです\n家に帰るのが怖い"),
        ("gbk", "见到你我很高兴\n我害怕回家"),
        ("mac-roman", "Ich fühlte mich übel, als die Tür aufging\nDas war schön für uns"),
        *(("cp1252", f"I saw {word} today") for word in ("à", "Inês", "Núñez", "£5", "it’s", "Óscar", "déjà")),
    ],
)
def test_what_excel_saves_in_each_country_is_read_as_typed(tmp_path, encoding, texts):
    assert read_text(saved(tmp_path, f"text\n{texts}".encode(encoding))) == f"text\n{texts}"


@pytest.mark.parametrize("form", ["semicolons", "title", "padded title", "blank rows", "unquoted tabs"])
def test_the_header_is_found_without_knowing_its_names(tmp_path, form):
    assert read_table(saved(tmp_path, SAVED_FORMS[form])).to_numpy().tolist() == ROWS


def test_a_cell_that_reads_like_a_column_name_is_no_header(tmp_path):
    table = read_table(saved(tmp_path, "id,kind\n1,image\n2,text\n"), ["text"])
    assert list(table.columns) == ["id", "kind"]


def test_rows_keep_their_number_in_the_file(tmp_path):
    assert list(read_table(saved(tmp_path, "Title\n\na,b\n1,2\n\n3,4\n")).index) == [4, 6]


def test_a_headerless_file_takes_the_expected_names(tmp_path):
    table = read_table(saved(tmp_path, "glad,joy\ngrim,fear\n"), ["word", "emotion"], headerless=True)
    assert table.to_dict("list") == {"word": ["glad", "grim"], "emotion": ["joy", "fear"]}


def test_a_workbook_is_read_from_the_sheet_that_has_the_data(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Read me first")
        sheet = book.add_worksheet("Data")
        for place, row in enumerate([["Pilot"], [], ["ID", "Text"], [7, "Hello"], [], [8.5, "NA"]]):
            sheet.write_row(place, 1, row)
    table = read_table(tmp_path / "book.xlsx", ["text"])
    assert table.to_dict("list") == {"ID": ["7", "8.5"], "Text": ["Hello", "NA"]}


def test_json_lines_may_differ_in_their_keys(tmp_path):
    path = saved(tmp_path, '{"id": 1, "text": "a\u2028b"}\n\n{"text": null, "tags": ["x"]}\n', "rows.jsonl")
    assert read_table(path).to_numpy().tolist() == [["1", "a\u2028b", ""], ["", "", '["x"]']]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", "text,label\nWell, well,joy\n", "Row 2 .* more cells"),
        ("t.csv", "text,label\n" + "a,joy\n" * 99 + "b, c, d, e,joy\n", "Row 101 .* more cells"),
        ("t.csv", 'text,label\n"Go away,anger\nShe said "hi" to me,joy\n', "stray quote at line 2"),
        ("t.csv", "text,text\na,b\n", "more than one column named text"),
        ("t.csv", bytes(range(256)), "Save it as UTF-8"),
        ("t.jsonl", '{"text": "a"}\n{"text": \n', "Line 2 .* not valid JSON"),
        ("t.jsonl", '"a"\n', "not an object"),
        pytest.param("t.jsonl", '{"text": ' + "9" * 5000 + "}", "thousands of digits", id="huge number"),
        pytest.param("t.json", "[" * 1_000_000, "nested too deeply", id="deep"),
        pytest.param("t.csv", "text,label" + ",x" * 4000, "4,002 columns, and the limit is 2,000", id="wide"),
        pytest.param("t.csv", "text,label" + "," * 1000 + "\n" * 20_000, "most of them empty", id="sparse"),
        pytest.param("t.jsonl", "".join(f'{{"k{n}": 1}}\n' for n in range(3000)), "3,000 columns", id="new keys"),
        ("t.xlsx", "text\na\n", "not a readable workbook"),
    ],
)
def test_what_cannot_be_read_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(EmoLabelError, match=cause):
        read_table(saved(tmp_path, content, name), ["text", "label"])


@pytest.mark.parametrize("far", [(1_000_000, 90), (5, 16_000)])
def test_a_workbook_with_one_far_cell_is_refused_and_far_formatting_is_not(tmp_path, far):
    for name, cell in (("stray.xlsx", "x"), ("formatted.xlsx", "")):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["text", "Hello"])
            sheet.write(*far, cell, book.add_format({"bold": True}))
    assert read_table(tmp_path / "formatted.xlsx")["text"].tolist() == ["Hello"]
    with pytest.raises(EmoLabelError, match="Remove stray cells"):
        read_table(tmp_path / "stray.xlsx")


def test_a_workbooks_sheets_count_together(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for _ in range(4):
            book.add_worksheet().write("Z99999", "x")
    with pytest.raises(EmoLabelError, match="sum of the sheets"):
        read_table(tmp_path / "book.xlsx")


def test_a_workbook_that_unpacks_to_far_more_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["a" * 30_000] * 5000)
    with pytest.raises(EmoLabelError, match="limit of 100 MB"):
        read_table(tmp_path / "book.xlsx")


def test_an_ods_sheet_counts_its_repeated_cells_only_up_to_the_last_filled_one(tmp_path):
    def row(cell, rows=1, columns=1):
        filled = f' office:value-type="string"><text:p>{cell}</text:p></table:table-cell' if cell else "/"
        return (
            f'<table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell table:number-columns-repeated="{columns}"{filled}></table:table-row>'
        )

    def book(*rows):
        with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
            archive.writestr("content.xml", f'<table:table table:name="One">{"".join(rows)}</table:table>')
        return tmp_path / "book.ods"

    assert read_table(book(row("text"), row("Hi"), row("", 1_000_000, 1024)))["text"].tolist() == ["Hi"]
    with pytest.raises(EmoLabelError, match="90,000,090 cells"):
        read_table(book(row("text"), row("Hi", 1_000_000, 90)))


@given(st.text(st.sampled_from("\\ud83😢\ud83d\ude22")))
def test_half_an_emoji_in_json_is_replaced_and_nothing_else_is(tmp_path, text):
    table = read_table(saved(tmp_path, json.dumps({"text": text}), "t.jsonl"))
    assert table["text"].item() == text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def test_columns_are_found_in_any_spelling_and_doubt_is_an_error():
    table = pd.DataFrame(columns=["Lead Time", "tweet", "comment"])
    assert find_column(table, "lead_time") == "Lead Time"
    assert find_column(table, "label", required=False) is None
    with pytest.raises(EmoLabelError, match=r"several columns .*tweet, comment.* --text-column"):
        find_column(table, "text", ["tweet", "comment"], "--text-column")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", '"Well," she said\n\nYes, please\n'),
        ("t.txt", 'id\tText\n1\t"Well," she said\n2\tYes, please\n'),
        ("t.txt", 'Pilot\t\nid\tText\n1\t"Well," she said\n2\tYes, please\n'),
        ("t.csv", 'Sentence\n"Well," she said\nYes, please\n'),
        ("t.csv", 'My texts\ntext\n"""Well,"" she said"\nYes, please\n'),
        ("t.json", json.dumps([{"text": '"Well," she said'}, {"text": "Yes, please"}])),
    ],
)
def test_texts_come_from_lines_or_a_column(tmp_path, name, content):
    table, column = read_texts(saved(tmp_path, content, name))
    assert list(table[column]) == ['"Well," she said', "Yes, please"]


CHARACTERS = st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff")


@given(st.text(CHARACTERS))
def test_any_utf8_is_read_as_utf8(tmp_path, text):
    assert read_text(saved(tmp_path, f"text\n{text}")) == f"text\n{text}"


@given(st.lists(st.text(CHARACTERS).filter(lambda text: "'" not in text), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path, texts, separator):
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert list(read_table(tmp_path / "t.csv", ["id", "text"])["text"]) == texts


def test_in_one_column_an_empty_text_is_a_row_and_an_empty_line_is_not(tmp_path):
    table, column = read_texts(saved(tmp_path, 'text\nHello\n\n""\nBye\n'))
    assert table[column].to_dict() == {2: "Hello", 4: "", 5: "Bye"}


@given(st.text('a,""\n', max_size=12))
def test_a_quote_is_stray_exactly_where_a_strict_parser_stops(text):
    try:
        list(csv.reader(io.StringIO(text, newline=""), strict=True))
    except csv.Error:
        assert _broken_quote_line(text.encode(), ",", padded=False)
    else:
        assert _broken_quote_line(text.encode(), ",", padded=False) is None
