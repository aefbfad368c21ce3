import json
import secrets

import pandas as pd
import pytest
import yaml

from emolabel_backend.demo.servers import running_backend
from emolabel_backend.label_studio.gateway import Gateway

SENTENCES = {
    "anger": "I am furious that they broke it",
    "disgust": "That rotten smell is revolting",
    "fear": "I am terrified of the dark cellar",
    "joy": "What wonderful news, I am so happy",
    "sadness": "I miss her and cry every night",
    "surprise": "Wow, I never expected that at all",
    "neutral": "The train leaves from the platform",
}


class Person:
    """A scripted account, which takes its tasks from the stream as the editor does."""

    def __init__(self, label_studio, email):
        self.account = label_studio.sign_up(email)
        self.email = email
        self.gateway = Gateway(label_studio.url, self.account.token)

    def next_task(self, project):
        return self.gateway.request("GET", f"/api/projects/{project['id']}/next/")

    def label(self, project, count=None, choose=None, seconds=5.0):
        """Label so many tasks, by default all and rightly. `choose` returning None skips. Returns the tasks."""
        tasks = []
        for _ in range(project["tasks"] if count is None else count):
            tasks.append(task := self.next_task(project))
            label = (choose or self.truth)(task["data"]["text"])
            shown = [entry for prediction in task["predictions"] for entry in prediction["result"]]
            fields = {"result": [*shown, *self.answer(label)], "lead_time": seconds, "was_cancelled": not label}
            self.gateway.request("POST", f"/api/tasks/{task['id']}/annotations/", json=fields)
        return tasks

    @staticmethod
    def truth(text):
        return next(label for label, sentence in SENTENCES.items() if text.startswith(sentence))

    @staticmethod
    def answer(label):
        entry = {"from_name": "emotion", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
        return [entry] if label else []


class StudyOnDisk:
    def __init__(self, folder, emolabel):
        self.path, self.emolabel = folder / "study.yaml", emolabel
        self.settings = {"name": f"s{secrets.token_hex(3)}"}

    @staticmethod
    def rows(count, first=0):
        labels = list(SENTENCES)
        return [
            {"id": f"row-{n}", "text": f"{SENTENCES[labels[n % 7]]} ({n}).", "label": labels[n % 7], "origin": "shh"}
            for n in range(first, first + count)
        ]

    def write(self, people=(), **settings):
        """Change some settings. A list of rows in place of a file's name is written too."""
        for key in ("texts", "seeds", "train", "training_texts"):
            if isinstance(rows := settings.get(key), list):
                pd.DataFrame(rows).to_csv(self.path.with_name(f"{key}.csv"), index=False)
                settings[key] = f"{key}.csv"
                if key == "texts":
                    settings["gold_column"] = "label" if "label" in rows[0] else None
        if people:
            settings["annotators"] = [person.email for person in people]
        self.settings |= settings
        self.path.write_text(yaml.safe_dump(self.settings))

    def run(self, command, *arguments):
        outcome = self.emolabel(command, self.path, *arguments, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    def create(self):
        return self.run("create")["projects"]

    def pull(self, *arguments):
        self.pulled = self.run("pull", "-o", self.path.with_name("out.csv"), *arguments)
        return pd.read_csv(self.path.with_name("out.csv"), keep_default_na=False)


@pytest.fixture(scope="session")
def people(label_studio):
    return [Person(label_studio, f"{name}-{secrets.token_hex(3)}@example.com") for name in "abcd"]


@pytest.fixture(scope="session")
def dealer_url(label_studio, tmp_path_factory):
    """A backend with a token of its own, as dealing on demand needs."""
    token = {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}
    with running_backend(tmp_path_factory.mktemp("dealer"), settings=token) as server:
        yield server.url


@pytest.fixture
def study(tmp_path, emolabel, label_studio, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return StudyOnDisk(tmp_path, emolabel)


@pytest.fixture
def texts_in(gateway):
    return lambda project: [task["data"]["text"] for task in gateway.tasks(project["id"], annotations=False)]
