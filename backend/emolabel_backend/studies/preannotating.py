"""Storing a prediction for every task of a project, so that the editor shows them with no backend."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from importlib.metadata import version as package_version
from pathlib import Path

from platformdirs import user_state_path

from emolabel_backend.api.messages import project_uid
from emolabel_backend.label_studio.backends import CONNECTED, asked_question, attached_backends
from emolabel_backend.label_studio.connecting import check_texts
from emolabel_backend.label_studio.gateway import Filter, Gateway, Project, Task, task_filter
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
# After each import Label Studio recounts every task that has a prediction, so imports must be few.
_TASKS_AN_IMPORT = 25_000
# For the progress bar: how often it moves, and how much of a task's work is its ranking.
_TASKS_A_STEP = 4_000
_RANKING_SHARE = 0.5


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
        texts = {task["id"]: asked.text_of(task["data"]) for task in gateway.tasks(project_id, annotations=False)}
        if not texts:
            raise EmoLabelError(f"Project {project_id} has no tasks. Import some first.")
        if sent := folder.read("sent", SentImport):
            sent.wait(lambda: gateway.counts(project_id, [_having(version)]).tasks)
        done = {task["id"] for task in gateway.tasks(project_id, [_having(version)], annotations=False)}
        due = [task_id for task_id in texts if task_id not in done]
        advance(len(done), total=len(texts))
        if due and is_ranker_name(model):
            corpus = Examples.collect(asked.scheme, texts.values())
            ranker.fit_examples(corpus if examples is None else examples + corpus)
        imports = _ranked_imports(ranker, asked, {task_id: texts[task_id] for task_id in due}, version, advance)
        empty = _store(gateway, project_id, folder, imports, len(done), advance)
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


def _ranked_imports(
    ranker: Ranker, question: Question, texts: dict[int, str | None], version: str, advance: Callable[..., None]
) -> Iterator[list[Task]]:
    for ids in _parts(list(texts), _TASKS_AN_IMPORT):
        predictions = []
        for part in _parts(ids, _TASKS_A_STEP):
            rankings = rank_texts(ranker, [texts[task_id] for task_id in part], top=question.shortlist_size)
            predictions += [
                encode_prediction(question, ranking, version) | {"task": task_id}
                for task_id, ranking in zip(part, rankings, strict=True)
            ]
            advance(len(part) * _RANKING_SHARE)
        yield predictions


def _parts(ids: list[int], size: int) -> Iterator[list[int]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))


def _store(
    gateway: Gateway,
    project_id: int,
    folder: Folder,
    imports: Iterator[list[Task]],
    count: int,
    advance: Callable[..., None],
) -> int:
    """Send each import while the next is being ranked. Returns how many predictions were empty."""
    empty = 0
    with ThreadPoolExecutor(max_workers=1) as ranking:
        coming: Future[list[Task] | None] = ranking.submit(next, imports, None)
        while predictions := coming.result():
            coming = ranking.submit(next, imports, None)
            folder.write("sent", SentImport, SentImport.of(count, len(predictions)))
            gateway.import_predictions(project_id, predictions)
            folder.remove("sent")
            count += len(predictions)
            empty += sum(not prediction["result"] for prediction in predictions)
            advance(len(predictions) * (1 - _RANKING_SHARE))
    return empty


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
