"""The screens for several emotions, intensities and ratings, and predictions in teams' own tags."""

import pytest
from playwright.sync_api import expect

from emolabel_config.question import Question, Ranking
from emolabel_config.schemes import scheme_from_labels

from .annotators import SENTENCE, Hand, answers, option, options_on_screen, wait_for_task

SHORTLIST = ("surprise", "fear", "anger")
EVERY_PART = {"context": True, "votes": True, "panel_url": "http://127.0.0.1:1/panel.svg"}
LOW_SCREEN = {"width": 1366, "height": 640, "has_touch": True}


def level(page, row, place):
    return page.locator(".emo-row", has=page.get_by_text(row, exact=True)).locator("label").nth(place)


def no_emotion(page):
    return page.locator(".emo-none label")


def rows_on_screen(page):
    return page.locator(".emo-about").evaluate_all(
        """rows => rows.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
            .map(row => row.firstChild.textContent)"""
    )


def assert_fits(page):
    lowest = max(page.locator(".emo label").evaluate_all("all => all.map(a => a.getBoundingClientRect().bottom)"))
    assert lowest <= page.locator(".lsf-bottombar").bounding_box()["y"]
    for part in ("context", "text", "votes"):
        expect(page.locator(f".emo-{part}")).to_be_in_viewport(ratio=1)
    expect(page.locator(".emo-panel img")).to_have_attribute("src", "http://127.0.0.1:1/panel.svg?item=1")


def assert_refused(page, reminder):
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text(reminder)).to_be_visible()
    page.get_by_role("button", name="OK").click()
    expect(page.get_by_text(reminder)).to_be_hidden()


def give(hand, question, answer):
    page = hand.page
    if question.kind == "several":
        for label in (option(page, "Other"), *(option(page, name) for name in answer)):
            hand.tick(label)
    for name in question.scheme.emotions if question.levels else ():
        hand.tick(level(page, name, answer.get(name, 0)))
    for scale in question.scales:
        hand.tick(level(page, scale.name, answer[scale.name] - scale.lowest))
    assert page.locator(".emo-row input:checked").count() == page.locator(".emo-row").count()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (Question.for_scheme(kind="several"), {"fear": 1, "joy": 1}),
        (Question.for_scheme(kind="intensities"), {"fear": 3, "joy": 1}),
        (
            Question.for_scheme(kind="ratings", scales="valence, arousal, dominance:-3..3, irony:0-6"),
            {"valence": 2, "arousal": 7, "dominance": -1, "irony": 0},
        ),
    ],
    ids=["several", "intensities", "ratings"],
)
def test_an_answer_is_saved_by_mouse_touch_and_key(question, answer, gateway, make_project, open_stream):
    texts = {f"By {device}: {SENTENCE}": device for device in ("mouse", "touch", "key")}
    shown = SHORTLIST if question.takes_predictions else ()
    project = make_project(question.render(**EVERY_PART), shown, [*texts, "No emotion after all.", "The last."])
    page = open_stream(project, **LOW_SCREEN)
    for text, device in texts.items():
        wait_for_task(page, text)
        assert page.locator(".emo-answer input:checked").count() == 0
        if question.kind == "several":
            assert options_on_screen(page) == [*SHORTLIST, "No emotion", "Other"]
        elif question.kind == "intensities":
            assert rows_on_screen(page) == [*SHORTLIST, "disgust", "joy", "sadness"]
        if device == "mouse":
            assert_refused(page, question.words.required)
        give(Hand(page, device), question, answer)
        assert_fits(page)
        Hand(page, device).press("Submit")
    expected = dict.fromkeys(texts, (answer, shown, question.kind == "several"))

    if question.takes_predictions:
        wait_for_task(page, "No emotion after all.")
        Hand(page, "mouse").tick(level(page, "fear", 2) if question.levels else option(page, "fear"))
        for device in texts.values():
            Hand(page, device).tick(no_emotion(page))
        stored = Hand(page, "mouse").press("Submit")
        assert {entry["from_name"] for entry in stored} == {"rank1", "rank2", "rank3", "no_emotion"}

        wait_for_task(page, "The last.")
        page.get_by_test_id("prev-task").click()
        wait_for_task(page, "No emotion after all.")
        expect(no_emotion(page).locator("input")).to_be_checked()
        expected["No emotion after all."] = ({}, shown, False)
    assert answers(gateway, project) == expected


@pytest.mark.parametrize("kind", ["one", "intensities"])
def test_a_screen_in_another_language_holds_no_english(kind, gateway, make_project, open_stream):
    labels = ["радость", 'стыд "и" <вина>', "فرح", "悲しみ", "страх", "гнев", "спокойно"]
    words = {"question": "Что стоит $5?", "other": "Ещё", "empty_text": "Нет 'текста' </Style>", "votes": "Голоса"}
    question = Question.for_scheme(
        scheme_from_labels(labels, neutral="спокойно"),
        kind=kind,
        levels="нет, $1, сильно" if kind == "intensities" else None,
        words=words,
    )
    project = make_project(question.render(**EVERY_PART), labels[3:0:-1], [""])
    page = open_stream(project, **LOW_SCREEN)
    expect(page.get_by_text("Что стоит")).to_have_text("Что стоит $\u20605?")
    notice = page.locator(".emo-text .lsf-richtext__container")
    assert words["empty_text"] in notice.evaluate("text => getComputedStyle(text, '::before').content")
    shown = page.locator(".emo :is(.emo-answer label, .emo-about):visible").all_inner_texts()
    assert not [line for text in shown for line in text.partition("[")[0] if line.isascii() and line.isalpha()]
    hand = Hand(page, "mouse")
    if kind == "one":
        assert options_on_screen(page) == [*labels[3:0:-1], "спокойно", "Ещё"]
        hand.choose("Ещё")
        hand.choose("спокойно")
    else:
        give(hand, question, {labels[1]: 1, "فرح": 2})
    assert_fits(page)
    hand.press("Submit")
    expected = {"спокойно": 1} if kind == "one" else {labels[1]: 1, "فرح": 2}
    assert answers(gateway, project)[""].answer == expected


def test_predictions_in_a_teams_own_tags_are_shown_and_saved(gateway, label_studio, page_for):
    flat = '<Choice value="joy"/><Choice value="anger" alias="a"/><Choice value="fear"/>'
    config = f"""<View><Text name="text" value="$text"/>
      <Choices name="multiple" toName="text" choice="multiple">{flat}</Choices>
      <Taxonomy name="tree" toName="text"><Choice value="all" alias="1">{flat}</Choice></Taxonomy>
      <Repeater on="$turns">
        <Text name="turn_{{{{idx}}}}" value="$turns[{{{{idx}}}}].text"/>
        <Choices name="each_{{{{idx}}}}" toName="turn_{{{{idx}}}}">{flat}</Choices>
      </Repeater>
      <ParagraphLabels name="marked" toName="chat">{flat.replace("Choice", "Label")}</ParagraphLabels>
      <Paragraphs name="chat" value="$turns"/>
      <ParagraphLabels name="mark" toName="call"><Label value="turn"/></ParagraphLabels>
      <Paragraphs name="call" value="$turns"/>
      <Choices name="regional" toName="call" perRegion="true">{flat}</Choices></View>"""
    turns = [{"author": "A", "text": text} for text in ("We won 😀 at last!", "How dare they?")]
    data = {"text": SENTENCE, "turns": turns}
    rankings = [Ranking(labels, (0.9, 0.6, 0.1), 1) for labels in (("joy", "fear", "anger"), ("anger", "joy", "fear"))]
    whole, by_turn = {0: {"joy": 1, "fear": 1}}, {0: {"joy": 1}, 1: {"anger": 1}}
    expected = {"multiple": whole, "tree": whole, "each_{{idx}}": by_turn, "marked": by_turn, "regional": by_turn}
    result = []
    for control in expected:
        question = Question.parse(config, control)
        texts = question.texts_of(data)
        result += question.task_prediction(texts, rankings[: len(texts)], "v1")["result"]
    project = gateway.create_project("Own tags", config, model_version="v1")
    gateway.import_tasks(project.id, [{"data": data, "predictions": [{"model_version": "v1", "result": result}]}])

    page = page_for(label_studio)
    page.goto(gateway.labelling_url(project.id))
    expect(page.locator(".htx-highlight")).to_have_text([turn["text"] for turn in turns] * 2)
    stored = Hand(page, "mouse").press("Submit")
    for control, by_place in expected.items():
        decoded = Question.parse(config, control).decode_turns(stored)
        assert {place: response.answer for place, response in decoded.items()} == by_place
