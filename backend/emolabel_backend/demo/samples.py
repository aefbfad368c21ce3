"""The demo's two studies, and the simulated annotators who fill its leaderboard.

The sentences were written for this project, and are model-labelled.
"""

import random
from pathlib import Path

import pandas as pd
import yaml

from emolabel_backend.label_studio.accounts import open_account
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.studies.deals import Outcome, create_study
from emolabel_config.schemes import DEFAULT_SCHEME, WHEEL_SCHEME, get_scheme
from emolabel_models.tables import read_table, write_table

YOU = "you@example.com"

# How often each gives the sentence's label and not a random one.
_CARE = {"simulated-careful@example.com": 0.95, "simulated-hasty@example.com": 0.4}
_SIMULATED_ANSWERS = 40
_SEEDS_A_LABEL = 2


def create_studies(folder: Path, backend_url: str) -> tuple[Outcome, Outcome]:
    """Make or resume the shortlist study and the wheel study. Their files stay in `folder` as examples."""
    sentences = _sentences()
    write_table(sentences[["text"]], folder / "sentences.csv")
    write_table(sentences.groupby("label").head(_SEEDS_A_LABEL), folder / "seeds.csv")

    def create(name: str, scheme: str, annotators: list[str]) -> Outcome:
        study = {
            "name": name,
            "texts": "sentences.csv",
            "seeds": "seeds.csv",
            "scheme": scheme,
            "annotators": annotators,
            "labels_per_text": len(annotators),
            "blind": 0,
            "backend": backend_url,
        }
        path = folder / f"{name}.yaml"
        if not path.exists():
            path.write_text(yaml.safe_dump(study, sort_keys=False))
        return create_study(path)

    return create("shortlist", DEFAULT_SCHEME, [YOU, *_CARE]), create("wheel", WHEEL_SCHEME, [YOU])


def simulate_annotators(url: str, study: Outcome, password: str) -> None:
    """Label through the API, so that the backend learns from it as from anyone."""
    labels = dict(_sentences().to_numpy())
    for project in study.projects:
        if project.id is None or project.annotator not in _CARE:
            continue
        gateway = Gateway(url, open_account(url, project.annotator, password).token)
        chance = random.Random(project.annotator)
        for task in list(gateway.tasks(project.id))[:_SIMULATED_ANSWERS]:
            careful = chance.random() < _CARE[project.annotator]
            label = labels[task["data"]["text"]] if careful else chance.choice(get_scheme(DEFAULT_SCHEME).names)
            answer = {"from_name": "emotion", "to_name": "text", "type": "choices"}
            annotation = {"result": [answer | {"value": {"choices": [label]}}], "lead_time": chance.uniform(3, 9)}
            if not task["annotations"]:
                gateway.request("POST", f"/api/tasks/{task['id']}/annotations/", json=annotation)


def _sentences() -> pd.DataFrame:
    return read_table(Path(__file__).with_name("sentences.csv")).rename(columns={"model_label": "label"})
