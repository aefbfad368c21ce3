"""Keys that name texts, and orders of them that look random and are the same on every machine."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b


def fingerprint(*parts: str) -> str:
    """Sixteen hexadecimal digits that stand for the parts."""
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def item_key(text: str, context: str = "") -> str:
    """What names a text wherever it goes. The letter keeps spreadsheets from reading it as a number.

    >>> item_key("Good  day ") == item_key("Good day") != item_key("GOOD DAY")
    True
    """
    return "t" + fingerprint(_plain(text), context and _plain(context))


def _plain(text: str) -> str:
    # Splitting is the slow part, and most texts have nothing but single spaces between their words.
    tidy = text.isprintable() and "  " not in text
    return unicodedata.normalize("NFC", text.strip() if tidy else " ".join(text.split()))


def shuffled(keys: Iterable[str], *occasion: str) -> list[str]:
    """The keys in an order that depends only on them and on the occasion.

    >>> shuffled("abc", "pilot") == shuffled("cba", "pilot")
    True
    """
    salt = fingerprint(*occasion)
    return sorted(keys, key=lambda key: fingerprint(salt, key))
