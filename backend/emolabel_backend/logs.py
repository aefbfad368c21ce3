"""The backend's log, which never holds a text or a token."""

import logging
import traceback

logger = logging.getLogger("emolabel_backend")
# A command prints its own errors, so nothing is logged until a server starts the log.
logger.addHandler(logging.NullHandler())


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logger.setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


def log_failure(activity: str, error: BaseException) -> None:
    """Say where an unexpected error happened. Its message is left out, since it can quote anything."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s:\n%s", activity, type(error).__name__, frames)
