"""Storing a prediction for every task of a project, so that the editor shows them with no backend."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from importlib.metadata import version as package_version
from itertools import batched
from pathlib import Path

import orjson
from platformdirs import user_state_path

from emolabel_backend.api.messages import project_uid
from emolabel_backend.label_studio.backends import CONNECTED, asked_question, attached_backends
from emolabel_backend.label_studio.connecting import check_texts
from emolabel_backend.label_studio.gateway import TASKS_A_PAGE, Filter, Gateway, Project, Task, task_filter
from emolabel_backend.studies.folder import Folder
from emolabel_backend.studies.projects import is_study_project
from emolabel_backend.studies.sent_import import SentImport
from emolabel_backend.studies.session import SILENT, Voice
from emolabel_config.errors import EmoLabelError
from emolabel_config.parsing import Question
from emolabel_config.predictions import encode_prediction
from emolabel_models.rankers import Examples, Ranker, is_ranker_name, make_ranker, rank_texts
from emolabel_models.rankers.labelled import read_labelled
from emolabel_models.rankers.training import ranker_to_train

_VERSION_PREFIX = "emolabel-"
# After each import Label Studio recounts every task that has a prediction, which takes six times as long as
# storing them. So imports are few, and limited only by what it accepts in one request.
_BYTES_AN_IMPORT = 100_000_000
# For the progress bar: a task is read, ranked and stored.
_SHARE_OF_A_STEP = 1 / 3


@dataclass(frozen=True)
class Preannotation:
    project: int
    model_version: str
    tasks: int
    stored: int
    """By this run. The other tasks had a prediction of this version already."""
    without_suggestion: int
    notes: list[str]


def preannotate_project(
    project_id: int,
    *,
    model: str = "default",
    train: Path | None = None,
    encoder: str | None = None,
    question: str | None = None,
    voice: Voice = SILENT,
) -> Preannotation:
    """Rank the tasks that lack this model's prediction. A run that was stopped is finished by the next."""
    gateway = Gateway.from_environment()
    project = gateway.project(project_id)
    if is_study_project(project):
        raise EmoLabelError(
            f"Project {project_id} belongs to a study, and new predictions would spoil its blind items. "
            "emolabel create gives a study its shortlists."
        )
    asked = asked_question(gateway, project, question)
    check_texts(gateway, project_id, asked)
    ranker = (ranker_to_train if train else make_ranker)(model, asked.scheme, encoder=encoder)
    examples = read_labelled(train, asked.scheme).examples() if train else None
    version = _version(ranker, asked, model, train, encoder)
    uid = project_uid(project.id, project.created_at)
    folder = Folder(user_state_path("emolabel") / "preannotate" / uid)
    with folder.locked(voice.tell), voice.progress("Ranking and storing") as advance:
        if sent := folder.read("sent", SentImport):
            sent.wait(lambda: gateway.counts(project_id, [_having(version)]).tasks)
        done = {task["id"] for task in gateway.tasks(project_id, [_having(version)], annotations=False)}
        advance(len(done), total=gateway.counts(project_id).tasks)
        texts: dict[int, str | None] = {}
        for tasks in _one_ahead(batched(gateway.tasks(project_id, annotations=False), TASKS_A_PAGE)):
            texts |= {task["id"]: asked.text_of(task["data"]) for task in tasks}
            ranker.prepare(texts[task["id"]] for task in tasks if task["id"] not in done)
            advance(sum(task["id"] not in done for task in tasks) * _SHARE_OF_A_STEP)
        if not texts:
            raise EmoLabelError(f"Project {project_id} has no tasks. Import some first.")
        due = {task_id: text for task_id, text in texts.items() if task_id not in done}
        if due and is_ranker_name(model):
            corpus = Examples.collect(asked.scheme, texts.values())
            ranker.fit_examples(corpus if examples is None else examples + corpus)
        count, empty = len(done), 0
        for predictions, blank in _one_ahead(_imports(_predictions(ranker, asked, due, version, advance))):
            folder.write("sent", SentImport, SentImport.of(count, len(predictions), slowest_rate=1000))
            gateway.import_predictions(project_id, predictions)
            folder.remove("sent")
            count, empty = count + len(predictions), empty + blank
            advance(len(predictions) * _SHARE_OF_A_STEP)
    notes = _show_in_editor(gateway, project, version)
    return Preannotation(project_id, version, len(texts), len(due), empty, notes)


def _version(ranker: Ranker, question: Question, model: str, train: Path | None, encoder: str | None) -> str:
    """The same for the same model on the same question, which is how a later run knows what is done."""
    digest = blake2b(repr((question, encoder, package_version("emolabel"))).encode(), digest_size=4)
    saved = [] if is_ranker_name(model) else sorted(Path(model).iterdir())
    for file in [*saved, *filter(None, [train])]:
        if file.is_file():
            digest.update(file.read_bytes())
    return f"{_VERSION_PREFIX}{ranker.name}-{digest.hexdigest()}"


def _having(version: str) -> Filter:
    return task_filter("predictions_model_versions", "contains", [version], "List")


def _predictions(
    ranker: Ranker, question: Question, texts: dict[int, str | None], version: str, advance: Callable[..., None]
) -> Iterator[Task]:
    for ids in batched(texts, TASKS_A_PAGE):
        rankings = rank_texts(ranker, [texts[task_id] for task_id in ids], top=question.shortlist_size)
        for task_id, ranking in zip(ids, rankings, strict=True):
            yield encode_prediction(question, ranking, version) | {"task": task_id}
        advance(len(ids) * _SHARE_OF_A_STEP)


def _imports(predictions: Iterable[Task]) -> Iterator[tuple[list[bytes], int]]:
    """The predictions of each request as JSON, and how many of them are empty."""
    encoded, size, empty = list[bytes](), 0, 0
    for prediction in predictions:
        # A copy, since orjson's own bytes keep the whole of its buffer.
        encoded.append(bytes(memoryview(orjson.dumps(prediction))))
        size, empty = size + len(encoded[-1]), empty + (not prediction["result"])
        if size >= _BYTES_AN_IMPORT:
            yield encoded, empty
            encoded, size, empty = [], 0, 0
    if encoded:
        yield encoded, empty


def _one_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Make each item while the one before is in use, so that Label Studio and the ranker work at once."""
    with ThreadPoolExecutor(max_workers=1) as maker:
        coming: Future[Item | None] = maker.submit(next, items, None)
        while item := coming.result():
            coming = maker.submit(next, items, None)
            yield item


def _show_in_editor(gateway: Gateway, project: Project, version: str) -> list[str]:
    for backend in attached_backends(gateway, project.id):
        if backend["title"] == project.model_version and backend["state"] == CONNECTED:
            return [
                f"The editor goes on asking the live model at {backend['url']}. To show the stored ones "
                f"in its place, choose {version} under Settings > Annotation."
            ]
    gateway.update_project(project.id, model_version=version, show_collab_predictions=True)
    if (earlier := project.model_version) and not earlier.startswith(_VERSION_PREFIX):
        return [f"The editor showed the predictions of {earlier}. They are kept: Settings > Annotation switches back."]
    return []
