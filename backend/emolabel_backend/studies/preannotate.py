"""Storing a prediction for every task of a project, so that the editor shows them with no backend."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from itertools import batched, chain, islice
from pathlib import Path

import orjson
from platformdirs import user_state_path

from emolabel_backend.label_studio.backends import CONNECTED, asked_question, attached_backends, check_texts
from emolabel_backend.label_studio.gateway import TASKS_A_PAGE, Filter, Gateway, Project, Task, task_filter
from emolabel_backend.label_studio.mirror import project_uid
from emolabel_backend.models.groups import texts_to_rank
from emolabel_backend.state.interface import Change, Table
from emolabel_backend.studies.folder import open_folder
from emolabel_backend.studies.imports import SentImport
from emolabel_backend.studies.session import SILENT, Voice
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_models.encoders import language_notice
from emolabel_models.rankers import (
    Ranker,
    RankerSpec,
    fit_ranker,
    pack_ranker,
    rank_texts,
    ranker_identity,
    unpack_ranker,
)
from emolabel_models.rankers.labelled import read_labelled

_SENT = Table("sent", SentImport)
_RANKERS = "rankers"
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
    if project.is_of_a_study:
        raise EmoLabelError(
            f"Project {project_id} belongs to a study, and new predictions would spoil its blind items. "
            "emolabel create gives a study its shortlists."
        )
    asked = asked_question(gateway, project, question)
    if not asked.takes_predictions:
        raise EmoLabelError(f"Project {project_id} asks for ratings, which get no suggestions.")
    check_texts(gateway, project_id, asked)
    spec = RankerSpec.for_question(asked, model=model, encoder=encoder)
    column = spec.column
    examples = read_labelled(train, asked.scheme, spec=spec).examples(context=bool(column)) if train else None
    # Fitted first without the project's texts, so that a wrong option shows at once and encoding can begin.
    ranker = fit_ranker(spec, asked.scheme, examples)
    folder = user_state_path("emolabel") / "preannotate" / project_uid(project.id, project.created_at)
    with open_folder(folder, voice.tell) as store, voice.progress("Ranking and storing") as advance:
        # The adapted ranker is kept, so that tasks which are added later get the same version.
        recipe = _version(ranker, asked)
        if kept := store.get(_RANKERS, recipe):
            ranker = unpack_ranker(kept, asked.scheme)
        version = _version(ranker, asked)
        if sent := _SENT.get(store, version):
            sent.wait(gateway, project_id, lambda: gateway.counts(project_id, [_having(version)]).tasks)
        done = _done(gateway, project_id, version)
        advance(len(done), total=gateway.counts(project_id).tasks)
        texts: dict[int, list[str | None]] = {}
        for tasks in _one_ahead(batched(gateway.tasks(project_id, annotations=False), TASKS_A_PAGE)):
            texts |= {task["id"]: texts_to_rank(asked, task["data"], gateway.stored_text, column) for task in tasks}
            ranker.prepare(text for task in tasks if task["id"] not in done for text in texts[task["id"]])
            advance(sum(task["id"] not in done for task in tasks) * _SHARE_OF_A_STEP)
        if not texts:
            raise EmoLabelError(f"Project {project_id} has no tasks. Import some first.")
        if not kept or ranker.is_outdated:
            ranker = fit_ranker(spec, asked.scheme, examples, chain.from_iterable(texts.values()))
            store.write([Change(_RANKERS, recipe, pack_ranker(ranker))])
            version = _version(ranker, asked)
            done = _done(gateway, project_id, version)
        due = {task_id: text for task_id, text in texts.items() if task_id not in done}
        count, empty = len(done), 0
        for predictions, blank in _one_ahead(_imports(_predictions(ranker, asked, due, version, advance))):
            store.write([_SENT.put(version, SentImport.of(count, len(predictions), slowest_rate=1000))])
            gateway.import_predictions(project_id, predictions)
            store.write([_SENT.drop(version)])
            count, empty = count + len(predictions), empty + blank
            advance(len(predictions) * _SHARE_OF_A_STEP)
    notes = [*filter(None, [language_notice()]), *_show_in_editor(gateway, project, version)]
    return Preannotation(project_id, version, len(texts), len(due), empty, notes)


def _version(ranker: Ranker, question: Question) -> str:
    """The same for the same weights on the same question, which is how a later run knows what is done."""
    digest = sha256(repr((question, ranker_identity(ranker))).encode()).hexdigest()[:8]
    return f"{_VERSION_PREFIX}{ranker.name}-{digest}"


def _done(gateway: Gateway, project_id: int, version: str) -> set[int]:
    return {task["id"] for task in gateway.tasks(project_id, [_having(version)], annotations=False)}


def _having(version: str) -> Filter:
    return task_filter("predictions_model_versions", "contains", [version], "List")


def _predictions(
    ranker: Ranker, question: Question, texts: dict[int, list[str | None]], version: str, advance: Callable[..., None]
) -> Iterator[Task]:
    for ids in batched(texts, TASKS_A_PAGE):
        every = [text for task_id in ids for text in texts[task_id]]
        rankings = iter(rank_texts(ranker, every, top=question.shortlist_size))
        for task_id in ids:
            own = texts[task_id]
            yield question.task_prediction(own, list(islice(rankings, len(own))), version) | {"task": task_id}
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
