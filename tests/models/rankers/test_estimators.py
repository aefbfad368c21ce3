"""What holds for every ranker in the catalogue."""

import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.rankers import (
    RANKER_NAMES,
    load_ranker,
    make_ranker,
    needs_labels,
    rank_texts,
    ranker_class,
    save_ranker,
)

ROWS = pd.read_csv(Path(__file__).parents[2] / "fixtures" / "labelled.csv")
NAMES = [name for name in RANKER_NAMES if name != "large"]  # It needs PyTorch.
SUPERVISED = ["pre-ml", "count-word-emo", "emo-lexicon", "naive-bayes", "mlp", "frequencies"]


@pytest.fixture(scope="module", params=NAMES)
def fitted(request):
    return make_ranker(request.param).fit(ROWS["text"], ROWS["label"])


def test_it_beats_chance_in_scikit_learns_cross_validation(fitted):
    assert is_classifier(fitted)
    accuracy = cross_val_score(clone(fitted), ROWS["text"], ROWS["label"], cv=2).mean()
    assert accuracy == pytest.approx(1 / 7) if fitted.name == "frequencies" else accuracy > 0.25


def test_probability_columns_follow_classes_as_scikit_learn_expects(fitted):
    scores = fitted.label_scores(ROWS["text"])
    right = scores[np.arange(len(ROWS)), [fitted.scheme.names.index(label) for label in ROWS["label"]]]
    loss = log_loss(ROWS["label"], fitted.predict_proba(ROWS["text"]))
    assert loss == pytest.approx(-np.log(right).mean(), rel=1e-4)


@given(texts=st.lists(st.none() | st.integers() | st.text(st.characters()), max_size=4))
def test_any_text_gets_every_label_once_and_a_blank_gets_nothing(fitted, texts):
    for text, ranking in zip(texts, rank_texts(fitted, texts), strict=True):
        assert (ranking is None) == (text is None or not str(text).strip())
        if ranking:
            assert sorted(ranking.labels) == sorted(fitted.scheme.names)
            listed = [ranking.scores[ranking.labels.index(label)] for label in ranking.shortlist]
            assert listed == sorted(listed, reverse=True)
            assert sum(ranking.scores) == pytest.approx(1, abs=1e-5)


def test_accents_stored_apart_from_their_letters_change_nothing(fitted):
    texts = ["A naïve, risqué joke made my fiancée furious.", "Crème brûlée, déjà vu"]
    apart = [unicodedata.normalize("NFD", text) for text in texts]
    assert rank_texts(fitted, apart) == rank_texts(fitted, texts)


def test_a_saved_ranker_gives_the_same_scores(fitted, tmp_path):
    save_ranker(fitted, tmp_path)
    texts = ["I hate spiders.", "What a lovely surprise!"]
    np.testing.assert_allclose(load_ranker(tmp_path).label_scores(texts), fitted.label_scores(texts), atol=1e-6)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("known", [["joy"], ["joy", "fear"]])
def test_labels_without_examples_do_no_harm(name, known):
    rows = ROWS[ROWS["label"].isin(known)]
    ranker = make_ranker(name).fit(rows["text"], rows["label"])
    (ranking,) = rank_texts(ranker, ["I am so happy, what a wonderful day!"])
    assert "joy" in ranking.shortlist
    assert len(ranking.labels) == 7


@pytest.mark.parametrize("name", [name for name in NAMES if name not in SUPERVISED])
@pytest.mark.parametrize("scheme", ["ekman", "plutchik", "plutchik-wheel", "goemotions"])
def test_rankers_that_need_no_labels_work_unfitted_on_every_scheme(name, scheme):
    assert not needs_labels(name)
    (ranking,) = rank_texts(make_ranker(name, scheme), ["I am terribly afraid and scared."])
    assert ranking.length == get_scheme(scheme).shortlist_size
    assert "fear" in ranking.shortlist


@pytest.mark.parametrize("name", SUPERVISED)
def test_a_ranker_that_needs_labels_says_so(name):
    assert needs_labels(name)
    with pytest.raises(EmoLabelError, match=f"{name} ranker needs labelled texts"):
        rank_texts(make_ranker(name), ["Hello"])


@pytest.mark.parametrize("name", ["pre-ml", "naive-bayes", "mlp", "frequencies"])
def test_weights_settle_a_disagreement(name):
    ranker = make_ranker(name, scheme_from_labels(["a", "b"]))
    for weights, winner in (([9, 1], "a"), ([1, 9], "b")):
        assert ranker.fit(["same text"] * 2, ["a", "b"], weights).predict(["same text"])[0] == winner


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("one string", ["joy"]), "a list"),
        ((["a", "b"], ["joy"]), "one label and one weight"),
        ((["a"], ["joy"], [-1]), "not negative"),
        ((["a"], ["hunger"]), '"hunger" is not one of the labels'),
    ],
)
def test_bad_arguments_to_fit_are_named(arguments, message):
    with pytest.raises(EmoLabelError, match=message):
        make_ranker("frequencies").fit(*arguments)


def test_a_name_from_outside_is_never_taken_for_a_folder(tmp_path):
    save_ranker(make_ranker("frequencies").fit(["a"], ["joy"]), tmp_path)
    assert make_ranker(str(tmp_path)).name == "frequencies"
    with pytest.raises(EmoLabelError, match="There is no ranker"):
        ranker_class(str(tmp_path))


def test_an_option_that_a_ranker_lacks_is_refused():
    with pytest.raises(EmoLabelError, match="no tune option"):
        make_ranker("naive-bayes", tune=True)


def test_ranking_without_labels_loads_no_slow_library():
    program = (
        "import sys; from emolabel_models.rankers import make_ranker, rank_texts;"
        "rank_texts(make_ranker(), ['Hello there']); print({'sklearn', 'gensim', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
