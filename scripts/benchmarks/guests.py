"""Sixty guests label GoEmotions texts on a backend that deals, scores, learns and delivers to Label Studio meanwhile.
Each answers about every 3 s, and asks for their standing as the page does. The time runs from sending an answer until
the reply has the next text, and includes any wait for dealing. Guests and both servers share the machine. One more
guest taps in Chromium at 390 px, timed from the tap until the frame after the one with the next text. Beside it, one
account submits an annotation to Label Studio's API and asks for its next task, with nobody else at work.
"""

import secrets
import shutil
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import httpx
import numpy as np
import yaml
from playwright.sync_api import sync_playwright

from benchmarks.measurement import Measurement
from benchmarks.simulated_guest import SimulatedGuest
from benchmarks.study_server import own_label_studio, sentences
from emolabel_backend.demo.servers import running_backend
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.studies.deals import create_study
from emolabel_config.answer import Answer
from emolabel_config.question import Question
from emolabel_config.results import Response

GUESTS, ANSWERS = 60, 30
_TIME_TAPS = """
window.waits = [];
addEventListener("pointerup", (tap) => {
    const seen = new MutationObserver(() => {
        seen.disconnect();
        requestAnimationFrame(() => setTimeout(() => waits.push((performance.now() - tap.timeStamp) / 1000)));
    });
    seen.observe(document.getElementById("text"), { childList: true });
});
"""


def measure(data: Path, scratch: Path) -> list[Measurement]:
    rows = sentences(data).query("~label.str.contains('|', regex=False)", engine="python")
    rows[["text"]][24:].to_csv(scratch / "texts.csv", index=False)
    rows[["text", "label"]][:24].to_csv(scratch / "seeds.csv", index=False)
    truth = dict(zip(rows["text"].str.strip(), rows["label"], strict=True))
    with own_label_studio(scratch) as gateway:
        theirs = _in_label_studio(gateway, list(truth)[:ANSWERS])
        token = open_account(gateway.url, "backend@example.com", secrets.token_hex()).token
        settings = {"LABEL_STUDIO_URL": gateway.url, "LABEL_STUDIO_API_KEY": token}
        with running_backend(scratch / "backend", settings=settings) as server, ThreadPoolExecutor(GUESTS) as pool:
            guests = {"places": GUESTS + 1, "answers": ANSWERS, "pass_mark": 0}
            study = {"name": secrets.token_hex(4), "texts": "texts.csv", "seeds": "seeds.csv", "guests": guests}
            (scratch / "study.yaml").write_text(yaml.safe_dump(study | {"backend": server.url}))
            link = create_study(scratch / "study.yaml").join_url or ""
            crowd = pool.map(lambda number: _take_part(link, truth, Random(number)), range(GUESTS))
            tapped, replied = _in_browser(link), [seconds for own in crowd for seconds in own]
    ratio = float(np.percentile(theirs, 95) / np.percentile(replied, 95))
    return [
        Measurement(
            f"An answer stored and the next text sent, {GUESTS} guests",
            _spread(replied),
            f"Label Studio: {_spread(theirs)}",
            ratio,
        ),
        Measurement(f"From a tap to the next text on screen, {GUESTS} guests", _spread(tapped)),
    ]


def _spread(seconds: list[float]) -> str:
    return "median {:.0f} ms, 95th percentile {:.0f} ms".format(*1000 * np.percentile(seconds, [50, 95]))


def _take_part(link: str, truth: Mapping[str, str], random: Random) -> list[float]:
    times = []
    with httpx.Client(timeout=60, verify=False) as http:  # Plain HTTP, and 60 clients would each load certificates.
        time.sleep(random.uniform(0, 5))
        guest = SimulatedGuest(http)
        guest.open(link)
        while guest.reach_a_text():
            is_work = guest.state["step"] == "work"
            time.sleep(random.uniform(1.5, 4.5) if is_work else 0.5)
            start = time.perf_counter()
            guest.answer(lambda text: {truth[text] if random.random() < 0.8 else "neutral": 1})
            if is_work and guest.state["step"] == "work" and guest.reach_a_text():
                times.append(time.perf_counter() - start)
                if guest.state["done"] % 5 == 0:
                    guest.request("GET", f"{guest.address}/standing")
    return times


def _in_browser(link: str) -> list[float]:
    with (
        httpx.Client(timeout=60) as http,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
        (guest := SimulatedGuest(http)).open(link)
        while guest.reach_a_text() and guest.state["step"] != "work":
            guest.answer(lambda text: {"joy": 1})
        page.goto(guest.address)
        page.evaluate(_TIME_TAPS)
        for _ in range(ANSWERS - 1):
            time.sleep(2.5)
            page.locator("#options button:visible").first.tap()
        return list(page.evaluate("waits"))


def _in_label_studio(gateway: Gateway, texts: list[str]) -> list[float]:
    question, times = Question.for_scheme(), []
    project = gateway.create_project("Beside", question.render())
    gateway.import_tasks(project.id, [{"data": {"text": text}} for text in texts])
    fields = {"result": question.encode(Response(Answer("joy"), (), opened_other=False))}
    task = gateway.request("GET", f"/api/projects/{project.id}/next/")
    for _ in texts[1:]:
        start = time.perf_counter()
        gateway.request("POST", f"/api/tasks/{task['id']}/annotations/", json=fields)
        task = gateway.request("GET", f"/api/projects/{project.id}/next/")
        times.append(time.perf_counter() - start)
    return times
