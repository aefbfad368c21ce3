"""Making an account and its token through Label Studio's own forms, as its API cannot."""

from dataclasses import dataclass, field
from json import JSONDecodeError

import httpx

from emolabel_backend.addresses import HttpClient
from emolabel_config.errors import EmoLabelError


@dataclass(frozen=True)
class Account:
    email: str
    password: str = field(repr=False)
    token: str = field(repr=False)


def open_account(url: str, email: str, password: str) -> Account:
    """Log in, or else sign up, and make a personal token in place of any earlier one.

    Args:
        url: Label Studio's address.
        email: The account's address.
        password: Its password, or the one that a new account gets.
    """
    try:
        with HttpClient(url, timeout=60) as session:
            if not any(_submit(session, form, email, password) for form in ("/user/login/", "/user/signup/")):
                raise EmoLabelError(f"Label Studio at {url} let {email} neither log in nor sign up.")
            session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
            # A token is shown once, and an account can have only one.
            for old in session.get("/api/token/").raise_for_status().json():
                session.post("/api/token/blacklist/", json={"refresh": old["token"]}).raise_for_status()
            return Account(email, password, session.post("/api/token/").raise_for_status().json()["token"])
    except (httpx.HTTPError, JSONDecodeError, KeyError, TypeError) as error:
        raise EmoLabelError(f"{url} did not answer as Label Studio does. Check that it is running there.") from error


def _submit(session: httpx.Client, form: str, email: str, password: str) -> bool:
    session.get(form)
    fields = {"email": email, "password": password, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
    return session.post(form, data=fields).is_redirect
