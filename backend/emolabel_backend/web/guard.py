"""Who may make a request."""

import base64
import hmac
from http import HTTPStatus

from flask import request

from emolabel_backend.addresses import is_local_name, is_loopback
from emolabel_backend.settings import Credentials
from emolabel_config.errors import EmoLabelError

PASSWORD_NAMES = "BASIC_AUTH_USER and BASIC_AUTH_PASS"


class RefusedError(EmoLabelError):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def check_caller(credentials: Credentials | None, needs_password: bool = True) -> None:
    """Refuse the request unless it has the password, or there is none and it is from this machine.

    Args:
        credentials: The backend's password, or None where it has none.
        needs_password: False for what is open to anyone who can reach the backend, such as `/health`.
    """
    if credentials is None:
        _check_local()
    elif needs_password and not _has_password(credentials):
        raise RefusedError(HTTPStatus.UNAUTHORIZED, f"Send the backend's password, which {PASSWORD_NAMES} set.")
    if needs_password or request.method not in ("GET", "HEAD"):
        _check_not_from_another_site()


def _check_local() -> None:
    host = request.headers.get("Host", "localhost").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    address = request.remote_addr or "localhost"  # A Unix socket has none.
    # The name matters as well as the address: a web site can point its own name at 127.0.0.1.
    if not (is_loopback(address) and is_local_name(name)):
        raise RefusedError(
            HTTPStatus.FORBIDDEN,
            f"Without a password the backend answers only at localhost or 127.0.0.1. Set {PASSWORD_NAMES} "
            "to reach it by another name.",
        )


def _has_password(credentials: Credentials) -> bool:
    kind, _, encoded = request.headers.get("Authorization", "").partition(" ")
    try:
        given = base64.b64decode(encoded)
    except ValueError:
        return False
    wanted = ":".join(credentials)
    # Label Studio encodes it as Latin-1, browsers as UTF-8.
    forms = wanted.encode(), wanted.encode("latin-1") if max(wanted) <= "\xff" else wanted.encode()
    return kind.lower() == "basic" and any(hmac.compare_digest(given, form) for form in forms)


def _check_not_from_another_site() -> None:
    """A browser adds a remembered password to any site's requests, so this holds with one too."""
    headers = request.headers
    if site := headers.get("Sec-Fetch-Site"):
        is_followed_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
        is_allowed = site in ("none", "same-origin") or is_followed_link
    else:
        # Browsers send that header only over HTTPS or to localhost.
        is_allowed = "Origin" not in headers or headers["Origin"].partition("://")[2] == request.host
    if not is_allowed:
        raise RefusedError(HTTPStatus.FORBIDDEN, "Other sites' pages may not call the backend.")
