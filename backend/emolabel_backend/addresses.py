"""Web addresses: checking what people type, calling one, and getting Label Studio to call a private one."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx

from emolabel_config.errors import EmoLabelError

_LOOPBACK = ("127.0.0.0/8", "::1/128")
_PRIVATE = ("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
# Link-local holds a cloud machine's credentials, and the others are ways round a ban. No backend lives there.
_ALWAYS_BANNED = ("169.254.0.0/16", "fe80::/10", "0.0.0.0/8", "::/128", "::ffff:0:0/96", "64:ff9b::/96")
_DOCKER = "172.16.0.0/12"


def web_address(url: str, what: str, example: str) -> str:
    """Check an address, and return it without its last slash.

    Args:
        url: As it was typed or pasted.
        what: What the error calls it.
        example: A right address, for the error.
    """
    url = url.strip().rstrip("/")
    try:
        parts = httpx.URL(url)
        parts.host.encode("idna")
        is_usable = parts.scheme in ("http", "https") and bool(parts.host) and parts.port != 0
    except httpx.InvalidURL, UnicodeError:
        is_usable = False
    if not is_usable or (parts.port or 0) not in range(2**16):
        raise EmoLabelError(f"{what} is {url!r}, which is no web address. Write it like {example}.")
    return url


def backend_address(url: str) -> str:
    return web_address(url, "The backend's address", "http://127.0.0.1:9090")


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "127.0.0.2", "::ffff:127.0.0.1", "0.0.0.0", "")]
    [True, True, True, False, False]
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_local_name(host: str) -> bool:
    """Whether no web site can own this name. Docker Desktop forwards its own to the machine's loopback."""
    return is_loopback(host) or host.endswith(".localhost") or host == "host.docker.internal"


class HttpClient(httpx.Client):
    """A client for one server. Requests to this machine never go through a proxy, which would see their passwords.

    Args:
        url: The server's address, to which paths are relative.
        options: Those of `httpx.Client`.
    """

    def __init__(self, url: str, **options: Any) -> None:
        host = httpx.URL(url).host
        is_local = is_local_name(host) or host in ("0.0.0.0", "::")
        # The context is made here so that SSL_CERT_FILE counts either way.
        super().__init__(base_url=url, trust_env=not is_local, verify=httpx.create_ssl_context(), **options)
        if host.endswith(".localhost") and not _resolve(host):
            self.event_hooks["request"].append(_send_to_loopback)


def allowing_settings(backend_url: str) -> dict[str, str]:
    """Label Studio's settings that lift its ban on private addresses for the backend's range, and for no other."""
    addresses = _resolve(httpx.URL(backend_url).host)
    if not addresses:
        allowed = {_DOCKER}  # A name that only Label Studio can resolve is most often a container's.
    elif any(address.is_loopback for address in addresses):
        allowed = set(_LOOPBACK)
    else:
        allowed = {block for block in _PRIVATE if any(address in ip_network(block) for address in addresses)}
    banned = [block for block in (*_ALWAYS_BANNED, *_LOOPBACK, *_PRIVATE) if block not in allowed]
    return {"USE_DEFAULT_BANNED_SUBNETS": "false", "USER_ADDITIONAL_BANNED_SUBNETS": ",".join(banned)}


def _resolve(host: str) -> list[IPv4Address | IPv6Address]:
    try:
        return [ip_address(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except OSError, UnicodeError:
        return []


def _send_to_loopback(request: httpx.Request) -> None:
    """Browsers take any name under .localhost for this machine, but not every system's resolver does."""
    request.url = request.url.copy_with(host="127.0.0.1")
