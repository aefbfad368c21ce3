"""What a demo keeps between runs, so that its links and its login stay the same."""

import secrets
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from emolabel_backend.demo.servers import free_port
from emolabel_config.errors import EmoLabelError
from emolabel_models.files import replacing

_FILE = "demo.json"
# Not the usual 8080 and 9090, which a user's real servers want.
_LABEL_STUDIO_PORT = 8765
_BACKEND_PORT = 9765


class DemoState(BaseModel):
    format: Literal[1] = 1
    password: str = Field(default_factory=lambda: secrets.token_hex(8))
    token: str | None = None
    label_studio_port: int | None = Field(default_factory=lambda: free_port(_LABEL_STUDIO_PORT) or free_port())
    backend_port: int | None = Field(default_factory=lambda: free_port(_BACKEND_PORT) or free_port())
    simulated: bool = False
    """Whether the simulated annotators have done their part."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        """The folder's demo, or a new one where the folder is new or empty."""
        if (folder / _FILE).exists():
            try:
                return cls.model_validate_json((folder / _FILE).read_bytes())
            except ValidationError:
                raise EmoLabelError(
                    f"{folder / _FILE} is damaged or from a newer EmoLabel. Upgrade, or give another --data-dir."
                ) from None
        if folder.exists() and any(folder.iterdir()):
            raise EmoLabelError(f"{folder} holds other files. Give the demo an empty --data-dir.")
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)  # It holds the password and the token.
        state = cls()
        state.save(folder)
        return state

    def save(self, folder: Path) -> None:
        with replacing(folder / _FILE) as draft:
            draft.chmod(0o600)
            draft.write_text(self.model_dump_json(indent=2))
