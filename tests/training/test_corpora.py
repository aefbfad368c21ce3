import numpy as np
import pytest

from training.corpora import Example, read_goemotions, read_xed, read_xed_file
from training.language_guard import fit_guard
from training.lexicon import telling_words
from training.targets import main_components, ridge


@pytest.fixture
def data(tmp_path):
    files = {
        "goemotions/emotions.txt": "anger\njoy\nneutral",
        "goemotions/train.tsv": 'He said "no\t0,2\tid1\nLovely\t1\tid2\n',
        "xed/en-annotated.tsv": "Get out , now !\t1, 3\n" + "".join(f"Line {n} .\t5\n" for n in range(200)),
        "xed/neu_en.txt": "9\tGet out now.\n9\tIt is Tuesday.\t\t\n\t\t\n",
        "xed/fr-projections.tsv": "Va-t'en !\t1\ngarbled\ta\tb\tc\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_goemotions_is_read_with_its_quotes_and_several_labels(data):
    assert read_goemotions(data, "train")[0] == Example('He said "no', "goemotions", ("anger", "neutral"))


def test_xed_has_even_spacing_and_each_sentence_in_one_split(data):
    train, dev = read_xed(data, "train"), read_xed(data, "dev")
    labels = {example.text: example.labels for example in train + dev}
    assert len(labels) == len(train) + len(dev) == 202
    assert 0 < len(dev) < 30
    assert labels["Get out, now!"] == ("anger", "disgust")
    assert labels["It is Tuesday."] == ("neutral",)


def test_garbled_lines_of_a_translation_are_left_out(data):
    assert [example.text for example in read_xed_file(data / "xed/fr-projections.tsv")] == ["Va-t'en!"]


def test_telling_words_are_lemmas_under_plutchiks_emotions():
    examples = [Example("the crowd cheered", "goemotions", ("excitement",))] * 9
    examples += [Example("the crowd waited", "xed", ("neutral",))] * 90
    assert telling_words(examples) == {("cheer", "joy")}


def test_the_guard_learns_from_both_languages():
    guard = fit_guard(["the weather is lovely"], ["il fait très beau"], ["earthquake", "##ing"])
    assert guard.is_english("lovely earthquake weather")
    assert not guard.is_english("il fait beau")


def test_ridge_recovers_a_linear_map_and_components_have_unit_variance():
    features = np.random.default_rng(0).normal(size=(500, 4)).astype(np.float32)
    weights, bias = ridge(features, features[:, :1] * 3 + 2)
    np.testing.assert_allclose([*weights[:, 0], *bias], [3, 0, 0, 0, 2], atol=0.01)
    assert main_components(features, 2).var(axis=0).sum() == pytest.approx(1, abs=1e-4)
