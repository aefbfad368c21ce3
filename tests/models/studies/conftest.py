import pandas as pd
import pytest
import yaml

from emolabel_config.schemes import get_scheme
from emolabel_models.studies.material import read_material
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.study_file import read_study

LABELS = get_scheme("ekman").names


@pytest.fixture
def write_study(tmp_path):
    """Write a study with so many texts and people. A list of rows in place of a file's name is written too."""

    def write(texts=21, people=3, **settings):
        if isinstance(texts, int):
            texts = [{"text": f"Sentence {n}", "label": LABELS[n % 7]} for n in range(texts)]
            settings.setdefault("gold_column", "label")
        if isinstance(people, int):
            people = [f"p{n}@example.com" for n in range(people)]
        settings = {"name": "pilot", "texts": texts, "annotators": people, **settings}
        for key in ("texts", "seeds", "train", "training_texts"):
            if isinstance(rows := settings.get(key), list):
                pd.DataFrame(rows).to_csv(tmp_path / f"{key}.csv", index=False)
                settings[key] = f"{key}.csv"
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
        return read_study(tmp_path / "study.yaml")

    return write


@pytest.fixture
def make_plan(write_study):
    def make(*, earlier=None, work=None, leaving=(), one_more=(), **settings):
        study = write_study(**settings)
        return plan_study(study, read_material(study), earlier, work, leaving=leaving, one_more=one_more)

    return make


@pytest.fixture
def seed_rows():
    return lambda count: [{"text": f"Seed {n}", "label": LABELS[n % 7]} for n in range(count)]
