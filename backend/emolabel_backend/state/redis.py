"""The shared store: a Redis hash for each table."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from emolabel_backend.logs import logger
from emolabel_backend.state.interface import Change, Store, StoreUnavailableError
from emolabel_config.errors import EmoLabelError

LOCK_SECONDS = 5.0
"""How long a lock outlives its holder."""

# Label Studio gives a webhook one second, so a silent Redis must be noticed sooner.
_TIMEOUT_SECONDS = 0.8
_KEYS_A_REQUEST = 1000
_POLL_SECONDS = 0.05
_REWRITING = ("rdb_bgsave_in_progress", "aof_rewrite_in_progress", "aof_rewrite_scheduled")


class RedisStore(Store):
    def __init__(self, url: str) -> None:
        try:
            self._redis: Any = redis.Redis.from_url(
                url,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                # One more try replaces a connection that a restart of Redis has closed.
                retry=Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
            )
        except ValueError:
            raise EmoLabelError("EMOLABEL_REDIS_URL is no Redis address. Write it like redis://host:6379/0.") from None

    def get_many(self, table: str, keys: Iterable[str]) -> dict[str, bytes]:
        found: dict[str, bytes | None] = {}
        with _errors():
            for part in batched(keys, _KEYS_A_REQUEST):
                found.update(zip(part, self._redis.hmget(_name(table), part), strict=True))
        return {key: value for key, value in found.items() if value is not None}

    def read(self, table: str) -> dict[str, bytes]:
        with _errors():
            return {key.decode(): value for key, value in self._redis.hscan_iter(_name(table), count=_KEYS_A_REQUEST)}

    def keys(self, table: str) -> set[str]:
        with _errors():
            return {key.decode() for key in self._redis.hkeys(_name(table))}

    def count(self, table: str) -> int:
        with _errors():
            return int(self._redis.hlen(_name(table)))

    @contextmanager
    def lock(self, name: str, wait: bool = False) -> Iterator[bool]:
        lock = self._redis.lock(_name(f"lease:{name}"), timeout=LOCK_SECONDS, thread_local=False)
        with _errors():
            is_held = lock.acquire(blocking=wait)
        if not is_held:
            yield False
            return
        finished = threading.Event()

        def keep() -> None:
            while not finished.wait(LOCK_SECONDS / 5):
                with suppress(redis.RedisError):
                    try:
                        lock.reacquire()
                    except redis.exceptions.LockError:  # It ran out while Redis was away.
                        lock.acquire(blocking=False)
            with suppress(redis.RedisError):
                lock.release()

        keeper = threading.Thread(target=keep, daemon=True)
        keeper.start()
        try:
            yield True
        finally:
            finished.set()
            keeper.join()

    def erase_traces(self) -> None:
        with _errors():
            persistence = self._when_idle()
            if persistence.get("aof_enabled"):
                self._rewrite("BGREWRITEAOF", "aof_last_bgrewrite_status")
            if persistence.get("rdb_saves") or self._takes_snapshots():
                self._rewrite("BGSAVE", "rdb_last_bgsave_status")

    def close(self) -> None:
        self._redis.close()

    def keeps_every_write(self) -> bool:
        """Whether Redis has its append-only file on. Without it, a restart loses the latest writes."""
        with _errors():
            return bool(self._redis.info("persistence").get("aof_enabled", True))

    def _write(self, changes: list[Change]) -> None:
        with _errors(), self._redis.pipeline(transaction=True) as transaction:
            for table, key, value, whole_table in changes:
                if whole_table:
                    transaction.unlink(_name(table))
                elif value is None:
                    transaction.hdel(_name(table), key)
                else:
                    transaction.hset(_name(table), key, value)
            transaction.execute()

    def _insert(self, table: str, key: str, value: bytes) -> None:
        with _errors():
            self._redis.hsetnx(_name(table), key, value)

    def _takes_snapshots(self) -> bool:
        try:
            return bool(self._redis.config_get("save").get("save"))
        except redis.ResponseError:  # A managed Redis does not tell.
            return True

    def _rewrite(self, command: str, outcome: str) -> None:
        while True:
            try:
                self._redis.execute_command(command)
                break
            except redis.ResponseError as refusal:
                if "in progress" not in str(refusal):
                    logger.warning(
                        "Redis refuses %s, so deleted texts stay in its files until it rewrites them itself. "
                        "Allow that command, or have its operator run it.",
                        command,
                    )
                    return
                self._when_idle()
        if self._when_idle().get(outcome) == "err":
            raise StoreUnavailableError("Redis could not rewrite its files. Check that its disk has room.")

    def _when_idle(self) -> dict[str, Any]:
        """Redis's report on its files, once it is rewriting none."""
        while True:
            persistence: dict[str, Any] = self._redis.info("persistence")
            if not any(map(persistence.get, _REWRITING)):
                return persistence
            time.sleep(_POLL_SECONDS)


def _name(table: str) -> str:
    return f"emolabel:{table}"


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except redis.ResponseError as error:
        # Its message can quote the command, and so a text.
        raise StoreUnavailableError(
            f"Redis refused a command ({type(error).__name__}). Check its log, and that its memory and disk have room."
        ) from None
    except redis.RedisError as error:
        reason = error if isinstance(error, redis.ConnectionError) else type(error).__name__
        raise StoreUnavailableError(
            f"Redis is not available ({str(reason).rstrip('.')}). "
            "Check that it is running and that EMOLABEL_REDIS_URL is right."
        ) from None
