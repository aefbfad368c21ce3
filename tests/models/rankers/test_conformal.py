from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme
from emolabel_models.rankers import (
    Examples,
    Ranker,
    RankerSpec,
    can_cover,
    fit_ranker,
    fit_with_coverage,
    labels_needed,
    make_ranker,
    rank_texts,
)

EKMAN = get_scheme("ekman")


def corpus(size, seed):
    """Texts of six words, each of which is one of its label's words a third of the time."""
    random = np.random.default_rng(seed)
    targets = random.choice(7, size, p=[0.05, 0.05, 0.1, 0.4, 0.1, 0.1, 0.2])
    owners = np.where(random.random((size, 6)) < 1 / 3, targets[:, None], random.integers(7, size=(size, 6)))
    words = owners * 100 + random.integers(40, size=(size, 6))
    return [" ".join(f"w{word}" for word in row) for row in words], [EKMAN.names[each] for each in targets]


def covered(ranker, texts, labels, coverage):
    rankings = rank_texts(ranker, texts, coverage=coverage)
    return np.mean([label in ranking.shortlist for label, ranking in zip(labels, rankings, strict=True)])


@pytest.mark.parametrize("name", ["naive-bayes", "pre-ml"])
def test_the_coverage_holds_on_new_texts_and_is_not_wasteful(name):
    test = corpus(1000, seed=0)
    rankers = [
        fit_with_coverage(make_ranker(name), Examples.collect(EKMAN, *corpus(300, seed))) for seed in range(1, 5)
    ]
    for coverage in (0.8, 0.95):
        reached = np.mean([covered(ranker, *test, coverage) for ranker in rankers])
        assert coverage - 0.02 <= reached <= coverage + 0.06


@pytest.mark.parametrize("answer", ["several", "intensities"])
def test_the_coverage_holds_where_neutral_is_always_on_screen(answer):
    spec, (texts, labels) = RankerSpec(model="naive-bayes", answer=answer, coverage=0.9), corpus(1000, seed=0)
    rankings = rank_texts(fit_ranker(spec, EKMAN, Examples.collect(EKMAN, *corpus(600, seed=1))), texts, coverage=0.9)
    on_screen = [label in (*ranking.shortlist, "neutral") for label, ranking in zip(labels, rankings, strict=True)]
    assert 0.87 <= np.mean(on_screen) <= 0.94


def test_several_votes_on_one_text_do_not_fake_a_perfect_ranker():
    texts, labels = corpus(300, seed=1)
    ranker = fit_with_coverage(make_ranker("naive-bayes"), Examples.collect(EKMAN, texts * 3, labels * 3))
    assert covered(ranker, *corpus(1000, seed=0), 0.95) >= 0.92


@dataclass(eq=False)
class TextIsScore(Ranker):
    name = "text-is-score"
    learns_from_labels = False

    def _learn(self, examples):
        pass

    def _scores(self, texts):
        return np.array([[float(text), *[(1 - float(text)) / 6] * 6] for text in texts])


@given(size=st.integers(20, 40), percent=st.integers(50, 95))
def test_leaving_out_each_text_in_turn_covers_exactly_as_the_theory_says(size, percent):
    texts = [str(place / 1000) for place in range(1, size + 1)]
    hits = 0
    for text in texts:
        others = [other for other in texts if other != text]
        ranker = fit_with_coverage(TextIsScore(), Examples.collect(EKMAN, others, ["anger"] * len(others)))
        hits += covered(ranker, [text], ["anger"], percent / 100)
    assert hits == -(-size * percent // 100)


def test_too_few_labels_cannot_back_a_promise():
    ranker = fit_with_coverage(make_ranker("naive-bayes"), Examples.collect(EKMAN, *corpus(18, seed=0)))
    assert can_cover(ranker, 0.9)
    with pytest.raises(EmoLabelError, match=r"at least 19 labelled texts.*has 18"):
        rank_texts(ranker, ["w1"], coverage=0.95)


def test_a_plain_refit_forgets_the_old_held_out_scores():
    ranker = fit_with_coverage(make_ranker("naive-bayes"), Examples.collect(EKMAN, *corpus(50, seed=0)))
    assert not can_cover(ranker.fit(*corpus(50, seed=1)), 0.5)


@pytest.mark.parametrize("coverage", [0, 1, 95, float("nan")])
def test_coverage_is_a_share(coverage):
    with pytest.raises(EmoLabelError, match="between 0 and 1"):
        labels_needed(coverage)


@dataclass(eq=False)
class Remembering(Ranker):
    """It has seen every text before, and gives each the same doubtful scores."""

    name = "remembering"

    def _learn(self, examples):
        pass

    def _scores(self, texts):
        return np.tile([0.5, 0.3, 0.19, 0.01, 0, 0, 0], (len(texts), 1))

    def pretrained_on(self, texts):
        return np.ones(len(texts), dtype=bool)


def test_getting_its_own_training_texts_right_does_not_shorten_the_lists():
    always_first = Examples.collect(EKMAN, corpus(400, seed=0)[0], ["anger"] * 400)
    assert rank_texts(fit_with_coverage(Remembering(), always_first), ["new"], coverage=0.95)[0].length == 3


def test_the_default_recognises_the_shipped_models_training_texts():
    texts = ["thank you!", "The quartermaster mislaid eleven violet umbrellas."]
    assert make_ranker("default", EKMAN).pretrained_on(texts).tolist() == [True, False]
