"""How one backend process is set up, and the limits that it keeps."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from emolabel_config.errors import EmoLabelError

MAX_BODY_BYTES = 128 * 2**20
MAX_CONFIG_CHARACTERS = 1_000_000
MAX_TASKS = 100_000

DEFAULT_DATA_DIR = Path("emolabel-data")
DEFAULT_CATCH_UP_SECONDS = 600.0


class Credentials(NamedTuple):
    user: str
    password: str


def credentials_from_environment() -> Credentials | None:
    """The backend's password, or None where it has none."""
    user, password = os.environ.get("BASIC_AUTH_USER"), os.environ.get("BASIC_AUTH_PASS")
    if user and password:
        return Credentials(user, password)
    if user or password:
        raise EmoLabelError("Only one of BASIC_AUTH_USER and BASIC_AUTH_PASS is set. Set both, or neither.")
    return None


@dataclass(frozen=True)
class Settings:
    data_dir: Path = DEFAULT_DATA_DIR
    model: str = "default"
    encoder: str | None = None
    coverage: float | None = None
    credentials: Credentials | None = field(default=None, repr=False)
    redis_url: str | None = field(default=None, repr=False)
    catch_up_seconds: float = DEFAULT_CATCH_UP_SECONDS

    @classmethod
    def from_environment(
        cls,
        data_dir: Path | None = None,
        model: str | None = None,
        encoder: str | None = None,
        coverage: float | None = None,
    ) -> Self:
        """The given options, and EMOLABEL_* variables for those that are None.

        Args:
            data_dir: The folder of the SQLite store.
            model: A ranker's name, or the folder of a trained one.
            encoder: A sentence encoder in place of the shipped one.
            coverage: The share of texts whose right label a shortlist is to hold, from 0 to 1.
        """
        return cls(
            data_dir=data_dir or Path(_variable("DATA_DIR") or DEFAULT_DATA_DIR),
            model=model or _variable("MODEL") or "default",
            encoder=encoder or _variable("ENCODER"),
            coverage=_positive_number("COVERAGE") if coverage is None else coverage,
            credentials=credentials_from_environment(),
            redis_url=_variable("REDIS_URL"),
            catch_up_seconds=_positive_number("CATCH_UP_SECONDS") or DEFAULT_CATCH_UP_SECONDS,
        )


def _variable(name: str) -> str | None:
    return os.environ.get(f"EMOLABEL_{name}", "").strip() or None


def _positive_number(name: str) -> float | None:
    if (text := _variable(name)) is None:
        return None
    try:
        number = float(text)
    except ValueError:
        number = 0
    if not number > 0:
        raise EmoLabelError(f"EMOLABEL_{name} is {text!r}. Set it to a number above 0.")
    return number
