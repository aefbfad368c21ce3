# STUB
from typing import Any

from emolabel_config.question import Question
from emolabel_config.schemes import Scheme


def build_config(scheme: Scheme, *, shortlist: bool = True, slots: int | None = None, **parts: Any) -> str:
    return Question.for_scheme(scheme, slots if shortlist else 0).render(**parts)


def guidelines(scheme: Scheme, *, shortlist: bool = True, **parts: Any) -> str:
    return Question.for_scheme(scheme, None if shortlist else 0).guidelines(**parts)
