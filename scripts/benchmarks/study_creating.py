"""`create` is timed as a whole command, ranking included, on an overlap study of GoEmotions sentences with ten
annotators and three labels a text. Beside it, the same server imports the very same tasks and predictions,
prepared beforehand, in one request for each project. `EMOLABEL_BENCHMARK_TEXTS` sets the size.
"""

from functools import partial
from pathlib import Path

import yaml

from benchmarks.measurement import EMOLABEL, Measurement, time_call, time_command
from benchmarks.study_server import ANNOTATORS, own_label_studio, sentences
from emolabel_backend.label_studio.gateway import Gateway, Task


def measure(data: Path, scratch: Path) -> list[Measurement]:
    texts = sentences(data)
    texts.to_csv(scratch / "sentences.csv", index=False)
    people = [f"person{number}@example.com" for number in range(ANNOTATORS)]
    study = scratch / "study.yaml"
    study.write_text(yaml.safe_dump({"name": "benchmark", "texts": "sentences.csv", "annotators": people}))
    with own_label_studio(scratch) as gateway:
        ours = time_command([*EMOLABEL, "create", study])
        again = time_command([*EMOLABEL, "create", study])
        importing, count = 0.0, 0
        for project in list(gateway.projects()):
            tasks = _with_predictions(gateway, project.id)
            copy = gateway.create_project("Plain import", project.label_config)
            importing += time_call(partial(gateway.import_tasks, copy.id, tasks), repeats=1)
            count += len(tasks)
    return [
        Measurement(
            f"`create`, {len(texts):,} texts as {count:,} tasks",
            str(ours),
            f"Label Studio's import alone: {importing:.1f} s",
            importing / ours.seconds,
        ),
        Measurement("`create` again, with nothing to do", str(again)),
    ]


def _with_predictions(gateway: Gateway, project_id: int) -> list[Task]:
    predictions = {
        prediction["task"]: [{field: prediction[field] for field in ("model_version", "score", "result")}]
        for prediction in gateway.request("GET", "/api/predictions/", params={"project": project_id})
    }
    return [
        {"data": task["data"], "predictions": predictions.get(task["id"], [])}
        for task in gateway.tasks(project_id, annotations=False)
    ]
