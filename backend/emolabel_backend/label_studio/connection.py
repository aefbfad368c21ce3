"""Authenticated requests to one Label Studio, with its failures put into plain sentences."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from http import HTTPStatus
from json import JSONDecodeError
from typing import TYPE_CHECKING, Any

import httpx
import orjson

from emolabel_backend.addresses import web_address
from emolabel_config.errors import EmoLabelError

if TYPE_CHECKING:
    from label_studio_sdk import LabelStudio

TIMEOUT = httpx.Timeout(600, connect=10)
RETRY_PAUSES = (0.5, 2.0)
_DETAIL_LENGTH = 300
# What follows the server's address in one that was copied from the browser.
_PAGE = re.compile(r"(?<!/)/(projects|user/account)([/?#].*)?$")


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
    """One server and one token, personal or legacy. The token goes to no other address."""

    def __init__(self, url: str, token: str) -> None:
        self.url = _PAGE.sub("", web_address(url, "LABEL_STUDIO_URL", "http://localhost:8080"))
        self._token = token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise EmoLabelError(
                "LABEL_STUDIO_API_KEY holds characters that no token has. "
                "Copy it again from Account & Settings in Label Studio."
            )
        # On a reused connection, Label Studio's own server waits 40 ms for an acknowledgement with each answer.
        # With TLS there is a proxy in front that does not, and a new connection costs a handshake.
        limits = httpx.Limits(max_keepalive_connections=None if self.url.startswith("https") else 0)
        self._http = httpx.Client(timeout=TIMEOUT, follow_redirects=False, limits=limits)

    @cached_property
    def client(self) -> LabelStudio:
        """The SDK's client. Call it inside `errors()`."""
        from label_studio_sdk import LabelStudio

        # The SDK would repeat any request after a 5xx, an import that was stored included.
        with self.errors():
            return LabelStudio(  # type: ignore[no-untyped-call]
                base_url=self.url, api_key=self._token, httpx_client=self._http, max_retries=0
            )

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn the failures of the SDK and of the network into `LabelStudioError`."""
        from label_studio_sdk.core.api_error import ApiError

        try:
            yield
        except ApiError as error:
            raise self._refusal(error.status_code or 0, error.body) from None
        except JSONDecodeError:
            raise self._not_label_studio() from None
        except httpx.RequestError as error:
            raise LabelStudioError(
                f"Label Studio at {self.url} did not answer ({error or type(error).__name__}). "
                "Check that it is running and that LABEL_STUDIO_URL is right."
            ) from None

    def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, str | int] | None = None,
        json: object = None,
    ) -> Any:
        """Call the API and return its JSON, without the cost of the SDK's models.

        A POST is sent once, since one that seems to fail may have been stored.
        """
        for pause in () if method == "POST" else RETRY_PAUSES:
            try:
                return self._send(method, path, params, json)
            except LabelStudioError as error:
                error.pause_or_raise(pause)
        return self._send(method, path, params, json)

    def _send(self, method: str, path: str, params: Mapping[str, str | int] | None, json: object) -> Any:
        content = None if json is None else orjson.dumps(json, option=orjson.OPT_SERIALIZE_NUMPY)
        with self.errors():
            # An access token can expire on the way, and a 401 has stored nothing.
            for renew in (False, True):
                headers = self.client.get_auth_headers(refresh=renew)
                response = self._http.request(
                    method,
                    self.url + path,
                    params=params,
                    content=content,
                    headers={**headers, "Content-Type": "application/json"},
                )
                if response.status_code != HTTPStatus.UNAUTHORIZED:
                    break
            is_json = "json" in response.headers.get("Content-Type", "")
            if not response.is_success:
                raise self._refusal(response.status_code, response.json() if is_json else None)
            return orjson.loads(response.content) if response.content else None

    def _refusal(self, status: int, body: object) -> LabelStudioError:
        detail, is_its_own = _detail(body), isinstance(body, dict) and "detail" in body
        if status == HTTPStatus.UNAUTHORIZED:
            return LabelStudioError(
                f"Label Studio at {self.url} did not accept the token ({detail}). Set "
                "LABEL_STUDIO_API_KEY to a Personal Access Token from Account & Settings.",
                status,
            )
        if status < HTTPStatus.BAD_REQUEST or (status == HTTPStatus.NOT_FOUND and not is_its_own):
            return self._not_label_studio()
        return LabelStudioError(f"Label Studio answered {status}: {detail}.", status)

    def _not_label_studio(self) -> LabelStudioError:
        return LabelStudioError(
            f"{self.url} did not answer as Label Studio's API does. Set LABEL_STUDIO_URL to the "
            "address of its start page, with https if it uses that.",
            HTTPStatus.MISDIRECTED_REQUEST,
        )


def _detail(body: object) -> str:
    if isinstance(body, dict):
        body = body.get("validation_errors") or body.get("detail") or body
    if isinstance(body, dict) and "non_field_errors" in body:
        body = " ".join(map(str, body["non_field_errors"]))
    elif isinstance(body, str) and body.lstrip().startswith("<"):
        body = None
    return " ".join(str(body or "no reason given").split())[:_DETAIL_LENGTH].rstrip(".")
