"""Label Studio refuses a backend on a private address. This is the narrow way to allow one."""

import socket
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

_LOOPBACK = ("127.0.0.0/8", "::1/128")
_PRIVATE = ("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
# Link-local holds a cloud machine's credentials, and the others are ways round a ban. No backend lives there.
_ALWAYS_BANNED = ("169.254.0.0/16", "fe80::/10", "0.0.0.0/8", "::/128", "::ffff:0:0/96", "64:ff9b::/96")
_DOCKER = "172.16.0.0/12"


def allowing_settings(backend_url: str) -> dict[str, str]:
    """Label Studio's settings that lift the ban for the backend's own range, and keep it for the others."""
    allowed = _ranges_of(urlsplit(backend_url).hostname or "")
    banned = [block for block in (*_ALWAYS_BANNED, *_LOOPBACK, *_PRIVATE) if block not in allowed]
    return {"USE_DEFAULT_BANNED_SUBNETS": "false", "USER_ADDITIONAL_BANNED_SUBNETS": ",".join(banned)}


def ban_explained(backend_url: str) -> str:
    settings = " ".join(f"{name}={value}" for name, value in allowing_settings(backend_url).items())
    return (
        f"Label Studio refuses {backend_url} (403), as by default it calls no private or loopback address. "
        f"Restart Label Studio with these two settings, which lift the ban for that range alone: {settings}"
    )


def _ranges_of(host: str) -> set[str]:
    try:
        addresses = [ip_address(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except OSError, UnicodeError:
        return {_DOCKER}  # A name that only Label Studio can resolve is most often a container's.
    if any(address.is_loopback for address in addresses):
        return set(_LOOPBACK)
    return {block for block in _PRIVATE if any(address in ip_network(block) for address in addresses)}
