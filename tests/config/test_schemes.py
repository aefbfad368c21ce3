import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.emotions import emotions, known_emotion
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import BUILT_IN_LABELS, get_scheme, scheme_from_labels


@pytest.mark.parametrize(
    ("name", "labels", "shortlist"),
    [("ekman", 7, 3), ("plutchik", 9, 4), ("goemotions", 28, 13), ("plutchik-wheel", 33, 4)],
)
def test_built_in_schemes(name, labels, shortlist):
    scheme = get_scheme(name)
    assert (scheme.name, len(scheme.labels), scheme.shortlist_size) == (name, labels, shortlist)
    assert all(label.description for label in scheme.labels)


def test_five_emotions_and_a_neutral_in_other_words_give_a_shortlist_of_two():
    assert scheme_from_labels(["Happy", "ANGRY", "😢 Sad", "fear", "hungry", "no emotion"]).shortlist_size == 2


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [
        ("ecstasy", "trust", 0.354131),
        ("grief", "trust", 0.772537),
        ("rage", "anger", 1 / 6),
        ("neutral", "anger", 1 / 3),
    ],
)
def test_wheel_distances_are_the_papers(first, second, distance):
    wheel = get_scheme("plutchik-wheel")
    assert wheel.distances()[wheel.names.index(first), wheel.names.index(second)] == pytest.approx(distance, abs=1e-6)


@given(st.sampled_from(list(BUILT_IN_LABELS)), st.randoms())
def test_a_built_in_scheme_in_any_order_and_case_keeps_its_distances(name, random):
    scheme = get_scheme(name)
    order = random.sample(range(len(scheme.labels)), len(scheme.labels))
    own = scheme_from_labels(scheme.names[place].upper() for place in order)
    assert np.allclose(own.distances(), scheme.distances()[np.ix_(order, order)])
    assert own.distances().max() <= 1


def test_no_wording_names_two_emotions():
    for name, emotion in emotions().items():
        assert {known_emotion(wording) for wording in (name, *emotion["wordings"])} == {name}


@pytest.mark.parametrize(
    ("labels", "cause"), [(["joy"], "from 2 to"), (["joy", "Joy "], "twice"), (["joy", " "], "blank")]
)
def test_bad_label_lists_are_refused(labels, cause):
    with pytest.raises(EmoLabelError, match=cause):
        scheme_from_labels(labels)
