"""Choosing the store, and bringing what an earlier release stored up to date."""

from emolabel_backend.logs import logger
from emolabel_backend.settings import Settings
from emolabel_backend.state.interface import Change, Store, drop_table
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_config.errors import EmoLabelError

FORMAT_VERSION = 2
META = "meta"


def open_store(settings: Settings) -> Store:
    """The backend's store: Redis where the settings name one, and otherwise SQLite in the data folder."""
    store = _redis_store(settings.redis_url) if settings.redis_url else SqliteStore(settings.data_dir)
    if stored_format(store, "The backend's state") == 1:
        with store.lock("migration", wait=True):
            if store.get(META, "format") == b"1":
                store.write(_from_format_1(store))
                store.erase_traces()
    return store


def stored_format(store: Store, what: str) -> int:
    """The store's format, which for a new one is today's. A later one is refused, calling it `what`."""
    found = int(store.setdefault(META, "format", str(FORMAT_VERSION).encode()))
    if found > FORMAT_VERSION:
        raise EmoLabelError(
            f"{what} was written by a newer EmoLabel (format {found}, and this one reads {FORMAT_VERSION}). "
            "Upgrade EmoLabel."
        )
    return found


def _redis_store(url: str) -> Store:
    from emolabel_backend.state.redis import RedisStore

    store = RedisStore(url)
    if not store.keeps_every_write():
        logger.warning("Redis loses annotations when it restarts. Run it with --appendonly yes --appendfsync always.")
    return store


def _from_format_1(store: Store) -> list[Change]:
    import orjson

    changes = [Change(META, "format", b"2"), Change(META, "secret", None), drop_table("catch-ups")]
    projects = {*store.keys("configs"), *store.keys("project-details")}
    for uid in projects:
        for key in store.keys(f"annotations:{uid}"):
            if key.startswith("deleted/"):
                changes += Change(f"annotations:{uid}", key, None), Change(f"deleted:{uid}", key[8:], b"")
    # One secret stood behind every link. Now each study has its own, which goes with it into its folder.
    if secret := store.get(META, "secret"):
        changes += [Change("secrets", name, secret) for name in (*projects, *store.keys("studies"))]
    # A study's sample of texts was kept apart from its tasks, and so outlived them.
    for name, stored in store.read("study-labels").items():
        labels = {key: value for key, value in orjson.loads(stored).items() if key != "texts"}
        changes.append(Change("study-labels", name, orjson.dumps(labels)))
    return changes + [Change("learned", *each) for each in store.read("trained-on").items()]
