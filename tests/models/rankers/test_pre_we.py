from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.lexicons.words import sentiments
from emolabel_models.rankers import load_ranker, make_ranker, rank_texts, save_ranker
from emolabel_models.rankers.pre_we import reorder, ultradense_rotation

EKMAN = get_scheme("ekman")
PAPERS_TABLE_2 = [
    (
        "This was the best summer I have ever experienced.",
        "joy disgust sadness fear surprise anger",
        (0.9, 0.6),
        "joy disgust sadness",
    ),
    ("I hate fucking pills.", "anger surprise fear disgust sadness joy", (-0.7, 0.85), "anger surprise fear"),
    (
        "Had a lovely birthday yesterday with Alex and Christine.",
        "sadness joy disgust surprise fear anger",
        (0.5, 0.75),
        "joy sadness disgust",
    ),
    (
        "I'm becoming a broken toy and now that I have had twelve (I counted) vials of blood drawn, "
        "I just feel like I'm completely useless.",
        "joy sadness disgust fear surprise anger",
        (-0.15, 0.48),
        "sadness disgust fear",
    ),
    (
        "You don't know their middle name or the age of their sister.",
        "joy disgust sadness fear surprise anger",
        (0, 0),
        "neutral joy disgust",
    ),
]


def reordered(order, sentiment, scheme=EKMAN):
    similarities = [[-order.index(name) if name in order else 1.0 for name in scheme.names]]
    return [scheme.names[place] for place in reorder(scheme, np.array(similarities), np.array([sentiment]))[0]]


@pytest.mark.parametrize(("text", "order", "sentiment", "shortlist"), PAPERS_TABLE_2)
def test_the_papers_examples(text, order, sentiment, shortlist):
    (measured,) = sentiments([text])
    assert measured == pytest.approx(sentiment, abs=0.006)
    assert reordered(order.split(), measured)[: EKMAN.shortlist_size] == shortlist.split()


def test_surprise_stays_first_and_the_rest_are_reordered():
    order = ["surprise", "fear", "joy", "anger", "sadness", "disgust"]
    assert reordered(order, (0.5, 0.5))[:3] == ["surprise", "joy", "fear"]
    assert reordered(order, (-0.5, 0.5))[-2:] == ["joy", "neutral"]


def test_in_other_schemes_polarity_plays_the_part_of_joy():
    scheme = scheme_from_labels(["Angry", "Love", "Scared", "Happy"])
    assert reordered(list(scheme.names), (0.3, 0.3), scheme) == ["Love", "Happy", "Angry", "Scared"]


@given(order=st.permutations(EKMAN.names[:6]), polarity=st.floats(-1, 1), subjectivity=st.floats(0, 1))
def test_negative_emotions_keep_their_order_and_neutral_is_at_an_end(order, polarity, subjectivity):
    result = reordered(order, (polarity, subjectivity))
    assert result[-1 if subjectivity else 0] == "neutral"
    negative = {"anger", "disgust", "fear", "sadness"}
    assert [name for name in result if name in negative] == [name for name in order if name in negative]


@pytest.fixture
def classroom(tmp_path):
    (tmp_path / "lexicon.csv").write_text("word,emotion\nyawn,dull\nsnore,dull\nexam,tense\n")
    (tmp_path / "vectors.txt").write_text("yawn 1 0 3\nsnore 1 0.2 3\nexam 0 1 3\nnap 0.9 0 3\ntest 0.1 1 3\n")
    return {"scheme": scheme_from_labels(["tense", "dull"]), "lexicon": tmp_path / "lexicon.csv"}


@pytest.mark.parametrize("name", ["pre-we", "pre-we-ultradense"])
def test_own_vectors_and_lexicon_travel_with_the_saved_model(name, classroom, tmp_path):
    save_ranker(make_ranker(name, vectors=tmp_path / "vectors.txt", **classroom), tmp_path / "model")
    (tmp_path / "vectors.txt").unlink()
    classroom["lexicon"].unlink()
    assert load_ranker(tmp_path / "model").predict(["Two naps", "Two tests"]).tolist() == ["dull", "tense"]


def test_the_baseline_space_knows_only_the_lexicons_words(classroom):
    ranker = make_ranker("pre-we-vsm", **classroom)
    assert ranker.predict(["He yawned", "Two exams", "Two naps"]).tolist() == ["dull", "tense", "tense"]


def test_vectors_without_the_lexicons_words_are_refused(classroom, tmp_path):
    with pytest.raises(EmoLabelError, match="lack the lexicon's words"):
        make_ranker("pre-we", vectors=tmp_path / "vectors.txt").fit([])


def test_labels_that_no_lexicon_has_are_placed_by_their_names():
    ranker = make_ranker("pre-we", scheme_from_labels(["hungry", "sleepy"]))
    assert ranker.predict(["starving, food, dinner", "tired, bed, nap"]).tolist() == ["hungry", "sleepy"]


def test_the_rotation_is_orthogonal_and_keeps_all_that_tells_emotions_apart():
    emotions = np.random.default_rng(0).normal(size=(4, 20))
    rotation = ultradense_rotation(emotions)
    np.testing.assert_allclose(rotation.T @ rotation, np.eye(3), atol=1e-12)
    gaps = emotions[1:] - emotions[0]
    np.testing.assert_allclose(np.linalg.norm(gaps @ rotation, axis=1), np.linalg.norm(gaps, axis=1))


def test_vectors_trained_on_the_corpus_learn_its_own_words(classroom):
    random = np.random.default_rng(0)
    topics = (["yawn", "snore", "zzz", "lecture"], ["exam", "deadline", "qqq", "grade"])
    texts = [" ".join(random.choice(topics[row % 2], 5)) for row in range(400)]
    ranker = make_ranker("pre-we", vectors="corpus", **classroom).fit(texts)
    assert [ranking.labels[0] for ranking in rank_texts(ranker, ["zzz", "qqq"])] == ["dull", "tense"]
    assert ranker.holds_texts


def test_too_small_a_corpus_is_refused():
    texts = pd.read_csv(Path(__file__).parents[2] / "fixtures" / "labelled.csv")["text"]
    with pytest.raises(EmoLabelError, match="at least 100 texts"):
        make_ranker("pre-we", vectors="corpus").fit(texts)
