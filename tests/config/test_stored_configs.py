import re
from pathlib import Path
from xml.etree.ElementTree import canonicalize, fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import KINDS
from emolabel_config.question import Question, Ranking
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_config.stored_configs import is_outdated, renewed, shortlist_copies, with_shortlist

STORED = {path.stem: path.read_text() for path in Path(__file__).with_name("configs-0.2.0").glob("*.xml")}
FOUR = scheme_from_labels(["joy", "fear", "anger", "sadness"])
TODAY = {
    "shortlist": Question.for_scheme(FOUR).render(panel_url="http://127.0.0.1:1/panel.svg", context=True),
    "adjudication": Question.for_scheme(FOUR, 0).render(votes=True),
    "wheel": Question.for_scheme(get_scheme("plutchik-wheel"), 1).render(),
}


def own_config(extra="", before=""):
    options = '<Choice value="Happy"/><Choice value="Sad"/><Choice value="Scared"/><Choice value="Angry"/>'
    return f'{before}<View><Text name="t" value="$t"/><Choices name="mood" toName="t">{options}</Choices>{extra}</View>'


def topics(count, attributes=""):
    options = "".join(f'<Choice value="topic {number}"/>' for number in range(count))
    return f'<Choices name="topic" toName="t" {attributes}>{options}</Choices>'


def bare(xml):
    return "".join(canonicalize(xml, strip_text=True).split())


def styles(xml):
    return [style.text for style in fromstring(xml).iter("Style")]


def key_of_other(xml):
    return fromstring(xml).find(".//Choices[@name='more']/Choice").get("hotkey")


@pytest.mark.parametrize("name", STORED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " "])
def test_a_released_config_is_renewed_once_and_asks_the_same(name, line_end):
    old = STORED[name].replace("\n", line_end)
    new = renewed(old)
    assert (is_outdated(old), is_outdated(new), renewed(new)) == (True, False, new)
    assert Question.parse(new) == Question.parse(old)
    assert len(styles(new)) == 1
    assert with_shortlist(old) == with_shortlist(new) == new


@pytest.mark.parametrize("name", TODAY)
def test_a_renewed_screen_is_the_one_that_is_made_today(name):
    assert bare(renewed(STORED[name])) == bare(with_shortlist(TODAY[name])) == bare(TODAY[name])
    assert not is_outdated(TODAY[name])


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("configs-edition-2").glob("*.xml")), ids=lambda path: path.stem
)
def test_a_screen_from_before_the_kinds_of_answer_is_renewed(path):
    old = path.read_text()
    new = renewed(old)
    assert (is_outdated(old), is_outdated(new), len(styles(new))) == (True, False, 1)
    assert Question.parse(new) == Question.parse(old)
    if path.stem == "shortlist":
        today = Question.parse(old).render(panel_url="http://127.0.0.1:1/panel.svg", context=True, votes=True)
        assert bare(new) == bare(today)


@pytest.mark.parametrize("kind", ["one", "several", "intensities"])
def test_a_blind_screen_of_any_kind_can_get_a_shortlist(kind):
    question = Question.for_scheme(scheme_from_labels(["a", "b", "c", "d"], neutral="b"), 2, kind=kind)
    assert bare(with_shortlist(question.with_slots(0).render(), slots=2)) == bare(question.render())


def test_a_config_that_is_not_ours_is_left_alone():
    xml = own_config("<Style>[class*=tooltip]{pointer-events:none}</Style>")
    assert (is_outdated(xml), renewed(xml)) == (False, xml)


def test_the_managers_edits_are_kept():
    edited = (
        STORED["shortlist"]
        .replace("font-size:24px", "font-size:30px")
        .replace("</Style>", "/* Ours */ h4{color:red} @media print{.emo-panel{display:none}}</Style>")
        .replace("Which is the dominant emotion in this sentence?", "Welche Emotion?")
        .replace('value="Other"', 'value="Andere"')
        .replace('<Choice value="fear" hotkey="f"', '<Choice value="pride" hotkey="p"')
    )
    new = renewed(f'{edited}\n<!-- {{"text": "A sample"}} -->')
    assert all(kept in new for kept in ("Welche Emotion?", "Andere", '<!-- {"text": "A sample"} -->'))
    assert " ".join(styles(new)[1].split()) == (
        ".emo-text .lsf-richtext__container{font-size:30px} /* Ours */ h4{color:red} "
        "@media print{.emo-panel{display:none}}"
    )
    ranked = [choice.get("value") for choice in fromstring(new).find(".//Choices[@name='rank2']")]
    assert ranked == ["joy", "pride", "anger", "sadness", "fear"]
    assert with_shortlist(new) == new


def test_a_wheel_in_other_words_stays_a_wheel():
    new = renewed(STORED["wheel"].replace("joy", "Freude").replace("--Freude", "--joy"))
    assert styles(new) == styles(renewed(STORED["wheel"]))


def test_a_shortlist_can_be_made_longer():
    assert Question.parse(with_shortlist(STORED["inset"], slots=3)).slots == 3


@pytest.mark.parametrize(
    "xml",
    [*TODAY.values(), with_shortlist(own_config()), *(Question.for_scheme(kind=kind).render() for kind in KINDS)],
    ids=[*TODAY, "inset", *KINDS],
)
def test_no_rule_reaches_outside_our_own_elements(xml):
    [css] = styles(xml)
    css = re.sub(r"/\*.*?\*/|@(?:container|media)[^{]*\{", "", css)
    while "(" in css:
        css = re.sub(r"\([^()]*\)", "", css)
    selectors = [each.strip() for rule in re.findall(r"([^{}]+)\{", css) for each in rule.split(",")]
    assert len(selectors) > 10
    assert [each for each in selectors if not each.startswith(".emo")] == []


@given(st.integers(0, 40))
def test_other_never_takes_a_key_that_label_studio_deals(count):
    assert key_of_other(with_shortlist(own_config(topics(count)))) == ("0" if count + 4 < 10 else "h")


def test_other_gives_up_a_key_that_a_label_has():
    assert (key_of_other(STORED["inset"]), key_of_other(renewed(STORED["inset"]))) == ("0", "h")
    assert key_of_other(with_shortlist(own_config(topics(0, 'value="$topics"')))) == "h"


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ('<TextArea name="more" toName="t"/>', "needs the name more"),
        (topics(2, 'visibleWhen="choice-selected"'), "whenTagName"),
        (topics(2, 'whenChoiceValue="Sad"'), "whenTagName"),
    ],
)
def test_a_config_that_a_shortlist_would_break_is_refused(extra, cause):
    with pytest.raises(EmoLabelError, match=cause):
        with_shortlist(own_config(extra))


def test_one_config_holds_one_shortlist():
    with pytest.raises(EmoLabelError, match="room for one"):
        with_shortlist(STORED["inset"], "topic")


def test_only_a_prediction_that_would_show_and_preselect_is_copied():
    plain, listed = Question.parse(own_config()), Question.parse(with_shortlist(own_config()))
    ranking = Ranking(("Sad", "Angry", "Happy", "Scared"), (0.4, 0.3, 0.2, 0.1), 2)
    topic = {"from_name": "topic", "value": {"choices": ["billing"]}}

    def foreign(label, version):
        return {
            "model_version": version,
            "score": None,
            "result": [{"from_name": "mood", "value": {"choices": [label]}}, topic],
        }

    by_task = [
        (1, plain.prediction(ranking, "shown")),
        (1, foreign("Happy", "other")),
        (2, foreign("Happy", "other")),
        (3, foreign("Happy", "other")),
        (3, listed.prediction(ranking, "newer")),
        (4, foreign("Removed", "shown")),
    ]
    stored = [each | {"id": number, "task": task} for number, (task, each) in enumerate(by_task)]
    copies = list(shortlist_copies(listed, stored, "shown"))
    assert {each["task"]: (each["model_version"], *listed.decode(each["result"])[:2]) for each in copies} == {
        1: ("shown", None, ("Sad", "Angry")),
        2: ("other", None, ("Happy",)),
        4: ("shown", None, ()),
    }
    assert [each["task"] for each in copies if topic in each["result"]] == [2, 4]
    stored += [each | {"id": 100 + each["task"]} for each in copies]
    assert list(shortlist_copies(listed, stored, "shown")) == []
