"""What `connect` does: attach the backend, hand it the work done so far, and try it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from emolabel_backend.label_studio import backends
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.mirror import project_uid
from emolabel_backend.label_studio.sync import sync_project, sync_sample
from emolabel_backend.models.groups import ExtraParams, RankerOptions
from emolabel_backend.studies.client import BackendClient
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question


@dataclass(frozen=True)
class Connected:
    backend: str
    question: Question
    text: str | None
    prediction: dict[str, Any] | None
    """For one task, or None where the project has none."""
    annotations: int
    """Those that the project had, and the backend was given."""
    to_do: str | None
    """What must be switched before annotators see the predictions."""
    notes: list[str]


def connect_project(
    gateway: Gateway,
    project_id: int,
    backend_url: str,
    choices: dict[str, str | None],
    advance: Callable[..., None],
) -> Connected:
    """`choices` are extra params. Those that are None stay as the project has them."""
    project = gateway.project(project_id)
    params = backends.stored_params(backends.attached_backends(gateway, project_id))
    params |= {name: value for name, value in choices.items() if value}
    ExtraParams(model=choices.get("model")).applied_to(RankerOptions())  # Label Studio would hide the cause.
    question = Question.parse(project.label_config, params.get("question"))
    backends.check_texts(gateway, project_id, question)
    attached = backends.attach_backend(gateway, project_id, backend_url, params)
    data, prediction = backends.try_prediction(gateway, attached) or (None, None)
    notes = [
        f"Annotations also go to {url}. If that backend is gone, delete its entry under Settings > Webhooks."
        for url in backends.left_webhooks(gateway, project_id, attached["url"])
    ]
    if (
        question.takes_predictions
        and not question.named_emotions
        and all(label.polarity == "either" for label in question.scheme.labels)
    ):
        notes.append(f"No label of {question.control} names an emotion, so expect poor guesses until it has learned.")
    sent = 0
    try:
        with closing(BackendClient(attached["url"])) as backend:
            sync_sample(backend, gateway, project)
            sent = sync_project(backend, gateway, project, gateway.accounts(), advance, everything=True)
            if prediction and not prediction["result"]:
                notes += backend.model(project_uid(project.id, project.created_at)).notes
    except EmoLabelError as error:
        if gateway.counts(project_id).annotations:
            notes.append(
                "To learn from the annotations made so far, the backend needs LABEL_STUDIO_URL and "
                f"LABEL_STUDIO_API_KEY, as they could not be sent from here. {error}"
            )
    to_do = backends.hidden_predictions(gateway.project(project_id), attached)
    return Connected(attached["url"], question, question.text_of(data), prediction, sent, to_do, notes)
