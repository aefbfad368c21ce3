"""Each command for an existing project is timed whole, with its peak memory, on a plain `Choices` project of 100 texts
and of 200,000, made as for the offline commands.
"""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path

from benchmarks.inputs import labelled_texts
from benchmarks.measurement import Measurement, Run, at_both_sizes, timed
from benchmarks.simulated_project import plain_config
from benchmarks.study_server import own_label_studio
from emolabel_backend.demo.servers import running_backend
from emolabel_config.schemes import BUILT_IN_LABELS


def measure(data: Path, scratch: Path) -> list[Measurement]:
    return at_both_sizes(lambda size: dict(_time_commands(data, scratch / str(size), size)))


def _time_commands(data: Path, folder: Path, size: int) -> Iterator[tuple[str, Run]]:
    texts = labelled_texts(data, size)
    with own_label_studio(folder) as gateway:
        project = gateway.create_project("Plain", plain_config(BUILT_IN_LABELS["ekman"])).id
        for part in batched(texts["text"], 20_000):
            gateway.import_tasks(project, [{"data": {"text": text}} for text in part])
        yield timed("`preannotate`", "preannotate", project)
        yield timed("`config --project`", "config", "--project", project)
        gateway.update_project(project, model_version="")
        with running_backend(folder / "backend") as backend:
            yield timed("`connect`", "connect", project, "--backend", backend.url)
            yield timed("`doctor`", "doctor", "--project", project, "--backend", backend.url)
            yield timed("`model`", "model", project, "--backend", backend.url)
