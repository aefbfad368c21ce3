"""These fetch the real model, once for each machine."""

import threading

import numpy as np
import pytest
from safetensors.numpy import save_file

from emolabel_models.encoders import fetch_in_background, language_notice, load_model, multilingual
from emolabel_models.encoders.multilingual import MULTILINGUAL, WITNESS, download
from emolabel_models.rankers import RankerSpec, fit_ranker, make_ranker, pack_ranker, rank_texts, unpack_ranker

TEXTS = {
    "Ich habe solche Angst, dass jemand im Haus ist.": "fear",
    "我的奶奶昨晚去世了，我很难过。": "sadness",
    "Estou muito feliz com o presente, obrigada!": "joy",
    "Je suis furieux, tu m'as encore menti !": "anger",
    "The fridge was full of rotten meat and maggots, gross.": "disgust",
}
GERMAN, *_, ENGLISH = TEXTS


@pytest.fixture
def public_folder():
    return download()


def first_labels(ranker):
    return [each.shortlist[0] if each.length else None for each in rank_texts(ranker, TEXTS)]


@pytest.mark.parametrize("encoder", [None, MULTILINGUAL, "paraphrase-multilingual-MiniLM-L12-v2"])
def test_a_mixed_corpus_is_ranked_with_no_option_and_with_the_old_one(encoder):
    ranker = fit_ranker(RankerSpec(encoder=encoder), "ekman", texts=TEXTS)
    assert first_labels(ranker) == list(TEXTS.values())
    assert not ranker.is_outdated


def test_a_text_has_the_same_scores_alone_among_others_and_after_saving():
    ranker = make_ranker().fit(TEXTS, TEXTS.values())
    together = ranker.label_scores(TEXTS)
    load_model().multilingual.encoder().forget()
    saved = unpack_ranker(pack_ranker(ranker))
    np.testing.assert_array_equal(np.vstack([saved.label_scores([text]) for text in TEXTS]), together)


def test_english_labels_teach_other_languages():
    rows = {"The soup was delicious.": "A", "The cake tasted good.": "A", "My car broke down.": "B", "Fix a tyre": "B"}
    ranker = make_ranker(scheme=["A", "B"]).fit(rows, rows.values())
    assert ranker.predict(["Das Essen ist sehr lecker.", "Mein Auto ist nicht in der Werkstatt."]).tolist() == [
        "A",
        "B",
    ]


def test_english_needs_no_download(offline):
    assert rank_texts(make_ranker().fit([ENGLISH]), [ENGLISH, "omggg sooo happyyy rn", "😢"])[0].length == 3
    assert language_notice() is None
    assert not offline.exists()


def test_offline_other_languages_get_the_full_list_and_the_reason(offline):
    ranker = make_ranker().fit(TEXTS)
    assert first_labels(ranker) == [None] * 4 + ["disgust"]
    np.testing.assert_allclose(ranker.label_scores([GERMAN]), 1 / 7)
    assert "could not be fetched from Hugging Face" in language_notice()
    assert not ranker.is_outdated


def test_a_server_answers_while_it_builds_from_a_folder_and_then_wants_a_new_fit(public_folder, offline, monkeypatch):
    monkeypatch.setenv("EMOLABEL_ENCODER", public_folder)
    may_go_on, convert = threading.Event(), multilingual.convert
    monkeypatch.setattr(multilingual, "convert", lambda *given: may_go_on.wait(60) and convert(*given))
    fetch_in_background()
    ranker = make_ranker().fit(TEXTS)
    assert first_labels(ranker) == [None] * 4 + ["disgust"]
    assert "being fetched" in language_notice()
    assert not ranker.is_outdated

    may_go_on.set()
    fetch_in_background(False)
    assert first_labels(ranker) == list(TEXTS.values())
    assert language_notice() is None
    assert ranker.is_outdated
    assert not make_ranker(encoder=public_folder).fit(TEXTS).is_outdated


@pytest.mark.parametrize("weights", [None, b"cut short", {WITNESS: np.zeros(384, np.float32)}])
def test_a_folder_without_that_model_is_named(offline, tmp_path, monkeypatch, weights):
    if weights:
        file = tmp_path / "model.safetensors"
        file.write_bytes(weights) if isinstance(weights, bytes) else save_file(weights, file)
    monkeypatch.setenv("EMOLABEL_ENCODER", str(tmp_path))
    assert not make_ranker().readable([GERMAN])[0]
    assert f"could not be read from {tmp_path}" in language_notice()


def test_a_failure_is_tried_again_only_after_a_while(offline, monkeypatch):
    tries = []
    monkeypatch.setattr(multilingual, "download", lambda: tries.append(1) or download())
    for _ in range(2):
        make_ranker().readable([GERMAN])
    assert len(tries) == 1
    monkeypatch.setattr(multilingual, "RETRY_SECONDS", 0)
    make_ranker().readable([GERMAN])
    assert len(tries) == 2
