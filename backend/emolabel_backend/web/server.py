"""Running the app on waitress, with the background work that goes with it."""

import gc
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from wsgiref.types import WSGIApplication

import waitress

from emolabel_backend.addresses import is_loopback
from emolabel_backend.backend import Backend
from emolabel_backend.jobs.worker import start_worker
from emolabel_backend.settings import MAX_BODY_BYTES, Settings
from emolabel_backend.state.interface import StoreUnavailableError
from emolabel_backend.web.guard import PASSWORD_NAMES
from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import fetch_in_background

# Enough that slow requests never leave /health and webhooks waiting for a thread.
_THREADS = 48
_CONNECTIONS = 500
# A request hands over the GIL dozens of times. While a job computes, it waits this long for each return.
_SWITCH_SECONDS = 0.0005
_POLL_SECONDS = 0.5


def check_host(host: str, settings: Settings) -> None:
    """Refuse to listen beyond loopback without a password."""
    if settings.credentials is None and not is_loopback(host):
        raise EmoLabelError(
            f"On {host} other machines can reach the backend, so it needs a password. Set {PASSWORD_NAMES}."
        )


def start_background_work(backend: Backend) -> None:
    """Run the jobs here, or with Redis leave them to the workers and follow what they publish."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    fetch_in_background()

    def follow() -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            with suppress(StoreUnavailableError):
                backend.directory.current()

    if backend.settings.redis_url:
        threading.Thread(target=follow, daemon=True).start()
    else:
        start_worker(backend)


def run_server(app: WSGIApplication, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl+C or SIGTERM.

    Args:
        app: What answers the requests.
        host: The address to listen on, which `check_host` has passed.
        port: 0 takes any free one.
        on_ready: Called with the server's address once requests can be made.
    """
    try:
        server = waitress.create_server(
            app,
            host=host,
            port=port,
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=MAX_BODY_BYTES,
            ident="EmoLabel",
        )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "no such address"
        raise EmoLabelError(f"Cannot listen on {host}:{port} ({reason}). Choose another --port or --host.") from None
    # Full collections stop every thread, and need not walk the libraries' objects each time.
    gc.freeze()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    shown_host = f"[{host}]" if ":" in host else host
    on_ready(f"http://{shown_host}:{getattr(server, 'effective_port', port)}")
    server.run()
