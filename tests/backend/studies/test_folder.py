import threading

import pytest

from emolabel_backend.state.interface import Change
from emolabel_backend.studies.folder import open_folder
from emolabel_config.errors import EmoLabelError


def test_what_is_written_comes_back_and_only_its_owner_can_read_it(tmp_path):
    with open_folder(tmp_path / "study", print) as store:
        store.write([Change("table", "é", b"text")])
    with open_folder(tmp_path / "study", print) as store:
        assert store.read("table") == {"é": b"text"}
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}


def test_a_newer_folder_is_refused(tmp_path):
    with open_folder(tmp_path, print) as store:
        store.write([Change("meta", "format", b"99")])
    with pytest.raises(EmoLabelError, match="newer EmoLabel"), open_folder(tmp_path, print):
        pass


@pytest.mark.parametrize("stored", ['{"format": 1, "cont', '{"format": 1, "content": 0}', "[]"])
def test_a_damaged_file_of_format_1_is_refused_and_kept(tmp_path, stored):
    for name in ("plan.json", "ledger.json"):
        (tmp_path / name).write_text(stored)
    with pytest.raises(EmoLabelError, match="damaged"), open_folder(tmp_path, print):
        pass
    assert (tmp_path / "plan.json").read_text() == (tmp_path / "ledger.json").read_text() == stored


def test_a_second_user_is_told_and_waits(tmp_path):
    told, order = threading.Event(), []

    def second():
        with open_folder(tmp_path, lambda message: told.set()):
            order.append("second")

    with open_folder(tmp_path, print):
        thread = threading.Thread(target=second)
        thread.start()
        assert told.wait(30)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]
