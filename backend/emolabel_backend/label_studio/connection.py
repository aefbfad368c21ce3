"""Authenticated requests to one Label Studio, with its failures put into plain sentences.

`Connection.call` runs a method of the SDK's client. `Connection.request` is for what the SDK lacks or does slowly.
"""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import httpx
import orjson
from pydantic import TypeAdapter

from emolabel_backend.addresses import HttpClient, web_address
from emolabel_config.errors import EmoLabelError

if TYPE_CHECKING:
    from label_studio_sdk import LabelStudio

TIMEOUT = httpx.Timeout(600, connect=10)
RETRY_PAUSES = (0.5, 2.0)
_DETAIL_LENGTH = 300
_OWN_STORAGE = ("/data/upload/", "/data/local-files/", "/storage-data/uploaded/")
_LONGEST_TEXT = 1_000_000
# What follows the server's address in one that was copied from the browser. The server itself may be under /projects/.
_PAGE = re.compile(
    r"((?<!/)/(projects(/\d+(/(data|settings|dashboard|members)(/[^?#]*)?)?)?|user/(account|login)(/[^?#]*)?))?"
    r"/?([?#].*)?$"
)
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class LabelStudioError(EmoLabelError):
    """Label Studio refused a request, or did not answer it (`status` is then None)."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        """Whether the same request could succeed a little later."""
        return (
            self.status is None
            or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR
            or self.status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
        )

    def pause_or_raise(self, seconds: float) -> None:
        """Wait before another try, or raise this error if trying again cannot help."""
        if not self.may_pass:
            raise self
        time.sleep(seconds)


class Connection:
    """One server and one token, which goes to no other address. Every failure is a `LabelStudioError`.

    Args:
        url: The address of Label Studio's start page, or of any project.
        token: A personal access token, or a legacy one.
    """

    def __init__(self, url: str, token: str) -> None:
        self.url = _PAGE.sub("", web_address(url, "LABEL_STUDIO_URL", "http://127.0.0.1:8080"))
        self._token = token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise EmoLabelError(
                "LABEL_STUDIO_API_KEY holds characters that no token has. "
                "Copy it again from Account & Settings in Label Studio."
            )
        self._http = _CheckedClient(self.url, lambda: self.client.get_auth_headers(refresh=True))

    @cached_property
    def client(self) -> LabelStudio:
        """The SDK's client. Pass its methods to `call`."""
        from label_studio_sdk import LabelStudio
        from label_studio_sdk.core.api_error import ApiError

        try:
            return LabelStudio(  # type: ignore[no-untyped-call]
                base_url=self.url, api_key=self._token, httpx_client=self._http, max_retries=0
            )
        except ApiError as expired:
            raise _refusal(self.url, HTTPStatus.UNAUTHORIZED, expired.body) from None

    def call[Reply, **Own](
        self,
        kind: type[Reply],
        method: Callable[Own, object],
        /,
        *args: Own.args,
        **kwargs: Own.kwargs,
    ) -> Reply:
        """Make a request, and check that its reply has the expected shape, which the SDK does not.

        Args:
            kind: The type of the reply.
            method: A method of `client`, or `request`.
            args: Passed to the method, as are `kwargs`.
        """
        from label_studio_sdk.core.api_error import ApiError
        from label_studio_sdk.core.parse_error import ParsingError

        try:
            reply = method(*args, **kwargs)
            if not isinstance(reply, dict):
                reply = _adapter(Any).dump_python(reply, warnings=False)
            checked: Reply = _adapter(kind).validate_python(reply)
        except EmoLabelError:
            raise
        except (ApiError, ParsingError, ValueError, TypeError, AttributeError) as error:
            raise _not_label_studio(self.url) from error
        return checked

    def request(
        self, method: str, path: str, *, params: Mapping[str, str | int] | None = None, json: object = None
    ) -> Any:
        """Call the API without the SDK's models, and return its JSON.

        Args:
            method: Such as "GET".
            path: Such as "/api/tasks/".
            params: The query.
            json: The body.
        """
        try:
            content = None if json is None else orjson.dumps(json, option=orjson.OPT_SERIALIZE_NUMPY)
        except orjson.JSONEncodeError as error:
            raise EmoLabelError(f"A value cannot be sent to Label Studio ({error}). Correct it in your file.") from None
        headers = self.call(dict[str, str], self.client.get_auth_headers) | {"Content-Type": "application/json"}
        return self._json(self._http.request(method, path, params=params, content=content, headers=headers))

    def stored_text(self, address: str) -> str:
        """A text file in Label Studio's own storage. A task could name any address, so no other is ever fetched.

        Args:
            address: As a task gives it, with or without the server's own.
        """
        path = address.strip().removeprefix(self.url)
        if not path.startswith(_OWN_STORAGE) or ".." in unquote(path).split("/") or not path.isprintable():
            raise EmoLabelError(
                f"Only files that {self.url} stores itself are read, such as /data/upload/… or /data/local-files/…. "
                "Import the texts themselves."
            )
        headers = self.call(dict[str, str], self.client.get_auth_headers)
        with self._http.stream("GET", path, headers=headers) as response, suppress(httpx.RequestError):
            return next(response.iter_text(_LONGEST_TEXT), "")
        raise LabelStudioError(f"Label Studio at {self.url} broke off its answer.")

    def release(self) -> str:
        """Label Studio's version. The SDK would send the token, and a wrong one would look like a wrong address."""
        match self._json(self._http.get("/api/version/", timeout=TIMEOUT.connect)):
            case {"release": str(release)}:
                return release
        raise _not_label_studio(self.url)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return None if response.status_code == HTTPStatus.NO_CONTENT else orjson.loads(response.content)
        except orjson.JSONDecodeError:
            raise _not_label_studio(self.url) from None


class _CheckedClient(HttpClient):
    """Carries the SDK's requests and ours. It tries again where that is safe, and raises unless one succeeds."""

    def __init__(self, url: str, renew_token: Callable[[], dict[str, str]]) -> None:
        # On a reused connection, Label Studio's own server waits 40 ms for an acknowledgement with each answer.
        # With TLS there is a proxy in front that does not, and a new connection costs a handshake.
        limits = httpx.Limits(max_keepalive_connections=None if url.startswith("https") else 0)
        super().__init__(url, timeout=TIMEOUT, follow_redirects=False, limits=limits)
        self._url, self._renew_token = url, renew_token

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        # A POST that seems to fail may have been stored, so it is sent once. Asking for a token stores nothing.
        is_repeatable = request.method != "POST" or request.url.path.endswith("/token/refresh/")
        for pause in RETRY_PAUSES if is_repeatable else ():
            try:
                return self._send_once(request, options)
            except LabelStudioError as error:
                error.pause_or_raise(pause)
        return self._send_once(request, options)

    def _send_once(self, request: httpx.Request, options: dict[str, Any]) -> httpx.Response:
        try:
            response = super().send(request, **options)
            # An access token can expire on the way, and a 401 has stored nothing.
            if response.status_code == HTTPStatus.UNAUTHORIZED and "Authorization" in request.headers:
                request.headers.update(self._renew_token())
                response = super().send(request, **options)
        except httpx.RequestError as error:
            raise LabelStudioError(
                f"Label Studio at {self._url} did not answer ({str(error) or type(error).__name__}). "
                "Check that it is running and that LABEL_STUDIO_URL is right."
            ) from None
        if response.is_success:
            return response
        try:
            body = orjson.loads(response.read())
        except ValueError:
            body = None
        raise _refusal(self._url, response.status_code, body)


def _refusal(url: str, status: int, body: object) -> LabelStudioError:
    is_its_own = isinstance(body, dict) and "detail" in body
    if status == HTTPStatus.UNAUTHORIZED:
        return LabelStudioError(
            f"Label Studio at {url} did not accept the token ({reason_in(body)}). Set "
            "LABEL_STUDIO_API_KEY to a Personal Access Token from Account & Settings.",
            status,
        )
    if status < HTTPStatus.BAD_REQUEST or (status == HTTPStatus.NOT_FOUND and not is_its_own):
        return _not_label_studio(url)
    return LabelStudioError(f"Label Studio answered {status}: {reason_in(body)}.", status)


def _not_label_studio(url: str) -> LabelStudioError:
    return LabelStudioError(
        f"{url} did not answer as Label Studio's API does. Set LABEL_STUDIO_URL to the "
        "address of its start page, with https if it uses that.",
        HTTPStatus.MISDIRECTED_REQUEST,
    )


def reason_in(body: object) -> str:
    """What Label Studio says of a failure, as one short line."""
    if isinstance(body, dict):
        body = body.get("validation_errors") or body.get("detail") or body
    match body:
        case {"non_field_errors": list(errors)}:
            body = " ".join(map(str, errors))
    return " ".join(str(body or "no reason given").split())[:_DETAIL_LENGTH].rstrip(".")
