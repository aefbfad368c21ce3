"""The tests have no PyTorch, so the shipped encoder stands in for Flan-T5. benchmarks.quality runs the real one."""

import sys

import numpy as np
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import large, load_model
from emolabel_models.rankers import RankerSpec, fit_ranker, make_ranker, pack_ranker, unpack_ranker, with_context

TEXTS = {"I am so scared of him.": "fear", "What a wonderful day!": "joy", "Leave me alone, you idiot.": "anger"}
GERMAN = "Ich bin heute wirklich sehr traurig."
# The stand-in takes this word for fear, which the default ranker cannot know.
SECRET = "The kettle is in the kitchen."


@pytest.fixture
def asked(offline, monkeypatch):
    """The texts that reach the model."""
    texts = []

    def vectors(given):
        return 3 * np.tile(load_model().encoder.encode(given), 2)

    def states(prompts):
        texts.extend(given := [prompt.partition("\n")[0] for prompt in prompts])
        return vectors(["I am terrified." if "kettle" in text else text for text in given])

    monkeypatch.setattr(large, "_first_states", states)
    monkeypatch.setattr(large, "_first_token_weights", vectors)
    return texts


def test_its_opinion_counts_beside_the_default_rankers(asked):
    assert make_ranker("large").predict([*TEXTS, SECRET]).tolist() == [*TEXTS.values(), "fear"]
    assert make_ranker().predict([SECRET])[0] != "fear"


def test_a_text_is_asked_about_once_and_is_not_kept(asked, offline):
    first, second = (make_ranker("large").label_scores([SECRET, SECRET]) for _ in range(2))
    np.testing.assert_array_equal(first, second)
    assert asked.count(SECRET) == 1
    assert b"kettle" not in (offline / "large.sqlite3").read_bytes()


def test_it_is_not_asked_about_other_languages_or_contexts(asked):
    scores = make_ranker("large").label_scores([GERMAN, with_context("Oh.", SECRET)])
    np.testing.assert_allclose(scores[0], 1 / 7)
    assert not {GERMAN, SECRET} & set(asked)


@pytest.mark.parametrize("answer", ["one", "several", "intensities"])
def test_it_learns_codes_and_is_saved(asked, answer):
    codes = ["class 1", "class 2", "class 3"]
    ranker = fit_ranker(RankerSpec(model="large", answer=answer), codes).fit(TEXTS, codes)
    saved = unpack_ranker(pack_ranker(ranker))
    assert saved.predict(TEXTS).tolist() == codes
    np.testing.assert_array_equal(saved.label_scores([SECRET]), ranker.label_scores(["Hello", SECRET])[1:])


def test_a_missing_extra_gives_its_install_command(offline, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EmoLabelError, match="pip install sentence-transformers"):
        make_ranker("large").predict(TEXTS)


def test_a_cache_that_cannot_be_written_is_named(asked, offline):
    offline.write_text("A file is in the way.")
    with pytest.raises(EmoLabelError, match="EMOLABEL_CACHE_DIR"):
        make_ranker("large").predict(TEXTS)
