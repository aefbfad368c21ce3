"""Label Studio's /setup and /predict, with no web framework."""

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import batched, islice, repeat
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from emolabel_backend.label_studio.linked_texts import fetcher, own_gateway
from emolabel_backend.label_studio.mirror import CONFIGS, SAMPLE_SIZE, Mirror, Task
from emolabel_backend.label_studio.webhooks import LabelConfig
from emolabel_backend.models.directory import EXTRA_PARAMS, Directory
from emolabel_backend.models.groups import ExtraParams, Group, Member, Recipe, texts_to_rank
from emolabel_backend.models.versions import FEWEST_TEXTS, wants_texts
from emolabel_backend.settings import MAX_TASKS
from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, REVISION, mark
from emolabel_config.question import Ranking
from emolabel_models.encoders import language_notice
from emolabel_models.rankers import Ranker, can_cover, rank_texts
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.keys import item_key

type Payload = Mapping[str, Any]
type Prediction = dict[str, Any]

ProjectUid = Annotated[str, Field(pattern=r"^[\w.-]{1,64}$", coerce_numbers_to_str=True)]

_TASKS_A_BATCH = 256


class SetupRequest(BaseModel):
    """Label Studio also sends its address and a token. Neither is ever used or kept."""

    project: ProjectUid
    label_config: LabelConfig = Field(alias="schema", min_length=1)
    extra_params: ExtraParams = ExtraParams()

    @field_validator("extra_params", mode="before")
    @classmethod
    def _parse_form_text(cls, value: object) -> object:
        # Label Studio's form sends what was typed into it, as a string.
        if isinstance(value, str):
            try:
                value = json.loads(value.strip() or "{}")
            except ValueError, RecursionError:
                raise ValueError('write them as JSON, such as {"model": "pre-we"}') from None
        return value or {}


class PredictRequest(BaseModel):
    tasks: list[dict[str, Any]] = Field(max_length=MAX_TASKS, fail_fast=True)
    project: ProjectUid | None = None
    label_config: LabelConfig | None = None


@dataclass(frozen=True)
class Asker:
    """The project behind a request: the model that answers it, and its part in a study."""

    group: Group
    member: Member | None
    project: str
    hindrance: str | None = None
    """What keeps it from getting shortlists for now. It stands as the version, so Label Studio asks again later."""

    @property
    def version(self) -> str:
        if self.hindrance:
            return self.hindrance
        return self.member.model_version if self.member and self.group.frozen else self.group.served.name


def has_study_panel(label_config: str) -> bool:
    return "/panel/study-" in label_config


def lacks_token(group: Group) -> bool:
    return group.recipe.question.source.is_url and not own_gateway()


class PredictionService:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        # Large requests take turns, so that however many arrive, annotators' requests still get the CPU.
        self._bulk = threading.Lock()
        self.tasks_answered = 0

    def setup(self, request: SetupRequest) -> str:
        """Check and remember a project's config, and return the version that it will be served."""
        project, config, extra = request.project, request.label_config, request.extra_params
        snapshot = self._directory.last_known()
        group = snapshot.group(project, config, extra)
        if group.recipe.options.weights and not group.frozen:
            self._directory.ranker(group.recipe, group.served)  # Fails if it was trained for other labels.
        if (snapshot.configs.get(project), snapshot.extra_params.get(project)) != (config, extra):
            self._store([CONFIGS.put(project, config), EXTRA_PARAMS.put(project, extra), mark(REVISION)])
        # While the store is away /predict cannot know the new params, and the two must agree.
        return self.asker(PredictRequest(tasks=[], project=project, label_config=config)).version

    def asker(self, request: PredictRequest) -> Asker:
        """Find out who asks. This checks the request."""
        snapshot, project = self._directory.last_known(), request.project or ""
        group = snapshot.group(project, request.label_config)
        if project in snapshot.members:
            return Asker(group, snapshot.members[project][1], project)
        config = request.label_config or snapshot.configs[project]
        if has_study_panel(config) or any(map(_is_study_task, request.tasks[:_TASKS_A_BATCH])):
            return Asker(group, None, project, "unknown-study")
        return Asker(group, None, project, "no-token" if lacks_token(group) else None)

    def predict(self, request: PredictRequest) -> tuple[str, Iterator[Prediction]]:
        """The model's version, and one prediction for each task, all from that version."""
        asker = self.asker(request)
        self.tasks_answered += len(request.tasks)
        if asker.group.frozen or asker.hindrance:
            return asker.version, (_unranked(asker, task) for task in request.tasks)
        if len(request.tasks) >= FEWEST_TEXTS and wants_texts(asker.group):
            self._show_texts(request)
        return asker.version, self._predictions(asker, request.tasks)

    def _predictions(self, asker: Asker, tasks: Sequence[Payload]) -> Iterator[Prediction]:
        recipe, version = asker.group.recipe, asker.group.served
        ranker, question = self._directory.ranker(recipe, version), recipe.question
        fetch, column = fetcher(self._directory.store, asker.project), recipe.spec.column
        for batch in batched(tasks, _TASKS_A_BATCH):
            texts = [texts_to_rank(question, task.get("data"), fetch, column) for task in batch]
            notice = language_notice()
            with self._bulk if len(tasks) > _TASKS_A_BATCH else nullcontext():
                rankings = _rank(recipe, ranker, [text for own in texts for text in own])
            if asker.member and not question.has_turns:
                rankings = self._withhold(asker.member, batch, rankings)
            shown = repeat(None) if version.full_list else iter(rankings)
            for own in texts:
                ranked = list(islice(shown, len(own)))
                # Under another name, Label Studio asks again, and the text may have become readable by then.
                is_unread = any(each and not each.length for each in ranked) and (notice or language_notice())
                yield question.task_prediction(own, ranked, version.name + "-unread" * bool(is_unread))

    def _show_texts(self, request: PredictRequest) -> None:
        """A large request may be all that the backend ever sees of a project's texts. The next version adapts."""
        if (uid := request.project or "") in self._directory.last_known().configs:
            with suppress(ValidationError):
                sample = Mirror(uid).add_to_sample(map(Task.model_validate, request.tasks[:SAMPLE_SIZE]))
                self._store([*sample, mark(CHANGED, uid)])

    def _withhold(
        self, member: Member, tasks: Sequence[Payload], rankings: Sequence[Ranking | None]
    ) -> list[Ranking | None]:
        """Take the rankings off blind items, and note them so that anchoring can be measured."""
        shown: list[Ranking | None] = []
        withheld = []
        for task, ranking in zip(tasks, rankings, strict=True):
            item = _item(task)
            blind = member.setup == NO_SHORTLIST or item is None or item in member.blind
            shown.append(None if blind else ranking)
            if blind and item and ranking and member.stage == "work" and not task.get("annotations"):
                withheld.append(Mirror(member.uid).withheld.put(item, ranking.shortlist))
        self._store(withheld)
        return shown

    def _store(self, changes: list[Change]) -> None:
        """Labelling goes on while the store is away."""
        with suppress(StoreUnavailableError):
            self._directory.store.write(changes)


def _rank(recipe: Recipe, ranker: Ranker, texts: list[str | None]) -> list[Ranking | None]:
    coverage = recipe.options.coverage
    if coverage and can_cover(ranker, coverage):
        return rank_texts(ranker, texts, coverage=coverage)
    return rank_texts(ranker, texts, top=recipe.usual_length)


def _item(task: Payload) -> str | None:
    match task:
        case {"data": {"item": str() | int() as item}}:
            return str(item).encode(errors="replace").decode()
    return None


def _is_study_task(task: Payload) -> bool:
    """Whether `create` made the task. Only its study knows if it is blind."""
    match task:
        case {"data": {"text": str(text), "item": str(item), **rest}} if rest.keys() <= {"context", "votes"}:
            return item == item_key(text, str(rest.get("context", "")))
    return False


def _unranked(asker: Asker, task: Payload) -> Prediction:
    """In a frozen study the prediction that came with the task, and otherwise none."""
    empty = asker.group.recipe.question.prediction(None, asker.version)
    match task:
        case {"predictions": [{"result": list(result)} as imported, *_]} if asker.member:
            return empty | {"result": result, "score": imported.get("score")}
    return empty
