"""The report in a real browser: on a phone, on a desk and on paper, nothing is cut off."""

import io

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

from benchmarks.crowds import Crowd
from emolabel_config.schemes import get_scheme
from emolabel_models import render_report

# What sticks out of the page or of its own cell, and text too small to read.
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter(element => {
    const box = element.getBoundingClientRect(), holdsText = element.matches("td, th, p, dd, pre, text");
    if (!box.width || !holdsText) return false;
    const scale = element.getScreenCTM?.().a ?? 1, size = parseFloat(getComputedStyle(element).fontSize) * scale;
    return box.left < 0 || box.right > document.documentElement.clientWidth || size < 9.9
        || (!element.matches("text, .drawn") && element.scrollWidth > element.clientWidth + 1);
}).map(element => element.outerHTML.slice(0, 120))"""


def study(annotators, names):
    crowd = Crowd(600, annotators, len(names), min(annotators, 5), accuracy=(0.8, 0.9), spammers=0.1, unevenness=0.9)
    votes, truth, _ = crowd.sample(0)
    random, spelt = np.random.default_rng(0), {f"class {place}": name for place, name in enumerate(names)}
    votes = votes.assign(
        annotator=votes["annotator"] + ".with.a.long.name@a-university.example.org",
        text="A text that runs on for a line or two, and has a link, https://example.org/" + "x" * 60 + votes["item"],
        setup=random.choice(["default", "no-pre"], len(votes)),
        suggested=names[0],
        lead_time=random.lognormal(1.5, 0.4, len(votes)),
        gold=truth[votes["item"]].to_numpy(),
    )
    return votes.replace({"label": spelt, "gold": spelt})


@pytest.mark.parametrize(
    ("annotators", "names"), [(2, ["喜悦", "愤怒"]), (200, get_scheme("plutchik-wheel").names)], ids=["two", "crowd"]
)
def test_nothing_is_cut_off(annotators, names, new_page):
    page = new_page()
    page.set_content(render_report(study(annotators, names)))
    for width in (390, 700, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == [], width
    if annotators == 2:
        assert Axe().run(page).violations_count == 0

    cells = page.locator("figure:has(h3:text-is('Pair by pair')) tbody tr:last-child td:not(:empty, .drawn)")
    last, pages = cells.all_inner_texts(), PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    printed = "".join("".join(each.extract_text().split()) for each in pages)
    assert len(last) > 3 and "".join("".join(last).split()) in printed
    assert printed.endswith(r"\end{table*}")
