"""Each command of a study is timed whole, with its peak memory, on 100 texts and on 200,000, made as for
the offline commands. The study has ten annotators and three labels a text. Nine in ten of its tasks are then given a
simulated annotation, written straight into the server's database, as its API would take a day over them. The first
`status` fetches them all.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import yaml

from benchmarks.inputs import labelled_texts
from benchmarks.measurement import Measurement, Run, at_both_sizes, timed
from benchmarks.study_server import ANNOTATORS, own_label_studio
from emolabel_backend.label_studio.accounts import open_account
from emolabel_config.schemes import BUILT_IN_LABELS

_PEOPLE = [f"person{number}@example.com" for number in range(ANNOTATORS)]
# A text's length picks its label, and one answer in five is a slip.
_ANNOTATE = """
    INSERT INTO task_completion (
        task_id, project_id, completed_by_id, result, lead_time, created_at, updated_at,
        was_cancelled, ground_truth, result_count)
    SELECT task.id, project_id, person.id,
        json_array(json_object('from_name', 'emotion', 'to_name', 'text', 'type', 'choices', 'value', json_object(
            'choices', json_array(json_extract(:labels, '$[' || (
                (length(data) + (task.id % 5 = 0) * task.id / 5) % json_array_length(:labels)) || ']'))))),
        3 + task.id % 7, task.created_at, task.created_at, 0, 0, 1
    FROM task JOIN project ON project.id = project_id
    JOIN htx_user AS person ON instr(project.description, person.email)
    WHERE task.id % 10 > 0
"""
_COUNT = "UPDATE task SET total_annotations = 1, is_labeled = 1 WHERE id IN (SELECT task_id FROM task_completion)"


def measure(data: Path, scratch: Path) -> list[Measurement]:
    return at_both_sizes(lambda size: dict(_time_commands(data, scratch / str(size), size)))


def _time_commands(data: Path, folder: Path, size: int) -> Iterator[tuple[str, Run]]:
    study, texts = folder / "study.yaml", labelled_texts(data, size)[["text"]]
    yield timed("`init`", "init", study)
    texts.to_csv(folder / "sentences.csv", index=False)
    study.write_text(yaml.safe_dump({"name": "timed", "texts": "sentences.csv", "annotators": _PEOPLE}))
    with own_label_studio(folder) as gateway:
        for person in _PEOPLE:
            open_account(gateway.url, person, f"password of {person}")
        yield timed("`create`", "create", study)
        with closing(sqlite3.connect(folder / "label-studio/label_studio.sqlite3")) as database, database:
            database.execute(_ANNOTATE, {"labels": json.dumps(BUILT_IN_LABELS["ekman"])})
            database.execute(_COUNT)
        yield timed("`status`, the first time", "status", study)
        yield timed("`status` again", "status", study)
        yield timed("`pull`", "pull", study, "-o", folder / "votes.csv")
        yield timed("`redeal --from`", "redeal", study, "--from", _PEOPLE[0])
        yield timed("`adjudicate`", "adjudicate", study)
