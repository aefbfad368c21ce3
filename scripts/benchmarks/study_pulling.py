"""`pull` is timed as a whole command on ten projects that hold three annotations of each GoEmotions sentence,
each with its shortlist. Beside it, Label Studio makes and sends the JSON export of each project. Before the
second pull, ten annotations in each project are changed. `EMOLABEL_BENCHMARK_TEXTS` sets the size.
"""

from itertools import islice
from pathlib import Path

from benchmarks.measurement import EMOLABEL, Measurement, time_call, time_command
from benchmarks.study_server import ANNOTATORS, LABELS_PER_TEXT, own_label_studio, sentences
from emolabel_backend.label_studio.gateway import Gateway, Task
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme
from emolabel_models.studies.shortlists import as_ranking

_CHANGES_A_PROJECT = 10
_CONFIG = Question.for_scheme(get_scheme("ekman")).render()


def measure(data: Path, scratch: Path) -> list[Measurement]:
    table = sentences(data)
    rows = zip(table["text"], table["label"], strict=True)
    tasks = [_task(str(item), *row) for item, row in enumerate(rows) for _ in range(LABELS_PER_TEXT)]
    with own_label_studio(scratch) as gateway:
        projects = [gateway.create_project("Benchmark", _CONFIG).id for _ in range(ANNOTATORS)]
        for place, project in enumerate(projects):
            gateway.import_tasks(project, tasks[place::ANNOTATORS])
        export = time_call(lambda: _export(gateway, projects), repeats=1)
        pull = [*EMOLABEL, "pull", "--project", *map(str, projects), "-o", str(scratch / "out.csv")]
        first = time_command(pull)
        for project in projects:
            for task in islice(gateway.tasks(project), _CHANGES_A_PROJECT):
                gateway.request("PATCH", f"/api/annotations/{task['annotations'][0]['id']}/", json={"lead_time": 9})
        second = time_command(pull)
    beside = f"Label Studio's JSON export: {export:.1f} s"
    return [
        Measurement(f"`pull`, {len(tasks):,} annotations", str(first), beside, export / first.seconds),
        Measurement("`pull` again, after a few changes", str(second), beside, export / second.seconds),
    ]


def _task(item: str, text: str, label: str) -> Task:
    ranking = as_ranking({"joy": 0.5, "neutral": 0.3, "anger": 0.1})
    shown = Question.prediction(Question.parse(_CONFIG), ranking, "")["result"]
    answer = {"from_name": "emotion", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
    annotation = {"result": [*shown, answer], "lead_time": 5.0, "ground_truth": False}
    return {"data": {"text": text, "item": item}, "annotations": [annotation]}


def _export(gateway: Gateway, projects: list[int]) -> None:
    for project in projects:
        gateway.request("GET", f"/api/projects/{project}/export", params={"exportType": "JSON"})
