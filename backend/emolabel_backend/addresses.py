"""Web addresses, as people type and paste them."""

from urllib.parse import urlsplit

from emolabel_config.errors import EmoLabelError


def web_address(url: str, what: str, example: str) -> str:
    """The address without its last slash. `what` and `example` are for the error."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise EmoLabelError(f"{what} is {url!r}, which is no web address. Write it like {example}.")
    return url


def backend_address(url: str) -> str:
    return web_address(url, "The backend's address", "http://localhost:9090")
