"""New weights ship beside the old, and a saved ranker goes on using those that it was fitted on."""

import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import bundle, newest_bundle
from emolabel_models.encoders.heads import Heads
from emolabel_models.rankers import (
    RankerSpec,
    fit_ranker,
    make_ranker,
    pack_ranker,
    ranker_identity,
    unpack_ranker,
)
from emolabel_models.rankers.model_file import FIRST_BUNDLE

TESTS = Path(__file__).parents[2]
ROWS = pd.read_csv(TESTS / "fixtures" / "labelled.csv")
RELEASED = TESTS / "backend" / "formats" / "version-1"


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Install a release with other heads, and if `new_encoder` also an encoder that gives other vectors."""

    def install(name, new_encoder=True):
        shipped = shutil.copytree(bundle.SHIPPED, tmp_path / "shipped")
        folder = shipped / name
        if not folder.exists():
            shutil.copytree(shipped / bundle.NEWEST, folder)
            shutil.copytree(shipped / f"{bundle.NEWEST}-multilingual", shipped / f"{name}-multilingual")
        heads = Heads.load(folder / "heads.npz")
        backwards = {key: replace(head, weights=-head.weights) for key, head in heads.by_name.items()}
        replace(heads, by_name=backwards).save(folder / "heads.npz")
        if new_encoder:
            tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
            words = [word for word in tokenizer["model"]["vocab"] if word.isalpha() and len(word) > 2]
            ids = [tokenizer["model"]["vocab"][word] for word in words]
            tokenizer["model"]["vocab"].update(zip(words, reversed(ids), strict=True))
            (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
        monkeypatch.setattr(bundle, "SHIPPED", shipped)
        monkeypatch.setattr(bundle, "NEWEST", name)
        bundle._load.cache_clear()

    yield install
    bundle._load.cache_clear()


def test_the_first_bundle_is_shipped_as_it_was_released():
    assert bundle.load_model(bundle=FIRST_BUNDLE).heads


def test_saved_rankers_give_the_same_scores_under_new_weights(ship):
    def fit(name):
        return make_ranker(name).fit(ROWS["text"], ROWS["label"])

    names = ["default", "pre-we", "pre-we-ultradense"]
    packed = [pack_ranker(fit(name)) for name in names]
    packed += [(RELEASED / "models" / "default" / "ranker.npz").read_bytes(), as_format_1(packed[1])]
    before = [unpack_ranker(each).label_scores(ROWS["text"]) for each in packed]
    identities = [ranker_identity(unpack_ranker(each)) for each in packed]
    old_vectors = bundle.load_model().encoder.encode(ROWS["text"])

    ship("minilm-next")
    assert np.mean(np.sum(bundle.load_model().encoder.encode(ROWS["text"]) * old_vectors, axis=1)) < 0.6
    for name, scores in zip(names, before, strict=False):
        assert not np.allclose(fit(name).label_scores(ROWS["text"]), scores, atol=0.05)
    for each, scores, identity in zip(packed, before, identities, strict=True):
        np.testing.assert_array_equal(unpack_ranker(each).label_scores(ROWS["text"]), scores)
        assert ranker_identity(unpack_ranker(each)) == identity


def as_format_1(packed):
    arrays = dict(np.load(io.BytesIO(packed)))
    manifest = json.loads(arrays["manifest"].tobytes()) | {"format_version": 1}
    del manifest["learned"]["bundle_"]
    np.savez(old := io.BytesIO(), **arrays | {"manifest": np.frombuffer(json.dumps(manifest).encode(), np.uint8)})
    return old.getvalue()


def test_changed_heads_are_noticed_even_under_the_same_name(ship):
    before, reference = fit_ranker(RankerSpec(), "ekman"), newest_bundle()
    ship(bundle.NEWEST, new_encoder=False)
    assert ranker_identity(fit_ranker(RankerSpec(), "ekman")) != ranker_identity(before)
    with pytest.raises(EmoLabelError, match=f"trained on the weights {reference}"):
        unpack_ranker(pack_ranker(before)).predict(["Hello there."])
