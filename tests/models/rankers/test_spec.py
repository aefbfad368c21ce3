"""The one path from a spec to a fitted ranker, and what identifies that ranker."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme
from emolabel_models.encoders import load_model
from emolabel_models.rankers import (
    RANKER_NAMES,
    Examples,
    RankerSpec,
    can_cover,
    fit_ranker,
    pack_ranker,
    ranker_identity,
    save_ranker,
    unpack_ranker,
)

EKMAN = get_scheme("ekman")
ROWS = pd.read_csv(Path(__file__).parents[2] / "fixtures" / "labelled.csv")
EXAMPLES = Examples.collect(EKMAN, ROWS["text"], ROWS["label"])
TEXTS = [f"On day {day} the zyzzyva was {mood}." for day in range(10) for mood in ("glad", "scared", "late")]
SPECS = [
    *(RankerSpec(model=name) for name in RANKER_NAMES if name != "large"),
    RankerSpec(model="pre-ml", kernel="rbf"),
]


@pytest.fixture(scope="module", params=SPECS, ids=lambda spec: spec.model)
def spec(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(spec):
    return fit_ranker(spec, EKMAN, EXAMPLES, TEXTS)


@settings(max_examples=10)
@given(texts=st.lists(st.sampled_from([*TEXTS, *EXAMPLES.texts]) | st.text(max_size=30), min_size=1, max_size=12))
def test_a_text_has_the_same_scores_alone_in_any_batch_and_after_packing(fitted, texts):
    load_model().encoder.forget()
    together = fitted.label_scores(texts)
    load_model().encoder.forget()
    unpacked = unpack_ranker(pack_ranker(fitted))
    np.testing.assert_array_equal(np.vstack([unpacked.label_scores([text]) for text in texts]), together)


def test_what_was_ranked_before_does_not_change_a_fit():
    load_model().encoder.forget()
    fresh = fit_ranker(RankerSpec(), EKMAN, EXAMPLES, TEXTS)
    load_model().encoder.forget()
    alone = np.vstack([fresh.label_scores([text]) for text in EXAMPLES.texts + TEXTS])
    assert ranker_identity(fit_ranker(RankerSpec(), EKMAN, EXAMPLES, TEXTS)) == ranker_identity(fresh)
    load_model().encoder.forget()
    np.testing.assert_array_equal(fresh.label_scores(EXAMPLES.texts + TEXTS), alone)


def test_the_order_of_examples_and_texts_changes_nothing(spec, fitted):
    assert ranker_identity(fit_ranker(spec, EKMAN, EXAMPLES.shuffled(), TEXTS[::-1])) == ranker_identity(fitted)


def test_identity_survives_packing_and_follows_what_was_learned(spec, fitted):
    assert ranker_identity(unpack_ranker(pack_ranker(fitted))) == ranker_identity(fitted)
    assert ranker_identity(fit_ranker(spec, EKMAN, EXAMPLES.select(slice(50)), TEXTS)) != ranker_identity(fitted)


def test_identity_is_the_same_in_another_process():
    program = (
        "from emolabel_models.rankers import *;"
        f"print(ranker_identity(fit_ranker(RankerSpec(), 'ekman', texts={TEXTS!r})))"
    )
    adapted = ranker_identity(fit_ranker(RankerSpec(), EKMAN, texts=TEXTS))
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == adapted
    assert adapted != ranker_identity(fit_ranker(RankerSpec(), EKMAN))


def test_a_spec_says_whether_unlabelled_texts_matter(spec, fitted):
    assert spec.adapts_to_texts == (ranker_identity(fit_ranker(spec, EKMAN, EXAMPLES)) != ranker_identity(fitted))
    assert RankerSpec(model="pre-we", vectors="corpus").adapts_to_texts


def test_a_new_option_changes_no_key():
    class Later(RankerSpec):
        novelty: int = 3

    assert Later(model="pre-ml", coverage=0.9).key == RankerSpec(coverage=0.9, model=" Pre-ML").key
    assert len({each.key for each in (*SPECS, RankerSpec(coverage=0.9), Later(novelty=4))}) == len(SPECS) + 2


def test_a_ranker_ignores_options_that_it_does_not_take():
    spec = RankerSpec(model="naive-bayes", encoder="none/such", vectors="none.txt", lexicon="none.csv", tune=True)
    plain = fit_ranker(RankerSpec(model="naive-bayes"), EKMAN, EXAMPLES)
    assert ranker_identity(fit_ranker(spec, EKMAN, EXAMPLES)) == ranker_identity(plain)


def test_a_spec_with_coverage_gives_a_ranker_that_can_cover():
    assert can_cover(fit_ranker(RankerSpec(model="naive-bayes", coverage=0.9), EKMAN, EXAMPLES), 0.9)


def test_a_trained_ranker_is_used_as_it_is(tmp_path, monkeypatch):
    trained = fit_ranker(RankerSpec(model="frequencies"), EKMAN, EXAMPLES)
    monkeypatch.chdir(tmp_path)
    save_ranker(trained, "default")
    spec = RankerSpec(model=Path("default"))
    assert ranker_identity(fit_ranker(spec, EKMAN, texts=TEXTS)) == ranker_identity(trained)
    with pytest.raises(EmoLabelError, match="already trained"):
        fit_ranker(spec, EKMAN, EXAMPLES)


@pytest.mark.parametrize("name", ["default", "pre-we", "pre-we-vsm"])
def test_unlabelled_texts_leave_no_words_in_a_ranker(name):
    ranker = fit_ranker(RankerSpec(model=name), EKMAN, texts=TEXTS)
    assert not ranker.holds_texts
    assert b"zyzzyva" not in pack_ranker(ranker)


def test_a_ranker_says_that_it_holds_labelled_texts(fitted):
    assert unpack_ranker(pack_ranker(fitted)).holds_texts
