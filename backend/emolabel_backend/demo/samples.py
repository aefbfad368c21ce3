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
from emolabel_config.question import Question
from emolabel_config.schemes import DEFAULT_SCHEME, WHEEL_SCHEME, get_scheme
from emolabel_models.files import replacing
from emolabel_models.tables import read_table, write_table

# How often each gives the sentence's label and not a random one.
_CARE = {"simulated-careful@example.com": 0.95, "simulated-hasty@example.com": 0.4}
_SIMULATED_ANSWERS = 40
_SEEDS_A_LABEL = 2


def create_studies(folder: Path, backend_url: str, you: str) -> tuple[Outcome, Outcome]:
    """Make or resume the shortlist study and the wheel study.

    Args:
        folder: Where their files are written. They stay there as examples, and the user's changes are kept.
        backend_url: The backend that serves both.
        you: The address of the person who tries the demo.
    """
    sentences = _sentences()
    tables = {"sentences.csv": sentences[["text"]], "seeds.csv": sentences.groupby("label").head(_SEEDS_A_LABEL)}
    for name, table in tables.items():
        if not (folder / name).exists():
            write_table(table, folder / name)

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
            with replacing(path) as draft:
                draft.write_text(yaml.safe_dump(study, sort_keys=False))
        return create_study(path)

    return create("shortlist", DEFAULT_SCHEME, [you, *_CARE]), create("wheel", WHEEL_SCHEME, [you])


def simulate_annotators(url: str, study: Outcome, password: str) -> None:
    """Label through the API, so that the backend learns from it as from anyone. Tasks that have an answer are left.

    Args:
        url: Label Studio's address.
        study: The shortlist study.
        password: For the simulated annotators' accounts.
    """
    labels = dict(_sentences().to_numpy())
    question = Question.for_scheme(get_scheme(DEFAULT_SCHEME))
    control = {"from_name": question.control, "to_name": question.text_tag, "type": "choices"}
    for project in study.projects:
        if project.id is None or project.annotator not in _CARE:
            continue
        gateway = Gateway(url, open_account(url, project.annotator, password).token)
        chance = random.Random(project.annotator)
        for task in list(gateway.tasks(project.id))[:_SIMULATED_ANSWERS]:
            label, seconds = chance.choice(question.scheme.names), chance.uniform(3, 9)
            if chance.random() < _CARE[project.annotator]:
                label = labels.get(task["data"]["text"], label)
            if not task["annotations"]:
                result = [control | {"value": {"choices": [label]}}]
                gateway.client.annotations.create(task["id"], result=result, lead_time=seconds)


def _sentences() -> pd.DataFrame:
    return read_table(Path(__file__).with_name("sentences.csv")).rename(columns={"model_label": "label"})
