import pytest
from playwright.sync_api import expect

from emolabel_config.question import Question, Ranking

from .annotators import SENTENCE


@pytest.fixture
def make_project(gateway):
    """Make a project whose tasks were imported with one shortlist."""

    def make(config, shortlist=(), texts=(SENTENCE,)):
        project = gateway.create_project("Screens", config, model_version="v1")
        question = Question.parse(config)
        order = (*shortlist, *(label for label in question.scheme.names if label not in shortlist))
        prediction = question.prediction(Ranking(order, (0.1,) * len(order), len(shortlist)), "v1")
        fields = {"item": "1", "context": "Said before.", "votes": "joy 1, fear 1"}
        gateway.import_tasks(
            project.id, [{"data": fields | {"text": text}, "predictions": [prediction]} for text in texts]
        )
        return project

    return make


@pytest.fixture
def open_stream(gateway, label_studio, page_for):
    def open_project(project, **options):
        page = page_for(label_studio, **options)
        page.goto(gateway.labelling_url(project.id))
        expect(page.locator(".emo")).to_be_attached()
        return page

    return open_project
