import sys

from hypothesis import given
from hypothesis import strategies as st

from emolabel_scripts.table_output import print_table

WORDS = st.text("abcdefg", min_size=1, max_size=18)
CELLS = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)


@given(st.lists(st.tuples(WORDS, CELLS), min_size=1, max_size=14))
def test_a_narrow_terminal_splits_no_word(capsys, monkeypatch, columns):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")
    print_table([name for name, _ in columns], [[cell for _, cell in columns]])
    printed = capsys.readouterr().out
    assert {word for column in columns for word in " ".join(column).split()} <= set(printed.split())
    assert max(map(len, printed.splitlines())) <= 80
