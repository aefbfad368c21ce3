"""The labelling screens lean on Label Studio's class names, so they are checked where annotators see them."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from emolabel_backend.label_studio.backends import attach_backend
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_config.stored_configs import is_outdated, with_shortlist

from .annotators import (
    SENTENCE,
    Hand,
    answers,
    open_from_table,
    option,
    options_on_screen,
    saved,
    wait_for_task,
    words_box,
)

EKMAN = Question.for_scheme(get_scheme("ekman"))
WHEEL = Question.for_scheme(get_scheme("plutchik-wheel"))
RELEASED = Path(__file__).parents[2] / "config/configs-0.2.0"
TEXTS = {
    "I am terrified that something is hiding in the cellar.": "fear",
    "What wonderful news, I am so happy for you!": "joy",
    "I miss her so much that I cry every night.": "sadness",
}
MOODS = """<Choice value="joy" alias="1" hotkey="j"/><Choice value="sadness" alias="2" hotkey="s"/>
  <Choice value="fear" alias="3" hotkey="f"/><Choice value="anger" alias="4" hotkey="a"/>"""


def own_config(before="", attributes=""):
    return f"""<View><Header value="Support ticket"/><Text name="body" value="$text"/>{before}
      <!-- Agreed in March -->
      <View style="display:flex"><View>
        <Choices name="mood" toName="body" showInline="true" {attributes}>{MOODS}</Choices>
      </View><Header value="Beside it"/></View></View>"""


SCREENS = {
    "list": (EKMAN.with_slots(0).render(context=True), ()),
    # Nothing listens at the panel's address, which must not stop the labelling.
    "shortlist": (EKMAN.render(panel_url="http://127.0.0.1:1/panel.svg"), ("fear", "joy")),
    "wheel": (WHEEL.render(), ("fear", "joy")),
    "adjudication": (EKMAN.with_slots(0).render(votes=True), ()),
    "inset": (with_shortlist(own_config()), ("fear", "joy")),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_submit_skip_and_update_by_mouse_touch_and_key(screen, gateway, make_project, open_stream):
    config, shortlist = SCREENS[screen]
    devices, has_other = ("mouse", "touch", "key"), screen in ("shortlist", "inset")
    texts = [f"{step} by {device}." for device in devices for step in ("Answer", "Skip")]
    project = make_project(config, shortlist, [*texts, "The last."])
    page = open_stream(project, has_touch=True)
    expected = {}
    for device in devices:
        hand = Hand(page, device)
        wait_for_task(page, f"Answer by {device}.")
        assert page.locator(".emo-answer input:checked").count() == 0
        hand.choose("joy")
        assert Question.parse(config).decode(hand.press("Submit")) == ({"joy": 1}, shortlist, False)

        wait_for_task(page, f"Skip by {device}.")
        page.get_by_test_id("prev-task").click()
        wait_for_task(page, f"Answer by {device}.")
        if has_other:
            expect(option(page, "anger")).to_be_hidden()
            hand.choose("Other")
        hand.choose("anger")
        hand.press("Update")
        expected[f"Answer by {device}."] = ({"anger": 1}, shortlist, has_other)

        expect(page.locator(".lsf-controls button", has_text="Update")).to_be_disabled()
        page.get_by_test_id("next-task").click()
        wait_for_task(page, f"Skip by {device}.")
        hand.press("Skip")
        expected[f"Skip by {device}."] = "skipped"
    assert answers(gateway, project) == expected


def test_live_shortlists_come_in_order_and_other_is_no_answer(gateway, backend_url, open_stream):
    project = gateway.create_project("Live shortlists", EKMAN.render())
    gateway.import_tasks(project.id, [{"data": {"text": text}} for text in TEXTS])
    attach_backend(gateway, project.id, backend_url)
    page = open_stream(project)
    hand, expected = Hand(page, "mouse"), {}
    for text, emotion in TEXTS.items():
        wait_for_task(page, text)
        expect(option(page, "Other")).to_be_visible()
        first = options_on_screen(page)
        shown = first[:3]
        assert (shown[0], first.count("neutral"), first[-1]) == (emotion, 1, "Other")
        hand.choose("Other")
        assert options_on_screen(page) == [*first, *(label for label in EKMAN.scheme.names if label not in first)]
        if emotion == "fear":
            page.get_by_role("button", name="Submit").first.click()
            expect(page.get_by_text("Choose one emotion first.")).to_be_visible()
            page.get_by_role("button", name="OK").click()
            # A definition lies over the option above it, and must not take that option's clicks.
            option(page, shown[1]).get_by_text(shown[1]).hover()
            expect(page.get_by_test_id("tooltip").last).to_be_visible()
        hand.choose(emotion)
        hand.press("Submit")
        expected[text] = ({emotion: 1}, tuple(shown), True)
    assert answers(gateway, project) == expected


def test_any_labels_and_texts_are_shown_as_they_are_meant(make_project, open_stream):
    labels = ["<b>bold</b>", 'say "hi"', "😢 Sad", "فرح!", "Weltschmerz" * 6, "a label that goes on " * 5 + "and on"]
    labels += [f"label {number}" for number in range(14)]
    markup, arabic = "<img src=x onerror=alert(1)> costs $text", "أنا سعيد جدا اليوم!"
    config = Question.for_scheme(scheme_from_labels(labels)).render()
    page = open_stream(make_project(config, texts=[f"{markup}\n{arabic}", "", " \n "]))
    wait_for_task(page, markup)
    assert options_on_screen(page) == labels
    assert page.locator(".emo b, .emo img").count() == 0
    for label in page.locator(".emo-pick label").all():
        box = label.bounding_box()
        assert words_box(label)["right"] <= box["x"] + box["width"]
        assert label.evaluate("tag => tag.scrollWidth <= tag.clientWidth")
    frame = page.locator(".emo-text").bounding_box()
    assert words_box(page.get_by_text(markup))["left"] < frame["x"] + 40
    assert words_box(page.get_by_text(arabic))["right"] > frame["x"] + frame["width"] - 40

    def notice_shows(shows):
        page.wait_for_function(
            """shows => { const text = document.querySelector(".emo-text .lsf-richtext__container");
                const notice = text && getComputedStyle(text, "::before");
                return notice?.content.includes("This text is empty.") && (notice.height != "0px") == shows }""",
            arg=shows,
        )

    notice_shows(False)
    for task in (1, 2):
        Hand(page, "mouse").press("Skip")
        expect(page.locator(".emo-text .lsf-richtext__line")).to_have_count(task)
        expect(page.locator(".emo-text")).to_have_text("")
        notice_shows(True)


def test_the_wheel_can_be_read_on_a_low_screen_and_takes_every_click(gateway, make_project, open_stream):
    project = make_project(WHEEL.render(), ["rage", "anger"], [SENTENCE, SENTENCE * 40])
    page = open_stream(project, width=1366, height=640)
    wheel = page.locator(".emo-pick .lsf-choices")
    expect(wheel).to_be_in_viewport(ratio=1)
    assert page.locator(".emo-name").first.evaluate("name => parseFloat(getComputedStyle(name).fontSize)") >= 12.5
    lit = page.locator(".emo-pick .lsf-choice").evaluate_all(
        """parts => parts.filter(part => getComputedStyle(part).getPropertyValue("--lit"))
            .map(part => part.querySelector("input").name)"""
    )
    assert lit == ["annoyance", "anger", "rage", "neutral"]
    hand = Hand(page, "mouse")
    for label in WHEEL.scheme.names:
        hand.choose(label)
    hand.press("Submit")
    assert answers(gateway, project) == {SENTENCE: ({"neutral": 1}, ("rage", "anger"), False)}

    wait_for_task(page, SENTENCE * 40)
    page.mouse.move(200, 300)
    page.mouse.wheel(0, 800)
    page.wait_for_function("document.querySelector('.emo-text').getBoundingClientRect().top < -600")
    expect(wheel).to_be_in_viewport(ratio=1)


def test_the_wheel_and_its_text_fit_the_pane_beside_the_table(gateway, label_studio, make_project, page_for):
    project = make_project(WHEEL.render(panel_url="http://127.0.0.1:1/panel.svg"), ["rage"])
    page = page_for(label_studio, height=800)
    open_from_table(page, gateway, project)
    expect(page.locator(".emo-text .lsf-richtext__container")).to_be_in_viewport(ratio=1)
    expect(page.locator(".emo-pick .lsf-choices")).to_be_in_viewport(ratio=1)
    hand = Hand(page, "mouse")
    for label, button in [("rage", "Submit"), ("awe", "Update")]:
        hand.choose(label)
        hand.press(button)
        assert answers(gateway, project) == {SENTENCE: ({label: 1}, ("rage",), False)}
        expect(page.locator(".lsf-controls").get_by_text("Update")).to_be_visible()


@pytest.mark.parametrize("name", ["shortlist", "inset"])
def test_a_released_screen_is_renewed_in_a_project_with_annotations(name, emolabel, gateway, make_project, open_stream):
    config = (RELEASED / f"{name}.xml").read_text().replace("$review", "$text")
    first, second, *_ = Question.parse(config).scheme.names
    project = make_project(config, [second, first], ["Before.", "After."])
    page = open_stream(project)
    Hand(page, "mouse").choose(first)
    Hand(page, "key").press("Submit")
    assert is_outdated(gateway.project(project.id).label_config)
    gateway.update_project(project.id, label_config=emolabel("config", "--project", project.id).out)
    assert not is_outdated(gateway.project(project.id).label_config)
    page.goto(gateway.labelling_url(project.id))
    wait_for_task(page, "After.")
    assert options_on_screen(page) == [second, first, "Other"]
    Hand(page, "mouse").choose(first)
    Hand(page, "mouse").press("Submit")
    assert answers(gateway, project) == dict.fromkeys(["Before.", "After."], ({first: 1}, (second, first), False))


def test_a_shortlist_keeps_a_configs_conditions_filter_and_keys(gateway, make_project, open_stream):
    topics = "".join(f'<Choice value="topic {number}"/>' for number in range(1, 13))
    before = f"""<Choices name="topic" toName="body" showInline="true">{topics}</Choices>
      <Filter name="search" toName="mood" minlength="1" hotkey="shift+f"/>"""
    condition = 'visibleWhen="choice-selected" whenTagName="topic" whenChoiceValue="topic 10"'
    project = make_project(with_shortlist(own_config(before, condition)), ["fear", "joy"], ["First.", "Second."])
    page = open_stream(project)
    hand = Hand(page, "mouse")
    wait_for_task(page, "First.")
    assert options_on_screen(page) == []

    page.keyboard.press("0")  # Label Studio deals it to the tenth choice.
    expect(option(page, "Other")).to_be_visible()
    assert options_on_screen(page) == ["fear", "joy", "Other"]
    page.get_by_placeholder("Quick Filter").press_sequentially("sad")
    expect(option(page, "sadness")).to_be_visible()
    assert options_on_screen(page) == ["Other", "sadness"]
    hand.choose("sadness")
    hand.press("Submit")

    wait_for_task(page, "Second.")
    for key in "0ha":
        page.keyboard.press(key)
    hand.press("Submit")
    assert answers(gateway, project) == {
        "First.": ({"sadness": 1}, ("fear", "joy"), False),
        "Second.": ({"anger": 1}, ("fear", "joy"), True),
    }
    assert {"choices": ["topic 10"]} in [entry["value"] for entry in saved(gateway, project)["First."]["result"]]


def test_earlier_predictions_become_shortlists_and_are_kept(emolabel, gateway, make_project, open_stream):
    project = make_project(own_config(), ["fear", "joy"], ["In the table.", "In the stream."])
    assert "--save" in emolabel("config", "--project", project.id).err
    assert "shortlist: 2" in emolabel("config", "--project", project.id, "--save").out
    assert "shortlist" not in emolabel("config", "--project", project.id, "--save").out
    assert len(gateway.request("GET", "/api/predictions/", params={"project": project.id})) == 4
    assert "<!-- Agreed in March -->" in gateway.project(project.id).label_config

    page = open_stream(project)
    hand = Hand(page, "mouse")
    for url in (None, gateway.labelling_url(project.id)):
        page.goto(url) if url else open_from_table(page, gateway, project)
        wait_for_task(page, "In the stream." if url else "In the table.")
        assert options_on_screen(page) == ["fear", "joy", "Other"]
        assert page.locator(".emo-answer input:checked").count() == 0
        hand.choose("joy")
        hand.press("Submit")
    assert list(answers(gateway, project).values()) == [({"joy": 1}, ("fear", "joy"), False)] * 2


def test_a_project_in_use_gets_live_shortlists_in_its_own_config(emolabel, gateway, backend_url, open_stream):
    project = gateway.create_project("Tickets", own_config())
    afraid, *_ = TEXTS
    gateway.import_tasks(project.id, [{"data": {"text": text}} for text in ("Done before.", afraid)])
    earlier = {"from_name": "mood", "to_name": "body", "type": "choices", "value": {"choices": ["4"]}}
    first = gateway.first_tasks(project.id, 1)[0]["id"]
    gateway.request("POST", f"/api/tasks/{first}/annotations/", json={"result": [earlier]})
    gateway.update_project(project.id, label_config=emolabel("config", "--project", project.id).out)
    assert emolabel("connect", project.id, "--backend", backend_url).code == 0

    page = open_stream(project)
    expect(option(page, "Other")).to_be_visible()
    *shown, _ = options_on_screen(page)
    assert (len(shown), shown[0]) == (2, "fear")
    Hand(page, "mouse").choose("fear")
    Hand(page, "mouse").press("Submit")
    assert answers(gateway, project) == {
        "Done before.": ({"anger": 1}, (), False),
        afraid: ({"fear": 1}, tuple(shown), False),
    }
