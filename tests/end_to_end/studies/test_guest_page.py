"""The guests' page in a real browser: by touch at 390 px, and by keyboard."""

import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from .conftest import Person

expect.set_options(timeout=30_000)

PHONE = {"width": 390, "height": 760, "has_touch": True, "is_mobile": True}


@pytest.fixture
def join(study, dealer_url, new_page):
    """Make a study, and go as far as its first text."""
    faults = []

    def as_a_guest(answers, device=PHONE, texts=None, **settings):
        texts = texts or [{"text": row["text"]} for row in study.rows(8)]
        study.write(
            texts=texts, backend=dealer_url, guests={"places": 1, "answers": answers}, **{"blind": 0} | settings
        )
        page = new_page(**device)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(study.run("create")["join_url"])
        for name in ("I agree, and take part", "Start"):
            expect(button(page, name)).to_be_visible()
            check_looks(page)
            tap(page, name) if device is PHONE else button(page, name).click()
        expect(page.locator("#text")).not_to_be_empty()
        check_looks(page)
        return page

    yield as_a_guest
    assert faults == []


def button(scope, name):
    return scope.get_by_role("button", name=name).filter(visible=True).first


def tap(scope, name):
    button(scope, name).tap()


def check_looks(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []


def on_screen(page):
    return page.locator("#options > button:visible b").all_inner_texts()


def choose(page, label):
    if label not in on_screen(page):
        tap(page, "Other")
    page.locator(f"#options [data-label='{label}']").tap()


def next_text(page, act):
    """Do something, and wait until another text, or none, is on screen. Returns the one that was."""
    text = page.locator("#text").inner_text()
    act()
    expect(page.get_by_text(text, exact=True)).to_be_hidden()
    return text


def test_one_label_by_touch_from_consent_to_code(study, join):
    page = join(4, training_texts=study.rows(2, 70))
    for is_right in (False, True):
        truth = Person.truth(page.locator("#text").inner_text())
        choose(page, truth if is_right else "neutral")
        expect(page.locator("#note")).to_have_text(
            "That is the answer that we expected." if is_right else f"We expected: {truth}"
        )
        next_text(page, lambda: tap(page, "Next"))
    tap(page, "Start")

    expect(page.locator("#count")).to_have_text("1 of 4")
    expect(page.locator("#standing")).to_contain_text("No score yet")
    expect(page.locator("#other")).to_be_visible()
    *shortlist, neutral, other = on_screen(page)
    assert (len(shortlist), neutral, other) == (3, "neutral", "Other")
    assert all(each.bounding_box()["height"] >= 44 for each in page.locator("button:visible").all())
    first = next_text(page, lambda: choose(page, shortlist[0]))
    next_text(page, lambda: tap(page, "Undo"))
    expect(page.locator("#text")).to_have_text(first)
    tap(page, "Other")
    hidden = on_screen(page)[-1]
    time.sleep(1)
    next_text(page, lambda: choose(page, hidden))

    expect(page.locator("#count")).to_have_text("2 of 4")
    page.context.set_offline(True)
    second = next_text(page, lambda: choose(page, "neutral"))
    expect(page.locator("#note")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(page.locator("#count")).to_have_text("3 of 4")
    page.reload()
    next_text(page, lambda: tap(page, "Skip"))
    last = next_text(page, lambda: choose(page, "neutral"))
    expect(page.locator("#code")).to_be_visible()
    check_looks(page)

    rows = study.pull().set_index("text")
    assert rows["label"].to_dict() == {first: hidden, second: "neutral", last: "neutral"}
    assert rows.loc[first, ["shown", "opened_other"]].tolist() == ["|".join(shortlist), True]
    assert (rows.loc[first, "lead_time"] >= 1, rows.loc[second, "opened_other"]) == (True, False)
    assert rows["annotator"].str.fullmatch(r"\w+ \w+").all()


def test_several_labels_and_texts_that_look_like_markup(study, join):
    texts = [{"text": f"<img src=x onerror=alert({n})> </script> {'w' * 200}", "before": "مرحبا & <b>"} for n in (1, 2)]
    page = join(2, texts=texts, answer="several", context_column="before")
    expect(page.locator("#context")).to_have_text("مرحبا & <b>")
    tap(page, "Next")
    expect(page.locator("#note")).to_have_text('Tick an emotion or "No emotion" first.')
    tap(page, "No emotion")
    for label in ("joy", "anger", "fear", "anger"):
        choose(page, label)
    first = next_text(page, lambda: tap(page, "Next"))
    choose(page, "joy")
    tap(page, "No emotion")
    second = next_text(page, lambda: tap(page, "Next"))
    assert study.pull().set_index("text")["label"].to_dict() == {first: "fear|joy", second: "neutral"}


@pytest.mark.parametrize(
    ("answer", "levels"),
    [
        ("intensities", {"anger": 0, "disgust": 1, "fear": 2, "joy": 3, "sadness": 0, "surprise": 1}),
        ("ratings", {"valence": 1, "arousal": 9}),
    ],
)
def test_rows_of_levels(study, join, answer, levels):
    page = join(1, answer=answer)
    for name, level in levels.items():
        tap(page, "Next")
        expect(page.locator("#note")).to_contain_text("Rate every")
        for each in (2, level):
            page.get_by_role("group", name=name, exact=True).locator(f"[value='{each}']").tap()
    next_text(page, lambda: tap(page, "Next"))
    (row,) = study.pull().to_dict("records")
    prefix = {"intensities": "intensity", "ratings": "rating"}[answer]
    assert {name: row[f"{prefix}_{name}"] for name in levels} == levels


def test_every_part_of_the_wheel_takes_its_own_taps(study, join):
    page = join(1, scheme="plutchik-wheel")
    names = page.locator("#options b").all()
    assert len(names) == 33
    for name in names:
        name.tap()
        expect(page.locator("[aria-pressed=true] b")).to_have_text(label := name.inner_text())
        expect(page.locator("#note")).to_contain_text(label)
    next_text(page, lambda: tap(page, "Next"))
    assert study.pull()["label"].tolist() == [label]


def test_keys_in_the_dark_and_in_other_words(study, join):
    page = join(3, {"color_scheme": "dark"}, answer="several", words={"undo": "Zurück"})
    for key in ("a", "0", "f", "j", "j"):
        page.keyboard.press(key)
    first = next_text(page, lambda: page.keyboard.press("Enter"))
    page.keyboard.press("j")
    second = next_text(page, lambda: page.keyboard.press("Control+Enter"))
    expect(page.locator("#count")).to_have_text("3 of 3")
    expect(button(page, "Zurück")).to_be_enabled()
    page.keyboard.press("Backspace")
    expect(page.locator("#text")).to_have_text(second)
    assert study.pull().set_index("text")["label"].to_dict() == {first: "anger|fear"}
