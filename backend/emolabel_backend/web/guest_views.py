"""Answering guests' requests."""

import re
import time
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from http import HTTPStatus

from flask import redirect, request
from werkzeug import Response

from emolabel_backend.backend import Backend
from emolabel_backend.studies.guests.door import Door, door_of
from emolabel_backend.studies.guests.links import guest_id, join_secret, own_path
from emolabel_backend.studies.guests.places import Arrival, check_room, is_among, join
from emolabel_backend.studies.guests.tables import new_secret
from emolabel_backend.studies.guests.visit import Given, Undone, Visit
from emolabel_backend.studies.leaderboard import leaderboard
from emolabel_backend.web.guard import RefusedError
from emolabel_backend.web.guest_page import NOT_VALID, notice_page, screen_page, standing_line, step_page

RATE_SECONDS = 10
REQUESTS_A_GUEST = 100
REQUESTS_A_JOIN_LINK = 500

_STANDINGS_SECONDS = 2
_COOKIE = "emolabel-guest"
_COOKIE_SECONDS = 90 * 24 * 3600


class GuestViews:
    def __init__(self, backend: Backend) -> None:
        self._store, self._directory = backend.store, backend.directory
        self._period, self._requests = 0.0, Counter[Hashable]()
        # One leaderboard serves a whole crowd for a moment.
        self._players = lru_cache(16)(lambda name, _: leaderboard(self._store, self._directory.current().groups[name]))

    def join(self, name: str, secret: str) -> Response | str:
        """Looking takes no place, since mail programs and chats open links too."""
        door = door_of(self._store, name)
        if not (door and door.guests.places and is_among(secret, [join_secret(self._store, name)])):
            raise RefusedError(HTTPStatus.NOT_FOUND, NOT_VALID)
        self._count_request(name, REQUESTS_A_JOIN_LINK)
        arrival, (own_id, _, remembered) = Arrival.of(request.args), request.cookies.get(_COOKIE, "").partition("/")
        # On a shared computer, the cookie may be another worker's.
        is_own = not arrival.worker or own_id == guest_id(self._store, name, arrival.worker)
        known = Visit.of(door, own_id, remembered) if is_own else None
        if known and arrival.submission in ("", known.guest.submission):
            return redirect(own_path(name, own_id, remembered), HTTPStatus.SEE_OTHER)
        if request.method != "POST":
            return _consent_page(door, arrival)
        if not re.fullmatch("[0-9a-f]{32}", fresh := request.form.get("secret", "")):
            raise RefusedError(HTTPStatus.BAD_REQUEST, "Open the link again, and agree to take part.")
        return _remembering(door, arrival, *join(door, arrival, fresh, remembered))

    def page(self, name: str, own_id: str, secret: str) -> Response | str:
        visit, address = self._visit(name, own_id, secret), own_path(name, own_id, secret)
        if request.method == "POST":
            visit.go_on()
            return redirect(address, HTTPStatus.SEE_OTHER)
        state, settings = visit.state(), visit.door.study.settings
        if state.step not in ("qualifying", "work"):
            return step_page(visit, state.step)
        return screen_page(settings.asked, settings.name, settings.instructions, state.model_dump(), address)

    def act(self, name: str, own_id: str, secret: str, action: str) -> Response:
        visit, feedback = self._visit(name, own_id, secret), None
        if action == "answer":
            feedback = visit.answer(Given.model_validate_json(request.get_data()))
        elif action == "undo":
            visit.undo(Undone.model_validate_json(request.get_data()).item)
        state = visit.state().model_copy(update={"feedback": feedback})
        return Response(state.model_dump_json(), mimetype="application/json")

    def standing(self, name: str, own_id: str, secret: str) -> Response:
        visit = self._visit(name, own_id, secret)
        players = self._players(name, time.monotonic() // _STANDINGS_SECONDS) if visit.is_owner else []
        return Response(standing_line(visit, players), mimetype="text/plain")

    def _visit(self, name: str, own_id: str, secret: str) -> Visit:
        door = door_of(self._store, name)
        if not (door and (visit := Visit.of(door, own_id, secret))):
            raise RefusedError(HTTPStatus.NOT_FOUND, NOT_VALID)
        self._count_request((own_id, secret), REQUESTS_A_GUEST)
        return visit

    def _count_request(self, link: Hashable, most: int) -> None:
        if (period := time.monotonic() // RATE_SECONDS) != self._period:
            self._period, self._requests = period, Counter()
        self._requests[link] += 1
        if self._requests[link] > most:
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, f"Too many requests. Try again in {RATE_SECONDS} seconds.")


def _consent_page(door: Door, arrival: Arrival) -> str:
    """It does not tell whether a worker has joined, so only a volunteer can be turned away this early."""
    settings, words = door.study.settings, door.question.words
    consent = door.guests.consent
    if arrival.is_preview:
        guidelines = door.question.guidelines(own_words=settings.instructions, on_page=True)
        return notice_page(settings.name, message=consent, guidelines=guidelines)
    if not arrival.worker:
        check_room(door)
    return notice_page(settings.name, message=consent, button=words.agree, fields={"secret": new_secret()})


def _remembering(door: Door, arrival: Arrival, own_id: str, secret: str) -> Response:
    name, is_secure = door.tables.name, (door.guests.url or door.study.settings.backend or "").startswith("https:")
    is_framed = is_secure and bool(arrival.submit_to)
    response = redirect(own_path(name, own_id, secret), HTTPStatus.SEE_OTHER)
    response.set_cookie(
        _COOKIE,
        f"{own_id}/{secret}",
        max_age=_COOKIE_SECONDS,
        path=f"/guest/{name}/join",
        secure=is_secure,
        httponly=True,
        samesite="None" if is_framed else "Lax",
        partitioned=is_framed,
    )
    return response
