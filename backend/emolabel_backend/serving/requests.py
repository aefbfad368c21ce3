"""What Label Studio sends to /setup and /predict."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, Field, field_validator

from emolabel_backend.serving.recipes import ExtraParams
from emolabel_backend.settings import MAX_CONFIG_CHARACTERS, MAX_TASKS

LabelConfig = Annotated[str, Field(max_length=MAX_CONFIG_CHARACTERS)]
ProjectUid = Annotated[str, Field(pattern=r"^[\w.-]{1,64}$", coerce_numbers_to_str=True)]


class SetupRequest(BaseModel):
    """Label Studio also sends its address and a token. Neither is ever used or kept."""

    project: ProjectUid
    label_config: LabelConfig = Field(alias="schema", min_length=1)
    extra_params: ExtraParams = ExtraParams()

    @field_validator("extra_params", mode="before")
    @classmethod
    def _parse_form_text(cls, value: object) -> object:
        # Label Studio's form sends what was typed into it, as a string.
        if isinstance(value, str):
            try:
                value = json.loads(value.strip() or "{}")
            except ValueError, RecursionError:
                raise ValueError('write them as JSON, such as {"model": "pre-we"}') from None
        return value or {}


class PredictRequest(BaseModel):
    tasks: list[dict[str, Any]] = Field(max_length=MAX_TASKS, fail_fast=True)
    project: ProjectUid | None = None
    label_config: LabelConfig | None = None
