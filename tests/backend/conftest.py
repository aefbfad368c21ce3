"""A backend in this process, whose jobs run when a test says so."""

import pytest

from benchmarks.simulated_project import CODES, SimulatedProject, coded_sentences
from emolabel_backend.backend import Backend
from emolabel_backend.jobs.review import ReviewJob
from emolabel_backend.models.groups import Member
from emolabel_backend.models.history import ModelStatus
from emolabel_backend.settings import Settings
from emolabel_backend.studies.record import Registration
from emolabel_backend.studies.study import Study
from emolabel_backend.web.app import create_app
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme, scheme_from_labels


class LocalBackend:
    def __init__(self, settings):
        self.backend = Backend.for_serving(settings)
        self.client = create_app(self.backend).test_client()

    def post(self, path, payload, status=200):
        response = self.client.post(path, json=payload)
        assert response.status_code == status, response.text
        return response.json

    def version(self, project, extra_params=None):
        return self.post("/setup", project.setup(extra_params))["model_version"]

    def shortlists(self, project, *texts):
        results = self.post("/predict", project.predict(*texts))["results"]
        return [[entry["value"]["choices"][0] for entry in each["result"]] for each in results]

    def accuracy(self, project, pairs):
        shortlists = self.shortlists(project, *(text for text, _ in pairs))
        return sum(shown[:1] == [label] for shown, (_, label) in zip(shortlists, pairs, strict=True)) / len(pairs)

    def deliver(self, *events):
        for event in events:
            self.post("/webhook", event, 201)

    def label(self, project, pairs, annotator=0, first=1):
        self.deliver(*(project.annotated(number, *pair, annotator) for number, pair in enumerate(pairs, first)))

    def review(self):
        for name in self.backend.directory.current().groups:
            ReviewJob(self.backend).run(name)

    def study(self, uid, upkeep="none"):
        return Study(self.backend.store, self.backend.directory.current().group(uid).name, upkeep)

    def status(self, project):
        statuses = map(ModelStatus.model_validate, self.client.get("/api/models").json)
        return next(status for status in statuses if project.id in status.projects)

    def register(self, team, blind=(), tasks=0, **fields):
        """A study with one project for each annotator in the mapping."""
        members = [
            Member(id=each.id, created_at=each.created_at, annotator=name, blind=blind, tasks=tasks)
            for name, each in team.items()
        ]
        config = next(iter(team.values())).label_config
        defaults = {"key": "pilot", "name": "Pilot", "label_config": config, "annotators": list(team)}
        study = Registration(**defaults | {"projects": members} | fields)
        return self.post("/api/studies", study.model_dump(mode="json"))


@pytest.fixture
def start(tmp_path):
    """Start a backend with some settings. Starting another is a restart: they share the data folder."""
    return lambda **settings: LocalBackend(Settings(**{"data_dir": tmp_path / "state"} | settings))


@pytest.fixture
def served(start):
    return start()


@pytest.fixture(scope="session")
def ekman():
    return SimulatedProject(Question.for_scheme(get_scheme("ekman")).render())


@pytest.fixture(scope="session")
def coded():
    return SimulatedProject(Question.for_scheme(scheme_from_labels(CODES)).render())


@pytest.fixture(scope="session")
def sentences():
    return coded_sentences(960)
