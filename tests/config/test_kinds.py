from dataclasses import asdict
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.hotkeys import NO_KEY
from emolabel_config.kinds import KINDS, Scale, as_levels, as_scales
from emolabel_config.question import Question, Ranking
from emolabel_config.results import answer_controls, decode_numbers, decode_result
from emolabel_config.schemes import BUILT_IN_LABELS, get_scheme, scheme_from_labels
from emolabel_config.stored_configs import is_outdated, with_shortlist
from emolabel_config.words import WORD_NAMES

WORDINGS = st.text("abc <>&\"'{}[]\\/😢é", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)
LABELS = st.lists(WORDINGS, min_size=2, max_size=20, unique_by=label_key)


def chosen(**controls):
    return [{"from_name": name, "value": {"choices": list(labels)}} for name, labels in controls.items()]


def keys(question):
    found = [choice.get("hotkey") for choice in fromstring(question.render()).iter("Choice")]
    return [key for key in found if key != NO_KEY]


@pytest.mark.parametrize("name", BUILT_IN_LABELS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_parses_back_and_is_up_to_date(kind, name):
    question = Question.for_scheme(get_scheme(name), kind=kind)
    xml = question.render(context=True, votes=True, panel_url="http://b/p")
    assert Question.parse(xml) == Question.parse(xml, question.control) == question
    assert not is_outdated(xml)
    assert "".join(with_shortlist(xml).split()).count("<Style>") == 1
    assert Question.parse(with_shortlist(xml)) == question


@given(st.sampled_from(KINDS), LABELS, st.booleans(), st.lists(WORDINGS, min_size=2, max_size=11), WORDINGS)
def test_any_words_parse_back_and_no_key_is_shared(kind, labels, has_neutral, levels, text):
    scheme = scheme_from_labels(labels, {labels[-1]: f"${text}"}, labels[0] if has_neutral else None)
    question = Question.for_scheme(
        scheme, kind=kind, levels=levels if kind == "intensities" else None, words=dict.fromkeys(WORD_NAMES, text)
    )
    assert Question.parse(question.render()) == question
    assert len(set(keys(question))) == len(keys(question))


@pytest.mark.parametrize("kind", KINDS)
def test_six_emotions_have_a_key_for_every_option(kind):
    question = Question.for_scheme(get_scheme("ekman"), 0, kind=kind, levels="1-7" if kind == "ratings" else None)
    assert len(keys(question)) == {"one": 7, "several": 7, "intensities": 25, "ratings": 42}[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_every_fixed_word_can_be_replaced(kind):
    scheme = scheme_from_labels(["радость", "страх", "гнев"])
    levels = "нет, да" if kind == "intensities" else None
    question = Question.for_scheme(scheme, kind=kind, levels=levels, words=dict.fromkeys(WORD_NAMES, "слова"))
    tags = list(fromstring(question.render(votes=True)).iter())
    shown = [tag.get(name, "") for tag in tags if tag.tag != "Text" for name in ("value", "hint", "requiredMessage")]
    shown += fromstring(f"<p>{question.guidelines(votes=True).replace('<br>', '')}</p>").itertext()
    assert not [text for text in shown if any("a" <= letter <= "z" for letter in text.partition("[")[0].lower())]


@pytest.mark.parametrize(
    ("kind", "result", "answer"),
    [
        ("several", chosen(emotion=["joy", "fear"]), {"joy": 1, "fear": 1}),
        ("several", chosen(no_emotion=["neutral"]), {}),
        ("several", chosen(rank1=["joy"], more=["Other"]), None),
        ("intensities", chosen(fear="2", joy="1", anger="0", topic="3"), {"fear": 2, "joy": 1}),
        ("intensities", chosen(fear="0", joy="0"), {}),
        ("intensities", chosen(no_emotion=["neutral"]), {}),
        ("intensities", chosen(rank1=["joy"]), None),
        ("ratings", chosen(valence=["-2"], arousal="0"), {"valence": -2, "arousal": 0}),
        ("ratings", [], None),
    ],
)
def test_an_answer_is_decoded(kind, result, answer):
    assert Question.for_scheme(kind=kind).decode(result).answer == answer


def test_results_are_read_without_a_config():
    result = [
        *chosen(fear="0", rank1="1", no_emotion=["neutral"]),
        {"from_name": "stars", "value": {"rating": 3}},
        {"from_name": "slider", "value": {"number": 0.5}},
        {"from_name": "tree", "value": {"taxonomy": [["negative", "anger"]]}},
        {"from_name": "span", "value": {"start": 0, "end": 4, "choices": ["2"]}},
    ]
    assert decode_numbers(result) == {"fear": 0, "stars": 3, "slider": 0.5}
    assert answer_controls(result) == ["fear", "tree"]
    assert decode_result(result, "tree").answer == {"anger": 1}


@pytest.mark.parametrize(
    ("kind", "best", "score"), [("one", 0.6, 0.6), ("several", 0.6, 0.6), ("intensities", 1.5, 0.5)]
)
def test_a_prediction_orders_and_selects_nothing(kind, best, score):
    question = Question.for_scheme(kind=kind)
    ranking = Ranking(("joy", "neutral", "fear", "anger", "sadness"), (best, 0.3, 0.2, 0.1, 0), 3, "neutral")
    prediction = question.prediction(ranking, "v1")
    assert question.decode(prediction["result"]) == (None, ("joy", "fear", "anger"), False)
    assert prediction["score"] == score


def test_ratings_and_a_blind_grid_get_no_prediction():
    for question in (Question.for_scheme(kind="ratings"), Question.for_scheme(slots=0, kind="intensities")):
        ranking = Ranking(question.scheme.names, (1,) * len(question.scheme.names), 1)
        assert question.prediction(ranking, "v1") == {"model_version": "v1", "score": 0, "result": []}


def test_the_papers_rankers_count_neutral():
    assert Ranking(("neutral", "joy", "disgust", "fear"), (4, 3, 2, 1), 3).shortlist == ("neutral", "joy", "disgust")


def test_labels_in_other_languages_are_known_and_get_no_english():
    scheme = scheme_from_labels(["Colère", "peur", "joie", "surprise", "Aucune émotion"])
    assert (scheme.neutral, scheme.shortlist_size) == ("Aucune émotion", 2)
    assert {label.description for label in scheme.labels} == {""}
    assert Question.for_scheme(scheme, kind="several").words.no_emotion == "Aucune émotion"
    assert [known_emotion(name) for name in ("डर", "快乐", "Tristeza")] == ["fear", "joy", "sadness"]


@pytest.mark.parametrize(
    ("given_as", "levels"),
    [
        ("0-2", [(0, ""), (1, ""), (2, "")]),
        ([0, 50, 100], [(0, ""), (50, ""), (100, "")]),
        ("no, a bit", [(0, "no"), (1, "a bit")]),
        ({0: "no", 2: "yes"}, [(0, "no"), (2, "yes")]),
    ],
)
def test_levels_are_read_as_people_write_them(given_as, levels):
    assert list(as_levels(given_as)) == list(as_levels(as_levels(given_as))) == levels


@pytest.mark.parametrize(
    "given_as",
    [
        "irony:1-5",
        ["irony: 1 to 5"],
        {"irony": "1..5"},
        [{"irony": [1, 5]}],
        {"irony": {"to": 5}},
        [Scale("irony", 1, 5)],
    ],
)
def test_scales_are_read_as_people_write_them(given_as):
    assert as_scales(given_as) == (Scale("irony", 1, 5),)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "many"}, "one, several, intensities, ratings"),
        ({"levels": "0-3"}, "Levels belong"),
        ({"kind": "several", "scales": "a"}, "Scales belong"),
        ({"kind": "intensities", "levels": "1-5"}, "lowest level"),
        ({"kind": "intensities", "levels": [0, 2, 1]}, "from the lowest"),
        ({"kind": "intensities", "levels": [0, "some"]}, "no whole number"),
        ({"kind": "intensities", "levels": [0, 0.5]}, "no whole number"),
        ({"kind": "intensities", "levels": 4}, "List the levels"),
        ({"kind": "intensities", "levels": "0-100"}, "2 to 11"),
        ({"kind": "ratings", "levels": "low, high"}, "in a row"),
        ({"kind": "ratings", "scales": "a, A"}, "name of its own"),
        ({"kind": "ratings", "scales": "a:9-1"}, "lowest first"),
        ({"kind": "ratings", "scales": {"a": {"max": 3}}}, "from, to, low, high"),
        ({"kind": "ratings", "scales": "text"}, "under the name"),
        ({"kind": "ratings", "scales": "a", "scheme": get_scheme("ekman")}, "one of the two"),
        ({"words": {"title": "a"}}, "question, required"),
        ({"words": {"question": " "}}, "some text"),
        ({"words": {"question": "a\0"}}, "control character"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(options, cause):
    with pytest.raises(EmoLabelError, match=cause):
        Question.for_scheme(**options)


def test_the_config_command_prints_each_kind(emolabel):
    xml = emolabel(
        *("config", "--answer", "intensities", "--labels", "Wut,Freude,sachlich", "--neutral", "sachlich"),
        *("--levels", "keine,stark", "--question", "Wie stark?", "--words", "required=Bitte", "--describe", "Wut=Böse"),
    ).out
    question = Question.parse(xml)
    assert (question.kind, question.scheme.neutral, question.levels[1]) == ("intensities", "sachlich", (1, "stark"))
    assert all(text in xml for text in ("Wie stark?", "Bitte", "Böse"))
    [scale] = Question.parse(emolabel("config", "--answer", "ratings", "--scales", "valence:1-5").out).scales
    assert list(asdict(scale).values()) == ["valence", 1, 5, "unpleasant", "pleasant", ""]
    assert "no shortlist" in emolabel("config", "--answer", "ratings", "--top", 1).err
    assert "NAME=TEXT" in emolabel("config", "--words", "Andere").err
    assert "keeps its own" in emolabel("config", "--project", 1, "--answer", "several").err
