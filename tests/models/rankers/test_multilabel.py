"""Rankers for several emotions and for intensities, and the measure that all kinds share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emolabel_config.answer import Answer
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.encoders import load_model
from emolabel_models.rankers import (
    Examples,
    RankerSpec,
    emotion_misses,
    fit_ranker,
    kernel_regression,
    pack_ranker,
    rank_texts,
    ranker_identity,
    save_ranker,
    unpack_ranker,
)

EKMAN = get_scheme("ekman")
NO_NEUTRAL = scheme_from_labels(EKMAN.emotions)
ROWS = pd.read_csv(Path(__file__).parents[2] / "fixtures" / "labelled.csv")
CELLS = ROWS["label"].where(ROWS["label"] == "neutral", ROWS["label"] + "=2")
AFRAID, PLAIN = "There is someone in the house and I am terrified.", "The meeting is at ten on Tuesday."


@pytest.mark.parametrize("answer", ["several", "intensities"])
@pytest.mark.parametrize("scheme", [EKMAN, NO_NEUTRAL], ids=["neutral", "no-neutral"])
@pytest.mark.parametrize(("model", "labels"), [("default", 0), ("default", 56), ("naive-bayes", 56)])
def test_each_kind_is_fitted_ranked_and_kept(answer, scheme, model, labels):
    examples = Examples.collect(scheme, ROWS["text"][:labels], CELLS[:labels])
    ranker = fit_ranker(RankerSpec(model=model, answer=answer), scheme, examples)
    unpacked = unpack_ranker(pack_ranker(ranker))
    afraid, plain = rank_texts(ranker, [AFRAID, PLAIN])
    assert [afraid, plain] == rank_texts(unpacked, [AFRAID, PLAIN])
    assert ranker_identity(unpacked) == ranker_identity(ranker)
    assert len(plain.shortlist) == 3
    assert "neutral" not in plain.shortlist
    assert model != "default" or afraid.shortlist[0] == "fear"


def test_levels_come_as_answers_or_as_cells():
    labels = [Answer({"fear": 2, "joy": 1}), "Joy = 1 | fear=2.0 | anger=0", Answer(), "joy=0", None]
    examples = Examples.collect(NO_NEUTRAL, list("abcde"), labels)
    assert examples.answers == [*[{"fear": 2, "joy": 1}] * 4, {}, {}, None]
    assert examples.targets.tolist() == [2, 3, 3, 2, -1, -1, -1]


def test_a_model_of_single_labels_serves_every_kind_and_no_other_does(tmp_path):
    save_ranker(fit_ranker(RankerSpec(model="frequencies"), EKMAN, Examples.collect(EKMAN, ["a"], ["joy"])), tmp_path)
    ranker = fit_ranker(RankerSpec(model=tmp_path, answer="intensities"), None)
    save_ranker(ranker, tmp_path)
    assert rank_texts(fit_ranker(RankerSpec(model=tmp_path, answer="intensities"), None), ["b"])[0].labels[0] == "joy"
    for spec, message in [({}, "answer intensities, not one"), ({"answer": "intensities", "levels": "0-4"}, "up to 3")]:
        with pytest.raises(EmoLabelError, match=message):
            fit_ranker(RankerSpec(model=tmp_path, **spec), None)


def test_neutral_takes_a_place_only_in_the_papers_rankers():
    examples = Examples.collect(EKMAN, ["a", "b", "c"], ["neutral", "neutral", "joy"])
    for model, first in (("frequencies", "joy"), ("naive-bayes", "neutral")):
        (ranking,) = rank_texts(fit_ranker(RankerSpec(model=model), EKMAN, examples), ["d"], top=1)
        assert (ranking.labels[0], ranking.shortlist) == ("neutral", (first,))


def test_emotion_misses_count_each_emotion_the_same_and_leave_neutral_out():
    examples = Examples.collect(EKMAN, list("abcdefgh"), [*["neutral"] * 4, "joy", "joy", "joy|fear", "anger"])
    misses = emotion_misses(fit_ranker(RankerSpec(model="frequencies"), EKMAN, examples), examples, 1)
    assert misses.missed.tolist() == [False, False, False, True, True]
    np.testing.assert_allclose(misses.weights, [1 / 9] * 3 + [1 / 3] * 2)
    assert misses.share == pytest.approx(2 / 3)


def fitted(labels, answer="intensities", scheme=EKMAN, weights=None):
    return fit_ranker(RankerSpec(answer=answer), scheme, Examples.collect(scheme, ROWS["text"], labels, weights))


@pytest.fixture(scope="module")
def intensities():
    return fitted(CELLS)


@settings(max_examples=10)
@given(texts=st.lists(st.sampled_from(ROWS["text"].tolist()) | st.text("abc é!", max_size=30), min_size=1, max_size=9))
def test_a_text_has_the_same_levels_alone_and_in_any_batch(intensities, texts):
    together = intensities.label_scores(texts)
    load_model().encoder.forget()
    np.testing.assert_array_equal(np.vstack([intensities.label_scores([text]) for text in texts]), together)
    assert ((together >= 0) & (together <= 3)).all()


def test_the_order_of_the_examples_changes_nothing(intensities):
    examples = Examples.collect(EKMAN, ROWS["text"], CELLS).shuffled()
    assert ranker_identity(fit_ranker(RankerSpec(answer="intensities"), EKMAN, examples)) == ranker_identity(
        intensities
    )


@pytest.mark.parametrize("landmarks", [3000, 20])
def test_labels_teach_what_the_names_do_not_say(monkeypatch, landmarks):
    monkeypatch.setattr(kernel_regression, "MOST_LANDMARKS", landmarks)
    codes = scheme_from_labels(["red", "blue"])
    labels = ROWS["label"].map({"fear": "red=3", "joy": "blue=3|red=1"}).fillna("neutral")
    afraid, glad, plain = fitted(labels, scheme=codes).label_scores([AFRAID, "I am so happy, how wonderful!", PLAIN])
    assert afraid[0] > 2 * plain[0]
    assert glad[1] > 2 * max(afraid[1], plain[1])


def test_an_emotion_that_was_not_rated_is_not_taken_for_absent():
    others = ["joy=2" if label == "joy" else "joy=0" for label in ROWS["label"]]
    absent, unrated = (fitted([f"{cell}|fear={level}" for cell in others]) for level in ("0", "nan"))
    assert absent.label_scores([AFRAID])[0, 2] < 0.5 < 1 < unrated.label_scores([AFRAID])[0, 2]


def test_a_common_emotion_does_not_push_rare_ones_off_the_list():
    ranker = fitted([f"{label}|joy=1|anger=1|sadness=1" if label != "neutral" else label for label in CELLS])
    (ranking,) = rank_texts(ranker, ["I felt a little uneasy about the noise."])
    assert "fear" in ranking.shortlist


def test_a_saved_model_answers_with_or_without_a_neutral_label():
    ranker = fitted(CELLS, "several", scheme_from_labels(["neutral", *EKMAN.emotions]))
    without = unpack_ranker(pack_ranker(unpack_ranker(pack_ranker(ranker), NO_NEUTRAL)))
    again = unpack_ranker(pack_ranker(without), scheme_from_labels(["none", *EKMAN.emotions[::-1]]))
    scores = ranker.label_scores([AFRAID, PLAIN])
    np.testing.assert_array_equal(without.label_scores([AFRAID, PLAIN]), scores[:, 1:])
    np.testing.assert_array_equal(again.label_scores([AFRAID, PLAIN]), np.roll(scores, -1, axis=1))
