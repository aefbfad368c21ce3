import signal
import threading

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.output import say


def worker() -> None:
    """Score, retrain and catch up for the backends that share EMOLABEL_REDIS_URL."""
    from emolabel_backend.backend import Backend
    from emolabel_backend.jobs.worker import start_worker
    from emolabel_backend.logs import start_logging
    from emolabel_backend.settings import Settings

    settings = Settings.from_environment()
    if not settings.redis_url:
        raise EmoLabelError(
            "EMOLABEL_REDIS_URL is not set. Set it as for emolabel serve, which needs no worker without it."
        )
    start_logging()
    stop = threading.Event()
    start_worker(Backend.for_working(settings))
    # An unfinished job stays due, so there is nothing to wait for.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say("The worker is ready.")
    stop.wait()
