import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.emotions import emotions
from emolabel_config.schemes import BUILT_IN_LABELS, get_scheme, scheme_from_labels
from emolabel_models.rankers import rank_texts
from emolabel_models.rankers.default import DefaultRanker
from emolabel_models.rankers.default.adaptation import favour_chosen
from emolabel_models.rankers.default.meanings import entries

EKMAN = {
    "anger": "How dare you speak to me like that, you liar!",
    "disgust": "The fridge was full of rotten meat and maggots, gross.",
    "fear": "Someone is outside my window and I can't stop shaking.",
    "joy": "We got the keys to our first home today!",
    "sadness": "My grandmother died last night and I miss her.",
    "surprise": "Wow, I did not expect that at all!",
    "neutral": "The train leaves from platform two.",
}
EVENTS = {
    "joy": ["I passed my exam", "my friends threw me a party", "I got the job", "my sister had her baby"],
    "fear": ["a stranger followed me home", "the brakes failed", "the plane began to drop", "I smelled smoke"],
    "sadness": ["my dog died", "my best friend moved away", "we buried my uncle", "my marriage ended"],
}
TIMES = ["yesterday", "last week", "in May", "on Monday", "this morning", "last year"]


def ranker_for(*names, descriptions=None):
    return DefaultRanker(scheme_from_labels(names, descriptions))


def events(times, frame="{event} {time}."):
    rows = [(frame.format(event=e, time=t), label) for t in times for label in EVENTS for e in EVENTS[label]]
    return [text for text, _ in rows], [label for _, label in rows]


@pytest.mark.parametrize(("label", "text"), EKMAN.items())
def test_clear_texts_need_no_labels(label, text):
    assert DefaultRanker().predict([text])[0] == label


@pytest.mark.parametrize("name", BUILT_IN_LABELS)
def test_every_built_in_label_is_in_the_top_quarter_for_a_text_that_states_it(name):
    scheme = get_scheme(name)
    labels = [label for label in scheme.names if label != "neutral"]
    texts = [f"Honestly, I am so {entries()[label].feelings[0]} right now." for label in labels]
    rankings = rank_texts(DefaultRanker(scheme), texts, top=len(scheme.names) // 4)
    assert [label for label, r in zip(labels, rankings, strict=True) if label not in r.shortlist] == []


def test_every_known_emotion_has_a_meaning():
    assert set(emotions()) <= set(entries())
    assert {name for entry in entries().values() for name in (*entry.like, *entry.within)} <= set(entries())


def test_a_projects_own_wording_gives_the_same_scores():
    texts = list(EKMAN.values())
    np.testing.assert_allclose(
        ranker_for("Happy", "ANGRY", "no emotion", "😢 Sad").label_scores(texts),
        ranker_for("joy", "anger", "neutral", "sadness").label_scores(texts),
    )


@pytest.mark.parametrize(
    ("labels", "text", "expected"),
    [
        (["hungry", "exhausted", "triumphant"], "I have not slept for three days.", "exhausted"),
        (["hungry", "exhausted", "triumphant"], "We won the championship!", "triumphant"),
        (["joy", "anger", "betrayed"], "My best friend went behind my back with my wife.", "betrayed"),
        (["sports", "cooking", "politics"], "Simmer the onions in butter.", "cooking"),
        (["positive", "negative", "neutral"], "The food was cold and the waiter was rude.", "negative"),
        (["positive", "negative", "neutral"], "Lovely room, and such kind staff.", "positive"),
        (["joy", "anger", "other"], "I am scared of the dark.", "other"),
        (["joy", "anger", "None"], "The train leaves from platform two.", "None"),
        (["😀", "😢", "😡"], "My grandmother died last night.", "😢"),
        (["guilt", "fear", "disgust"], "I forgot my mother's birthday and lied about it.", "guilt"),
    ],
)
def test_other_labels_are_placed_by_their_meaning(labels, text, expected):
    assert ranker_for(*labels).predict([text])[0] == expected


def test_a_description_gives_meaning_to_a_code():
    ranker = ranker_for("A", "B", descriptions={"A": "The writer is happy.", "B": "The writer is afraid."})
    assert ranker.predict([EKMAN["joy"], EKMAN["fear"]]).tolist() == ["A", "B"]


def test_names_that_mean_nothing_start_even_and_are_learned():
    codes = {"joy": "class 1", "fear": "class 2", "sadness": "class 3"}
    ranker = ranker_for(*codes.values())
    np.testing.assert_allclose(ranker.label_scores([EKMAN["joy"]]), 1 / 3, atol=1e-6)
    texts, labels = events(TIMES[:1])
    ranker.fit(texts, [codes[label] for label in labels])
    assert ranker.predict([EKMAN[label] for label in codes]).tolist() == list(codes.values())


def test_enough_labels_overrule_a_misleading_name():
    swapped = {"joy": "fear", "fear": "sadness", "sadness": "joy"}
    texts, labels = events(TIMES[:5])
    ranker = ranker_for(*EVENTS).fit(texts, [swapped[label] for label in labels])
    texts, labels = events(TIMES[5:])
    assert ranker.score(texts, [swapped[label] for label in labels]) > 0.9


def test_labels_with_no_examples_yet_are_still_suggested():
    ranker = DefaultRanker().fit([f"{event}!" for event in EVENTS["joy"]], ["joy"] * 4)
    assert ranker.predict([EKMAN["anger"], EKMAN["sadness"]]).tolist() == ["anger", "sadness"]


def test_the_heavier_of_two_conflicting_labels_wins():
    text = "The parcel is at the depot."
    for weights, expected in [([9, 1], "joy"), ([1, 9], "anger")]:
        ranker = ranker_for("joy", "anger").fit([text, text], ["joy", "anger"], sample_weight=weights)
        assert ranker.predict([text])[0] == expected


def test_unlabelled_texts_correct_for_a_misleading_style():
    texts, labels = events(TIMES, frame="Sad to say, dear diary, {event} {time}.")
    plain = ranker_for(*EVENTS)
    adapted = ranker_for(*EVENTS).fit(texts)
    assert adapted.score(texts, labels) > plain.score(texts, labels)


def test_adapting_does_not_invent_variety_in_a_corpus_of_one_emotion():
    texts = [f"I am so happy that {event} {time}!" for event, time in itertools.product(EVENTS["joy"], TIMES)]
    assert set(DefaultRanker().fit(texts).predict(texts)) == {"joy"}


def test_the_order_of_the_texts_does_not_matter():
    texts, _ = events(TIMES)
    forwards, backwards = (DefaultRanker().fit(order).label_scores(texts) for order in (texts, texts[::-1]))
    np.testing.assert_array_equal(forwards, backwards)


@given(st.lists(st.text(min_size=1, max_size=12), min_size=2, max_size=4))
def test_any_label_names_give_probabilities(names):
    ranker = ranker_for(*(f"{name} {number}" for number, name in enumerate(names)))
    np.testing.assert_allclose(ranker.fit(EKMAN.values()).label_scores(["Well, well."]).sum(), 1)


def test_labels_that_lack_an_emotion_leave_it_its_place_on_the_shortlist():
    texts = [f"The {thing} is on floor {floor}." for thing in ("desk", "lift", "shop") for floor in range(30)]
    labels = ["joy", "anger", "surprise"] * 15 + ["neutral"] * 45
    ranker = DefaultRanker().fit(texts, labels)
    asked = [f"The {thing} is on floor 3." for thing in ("alarm", "doctor", "police", "dentist", "exam", "guard")]
    listed = sum("fear" in ranking.shortlist for ranking in rank_texts(ranker, asked))
    places = np.argsort(-ranker.label_scores(asked)[:, :6], axis=1)[:, :3]
    assert listed > np.sum(places == ranker.scheme.names.index("fear"))


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=3, max_size=8), st.integers(1, 2))
def test_favouring_puts_those_with_most_lift_first_and_leaves_neutral_alone(pairs, count):
    probabilities, lifts = np.array(pairs).T
    merits = favour_chosen(probabilities[None], lifts[None], np.arange(len(pairs)) > 0, count)[0]
    assert merits[0] == probabilities[0]
    assert sorted(merits) == sorted(probabilities)
    by_lift = merits[1:][np.argsort(-lifts[1:], kind="stable")]
    assert by_lift[:count].min() >= by_lift[count:].max(initial=0)


def test_offline_another_language_is_ranked_once_it_has_labels(offline):
    words = {"sadness": "traurig", "joy": "froh"}
    rows = [(f"Ich bin seit {day} Tagen sehr {words[label]}.", label) for day in range(60) for label in words]
    ranker = ranker_for(*words).fit(*zip(*rows, strict=True))
    assert rank_texts(ranker, ["Wir sind heute nicht mehr da und sehr traurig."])[0].shortlist == ("sadness",)


def test_a_minority_of_foreign_labels_leaves_the_guard_on(offline):
    texts, labels = events(TIMES)
    foreign = [f"Ich bin seit {day} Tagen sehr traurig." for day in range(40)]
    ranker = ranker_for(*EVENTS).fit(texts + foreign, labels + ["sadness"] * len(foreign))
    assert not ranker.readable(["Je ne veux plus jamais te voir."])[0]
