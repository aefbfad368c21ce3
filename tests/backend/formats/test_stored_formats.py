"""What a release stored must open in every later one. 0.1.0 wrote the files in version-1, which never change."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_project import CODES, SimulatedProject, plain_config
from emolabel_backend.demo.state import DemoState
from emolabel_backend.studies.pulling import study_table
from emolabel_backend.studies.raw_copy import stored_copy
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.session import SILENT, OpenStudy
from emolabel_models import load_ranker
from emolabel_models.studies.material import read_material
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.study_file import read_study

STORED = Path(__file__).with_name("version-1")
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.mark.parametrize("model", ["default", "pre-ml", "pre-we-vsm"])
def test_a_saved_model_gives_the_same_scores(model):
    scores = load_ranker(STORED / "models" / model).label_scores(EXPECTED["texts"])
    # Processors round the encoder's sums differently.
    assert scores == pytest.approx(np.array(EXPECTED[model]), abs=0.02)


def test_a_study_gives_the_same_table_and_nothing_is_dealt_again(tmp_path):
    path = shutil.copytree(STORED / "study", tmp_path / "study") / "study.yaml"
    study = read_study(path)
    record, material = Record.load(study), read_material(study)
    made = record.ledger.projects
    copies = {batch: stored_copy(record.folder, each.id, each.created_at) for batch, each in made.items()}
    opened = OpenStudy(path, study, material, None, SILENT, record, copies=copies)
    study_table(opened).votes().to_csv(tmp_path / "pulled.csv", index=False)
    now, then = (pd.read_csv(folder / "pulled.csv", index_col="annotation_id") for folder in (tmp_path, path.parent))
    pd.testing.assert_frame_equal(now, then, check_like=True)
    assert plan_study(study, material, record.plan, opened.work())[0].batches == record.plan.batches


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
