"""Each route of `emolabel serve` is called once over HTTP, for a live study of ten annotators: with 100 texts, and with
200,000 that each have an annotation. `/predict` is sent all of the texts, up to its limit of 100,000, and `/webhook`
one more annotation. The memory is the backend's peak over all of it, training included.
"""

import re
import time
from dataclasses import replace
from pathlib import Path

import httpx

from benchmarks.inputs import labelled_texts
from benchmarks.measurement import Measurement, at_both_sizes, time_call
from benchmarks.serving import PROJECT, Caller, wait_for_reviews
from emolabel_backend.demo.servers import running_backend
from emolabel_backend.models.groups import Member
from emolabel_backend.settings import MAX_TASKS
from emolabel_backend.studies.record import Registration, stored_name

_TEAM = {f"person{number}@example.com": replace(PROJECT, id=number) for number in range(1, 11)}
_GROUP = stored_name("timed")


def measure(data: Path, scratch: Path) -> list[Measurement]:
    return at_both_sizes(lambda size: _time_routes(data, scratch / str(size), size))


def _time_routes(data: Path, folder: Path, size: int) -> dict[str, str]:
    pairs = list(labelled_texts(data, size).itertuples(index=False, name=None))
    blind = frozenset(f"item-{number}" for number in range(0, size, 10))
    members = [
        Member(id=each.id, created_at=each.created_at, annotator=name, blind=blind) for name, each in _TEAM.items()
    ]
    study = Registration(
        key="timed", name="Timed", label_config=PROJECT.label_config, annotators=list(_TEAM), projects=members
    )
    seconds = {}
    with running_backend(folder) as server, httpx.Client(base_url=server.url, timeout=600) as client:

        def call(method: str, path: str, payload: object = None) -> float:
            return time_call(lambda: client.request(method, path, json=payload).raise_for_status(), repeats=1)

        seconds["`POST /api/studies`"] = call("POST", "/api/studies", study.model_dump(mode="json"))
        links = client.post("/api/studies", json=study.model_dump(mode="json")).json()["links"][members[0].annotator]
        seconds["`/predict`"] = call("POST", "/predict", PROJECT.predict(*(text for text, _ in pairs[:MAX_TASKS])))
        start = time.perf_counter()
        for place, project in enumerate(_TEAM.values()):
            Caller(server.url).annotate_in_bulk(project, pairs[place :: len(_TEAM)], first=place * size)
        wait_for_reviews(server.url)
        seconds["Storing every annotation, scoring and training"] = time.perf_counter() - start
        seconds["`/setup`"] = call("POST", "/setup", PROJECT.setup())
        pages = [
            "/health",
            "/metrics",
            "/",
            "/api/models",
            f"/api/studies/{_GROUP}/withheld",
            links["panel"],
            links["page"],
        ]
        for path in [*pages, *(f"/manager/{_GROUP}{part}" for part in ("", "/report", "/earned-seeds.csv"))]:
            name = re.sub(r"study-\w+(/[0-9a-f]{32})?", "…", path.removeprefix(server.url))
            seconds[f"`{name}`"] = call("GET", path)
        seconds["`PUT /api/models/…/pin`"] = call("PUT", f"/api/models/{_GROUP}/pin", {"version": 0})
        seconds["`/webhook`"] = call("POST", "/webhook", PROJECT.annotated(0, "At last!", "joy"))
        wait_for_reviews(server.url)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[0]
        time.sleep(1)  # For the review to give up its lock.
        seconds["`DELETE /api/models/…`"] = call("DELETE", f"/api/models/{_GROUP}")
    return {work: f"{value:.3f} s" for work, value in seconds.items()} | {"Peak memory": f"{int(peak) / 1024:,.0f} MB"}
