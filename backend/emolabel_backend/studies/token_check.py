"""Asking whether a backend can deal. Its jobs answer, as they may run in another process with another token."""

import secrets
import time

from pydantic import BaseModel

from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.state.interface import Store, Table
from emolabel_backend.studies.record import own_table

_PATIENCE_SECONDS, _PAUSE_SECONDS = 20, 0.05
_GIVE_IT_A_TOKEN = (
    "Start emolabel serve, and with Redis emolabel worker too, with LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY set."
)


class TokenCheck(BaseModel):
    is_answered: bool = False
    first_account: tuple[int, str] | None = None
    """What a Label Studio is known by, since the backend may reach it at another address. None without a token."""
    problem: str | None = None


TOKEN_CHECKS = Table(own_table("", "token-checks"), TokenCheck)


def why_it_cannot_deal(backend: Store, gateway: Gateway) -> str | None:
    """The backend adds tasks by itself, so it needs a token of its own for the `gateway`'s Label Studio."""
    question, deadline = secrets.token_hex(8), time.monotonic() + _PATIENCE_SECONDS
    answer = TokenCheck()
    backend.write([TOKEN_CHECKS.put(question, answer)])
    while not answer.is_answered and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
        answer = TOKEN_CHECKS.get(backend, question) or answer
    backend.write([TOKEN_CHECKS.drop(question)])
    if not answer.is_answered:
        return f"The backend runs no jobs, so it cannot deal this study. {_GIVE_IT_A_TOKEN}"
    if answer.problem:
        return f"The backend cannot use Label Studio, so it cannot deal this study. It says: {answer.problem}"
    if answer.first_account is None:
        return f"The backend has no Label Studio token, so it cannot deal this study. {_GIVE_IT_A_TOKEN}"
    if answer.first_account != min(gateway.accounts().items()):
        return f"The backend's token is for another Label Studio, so it cannot deal this study. {_GIVE_IT_A_TOKEN}"
    return None
