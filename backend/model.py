"""EmoLabel as a label-studio-ml model. It fits the 1.0.9 release and 2.x."""

from functools import cache
from typing import Any

from flask import g, has_request_context
from label_studio_ml.model import LabelStudioMLBase

from emolabel_backend.backend import Backend
from emolabel_backend.models.predictions import PredictRequest
from emolabel_backend.settings import Settings


@cache
def shared_backend() -> Backend:
    """label-studio-ml 2.x makes a model for every request, so what is costly lives here."""
    return Backend.for_serving(Settings.from_environment())


class EmoLabelModel(LabelStudioMLBase):  # type: ignore[misc]
    def predict(self, tasks: list[dict[str, Any]], context: object = None, **_: object) -> list[dict[str, Any]]:
        """One prediction for each of Label Studio's tasks. The `context` of an interactive request is not used."""
        # Neither release passes on which project is asking: 1.0.9 keeps one config for all of them, and
        # 2.x drops the creation time from the name. So `_wsgi.py` starts the backend's answer, and leaves it in `g`.
        if has_request_context() and "predictions" in g:
            return list(g.predictions)
        _version, predictions = shared_backend().service.predict(
            PredictRequest(tasks=tasks, label_config=self.label_config)
        )
        return list(predictions)
