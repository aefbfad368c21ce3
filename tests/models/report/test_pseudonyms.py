import pandas as pd
import pytest

from emolabel_models import read_votes
from emolabel_models.files import protected_inputs
from emolabel_models.report.pseudonyms import with_pseudonyms

LONG = "someone.with.a.very.long.name@a-university.example.org"


def votes_by(*names):
    return read_votes(pd.DataFrame({name: ["joy", "fear"] for name in names}))


def key_of(votes, key_file=None):
    return dict(with_pseudonyms(votes, key_file).key.to_numpy())


@pytest.fixture(autouse=True)
def own_secret(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "mine"))


def test_a_pseudonym_stays_when_more_people_join():
    before, after = key_of(votes_by("Bo", "Cy")), key_of(votes_by("Ana", "Cy", "Bo", "Di"))
    assert before.items() < after.items()
    assert len(set(after.values())) == 4


def test_someone_else_cannot_work_them_out_but_the_key_carries_them(monkeypatch, tmp_path):
    mine = key_of(votes_by("Ana", "=Bo"), key := tmp_path / "key.csv")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "theirs"))
    assert not set(key_of(votes_by("Ana", "=Bo")).values()) & set(mine.values())
    with protected_inputs():
        assert mine.items() < key_of(votes_by("ana", "=Bo", "Cy"), key).items()
    assert len(pd.read_csv(key)) == 3


def test_notes_are_kept_without_their_names_or_the_order_of_those():
    votes = votes_by("A", "Ana", "Anabel", LONG).noted("Flagged: 2 by ana (overwritten by judge@example.com).")
    hidden, key = with_pseudonyms(votes).votes, key_of(votes)
    assert hidden.tally.notes == (
        f"Read as a column for each annotator: {', '.join(sorted(key.values()))}.",
        f"Flagged: 2 by {key['Ana']} (overwritten by someone).",
    )


def test_a_file_that_is_no_key_is_left_alone(tmp_path):
    (path := tmp_path / "votes.csv").write_text("item,annotator,label\n1,Ana,joy\n")
    with pytest.raises(ValueError, match="is no key to pseudonyms"):
        key_of(votes_by("Ana", "Bo"), path)
    assert path.read_text().endswith("joy\n")
