import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_models.encoders import encoder as encoder_module
from emolabel_models.encoders import load_model, word_vectors
from emolabel_models.encoders.bundle import NEWEST, SHIPPED
from emolabel_models.encoders.ngrams import ngram_logits, ngram_table
from emolabel_models.encoders.plain_text import plain_text


@pytest.fixture(scope="module")
def encoder():
    return load_model().encoder


def test_everything_that_ships_fits_in_25_megabytes():
    assert sum(path.stat().st_size for path in (SHIPPED / NEWEST).iterdir()) <= 25_000_000


def test_onnxruntime_keeps_no_device_id_and_no_events_to_upload(tmp_path):
    script = "from emolabel_models.encoders import load_model; load_model().encoder.encode(['Hello'])"
    subprocess.run([sys.executable, "-c", script], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.rglob("*")) == []


def test_the_heads_were_fitted_on_these_weights(encoder):
    assert encoder.has_fingerprint(load_model().heads.fingerprint)


@given(st.lists(st.text(max_size=40), min_size=1, max_size=6))
def test_a_vector_does_not_depend_on_its_batch(encoder, texts):
    encoder.forget()
    together = encoder.encode(texts)
    encoder.forget()
    np.testing.assert_array_equal(encoder.encode(texts[:1])[0], together[0])
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-2)


def test_a_very_long_text_is_read_from_its_start(encoder):
    start = "The results came back and they were bad. " * 40
    first, second = encoder.encode([start, start + "Hooray! " * 500])
    np.testing.assert_array_equal(first, second)


def test_no_texts_give_no_rows(encoder):
    assert encoder.encode([]).shape == (0, encoder.width)


def test_threads_share_the_encoder(encoder):
    texts = [f"Text {'very ' * (number % 7)}number {number}" for number in range(40)]
    alone = encoder.encode(texts)
    encoder.forget()
    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(encoder.encode, [texts] * 4):
            np.testing.assert_allclose(vectors, alone, atol=1e-3)


class CountingEncoder(encoder_module.Encoder):
    def __init__(self):
        super().__init__(width=2)
        self.seen = []

    def _embed(self, texts):
        self.seen += texts
        return np.array([[1, len(text)] for text in texts], np.float32)


def test_recent_texts_are_not_encoded_again_and_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(encoder_module, "REMEMBERED_TEXTS", 2)
    encoder = CountingEncoder()
    for batch in (["a", "a"], ["bb"], ["a"], ["ccc"], ["a"], ["bb"]):
        encoder.encode(batch)
    assert encoder.seen == ["a", "bb", "ccc", "bb"]


def test_a_job_larger_than_the_memory_is_encoded_once(monkeypatch):
    monkeypatch.setattr(encoder_module, "REMEMBERED_TEXTS", 2)
    encoder, texts = CountingEncoder(), list("abcdefghij")
    for fold in range(0, 10, 2):
        encoder.encode(texts[:fold] + texts[fold + 2 :])
        encoder.encode(texts[fold : fold + 2])
    assert sorted(encoder.seen) == texts


def test_words_for_one_feeling_lie_together():
    furious, angry, delighted, happy = word_vectors(["furious", "angry", "delighted", "happy"])
    assert min(furious @ angry, delighted @ happy) > max(furious @ happy, delighted @ angry)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("fish &amp; chips", "fish & chips"),
        ("write to sam@example.com about C#", "write to sam@example.com about C#"),
        ("nice 👍🏽 #so_proud", "nice (thumbs up sign) so proud"),
        ("❤️❤️❤️", "(love)"),
    ],
)
def test_plain_text(written, read):
    assert plain_text(written) == read


@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_ngrams_are_read_alike_in_fitting_and_in_scoring(texts):
    table = ngram_table(texts)
    weights = np.random.default_rng(0).normal(size=(len(table.places), 3)).astype(np.float32)
    np.testing.assert_allclose(ngram_logits(texts, table.places, weights), table.rows @ weights, atol=1e-5)
