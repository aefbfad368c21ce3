from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from emolabel_config.answer import Answer
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme
from emolabel_models.studies.dealer import Dealer, Stock
from emolabel_models.studies.guests import Guests
from emolabel_models.studies.material import read_material
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.qualifying import give_feedback, passes


def test_settings_are_read_as_people_type_them():
    assert Guests.model_validate("60") == Guests(places=60)
    typed = {"Places": "5", "pass mark": "50%", "private-links": "yes", "code": ""}
    assert Guests.model_validate(typed) == Guests(places=5, pass_mark=0.5, private_links=True)


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        ({}, "say how many may join"),
        ("many", "places: write a whole number"),
        ({"places": "1001"}, "up to 1,000"),
        ({"place": "5"}, "place is none of its keys"),
        ({"places": "5", "pass_mark": "most%"}, "pass_mark: write a share"),
        ({"places": "5", "redirect": "javascript:alert(1)"}, "redirect: give an address"),
        ({"places": "5", "url": "https://example.org/label"}, "url: give one with no path"),
        ({"places": "5", "code": "A&b=c"}, "code: write"),
    ],
)
def test_a_mistake_names_its_key_and_its_fix(typed, fix):
    with pytest.raises(ValidationError, match=fix):
        Guests.model_validate(typed)


def test_a_redirect_with_the_code_in_it_is_not_for_those_screened_out():
    fixed, filled = (Guests(places=1, redirect=f"https://example.org/?cc={code}") for code in ("PAY", "{code}"))
    assert fixed.way_back("OWN", from_prolific=True, has_finished=True) == "https://example.org/?cc=PAY"
    assert fixed.way_back("OWN", from_prolific=True, has_finished=False) is None
    assert filled.way_back("OWN", from_prolific=False, has_finished=False) == "https://example.org/?cc=OWN"


@pytest.mark.parametrize(
    ("asked", "expected", "answer", "is_right", "words"),
    [
        ({}, "joy", ["joy"], True, "That is the answer that we expected."),
        ({}, "joy", ["fear"], False, "We expected: joy"),
        ({"scheme": get_scheme("plutchik-wheel")}, "joy", ["ecstasy"], True, "Close enough. We expected: joy"),
        ({"scheme": get_scheme("plutchik-wheel")}, "joy", ["neutral"], False, "We expected: joy"),
        ({"kind": "several"}, "neutral", [], True, "That is the answer that we expected."),
        ({"kind": "several"}, "neutral", ["joy"], False, "We expected: No emotion"),
        ({"kind": "several"}, "joy", ["joy", "fear", "anger"], False, "We expected: joy"),
        ({"kind": "intensities"}, "joy=3", {"joy": 2}, True, "Close enough. We expected: joy 3"),
        ({"kind": "intensities"}, "joy=3", {}, False, "We expected: joy 3"),
        ({"kind": "intensities"}, "joy", {"joy": 1}, True, "That is the answer that we expected."),
        ({"kind": "intensities"}, "joy", {"fear": 1}, False, "We expected: joy"),
        (
            {"kind": "ratings"},
            "valence=8|arousal=2",
            {"valence": 6, "arousal": 5},
            False,
            "We expected: valence 8, arousal 2",
        ),
    ],
)
def test_feedback(asked, expected, answer, is_right, words):
    feedback = give_feedback(Question.for_scheme(**asked), expected, Answer(answer))
    assert (feedback.is_right, feedback.words) == (is_right, words)


def test_too_short_a_round_screens_nobody_out():
    assert passes([False] * 4, 0.4)
    assert passes([True] * 2 + [False] * 3, 0.4)
    assert not passes([True] + [False] * 4, 0.4)


@settings(max_examples=20)
@given(
    places=st.integers(1, 14), texts=st.integers(1, 120), seeds=st.sampled_from([0, 4, 30]), at_once=st.integers(1, 14)
)
def test_the_default_shares_give_every_text_its_labels(write_study, seed_rows, places, texts, seeds, at_once):
    guests = {"guests": {"places": places}, "backend": "http://127.0.0.1:9090", "annotators": None}
    study = write_study(texts, seeds=seed_rows(seeds) or None, **guests)
    plan, notes = plan_study(study, material := read_material(study))
    dealer = Dealer(stock := Stock.of(study, material, plan), random=Random(0))
    hands = [dealer.hand(f"w{number}", "default") for number in range(places)]
    for first in range(0, places, at_once):
        for _ in range(stock.stint):
            for hand in hands[first : first + at_once]:
                dealer.deal(hand, 1, length=stock.stint)
    labels = Counter(key for hand in hands for key in hand.items)
    assert {labels[key] for key in stock.texts} == {min(places, 3)}
    assert f"up to {stock.stint} text" in notes[-1]
