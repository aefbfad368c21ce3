import json

import numpy as np
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.rankers import load_ranker, make_ranker, save_ranker


@pytest.fixture
def folder(tmp_path):
    ranker = make_ranker("naive-bayes", scheme_from_labels(["joy", "sadness"]))
    save_ranker(ranker.fit(["sun", "rain"], ["joy", "sadness"]), tmp_path)
    return tmp_path


def rewrite(folder, **changes):
    arrays = dict(np.load(folder / "ranker.npz"))
    np.savez(folder / "ranker.npz", **arrays | changes)


def test_a_model_answers_in_a_projects_own_wording_and_order(folder):
    ranker = load_ranker(folder, scheme_from_labels(["😢 Sad", "HAPPY"]))
    assert ranker.predict(["sun", "rain"]).tolist() == ["HAPPY", "😢 Sad"]


def test_other_labels_are_refused(folder):
    with pytest.raises(EmoLabelError, match="trained for the labels joy, sadness"):
        load_ranker(folder, get_scheme("ekman"))


def test_a_scheme_keeps_its_geometry(tmp_path):
    save_ranker(make_ranker("frequencies", "plutchik-wheel").fit(["a"], ["rage"]), tmp_path)
    assert load_ranker(tmp_path).scheme == get_scheme("plutchik-wheel")


def test_a_newer_format_is_refused(folder):
    rewrite(folder, manifest=np.frombuffer(json.dumps({"format_version": 99}).encode(), np.uint8))
    with pytest.raises(EmoLabelError, match="newer EmoLabel"):
        load_ranker(folder)


def test_a_pickled_array_is_not_loaded(folder):
    rewrite(folder, weights_=np.array([{"any": "object"}], dtype=object))
    with pytest.raises(EmoLabelError, match="damaged or was not written"):
        load_ranker(folder)


@pytest.mark.parametrize("kept", [0, 3, 500])
def test_a_file_cut_short_is_reported(folder, kept):
    path = folder / "ranker.npz"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(EmoLabelError, match="damaged"):
        load_ranker(folder)


def test_saving_again_replaces_the_model_and_nothing_else(folder):
    (folder / "notes.txt").write_text("mine")
    save_ranker(make_ranker("frequencies").fit(["a"], ["fear"]), folder)
    assert load_ranker(folder).name == "frequencies"
    assert sorted(path.name for path in folder.iterdir()) == ["notes.txt", "ranker.npz"]


def test_options_cannot_be_changed_on_a_saved_model(folder):
    with pytest.raises(EmoLabelError, match="no tune option"):
        make_ranker(folder, tune=True)
