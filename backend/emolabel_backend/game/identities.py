"""Annotators' links and pseudonyms. Both derive from one secret in the store, so they never change."""

import hmac
import secrets
from collections.abc import Iterable
from itertools import count, product
from typing import Literal

from emolabel_backend.state.interface import Store

Purpose = Literal["panel", "board", "pseudonym"]

_COLOURS = "Amber Azure Bronze Cobalt Copper Coral Crimson Golden Indigo Ivory Jade Olive Russet Silver Teal Violet"
_ANIMALS = "Badger Bison Crane Falcon Finch Fox Gecko Hare Heron Ibex Lynx Marten Otter Owl Puffin Wren"
_PSEUDONYMS = [" ".join(words) for words in product(_COLOURS.split(), _ANIMALS.split())]


class Identities:
    def __init__(self, store: Store) -> None:
        self._secret = store.setdefault("meta", "secret", secrets.token_bytes(32))

    def token(self, purpose: Purpose, group: str, annotator: str) -> str:
        """The panel's is in the project's config, which any account can read. So the board has its own."""
        message = f"{purpose}/{group}/{annotator}".encode()
        return hmac.new(self._secret, message, "sha256").hexdigest()[:32]

    def path(self, purpose: Purpose, group: str, annotator: str) -> str:
        return f"/{purpose}/{group}/{self.token(purpose, group, annotator)}"

    def owner(self, purpose: Purpose, group: str, annotators: Iterable[str], token: str) -> str | None:
        for annotator in annotators:
            if hmac.compare_digest(self.token(purpose, group, annotator).encode(), token.encode()):
                return annotator
        return None

    def pseudonyms(self, group: str, annotators: Iterable[str]) -> dict[str, str]:
        """A different one for each. Where two draw the same, the later takes the next that is free."""
        owners: dict[str, str] = {}
        for annotator in annotators:
            drawn = int(self.token("pseudonym", group, annotator), 16)
            laps = ("" if lap == 1 else f" {lap}" for lap in count(1))
            places = range(drawn, drawn + len(_PSEUDONYMS))
            candidates = (_PSEUDONYMS[place % len(_PSEUDONYMS)] + lap for lap in laps for place in places)
            owners[next(name for name in candidates if name not in owners)] = annotator
        return {annotator: name for name, annotator in owners.items()}
