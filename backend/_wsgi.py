"""The plugin's entry point, for `label-studio-ml start backend`, or as `_wsgi:app` for any WSGI server.

label-studio-ml's own view answers /predict, through `EmoLabelModel`. EmoLabel answers the rest, since the
host would acknowledge webhooks before storing them, drop deletions and make up its own model versions.
"""

import argparse
import os
import sys
import tempfile
from http import HTTPStatus

import label_studio_ml.model
from flask import Flask, Response, g, jsonify, make_response, request
from label_studio_ml.api import init_app

from emolabel_backend.logs import logger, start_logging
from emolabel_backend.models.predictions import PredictRequest
from emolabel_backend.settings import Settings
from emolabel_backend.web.app import create_app
from emolabel_backend.web.bodies import json_body
from emolabel_backend.web.server import check_host, run_server, start_background_work
from emolabel_config.errors import EmoLabelError
from model import EmoLabelModel, shared_backend


def create_plugin_app() -> Flask:
    start_logging()
    backend = shared_backend()
    host: Flask = init_app(model_class=EmoLabelModel)
    if manager := getattr(label_studio_ml.model, "LabelStudioMLManager", None):
        # 1.0.9 makes its one model in its own /setup, which is never called here.
        with tempfile.TemporaryDirectory() as no_past_jobs:
            manager.initialize(EmoLabelModel, model_dir=no_past_jobs)
            manager.fetch()
    host_predict = host.view_functions[host.url_map.bind("").match("/predict", "POST")[0]]
    app = create_app(backend)

    def predict() -> Response:
        # Checked first, because the host answers every fault with a 500 and a traceback.
        asked = PredictRequest.model_validate(json_body())
        version, g.predictions = backend.service.predict(asked)
        request.get_json()["params"] = {}  # None of them is used, and 2.x fails where they are null.
        response = make_response(host_predict())
        if response.status_code != HTTPStatus.OK:
            raise RuntimeError("label-studio-ml failed, and its answer would show a traceback.")
        return jsonify(results=response.get_json()["results"], model_version=version)

    @app.after_request
    def log_request(response: Response) -> Response:
        # The rule, not the path, which can hold someone's link.
        logger.debug("%s %s: %s", request.method, request.url_rule, response.status_code)
        return response

    app.view_functions["protocol.predict"] = predict
    start_background_work(backend)
    return app


def parse_options() -> argparse.Namespace:
    """The options that label-studio-ml's own projects take."""
    parser = argparse.ArgumentParser(description="EmoLabel as a label-studio-ml backend.")
    parser.add_argument("-p", "--port", type=int, default=9090)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--basic-auth-user", default=os.environ.get("ML_SERVER_BASIC_AUTH_USER"))
    parser.add_argument("--basic-auth-pass", default=os.environ.get("ML_SERVER_BASIC_AUTH_PASS"))
    parser.add_argument("--log-level", type=str.upper, choices=["DEBUG", "INFO", "WARNING", "ERROR"], default="INFO")
    # Never Flask's debugger or the host's own log: the one runs any code, and the other holds texts.
    parser.add_argument("-d", "--debug", dest="log_level", action="store_const", const="DEBUG")
    parser.add_argument("--model-dir", help="The folder for annotations and models.")
    parser.add_argument("--check", action="store_true", help="Has no effect, as the model is always checked first.")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    variables = {
        "BASIC_AUTH_USER": options.basic_auth_user,
        "BASIC_AUTH_PASS": options.basic_auth_pass,
        "EMOLABEL_DATA_DIR": options.model_dir,
    }
    os.environ.update({name: value for name, value in variables.items() if value})
    try:
        check_host(options.host, Settings.from_environment())
        app = create_plugin_app()
        logger.setLevel(options.log_level)
        run_server(app, options.host, options.port, lambda url: print(f"EmoLabel is ready at {url}.", flush=True))
    except EmoLabelError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
else:
    app = create_plugin_app()
