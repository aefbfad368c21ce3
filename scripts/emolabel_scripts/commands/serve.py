from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.output import say
from emolabel_scripts.ranker_options import MODEL_HELP, CoverageOption, EncoderOption


def serve(
    host: Annotated[
        str, typer.Option(help="Any but loopback needs BASIC_AUTH_USER and BASIC_AUTH_PASS.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 9090,
    data_dir: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="For annotations and models.", show_default="emolabel-data"),
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME|FOLDER", help=MODEL_HELP)] = None,
    coverage: CoverageOption = None,
    encoder: EncoderOption = None,
) -> None:
    """Run the backend that gives Label Studio its shortlists and learns from the answers."""
    from emolabel_backend.backend import Backend
    from emolabel_backend.logs import start_logging
    from emolabel_backend.settings import Settings
    from emolabel_backend.web.app import create_app
    from emolabel_backend.web.server import check_host, run_server, start_background_work

    settings = Settings.from_environment(data_dir, model, encoder, coverage)
    check_host(host, settings)
    start_logging()
    backend = Backend.for_serving(settings)
    state = "Redis, and emolabel worker does the learning" if settings.redis_url else settings.data_dir

    def on_ready(url: str) -> None:
        start_background_work(backend)
        say(f"EmoLabel is ready at {url}. Its state is in {state}.")
        say(
            "Open it in a browser to start a study or connect a project, or paste it into a project's Settings > Model."
        )

    run_server(create_app(backend), host, port, on_ready)
