"""The labelling screens lean on Label Studio's class names, so they are checked where annotators see them."""

import pytest
from playwright.sync_api import expect

from emolabel_backend.label_studio.backends import attach_backend
from emolabel_config.answers import decode_result
from emolabel_config.building import build_config
from emolabel_config.parsing import parse_config
from emolabel_config.predictions import Ranking, encode_prediction
from emolabel_config.schemes import get_scheme, scheme_from_labels

expect.set_options(timeout=60_000)

EKMAN = get_scheme("ekman")
WHEEL = get_scheme("plutchik-wheel")
TEXTS = {
    "I am terrified that something is hiding in the cellar.": "fear",
    "What wonderful news, I am so happy for you!": "joy",
    "I miss her so much that I cry every night.": "sadness",
}


def options_on_screen(page):
    """In reading order. The order is the style sheet's doing, so the DOM does not have it."""
    return page.locator(".emo-answer label").evaluate_all(
        """labels => labels.map(label => [label.getBoundingClientRect(), label.querySelector("input").name])
            .filter(([box]) => box.width).sort(([a], [b]) => a.y - b.y || a.x - b.x).map(([, name]) => name)"""
    )


def option(page, label):
    return page.locator(f".emo-answer label:has(input[name={label}])")


def wait_for_task(page, text):
    expect(page.locator(".emo-text")).to_have_text(text)


def submit(page):
    with page.expect_response(lambda response: "/annotations" in response.url and response.status == 201):
        page.get_by_role("button", name="Submit").first.click()


def exported_answers(gateway, project):
    tasks = gateway.request("GET", f"/api/projects/{project.id}/export", params={"exportType": "JSON"})
    return {task["data"]["text"]: decode_result(task["annotations"][0]["result"], "emotion") for task in tasks}


@pytest.fixture
def open_stored(gateway, label_studio, page_for):
    """Open a project of one task whose shortlist was imported with it."""

    def open_project(scheme, shortlist, text="A sentence.", **options):
        config = build_config(scheme, **options)
        project = gateway.create_project("Stored shortlist", config, model_version="v1")
        order = (*shortlist, *(label for label in scheme.names if label not in shortlist))
        ranking = Ranking(order, (0.1,) * len(order), len(shortlist))
        prediction = encode_prediction(parse_config(config), ranking, "v1")
        gateway.import_tasks(project.id, [{"data": {"text": text, "item": "1"}, "predictions": [prediction]}])
        page = page_for(label_studio)
        page.goto(gateway.labelling_url(project.id))
        wait_for_task(page, text)
        return project, page

    return open_project


def test_labelling_with_live_shortlists(gateway, label_studio, backend_url, page_for):
    project = gateway.create_project("Live shortlists", build_config(EKMAN))
    gateway.import_tasks(project.id, [{"data": {"text": text}} for text in TEXTS])
    attach_backend(gateway, project.id, backend_url)
    page = page_for(label_studio)
    page.goto(gateway.labelling_url(project.id))
    by_mouse, by_key, under_other = TEXTS
    seen = {}

    def look(text):
        wait_for_task(page, text)
        expect(option(page, "Other")).to_be_visible()
        *seen[text], other = options_on_screen(page)
        assert (len(seen[text]), seen[text][0], other) == (3, TEXTS[text], "Other")
        assert page.locator(".emo-answer input:checked").count() == 0

    look(by_mouse)
    option(page, "fear").hover()
    expect(page.get_by_text("Afraid or worried")).to_be_visible()
    option(page, seen[by_mouse][1]).click()
    submit(page)

    look(by_key)
    page.keyboard.press("j")
    submit(page)

    look(under_other)
    option(page, "Other").click()
    rest = [label for label in EKMAN.names if label not in seen[under_other]]
    assert options_on_screen(page) == [*seen[under_other], "Other", *rest]
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Choose one emotion first.")).to_be_visible()
    page.get_by_role("button", name="OK").click()
    option(page, rest[-1]).click()
    submit(page)

    assert exported_answers(gateway, project) == {
        by_mouse: ((seen[by_mouse][1],), tuple(seen[by_mouse]), False),
        by_key: (("joy",), tuple(seen[by_key]), False),
        under_other: ((rest[-1],), tuple(seen[under_other]), True),
    }


def test_with_no_prediction_all_labels_show_in_fixed_order_and_markup_stays_text(open_stored):
    labels = ["<b>bold</b>", 'say "hi"', "it's", "😢 Sad"]
    _, page = open_stored(scheme_from_labels(labels), [], text="<img src=x onerror=alert(1)> costs $text")
    assert options_on_screen(page) == labels
    assert page.locator(".emo b, .emo img").count() == 0


def test_the_wheel_fits_highlights_the_suggested_petals_and_takes_every_click(gateway, open_stored):
    # Nothing listens at the panel's address, which must not stop the labelling.
    project, page = open_stored(WHEEL, ["rage", "anger"], panel_url="http://127.0.0.1:1/panel.svg")
    wheel = page.locator(".emo-pick .lsf-choices").bounding_box()
    assert wheel["y"] + wheel["height"] <= page.get_by_role("button", name="Submit").first.bounding_box()["y"]
    expect(page.locator(".emo-text")).to_be_in_viewport(ratio=1)

    lit = page.locator(".emo-pick .lsf-choice").evaluate_all(
        """parts => parts.filter(part => getComputedStyle(part).getPropertyValue("--lit"))
            .map(part => part.querySelector("input").name)"""
    )
    assert lit == ["annoyance", "anger", "rage"]

    for label in WHEEL.names:
        name = option(page, label).locator(".emo-name").bounding_box()
        page.mouse.click(name["x"] + name["width"] / 2, name["y"] + name["height"] / 2)
        expect(option(page, label).locator("input")).to_be_checked()
    page.keyboard.press("j")
    submit(page)
    assert list(exported_answers(gateway, project).values()) == [(("joy",), ("rage", "anger"), False)]


OWN_CONFIG = """<View><Header value="Support ticket"/><Text name="body" value="$review"/>
  <Choices name="topic" toName="body" showInline="true"><Choice value="billing"/><Choice value="delivery"/></Choices>
  <!-- Agreed in March -->
  <Choices name="mood" toName="body" showInline="true">
    <Choice value="Happy" alias="h"/><Choice value="Sad" alias="s"/><Choice value="Scared" alias="f"/>
    <Choice value="Angry" alias="a"/><Choice value="Calm"/>
  </Choices></View>"""


def test_a_project_in_use_gets_the_shortlist_in_its_own_config(emolabel, gateway, label_studio, backend_url, page_for):
    project = gateway.create_project("Tickets", OWN_CONFIG)
    gateway.import_tasks(project.id, [{"data": {"review": text}} for text in ("Done before.", *TEXTS)])
    earlier = {"from_name": "mood", "to_name": "body", "type": "choices", "value": {"choices": ["a"]}}
    first = gateway.first_tasks(project.id, 1)[0]["id"]
    gateway.request("POST", f"/api/tasks/{first}/annotations/", json={"result": [earlier]})
    gateway.update_project(project.id, label_config=emolabel("config", "--project", project.id).out)
    assert "<!-- Agreed in March -->" in gateway.project(project.id).label_config
    assert "has a shortlist already" in emolabel("config", "--project", project.id).err
    assert "→ " in emolabel("connect", project.id, "--backend", backend_url).out

    page = page_for(label_studio)
    page.goto(gateway.labelling_url(project.id))
    expect(option(page, "Other")).to_be_visible()
    shown = options_on_screen(page)
    assert (len(shown), shown[0], shown[-1]) == (3, "Scared", "Other")
    expect(page.get_by_text("billing")).to_be_visible()
    option(page, "Scared").click()
    submit(page)
    answers = [decode_result(task["annotations"][0]["result"], "mood") for task in list(gateway.tasks(project.id))[:2]]
    assert [(answer.labels, answer.shown[:1]) for answer in answers] == [(("a",), ()), (("f",), ("f",))]
