from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies import hosted
from emolabel_backend.studies.hosted import STUDY_FILE, packed, read_files, store_files, study_text, unpacked
from emolabel_backend.studies.record import FILES, own_table
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.study_file import read_study

ENTRIES = {"name": "pilot", "texts": "texts.csv", "annotators": ["a@example.com"]}


@given(versions=st.lists(st.dictionaries(st.sampled_from("abc"), st.binary(max_size=12)), min_size=1, max_size=3))
def test_the_store_holds_the_last_files_and_nothing_of_earlier_ones(tmp_path_factory, monkeypatch, versions):
    monkeypatch.setattr(hosted, "_BYTES_A_PART", 4)
    with closing(SqliteStore(tmp_path_factory.mktemp("store"))) as store:
        for files in versions:
            store_files(store, "study", files, by_backend=False)
            assert read_files(store, "study") == files
        parts = [part for key, part in store.read(own_table("study", FILES)).items() if key != "manifest"]
        assert all(any(part in content for content in files.values()) for part in parts)


@given(instructions=st.text(st.sampled_from("ab:#'\"\\\n\t ä😢-")))
def test_packing_keeps_the_settings_and_parts_files_of_one_name(tmp_path_factory, instructions):
    folder = tmp_path_factory.mktemp("study")
    for place in ("one", "two"):
        (folder / place).mkdir()
        (folder / place / "my rows.csv").write_text(f"text\n{place}\n")
    named = {"texts": "one/my rows.csv", "seeds": "two/my rows.csv", "instructions": instructions}
    (folder / "s.yaml").write_bytes(study_text(ENTRIES | named))
    files = packed(folder / "s.yaml", own := read_study(folder / "s.yaml"))
    with unpacked(files) as path:
        copy = read_study(path)
        assert [file.read_text() for file in copy.files] == ["text\none\n", "text\ntwo\n"]
        assert copy.instructions == own.instructions
        assert packed(path, copy) == files


@pytest.mark.parametrize(
    "key", ["texts", "seeds", "train", "training_texts", "lexicon", "vectors", "encoder", "setups"]
)
def test_an_upload_cannot_name_a_path_on_the_server(tmp_path, key):
    (tmp_path / "private.csv").write_text("text\nsecret\n")
    place = tmp_path if key in ("encoder", "setups") else tmp_path / "private.csv"
    files = {STUDY_FILE: study_text(ENTRIES | {key: str(place)}), "texts.csv": b"text\nhello\n"}
    with pytest.raises(EmoLabelError, match="only the files that were uploaded"), unpacked(files):
        pass


def test_a_mistake_does_not_name_the_servers_folder():
    files = {STUDY_FILE: study_text(ENTRIES | {"blind": "lots"}), "texts.csv": b"text\nhello\n"}
    with pytest.raises(EmoLabelError, match=r"^study\.yaml, line 5: blind"), unpacked(files):
        pass
