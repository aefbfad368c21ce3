"""How commands reach a running backend, with the password from BASIC_AUTH_USER and BASIC_AUTH_PASS."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from http import HTTPStatus

import httpx
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from emolabel_backend.addresses import HttpClient, backend_address
from emolabel_backend.models.history import ModelStatus
from emolabel_backend.settings import credentials_from_environment
from emolabel_backend.state.interface import Change, Store, StoreUnavailableError
from emolabel_backend.state.opening import FORMAT_VERSION

_TIMEOUT = httpx.Timeout(120, connect=5)
_AS_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class Pin(BaseModel):
    version: int | None
    """The number of the version to serve from now on, or None to follow the newest again."""


class StoreCall(BaseModel):
    """A request to the backend's store, or its reply."""

    model_config = _AS_BASE64

    table: str = ""
    keys: list[str] = []
    values: dict[str, bytes] = {}
    count: int = 0
    changes: list[Change] = []


def study_lock(name: str) -> str:
    """The backend's lock on the study of this name, whether a command holds it or a job."""
    return f"command:{name}"


def shared_lock(store: Store, name: str) -> AbstractContextManager[bool]:
    """Wait for a lock that the backend's own threads take as well as commands."""
    return store.lock(name if isinstance(store, BackendClient) else study_lock(name), wait=True)


class BackendClient(Store):
    """A running backend. As a store, it gives the Study service the studies that the backend owns.

    The service itself runs in the command, so the command's token for Label Studio never leaves its machine.
    """

    def __init__(self, url: str) -> None:
        self.url = backend_address(url)
        headers = {"Content-Type": "application/json"}
        self._http = HttpClient(self.url, auth=credentials_from_environment(), timeout=_TIMEOUT, headers=headers)

    def models(self) -> list[ModelStatus]:
        """The model of every project and study that the backend knows."""
        return self._call("GET", "models", list[ModelStatus])

    def model(self, group: str) -> ModelStatus:
        return self._call("GET", f"models/{group}", ModelStatus)

    def pin(self, group: str, version: int | None) -> ModelStatus:
        return self._call("PUT", f"models/{group}/pin", ModelStatus, Pin(version=version))

    def forget(self, group: str) -> None:
        """Remove all that the backend keeps of a project or a study."""
        self._call("DELETE", f"models/{group}", dict[str, str])

    def get_many(self, table: str, keys: Iterable[str]) -> dict[str, bytes]:
        return self._store("get", StoreCall(table=table, keys=list(keys))).values

    def read(self, table: str) -> dict[str, bytes]:
        return self._store("read", StoreCall(table=table)).values

    def keys(self, table: str) -> set[str]:
        return set(self._store("keys", StoreCall(table=table)).keys)

    def count(self, table: str) -> int:
        return self._store("count", StoreCall(table=table)).count

    @contextmanager
    def lock(self, name: str, wait: bool = False) -> Iterator[bool]:
        """The backend holds the lock for as long as this request stays open, so it dies with the command."""
        body = StoreCall(table=name).model_dump_json()
        request = self._http.build_request("POST", f"api/store/{FORMAT_VERSION}/lock", content=body)
        response = self._send(request, stream=True)
        try:
            with self._errors():
                beats = response.iter_bytes()
                while not (is_held := b"1" in next(beats)) and wait:
                    pass
            yield is_held
        finally:
            response.close()

    def erase_traces(self) -> None:
        """The backend does that by itself."""

    def close(self) -> None:
        self._http.close()

    def _write(self, changes: list[Change]) -> None:
        self._store("write", StoreCall(changes=changes))

    def _insert(self, table: str, key: str, value: bytes) -> None:
        self._store("insert", StoreCall(table=table, values={key: value}))

    def _store(self, operation: str, call: StoreCall) -> StoreCall:
        return self._call("POST", f"store/{FORMAT_VERSION}/{operation}", StoreCall, call)

    def _call[Reply](self, method: str, path: str, reply: type[Reply], body: BaseModel | None = None) -> Reply:
        content = body.model_dump_json() if body else None
        response = self._send(self._http.build_request(method, f"api/{path}", content=content))
        with self._errors():
            return TypeAdapter(reply).validate_json(response.content)

    def _send(self, request: httpx.Request, stream: bool = False) -> httpx.Response:
        with self._errors():
            response = self._http.send(request, stream=stream)
            if response.is_success:
                return response
            said = _Refusal.model_validate_json(response.read()).error
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            said = (
                f"The backend at {self.url} wants its password. "
                "Set BASIC_AUTH_USER and BASIC_AUTH_PASS to the values that it was started with."
            )
        elif response.status_code == HTTPStatus.NOT_FOUND and "/api/store/" in request.url.path:
            said = f"The backend at {self.url} runs another release of EmoLabel. Upgrade the older of the two."
        raise StoreUnavailableError(said)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as error:
            raise StoreUnavailableError(
                f"The backend at {self.url} did not answer ({str(error) or type(error).__name__}). "
                "Check the address, and start it with emolabel serve."
            ) from None
        except ValidationError, StopIteration:
            raise StoreUnavailableError(
                f"{self.url} did not answer as an EmoLabel backend does. Give the address that emolabel serve prints."
            ) from None


class _Refusal(BaseModel):
    error: str
