"""What a release stored must open in every later one. The files in these folders never change.

In version-1, 0.2.0 wrote those in `live`, from a study in the middle of its work, and 0.1.0 the others. version-2 is
such a study too, from a backend that did not keep a study's files.
"""

import json
import shutil
import subprocess
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_project import CODES, SimulatedProject, plain_config
from emolabel_backend.demo.servers import HOST, free_port
from emolabel_backend.demo.state import DemoState
from emolabel_backend.studies.folder import open_folder, study_folder
from emolabel_backend.studies.record import KnownLabels, Record, copy_study
from emolabel_backend.studies.session import SILENT, Session
from emolabel_backend.studies.study import Study
from emolabel_models import load_ranker
from emolabel_models.studies.long_table import with_material
from emolabel_models.studies.material import read_material
from emolabel_models.studies.planning import note_ids, plan_study
from emolabel_models.studies.study_file import read_study

STORED = Path(__file__).with_name("version-1")
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.mark.parametrize("model", ["default", "pre-ml", "pre-we-vsm"])
def test_a_saved_model_gives_the_same_scores(model):
    scores = load_ranker(STORED / "models" / model).label_scores(EXPECTED["texts"])
    # Processors round the encoder's sums differently.
    assert scores == pytest.approx(np.array(EXPECTED[model]), abs=0.02)


def assert_same_table(record, settings):
    material = read_material(settings)
    study = Study(record.store, record.name)
    study.labels = KnownLabels(seeds=material.seeds, gold=material.gold)
    note_ids(study.record.plan, material)
    now = with_material(study.pulled, material, study.record.plan).table().to_csv(index=False)
    now, then = (
        pd.read_csv(each, index_col="annotation_id") for each in (StringIO(now), settings.folder / "pulled.csv")
    )
    pd.testing.assert_frame_equal(now, then, check_like=True)
    work = study.pulled.work(for_dealing=True)
    assert plan_study(settings, material, record.plan, work)[0].batches == record.plan.batches


def migrated(path, folder):
    """The folder's study, as a command finds it before it calls any server."""
    session = Session(path, read_study(path), None, SILENT, folder)
    session.load_folder(folder)
    return session


def test_a_study_gives_the_same_table_and_nothing_is_dealt_again(tmp_path):
    path = shutil.copytree(STORED / "study", tmp_path / "study") / "study.yaml"
    path.write_text(path.read_text() + "gold_column: label\n")  # The upgrade step.
    for _ in range(2):
        with open_folder(study_folder(read_study(path)), print) as folder:
            session = migrated(path, folder)
            assert_same_table(session.record, session.settings)


@pytest.fixture
def stored_redis(redis_server, tmp_path):
    port, folder = free_port(), shutil.copytree(STORED / "live/redis/backend", tmp_path / "redis")
    command = [redis_server, "--bind", HOST, "--port", str(port), "--dir", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert any("Ready to accept" in line for line in process.stdout)
        yield f"redis://{HOST}:{port}/0"
        process.kill()


def check_live_study(served, stored, tmp_path):
    expected = json.loads((stored / "expected.json").read_text())
    path = shutil.copytree(stored / "study", tmp_path / "study") / "study.yaml"

    def check_backend():
        served.review()
        status = served.client.get(f"/api/models/{expected['group']}").json
        assert (status["model_version"], len(status["versions"])) == (expected["version"], expected["versions"])
        assert (status["annotations"], status["notes"]) == (expected["annotations"], [])
        assert [person.done for person in Study(store, expected["group"]).progress.annotators] == expected["done"]
        assert all("<dd>–" not in served.client.get(page).text for page in expected["pages"])
        assert {served.client.get(page).status_code for page in expected["pages"]} == {200}

    store = served.backend.store
    check_backend()
    with open_folder(study_folder(read_study(path)), print) as folder:
        session = migrated(path, folder)
        copy_study(folder, store, session.record.name)
    check_backend()
    assert_same_table(Record.load(store, expected["group"]), session.settings)


@pytest.mark.parametrize("stored", [STORED / "live/sqlite", STORED.with_name("version-2")], ids=["1", "2"])
def test_a_live_study_on_sqlite_opens_whole(start, tmp_path, stored):
    check_live_study(start(data_dir=shutil.copytree(stored / "backend", tmp_path / "backend")), stored, tmp_path)


def test_a_live_study_on_redis_opens_whole(start, tmp_path, stored_redis):
    check_live_study(start(redis_url=stored_redis), STORED / "live/redis", tmp_path)


def test_the_backends_state_keeps_its_model_annotations_and_links(start, tmp_path, sentences):
    served = start(data_dir=shutil.copytree(STORED / "backend", tmp_path / "backend"))
    project, expected = SimulatedProject(plain_config(CODES[:3])), EXPECTED["backend"]
    served.review()
    assert served.version(project) == expected["version"]
    assert served.status(project).annotations == expected["annotations"]
    assert served.client.get(expected["page"]).status_code == 200
    assert served.accuracy(project, [pair for pair in sentences[-100:] if pair[1] in CODES[:3]]) > 0.8


def test_a_demo_keeps_its_login():
    assert DemoState.open(STORED / "demo").password == "example"
