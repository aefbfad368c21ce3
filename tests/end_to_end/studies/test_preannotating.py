import json

import pytest

from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.studies import preannotate
from emolabel_config.question import Question
from emolabel_config.schemes import get_scheme


@pytest.fixture
def project(gateway, study):
    made = gateway.create_project("To preannotate", Question.for_scheme(get_scheme("ekman")).render())
    gateway.import_tasks(made.id, [{"data": {"text": text}} for text in [*(r["text"] for r in study.rows(8)), ""]])
    return {"id": made.id}


def test_a_stopped_run_is_finished_and_the_editor_gets_the_shortlist(emolabel, gateway, people, project, monkeypatch):
    real = Gateway.import_predictions

    def stop(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(preannotate, "_BYTES_AN_IMPORT", 1000)
    with monkeypatch.context() as patch:
        patch.setattr(Gateway, "import_predictions", stop)
        assert emolabel("preannotate", project["id"]).code != 0
    done = json.loads(emolabel("preannotate", project["id"], "--json").out)
    assert (done["tasks"], done["stored"], done["without_suggestion"]) == (9, 6, 1)
    assert "Stored 0 predictions" in emolabel("preannotate", project["id"]).out
    assert gateway.counts(project["id"]).predictions == 9
    (prediction,) = people[0].next_task(project)["predictions"]
    assert [entry["from_name"] for entry in prediction["result"]] == ["rank1", "rank2", "rank3"]

    other = json.loads(emolabel("preannotate", project["id"], "--model", "pre-we", "--json").out)
    assert [each["model_version"] for each in people[0].next_task(project)["predictions"]] == [other["model_version"]]


def test_a_studys_project_is_left_alone(study, people):
    study.write(people[:1], texts=study.rows(2), setups=["no-pre"])
    assert "belongs to a study" in study.emolabel("preannotate", study.create()[0]["id"]).err
