"""A guest who makes the requests that the page makes, and like it repeats each until it is answered."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import httpx
from selectolax.lexbor import LexborHTMLParser

type Choose = Callable[[str], dict[str, float] | None]
"""Gives the answer to a text, or None to skip it."""

_PAUSE_SECONDS = 0.2
_RETRY_SECONDS = 1
_PATIENCE_SECONDS = 180


@dataclass
class SimulatedGuest:
    http: httpx.Client
    address: str = ""
    page: LexborHTMLParser = field(default_factory=lambda: LexborHTMLParser(""))
    state: dict[str, Any] = field(default_factory=dict)
    """Empty on any page but the labelling screen."""
    answers: dict[str, dict[str, float] | None] = field(default_factory=dict)
    """By text, what the backend has acknowledged of the work."""

    def open(self, url: str, **form: str | None) -> httpx.Response:
        response = self.request("POST", url, data=form) if form else self.request("GET", url)
        self.address, self.page = str(response.url), LexborHTMLParser(response.text)
        screen = self.page.css_first("[data-state]")
        self.state = json.loads(screen.attributes["data-state"] or "") if screen else {}
        return response

    def press(self) -> httpx.Response:
        """The page's one button."""
        fields = {str(each.attributes["name"]): each.attributes["value"] for each in self.page.css("form input")}
        return self.open(self.address, **fields or {"go": ""})

    def send(self, action: str, **body: object) -> None:
        self.state = self.request("POST", f"{self.address}/{action}", json=body).raise_for_status().json()

    def answer(self, choose: Choose, seconds: float = 5) -> None:
        """Answer the text on screen."""
        task, is_work = self.state["tasks"][0], self.state["step"] == "work"
        self.send("answer", item=task["item"], answer=(answer := choose(task["text"])), seconds=seconds)
        if is_work and self.state["step"] != "away":
            self.answers[task["text"]] = answer

    def reach_a_text(self, wait: Callable[[], object] = lambda: time.sleep(_PAUSE_SECONDS)) -> bool:
        """Go through the pages of words, and wait to be dealt to. False at the end, or when turned away."""
        while not self.state.get("tasks"):
            if self.state.get("step") == "work" and not self.state["is_dry"]:
                wait()
                self.send("state")
            elif self.state.get("step", "work") != "work":
                self.open(self.address)
            elif self.page.css_first("form:not([action])"):
                self.press()
            else:
                return False
        return True

    @property
    def code(self) -> str:
        return code.text() if (code := self.page.css_first("#code")) else ""

    def request(self, method: str, url: str, **parts: Any) -> httpx.Response:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                response = self.http.request(method, url, follow_redirects=True, **parts)
                if not response.is_server_error and response.status_code != HTTPStatus.TOO_MANY_REQUESTS:
                    return response
            except httpx.TransportError:
                pass
            time.sleep(_RETRY_SECONDS)
        raise TimeoutError(f"{url} gave no answer in {_PATIENCE_SECONDS} seconds.")
