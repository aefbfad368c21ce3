"""The shared store: a Redis hash for each table."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_config.errors import EmoLabelError

# Label Studio gives a webhook one second, so a silent Redis must be noticed sooner.
_TIMEOUT_SECONDS = 0.8
_KEYS_A_SCAN = 1000
_CLAIM = """
    local holder = redis.call('get', KEYS[1])
    if holder and holder ~= ARGV[1] then return 0 end
    if ARGV[2] == '0' then redis.call('del', KEYS[1])
    else redis.call('set', KEYS[1], ARGV[1], 'px', ARGV[2]) end
    return 1
"""


class RedisStore:
    def __init__(self, url: str) -> None:
        try:
            pool = redis.ConnectionPool.from_url(
                url,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                # One more try replaces a connection that a restart of Redis has closed.
                retry=Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
            )
        except ValueError:
            raise EmoLabelError("EMOLABEL_REDIS_URL is no Redis address. Write it like redis://host:6379/0.") from None
        self._redis: Any = redis.Redis(connection_pool=pool)

    def get(self, table: str, key: str) -> bytes | None:
        with _reachable():
            value: bytes | None = self._redis.hget(_name(table), key)
        return value

    def read(self, table: str) -> dict[str, bytes]:
        with _reachable():
            return {key.decode(): value for key, value in self._redis.hscan_iter(_name(table), count=_KEYS_A_SCAN)}

    def write(self, changes: Iterable[Change]) -> None:
        with _reachable(), self._redis.pipeline(transaction=True) as transaction:
            for table, key, value in changes:
                if value is None:
                    transaction.hdel(_name(table), key)
                else:
                    transaction.hset(_name(table), key, value)
            transaction.execute()

    def setdefault(self, table: str, key: str, value: bytes) -> bytes:
        with _reachable():
            self._redis.hsetnx(_name(table), key, value)
        return self.get(table, key) or value

    def claim(self, name: str, owner: str, seconds: float) -> bool:
        with _reachable():
            return bool(self._redis.eval(_CLAIM, 1, _name(f"lease:{name}"), owner, int(seconds * 1000)))

    def keeps_every_write(self) -> bool:
        """Whether Redis has its append-only file on. Without it, a restart loses the latest writes."""
        with _reachable():
            return bool(self._redis.info("persistence").get("aof_enabled", True))


def _name(table: str) -> str:
    return f"emolabel:{table}"


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        # Some of Redis's errors quote the command, and so a text.
        reason = error if isinstance(error, redis.ConnectionError) else type(error).__name__
        raise StoreUnavailableError(
            f"Redis is not available ({str(reason).rstrip('.')}). "
            "Check that it is running and that EMOLABEL_REDIS_URL is right."
        ) from None
