"""The requests that Label Studio makes for one project, for loading and testing a backend without it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product
from random import Random
from typing import Any
from xml.sax.saxutils import quoteattr

from emolabel_backend.label_studio.mirror import project_uid

Payload = dict[str, Any]

EPOCH = datetime(2026, 1, 1, microsecond=500_000, tzinfo=UTC)
CODES = tuple(f"class {number}" for number in range(1, 7))

_FEELINGS = (
    ("furious", "angry", "enraged", "livid"),
    ("delighted", "happy", "joyful", "glad"),
    ("terrified", "afraid", "scared", "frightened"),
    ("heartbroken", "sad", "miserable", "depressed"),
    ("astonished", "surprised", "amazed", "stunned"),
    ("disgusted", "revolted", "sickened", "repulsed"),
)
_PEOPLE = ("I", "My sister", "The driver", "Our teacher")
_TIMES = ("this morning", "after the call", "at the station", "last week", "on the way home")


def task(number: int, text: object) -> Payload:
    return {
        "id": number,
        "data": {"text": text, "item": f"item-{number}"},
        "annotations": [],
        "predictions": [],
    }


@dataclass(frozen=True)
class SimulatedProject:
    label_config: str
    id: int = 1
    created_at: datetime = EPOCH

    @property
    def uid(self) -> str:
        return project_uid(self.id, self.created_at)

    def setup(self, extra_params: object = None) -> Payload:
        return {"project": self.uid, "schema": self.label_config, "extra_params": extra_params}

    def predict(self, *texts: object) -> Payload:
        tasks = [task(number, text) for number, text in enumerate(texts, start=1)]
        params = {"login": None, "password": None, "context": None}
        return {"project": self.uid, "label_config": self.label_config, "tasks": tasks, "params": params}

    def event(self, action: str, finished: int = 0, **contents: object) -> Payload:
        project = {
            "id": self.id,
            "title": f"Project {self.id}",
            "created_at": self.created_at.isoformat(),
            "label_config": self.label_config,
            "finished_task_number": finished,
        }
        return {"action": action, "project": project, **contents}

    def annotated(self, number: int, text: str, label: str | None, annotator: int = 0, edit: int = 0) -> Payload:
        """The webhook for an annotator's answer to task `number`, or their later edit. None is a skip.

        By default each project has one account of its own.
        """
        answer = {"from_name": "emotion", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
        created_at = self.created_at + timedelta(seconds=number)
        annotation = {
            "id": number * 100 + (annotator or 1),
            "result": [answer] if label else [],
            "was_cancelled": label is None,
            "completed_by": annotator or self.id,
            "lead_time": 3 + number % 5,
            "created_at": created_at.isoformat(),
            "updated_at": (created_at + timedelta(seconds=edit)).isoformat(),
        }
        action = "ANNOTATION_UPDATED" if edit else "ANNOTATION_CREATED"
        return self.event(action, finished=number, annotation=annotation, task=task(number, text))


def plain_config(labels: Iterable[str]) -> str:
    """A config such as a team already has."""
    choices = "".join(f"<Choice value={quoteattr(label)}/>" for label in labels)
    control = f'<Choices name="emotion" toName="text">{choices}</Choices>'
    return f'<View><Text name="text" value="$text"/>{control}</View>'


def coded_sentences(count: int) -> list[tuple[str, str]]:
    """Up to 960 different texts, each with one of `CODES`: names that mean nothing until they are learned."""
    pairs = [
        (f"{who} {verb} {feeling} {when}.", code)
        for code, feelings in zip(CODES, _FEELINGS, strict=True)
        for who, verb, feeling, when in product(_PEOPLE, ("was", "felt"), feelings, _TIMES)
    ]
    return Random(0).sample(pairs, len(pairs))[:count]
