"""Label Studio's /setup and /predict, with no web framework."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from emolabel_backend.api.messages import StudyProject
from emolabel_backend.serving.directory import CONFIGS, EXTRA_PARAMS, Directory, new_revision
from emolabel_backend.serving.groups import Group
from emolabel_backend.serving.rankers import Rankers
from emolabel_backend.serving.requests import PredictRequest, SetupRequest
from emolabel_backend.state.interface import StoreUnavailableError, Table
from emolabel_config.predictions import Ranking, encode_prediction
from emolabel_models.rankers import Ranker, can_cover, rank_texts
from emolabel_models.setups import NO_SHORTLIST

Task = Mapping[str, Any]
Prediction = dict[str, Any]

_TASKS_A_BATCH = 256
# Before any training, a request this large is the best view there is of the project's texts.
_TASKS_TO_ADAPT_TO = 50


def withheld_table(project: str) -> Table[tuple[str, ...]]:
    """By item, the shortlists that a project's blind items would have had."""
    return Table(f"withheld:{project}", tuple[str, ...])


class PredictionService:
    def __init__(self, directory: Directory, rankers: Rankers) -> None:
        self._directory = directory
        self._rankers = rankers
        # Large requests take turns, so that however many arrive, annotators' requests still get the CPU.
        self._bulk = threading.Lock()

    def setup(self, request: SetupRequest) -> str:
        """Check and remember a project's config, and return the version that it will be served."""
        project, config, extra = request.project, request.label_config, request.extra_params
        snapshot = self._directory.last_known()
        group = snapshot.group(project, config, extra)
        if group.recipe.options.weights:
            self._rankers.of(group.recipe, group.served)  # Fails if it was trained for other labels.
        if (snapshot.configs.get(project), snapshot.extra_params.get(project)) != (config, extra):
            with suppress(StoreUnavailableError):
                changes = CONFIGS.put(project, config), EXTRA_PARAMS.put(project, extra), new_revision()
                self._directory.store.write(changes)
            # While the store is away /predict cannot know the new params, and the two must agree.
            group = self._directory.last_known().group(project, config)
        return group.served.name

    def group_of(self, request: PredictRequest) -> tuple[Group, StudyProject | None]:
        """The model that answers a request, and the project's part in a study. Checks the request."""
        snapshot = self._directory.last_known()
        project = request.project or ""
        membership = snapshot.members.get(project)
        return snapshot.group(project, request.label_config), membership[1] if membership else None

    def predict(self, request: PredictRequest) -> tuple[str, Iterator[Prediction]]:
        """The model's version, and one prediction for each task, all from that version."""
        group, member = self.group_of(request)
        return group.served.name, self._predictions(group, member, request.tasks)

    def _predictions(self, group: Group, member: StudyProject | None, tasks: Sequence[Task]) -> Iterator[Prediction]:
        question, version = group.recipe.question, group.served
        if group.frozen:
            yield from (_imported_prediction(group, task) for task in tasks)
            return
        texts = [question.text_of(task.get("data")) for task in tasks]
        turn = self._bulk if len(tasks) > _TASKS_A_BATCH else nullcontext()
        ranker = self._rankers.of(group.recipe, version)
        if version.weights is None and len(tasks) >= _TASKS_TO_ADAPT_TO:
            with turn:
                ranker = ranker.untrained().fit(texts)
        for start in range(0, len(tasks), _TASKS_A_BATCH):
            batch = tasks[start : start + _TASKS_A_BATCH]
            with turn:
                rankings = _rank(group, ranker, texts[start : start + _TASKS_A_BATCH])
            if member:
                rankings = self._withhold(member, batch, rankings)
            for ranking in rankings:
                yield encode_prediction(question, None if version.full_list else ranking, version.name)

    def _withhold(
        self, member: StudyProject, tasks: Sequence[Task], rankings: Sequence[Ranking | None]
    ) -> list[Ranking | None]:
        """Take the rankings off blind items, and note them so that anchoring can be measured."""
        shown: list[Ranking | None] = []
        withheld = {}
        for task, ranking in zip(tasks, rankings, strict=True):
            item = _item(task)
            blind = member.setup == NO_SHORTLIST or item is None or item in member.blind
            shown.append(None if blind else ranking)
            if blind and item and ranking and not task.get("annotations"):
                withheld[item] = ranking.shortlist
        if withheld:
            table = withheld_table(member.uid)
            with suppress(StoreUnavailableError):
                self._directory.store.write(table.put(*entry) for entry in withheld.items())
        return shown


def _rank(group: Group, ranker: Ranker, texts: list[str | None]) -> list[Ranking | None]:
    recipe = group.recipe
    coverage = recipe.options.coverage
    if coverage is None:
        return rank_texts(ranker, texts, top=recipe.question.shortlist_size)
    if can_cover(ranker, coverage):
        return rank_texts(ranker, texts, coverage=coverage)
    return rank_texts(ranker, texts, top=recipe.usual_length)


def _item(task: Task) -> str | None:
    match task:
        case {"data": {"item": str() | int() as item}}:
            return str(item)
    return None


def _imported_prediction(group: Group, task: Task) -> Prediction:
    empty = encode_prediction(group.recipe.question, None, group.served.name)
    match task:
        case {"predictions": [{"result": list(result)} as imported, *_]}:
            return empty | {"result": result, "score": imported.get("score")}
    return empty
