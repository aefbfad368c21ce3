import sys

import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import scheme_from_labels
from emolabel_models.encoders import Model, load_model
from emolabel_models.rankers.default import DefaultRanker, ranker


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(EmoLabelError, match=r"pip install sentence-transformers"):
        load_model("some/encoder")


def test_pickled_weights_are_refused(tmp_path):
    (tmp_path / "2_Dense").mkdir()
    (tmp_path / "2_Dense" / "pytorch_model.bin").touch()
    with pytest.raises(EmoLabelError, match="pickled weights"):
        load_model(str(tmp_path))


def test_an_encoder_without_heads_ranks_by_similarity(monkeypatch):
    bare = Model(load_model().encoder)
    monkeypatch.setattr(ranker, "load_model", lambda *_: bare)
    texts = ["I am so scared of him.", "What a wonderful day!", "Leave me alone, you idiot."]
    found = DefaultRanker(scheme_from_labels(["fear", "joy", "anger"])).predict(texts)
    assert found.tolist() == ["fear", "joy", "anger"]
