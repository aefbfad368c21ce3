"""Choosing the store, and checking that this version of EmoLabel can read it."""

from emolabel_backend.logs import logger
from emolabel_backend.settings import Settings
from emolabel_backend.state.interface import Store
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_config.errors import EmoLabelError

FORMAT_VERSION = 1


def open_store(settings: Settings) -> Store:
    store = _redis_store(settings.redis_url) if settings.redis_url else SqliteStore(settings.data_dir)
    found = int(store.setdefault("meta", "format", str(FORMAT_VERSION).encode()))
    if found > FORMAT_VERSION:
        raise EmoLabelError(
            f"The backend's state was written by a newer EmoLabel (format {found}, and this one reads "
            f"{FORMAT_VERSION}). Upgrade EmoLabel."
        )
    return store


def _redis_store(url: str) -> Store:
    from emolabel_backend.state.redis import RedisStore

    store = RedisStore(url)
    if not store.keeps_every_write():
        logger.warning("Redis loses annotations when it restarts. Run it with --appendonly yes --appendfsync always.")
    return store
