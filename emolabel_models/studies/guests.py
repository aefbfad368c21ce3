"""The `guests:` key of a study file: who may label on the backend's own page, and on what terms."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, ModelWrapValidatorHandler, ValidationError, model_validator

MAX_PLACES = 1000
GUESTS = "guests"
"""In a plan, the owner of what all guests share. No guest and no address has this name."""

_PROLIFIC_COMPLETION = "https://app.prolific.com/submissions/complete?cc="
_CODE = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$", description="write up to 64 letters and digits, such as C1AB2CD3.")
_WEB_ADDRESS = Field(pattern=r"^https?://[\w.:\[\]-]+(/\S*)?$", description="give an address with its https://.")
_HOST = Field(
    pattern=r"^https?://[\w.:\[\]-]+/?$", description="give one with no path, such as https://label.example.org."
)


def _as_share(value: object) -> object:
    return float(value[:-1]) / 100 if isinstance(value, str) and value.endswith("%") else value


class Guests(BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    """Each field's description says how to mend a wrong value. `docs/guests.md` explains the keys."""

    places: Annotated[int, Field(ge=0, le=MAX_PLACES, description=f"write a whole number up to {MAX_PLACES:,}.")] = 0
    answers: Annotated[int | None, Field(ge=1, le=10**6, description="write a whole number from 1.")] = None
    """How many texts a guest labels. By default an equal share of the study."""
    private_links: Annotated[bool, Field(description="write yes or no.")] = False
    """Whether the named annotators label on the page too, in place of Label Studio."""
    consent: Annotated[str, Field(max_length=20_000, description="write a text of up to 20,000 characters.")] = (
        "You will read short texts and say which emotions they express. Your answers, the time that they take and "
        "any worker id in your link are stored. You can stop at any time."
    )
    pass_mark: Annotated[
        float, BeforeValidator(_as_share), Field(ge=0, le=1, description="write a share, such as 0.4 or 40%.")
    ] = 0.4
    code: Annotated[str | None, _CODE] = None
    """By default each guest gets one of their own."""
    screened_out_code: Annotated[str | None, _CODE] = None
    redirect: Annotated[str | None, _WEB_ADDRESS] = None
    """`{code}` in it stands for the guest's code."""
    idle_minutes: Annotated[float, Field(gt=0, le=10**5, description="write a number of minutes, such as 30.")] = 30
    url: Annotated[str | None, _HOST] = None
    """Where guests reach the backend, if not at the study's `backend`."""

    def way_back(self, code: str, from_prolific: bool, has_finished: bool) -> str | None:
        """Where a guest is sent at the end. A `redirect` with a fixed code in it is only for those who finish.

        >>> Guests(places=1, code="C1AB").way_back("C1AB", from_prolific=True, has_finished=True)
        'https://app.prolific.com/submissions/complete?cc=C1AB'
        """
        if self.redirect and (has_finished or "{code}" in self.redirect):
            return self.redirect.replace("{code}", code)
        return _PROLIFIC_COMPLETION + code if from_prolific and code in (self.code, self.screened_out_code) else None

    @model_validator(mode="wrap")
    @classmethod
    def _as_typed(cls, given: object, check: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(given, str | int):
            given = {"places": given}
        if isinstance(given, dict):
            given = {str(key).lower().replace("-", "_").replace(" ", "_"): each for key, each in given.items()}
            given = {key: each for key, each in given.items() if each != ""}
        try:
            guests = check(given)
        except ValidationError as error:
            key = str(next(iter(error.errors()[0]["loc"]), "that"))
            if field := cls.model_fields.get(key):
                raise ValueError(f"{key}: {field.description}") from None
            raise ValueError(f"{key} is none of its keys, which are {', '.join(cls.model_fields)}.") from None
        if not (guests.places or guests.private_links):
            raise ValueError("say how many may join, as in {places: 60}, or set private_links: yes.")
        return guests
