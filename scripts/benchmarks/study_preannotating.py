"""`preannotate` is timed as a whole command on a project of GoEmotions sentences. Beside it, "Retrieve
predictions" asks `emolabel serve` about the first 1,000 of them, in a project of their own, and the two
rates are compared. The API's own limit is one request that imports ready-made predictions for as many tasks.
`EMOLABEL_BENCHMARK_TEXTS` sets the size.
"""

from pathlib import Path

import orjson

from benchmarks.measurement import EMOLABEL, Measurement, time_call, time_command
from benchmarks.study_server import own_label_studio, sentences
from emolabel_backend.demo.servers import running_backend
from emolabel_backend.label_studio.backends import attach_backend
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_config.question import Question, Ranking
from emolabel_config.schemes import get_scheme

_RETRIEVED = 1000
_SCHEME = get_scheme("ekman")


def measure(data: Path, scratch: Path) -> list[Measurement]:
    texts = sentences(data)["text"].tolist()
    with own_label_studio(scratch) as gateway:
        whole, sample = _project(gateway, texts), _project(gateway, texts[:_RETRIEVED])
        ours = time_command([*EMOLABEL, "preannotate", str(whole)])
        with running_backend(scratch / "backend") as backend:
            attach_backend(gateway, sample, backend.url)
            action: dict[str, str | int] = {"id": "retrieve_tasks_predictions", "project": sample}
            seconds = time_call(lambda: gateway.request("POST", "/api/dm/actions/", params=action, json={}), 1)
        our_rate = gateway.counts(whole).predictions / ours.seconds
        their_rate = gateway.counts(sample).predictions / seconds
        limit = _import_rate(gateway, _project(gateway, texts))
    return [
        Measurement(
            f"`preannotate`, {len(texts):,} tasks",
            f"{ours}: {our_rate:,.0f} tasks a second",
            f'"Retrieve predictions": {their_rate:,.0f} a second',
            our_rate / their_rate,
        ),
        Measurement(
            "The same", f"{our_rate:,.0f} a second", f"the API's limit: {limit:,.0f} a second", our_rate / limit
        ),
    ]


def _import_rate(gateway: Gateway, project_id: int) -> float:
    ranking = Ranking(_SCHEME.names, (0.1,) * len(_SCHEME.names), _SCHEME.shortlist_size)
    prediction = Question.prediction(Question.parse(Question.for_scheme(_SCHEME).render()), ranking, "ready-made")
    ready = [orjson.dumps(prediction | {"task": task["id"]}) for task in gateway.tasks(project_id, annotations=False)]
    return len(ready) / time_call(lambda: gateway.import_predictions(project_id, ready), 1)


def _project(gateway: Gateway, texts: list[str]) -> int:
    project = gateway.create_project("Benchmark", Question.for_scheme(_SCHEME).render())
    gateway.import_tasks(project.id, [{"data": {"text": text}} for text in texts])
    return project.id
