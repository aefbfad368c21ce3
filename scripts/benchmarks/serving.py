"""`emolabel serve` runs on loopback with its default settings, and is sent Label Studio's requests for the Ekman
shortlist config, with GoEmotions texts and a new connection for each call. The callers share the machine with it.
Under load, each of 20 annotators makes the four calls of one task about once a second. Retraining is timed from
"Start Training" until the backend reports that it is done. The cost of an annotation is the backend's processor time
for 200 of them, sent one a second to a study that does not train, until the last is scored.
"""

import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from threading import Event

import httpx
import numpy as np
import orjson

from benchmarks.measurement import Measurement
from benchmarks.simulated_project import Payload, SimulatedProject
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import running_backend
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme
from emolabel_models.rankers.labelled import read_labelled

Pairs = Sequence[tuple[str, str]]

SCHEME = get_scheme("ekman")
PROJECT = SimulatedProject(Question.for_scheme(SCHEME).render())
LARGE = 10_000
ANNOTATORS = 20
PROJECTS = 50
TIME_LIMITS = {"/health": 1, "/setup": 3, "/predict": 100, "/webhook": 1}


def measure(data: Path, scratch: Path) -> list[Measurement]:
    rows = read_labelled(data / "labelled" / "goemotions-ekman" / "train.csv", SCHEME)
    pairs = list({text: label for text, label in zip(rows.texts, rows.labels, strict=True) if label}.items())
    return [_start(scratch), _latency(scratch, pairs), _memory(scratch, pairs), *_load(scratch, pairs), _cost(scratch)]


class Caller:
    """Calls as Label Studio does, with a new connection each time, and keeps how long each call took."""

    def __init__(self, url: str) -> None:
        headers = {"Content-Type": "application/json", "Connection": "close"}
        self._client = httpx.Client(base_url=url, headers=headers, timeout=300)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def call(self, path: str, payload: Payload | None = None) -> None:
        body = orjson.dumps(payload) if payload else None
        start = time.perf_counter()
        self._client.request("POST" if body else "GET", path, content=body).raise_for_status()
        self.seconds[path].append(time.perf_counter() - start)

    def annotate_in_bulk(self, project: SimulatedProject, pairs: Pairs, first: int = 0) -> None:
        events = [project.annotated(number, *pair) for number, pair in enumerate(pairs, first)]
        lists = {key: [event[key] for event in events] for key in ("annotation", "task")}
        self.call("/webhook", project.event("ANNOTATIONS_CREATED", len(events), **lists))


def _start(scratch: Path) -> Measurement:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        with running_backend(scratch / "start") as server:
            Caller(server.url).call("/predict", PROJECT.predict("At last!"))
            times.append(time.perf_counter() - start)
    return Measurement("`serve`, from its start to its first prediction", f"{min(times):.2f} s")


def _latency(scratch: Path, pairs: Pairs) -> Measurement:
    with running_backend(scratch / "latency") as server:
        caller = Caller(server.url)
        for text, _ in pairs[:1000]:
            caller.call("/predict", PROJECT.predict(text))
    median, slow = 1000 * np.percentile(caller.seconds["/predict"], [50, 95])
    figures = f"{slow:.1f} ms at the 95th percentile, {median:.1f} ms at the median"
    return Measurement("One-task `/predict` over HTTP, 1,000 different texts", figures)


def _memory(scratch: Path, pairs: Pairs) -> Measurement:
    with running_backend(scratch / "memory") as server:
        caller = Caller(server.url)
        projects = [replace(PROJECT, id=number) for number in range(PROJECTS)]
        for project in projects:
            caller.annotate_in_bulk(project, pairs[200 * project.id :][:200])
        wait_for_reviews(server.url)
        for project in projects:
            caller.call("/predict", project.predict("At last!"))
        kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)]))
    work = f"The backend at rest, {PROJECTS} projects that have each learned from 200 labels"
    return Measurement(work, f"{kilobytes / 1024:.0f} MB")


def _load(scratch: Path, pairs: Pairs) -> list[Measurement]:
    """Annotators work on one project, while a second retrains and a third retrieves its predictions."""
    learner, retriever = replace(PROJECT, id=2), replace(PROJECT, id=3)
    with running_backend(scratch / "load") as server, ThreadPoolExecutor(ANNOTATORS) as pool:
        manager, annotators, finished = Caller(server.url), Caller(server.url), Event()
        manager.annotate_in_bulk(learner, pairs[:LARGE])
        bulk = retriever.predict(*(text for text, _ in pairs[LARGE : 2 * LARGE]))
        work = [
            pool.submit(_annotate, annotators, person, pairs[2 * LARGE + person :: ANNOTATORS], finished)
            for person in range(ANNOTATORS)
        ]
        manager.call("/predict", bulk)
        wait_for_reviews(server.url, learner.uid)
        finished.set()
        for person in work:
            person.result()
        wait_for_reviews(server.url)
        retraining = _retraining_seconds(server.url, learner)
    slowest = ", ".join(f"`{path}` {max(annotators.seconds[path]):.2f} s" for path in TIME_LIMITS)
    return [
        Measurement(
            f"The slowest calls of {ANNOTATORS} annotators ({len(annotators.seconds['/webhook']):,} answers), "
            f"during a first training on {LARGE:,} labels and a {LARGE:,}-task `/predict`",
            f"{slowest}; the large `/predict` {manager.seconds['/predict'][0]:.0f} s",
        ),
        Measurement(f"Retraining on {LARGE:,} encoded labels, consensus included", f"{retraining:.1f} s"),
    ]


def _annotate(caller: Caller, person: int, pairs: Pairs, finished: Event) -> None:
    """About an answer a second, which is several times a real annotator's pace."""
    random = Random(person)
    for number, (text, label) in enumerate(pairs):
        if finished.wait(random.uniform(0, 2)):
            return
        caller.call("/health")
        caller.call("/setup", PROJECT.setup())
        caller.call("/predict", PROJECT.predict(text))
        caller.call("/webhook", PROJECT.annotated(number * ANNOTATORS + person, text, label, person))


def _cost(scratch: Path) -> Measurement:
    sizes = (2_000, 20_000, 200_000)
    with ThreadPoolExecutor(len(sizes)) as pool:
        seconds = pool.map(lambda size: _cost_at(scratch / f"cost-{size}", size), sizes)
    figures = ", ".join(f"{each * 1000:.0f} ms" for each in seconds)
    return Measurement("The cost of an annotation, with 2,000, 20,000 and 200,000 stored", figures)


def _cost_at(folder: Path, size: int, count: int = 200) -> float:
    def spent() -> float:
        return float(re.findall(r"(?m)^process_cpu_seconds_total (.*)", httpx.get(f"{server.url}/metrics").text)[0])

    team = [replace(PROJECT, id=number) for number in (1, 2, 3, 4)]
    pairs = [(f"Text {number}.", SCHEME.names[number % 7]) for number in range(size // len(team))]
    members = [{"id": each.id, "created_at": each.created_at, "annotator": str(each.id)} for each in team]
    study = {"key": "cost", "name": "Cost", "label_config": PROJECT.label_config, "annotators": list("1234")}
    with running_backend(folder) as server:
        caller = Caller(server.url)
        caller.call("/api/studies", study | {"projects": members, "frozen": True})
        for project in team:
            caller.annotate_in_bulk(project, pairs)
        wait_for_reviews(server.url)
        before = spent()
        for number in range(size, size + count):
            caller.call("/webhook", team[number % len(team)].annotated(number, f"Text {number}.", "joy"))
            time.sleep(1)
        wait_for_reviews(server.url)
        return (spent() - before) / count


def _retraining_seconds(url: str, project: SimulatedProject) -> float:
    """From "Start Training" until it is done. The first run is not timed: it may have to encode."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        Caller(url).call("/webhook", project.event("START_TRAINING"))
        wait_for_reviews(url)
        times.append(time.perf_counter() - start)
    return times[-1]


def wait_for_reviews(url: str, group: str = ".*") -> None:
    pending = re.compile(f'emolabel_review_pending{{group="{group}"}} 1')
    with httpx.Client(base_url=url, timeout=300) as client:
        wait_for(lambda: not pending.search(client.get("/metrics").text), seconds=600, pause=0.2)
