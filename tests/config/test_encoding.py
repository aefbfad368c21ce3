import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.answer import Answer
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_config.results import Response
from emolabel_config.schemes import get_scheme, scheme_from_labels

SCHEMES = [get_scheme("ekman"), get_scheme("plutchik-wheel"), scheme_from_labels(["Wut & Zorn", "<b>", "1"])]


def answers_to(question):
    if question.kind == "one":
        return st.sampled_from(question.scheme.names).map(Answer)
    if question.kind == "several":
        return st.sets(st.sampled_from(question.rated)).map(Answer)
    if question.kind == "intensities":
        return st.dictionaries(st.sampled_from(question.rated), st.integers(1, 3)).map(Answer)
    return st.fixed_dictionaries(dict.fromkeys(question.rated, st.integers(1, 9))).map(Answer)


@pytest.mark.parametrize("kind", ["one", "several", "intensities", "ratings"])
@given(scheme=st.sampled_from(SCHEMES), data=st.data())
def test_what_is_encoded_is_decoded_by_the_stored_config(kind, scheme, data):
    question = Question.for_scheme(scheme, kind=kind)
    shown = data.draw(st.lists(st.sampled_from(question.rated), max_size=question.slots, unique=True))
    response = Response(data.draw(st.none() | answers_to(question)), tuple(shown), data.draw(st.booleans()))
    assert Question.parse(question.render()).decode(question.encode(response)) == response


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        ("one", {}),
        ("one", {"joy": 1, "fear": 1}),
        ("one", {"pride": 1}),
        ("several", {"joy": 1, "neutral": 1}),
        ("intensities", {"joy": 4}),
        ("intensities", {"joy": 1.5}),
        ("intensities", {"pride": 1}),
        ("ratings", {}),
        ("ratings", {"valence": 3}),
    ],
)
def test_an_answer_that_no_screen_gives_is_refused(kind, answer):
    with pytest.raises(EmoLabelError):
        Question.for_scheme(kind=kind).encode(Response(Answer(answer), (), opened_other=False))
