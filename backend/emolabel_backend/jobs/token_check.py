"""The job that tells a command whether the jobs here have a token with which to deal."""

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.linked_texts import own_gateway
from emolabel_backend.studies.token_check import TOKEN_CHECKS, TokenCheck
from emolabel_config.errors import EmoLabelError


class TokenCheckJob:
    name = "token_check"

    def __init__(self, backend: Backend) -> None:
        self._store = backend.store

    def due(self) -> list[str]:
        return [question for question, check in TOKEN_CHECKS.read(self._store).items() if not check.is_answered]

    def run(self, subject: str) -> None:
        answer = TokenCheck(is_answered=True)
        try:
            if gateway := own_gateway():
                answer.first_account = min(gateway.accounts().items())
        except EmoLabelError as error:
            answer.problem = str(error)
        self._store.write([TOKEN_CHECKS.put(subject, answer)])
