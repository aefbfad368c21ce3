"""Label Studio's ML backend protocol."""

from http import HTTPStatus
from itertools import batched

import orjson
from flask import Blueprint, Response, jsonify

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.webhooks import store_webhook
from emolabel_backend.logs import logger
from emolabel_backend.models.predictions import PredictRequest, SetupRequest
from emolabel_backend.web.bodies import json_body
from emolabel_config.errors import EmoLabelError


def protocol_routes(backend: Backend) -> Blueprint:
    routes = Blueprint("protocol", __name__)

    @routes.get("/health")
    def health() -> Response:
        # It asks nothing of the store: Label Studio stops predicting when it fails.
        return jsonify(status="UP", model_class="EmoLabel")

    @routes.post("/setup")
    def setup() -> Response:
        request = SetupRequest.model_validate(json_body())
        try:
            return jsonify(model_version=backend.service.setup(request))
        except EmoLabelError as error:
            # Label Studio shows only the status of the answer, so the cause must be somewhere else too.
            logger.warning("Project %s cannot be served. %s", request.project, error)
            raise

    @routes.post("/predict")
    def predict() -> Response:
        request = PredictRequest.model_validate(json_body())
        version, predictions = backend.service.predict(request)
        # Encoded as they come, they take a tenth of the memory.
        results = [orjson.Fragment(orjson.dumps(part)[1:-1]) for part in batched(predictions, 256)]
        return Response(orjson.dumps({"results": results, "model_version": version}), mimetype="application/json")

    @routes.post("/webhook")
    def webhook() -> tuple[Response, int]:
        if store_webhook(backend.store, json_body()):
            return jsonify(status="stored"), HTTPStatus.CREATED
        return jsonify(status="ignored"), HTTPStatus.OK

    return routes
