"""A group is what shares one model: a project on its own, or all the projects of a study."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pydantic import AwareDatetime, BaseModel, Field

from emolabel_backend.label_studio.mirror import Id, project_uid
from emolabel_backend.models.history import ModelVersion
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_config.schemes import Scheme
from emolabel_config.text_source import Fetch
from emolabel_models.rankers import (
    RANKER_NAMES,
    Ranker,
    RankerSpec,
    fit_ranker,
    is_ranker_name,
    labels_needed,
    needs_labels,
    ranker_identity,
    with_context,
)
from emolabel_models.studies.plan import Stage

RANKERS_IN_MEMORY = 128
FROZEN = "frozen"
# Part of the key of every stored history, so it never changes.
_KEY_SALT = "9d62b0485d7ad21c01503f0877c8f39cc4c0b213387eeefca125529cde7fa84a"


class Member(BaseModel, frozen=True):
    """One annotator's project in a study."""

    id: Id
    created_at: AwareDatetime
    annotator: str
    setup: str = "default"
    """`no-pre` never gets a shortlist."""
    tasks: int = 0
    blind: frozenset[str] = frozenset()
    """The items (a task's `item` field) that get no shortlist in this project."""
    stage: Stage = "work"
    number: int = 1
    model_version: str = FROZEN
    """In a frozen study, that of the predictions which were imported with the tasks."""

    @property
    def uid(self) -> str:
        return project_uid(self.id, self.created_at)


class Roster(BaseModel, frozen=True):
    """A study's projects, and whose they are: as much of its plan as each request needs."""

    key: str = Field(min_length=1)
    """The same on every run, and different for every study and every Label Studio."""
    name: str
    label_config: str
    annotators: list[str]
    departed: list[str] = []
    words: dict[str, str] = {}
    """In place of the panel's standard words."""
    projects: list[Member] = []
    model: str | None = None
    """A ranker's name, or None for the backend's own."""
    frozen: bool = False
    """Never learn, and show only the predictions that were imported with the tasks."""
    on_demand: bool = False
    """Whether the backend is to deal its work."""

    @property
    def work(self) -> list[Member]:
        return [project for project in self.projects if project.stage == "work"]


class RankerOptions(BaseModel, frozen=True):
    """The backend's own choice, from `serve`'s options."""

    model: str = "default"
    encoder: str | None = None
    coverage: float | None = None
    weights: str | None = None
    """The store's name for the trained ranker of `--model FOLDER`, which is served as it is."""


class ExtraParams(BaseModel, frozen=True, extra="forbid"):
    """One project's choices. They come in a request, so none of them can name a file or a download."""

    model: str | None = None
    coverage: float | None = None
    question: str | None = None

    def applied_to(self, options: RankerOptions) -> RankerOptions:
        if self.coverage is not None:
            labels_needed(self.coverage)
            options = options.model_copy(update={"coverage": self.coverage})
        if self.model is None:
            return options
        if not is_ranker_name(self.model):
            raise EmoLabelError(
                f'There is no ranker "{self.model}". A project can choose from: {", ".join(RANKER_NAMES)}.'
            )
        return options.model_copy(update={"model": RankerSpec(model=self.model).model, "weights": None})


@dataclass(frozen=True)
class Recipe:
    """What decides a model, apart from its texts and labels."""

    question: Question
    options: RankerOptions

    @cached_property
    def spec(self) -> RankerSpec:
        return RankerSpec.for_question(self.question, **self.options.model_dump(exclude={"weights"}))

    @cached_property
    def spec_without_labels(self) -> RankerSpec:
        """The default ranker stands in for one that cannot answer yet."""
        model = "default" if needs_labels(self.options.model) else self.options.model
        return self.spec.model_copy(update={"model": model, "coverage": None})

    @cached_property
    def fingerprint(self) -> str:
        """Changes when a fitted ranker or its predictions would no longer fit. A new option leaves it as it is."""
        question = self.question
        labels = zip(question.scheme.labels, question.stored_values, strict=True)
        first_options = {"model": "default", "encoder": None, "coverage": None, "weights": None}
        parts = (
            sorted((label.name, label.description, stored) for label, stored in labels),
            (question.control, question.text_tag, question.source.template, question.slots),
            first_options | self.options.model_dump(exclude_defaults=True),
            _KEY_SALT,
            *(
                filter(
                    None, (question.kind != "one" and question.kind, question.levels, question.paths, question.region)
                )
            ),
        )
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]

    @property
    def usual_length(self) -> int:
        """How many labels an annotator is offered, unless a coverage sets the number."""
        shown = self.question.slots or 1
        # With a coverage, the config's slots only make room for the longer lists.
        return min(shown, self.question.scheme.shortlist_size) if self.options.coverage else shown

    def version_name(self, number: int, weights: str | None) -> str:
        """A name that follows from the content of the weights, so that no other model can have it."""
        weights = weights or _first_identity(self.spec_without_labels, self.question.scheme)
        digest = hashlib.sha256(f"{self.fingerprint}/{weights}".encode()).hexdigest()
        return f"{self.options.model}-{digest[:8]}-v{number}"


def reads_context(question: Question) -> bool:
    """Whether a task's `context` goes with its text. Turns have their own, and a text may already hold it."""
    return not question.has_turns and "context" not in question.source.fields


def texts_to_rank(question: Question, task_data: object, fetch: Fetch, column: str) -> list[str | None]:
    """A task's text, or each turn's, as a ranker is given it: with any `context`, and the ranker's `column`."""
    context = task_data.get("context") if reads_context(question) and isinstance(task_data, dict) else None
    texts = [with_context(text, context) for text in question.texts_of(task_data, fetch)]
    if not (column and isinstance(task_data, dict)):
        return texts
    from emolabel_models.rankers.column import with_field  # It brings pandas.

    return [with_field(text, task_data, column) for text in texts]


@lru_cache(RANKERS_IN_MEMORY)
def first_ranker(spec: RankerSpec, scheme: Scheme) -> Ranker:
    """The ranker of version 0."""
    return fit_ranker(spec, scheme)


@lru_cache(100 * RANKERS_IN_MEMORY)
def _first_identity(spec: RankerSpec, scheme: Scheme) -> str:
    return ranker_identity(first_ranker(spec, scheme))


@dataclass(frozen=True)
class Group:
    name: str
    """The project's uid, or the study's name in the store."""
    recipe: Recipe
    roster: Roster | None
    history: tuple[ModelVersion, ...] = ()
    """The versions after the first, oldest first."""
    pin: int | None = None

    @property
    def projects(self) -> list[str]:
        return [project.uid for project in self.roster.projects] if self.roster else [self.name]

    @property
    def names(self) -> list[str]:
        """Every name under which something of the group is stored."""
        return list(dict.fromkeys([self.name, *self.projects]))

    @property
    def frozen(self) -> bool:
        return (self.roster is not None and self.roster.frozen) or not self.recipe.question.takes_predictions

    @property
    def served_number(self) -> int:
        return 0 if self.frozen else min(len(self.history), len(self.history) if self.pin is None else self.pin)

    @property
    def served(self) -> ModelVersion:
        return self.version(self.served_number)

    @property
    def newest(self) -> ModelVersion:
        return self.version(0 if self.frozen else len(self.history))

    def version(self, number: int) -> ModelVersion:
        if number:
            return self.history[number - 1]
        weights = self.recipe.options.weights
        name = FROZEN if self.frozen else self.recipe.version_name(0, weights)
        return ModelVersion(number=0, name=name, weights=weights)

    @property
    def model_key(self) -> str:
        """Where its history is kept. Other labels or another ranker start a new one, as a remade study does."""
        work = self.roster.work if self.roster else []
        oldest = min(work, key=lambda project: project.created_at).uid if work else ""
        return f"{self.name}/{oldest}/{self.recipe.fingerprint}"
