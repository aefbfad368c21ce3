"""What annotators do and see on a labelling screen."""

from playwright.sync_api import expect

from emolabel_config.question import Question

expect.set_options(timeout=60_000)

SENTENCE = "I can't believe they cancelled the concert an hour before it was due to start."


class Hand:
    """Does what an annotator does, with one device."""

    def __init__(self, page, device):
        self.page, self.device = page, device

    def choose(self, label):
        if self.device == "key":
            self.page.keyboard.press({"Other": "0"}.get(label, label[0]))
        else:
            # On the wheel every option fills the square and is clipped, so people aim at its name.
            self._point_at(option(self.page, label).get_by_text(label).first)
        expect(option(self.page, label).locator("input")).to_be_checked()

    def tick(self, label):
        """Toggle a box, or pick a level, by the key that the screen shows beside it."""
        was_ticked = label.locator("input").is_checked()
        if self.device == "key":
            self.page.keyboard.press(label.locator(".lsf-hint").inner_text().strip("[]").replace("shift", "Shift"))
        else:
            self._point_at(label)
        expect(label.locator("input")).to_be_checked(checked=not was_ticked)

    def press(self, button):
        """Returns the result that Label Studio stored."""
        with self.page.expect_response(lambda got: "/annotations" in got.url and got.request.method != "GET") as saved:
            if self.device == "key":
                self.page.keyboard.press("Control+Space" if button == "Skip" else "Control+Enter")
            else:
                self._point_at(self.page.locator(".lsf-controls").get_by_text(button, exact=True))
        assert saved.value.ok
        return saved.value.json()["result"]

    def _point_at(self, target):
        target.tap() if self.device == "touch" else target.click()


def options_on_screen(page):
    """In reading order. The order is the style sheet's doing, so the DOM does not have it."""
    return page.locator(".emo-answer label").evaluate_all(
        """labels => labels.map(label => [label.getBoundingClientRect(), label.querySelector("input").name])
            .filter(([box]) => box.width).sort(([a], [b]) => a.y - b.y || a.x - b.x).map(([, name]) => name)"""
    )


def option(page, label):
    return page.locator(f".emo-answer label:has(input[name='{label}'])")


def wait_for_task(page, text):
    expect(page.locator(".lsf-richtext__container").get_by_text(text, exact=True)).to_be_visible()


def words_box(locator):
    """Where an element's words are drawn, which can be outside the element."""
    return locator.evaluate(
        """tag => { const range = new Range(); range.selectNodeContents(tag);
            return range.getBoundingClientRect().toJSON() }"""
    )


def saved(gateway, project):
    """Each task's first annotation, as Label Studio exports it."""
    tasks = gateway.request("GET", f"/api/projects/{project.id}/export", params={"exportType": "JSON"})
    return {task["data"]["text"]: task["annotations"][0] for task in tasks}


def answers(gateway, project):
    question = Question.parse(gateway.project(project.id).label_config)
    return {
        text: "skipped" if annotation["was_cancelled"] else question.decode(annotation["result"])
        for text, annotation in saved(gateway, project).items()
    }


def open_from_table(page, gateway, project):
    page.goto(f"{gateway.url}/projects/{project.id}/data")
    page.locator(".lsf-table-row").get_by_text(gateway.first_tasks(project.id, 1)[0]["data"]["text"][:20]).first.click()
    expect(page.locator(".emo-answer")).to_be_visible()
