"""An adaptive study of 200,000 texts, each two GoEmotions sentences, with ten annotators and a budget of 3,000.
`create` is timed as a whole command, after which everyone has tasks. Then one account labels a dozen tasks at a time,
and the wait for its queue to be filled again is timed from its last answer.
"""

import os
import secrets
import time
from pathlib import Path
from statistics import median

import pandas as pd
import yaml

from benchmarks.measurement import EMOLABEL, Measurement, time_command
from benchmarks.study_server import ANNOTATORS, own_label_studio, sentences
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import running_backend
from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_models.studies.queues import AHEAD

TEXTS, BUDGET, TOP_UPS = 200_000, 3000, 9
_ANSWER = {"result": [{"from_name": "emotion", "to_name": "text", "type": "choices", "value": {"choices": ["joy"]}}]}


def measure(data: Path, scratch: Path) -> list[Measurement]:
    known = sentences(data)["text"].tolist()
    texts = [f"{known[row % len(known)]} {known[(row + 1 + row // len(known)) % len(known)]}" for row in range(TEXTS)]
    pd.DataFrame({"id": range(TEXTS), "text": texts}).to_csv(scratch / "tickets.csv", index=False)
    people, study = [f"person{number}@example.com" for number in range(ANNOTATORS)], scratch / "study.yaml"
    with own_label_studio(scratch) as gateway:
        token = {name: os.environ[name] for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY")}
        with running_backend(scratch / "backend", settings=token) as backend:
            settings = {"design": "adaptive", "budget": BUDGET, "backend": backend.url, "annotators": people}
            study.write_text(yaml.safe_dump({"name": "benchmark", "texts": "tickets.csv", **settings}))
            creating = time_command([*EMOLABEL, "create", study])
            person = Gateway(gateway.url, open_account(gateway.url, people[0], secrets.token_hex()).token)
            waits = [_top_up(person, next(gateway.projects()).id) for _ in range(TOP_UPS)]
            status = time_command([*EMOLABEL, "status", study])
    return [
        Measurement(f"`create`, an adaptive study of {TEXTS:,} texts", str(creating)),
        Measurement("Filling a queue again", f"{median(waits):.1f} s, at most {max(waits):.1f} s"),
        Measurement("`status` of that study", str(status)),
    ]


def _top_up(person: Gateway, project_id: int) -> float:
    size = person.counts(project_id).tasks
    for _ in range(AHEAD // 3):
        task = person.request("GET", f"/api/projects/{project_id}/next/")
        person.request("POST", f"/api/tasks/{task['id']}/annotations/", json=_ANSWER)
    started = time.monotonic()
    wait_for(lambda: person.counts(project_id).tasks > size)
    return time.monotonic() - started
