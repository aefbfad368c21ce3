"""Keeping two workers off one job, in a way that a killed worker cannot block."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from emolabel_backend.state.interface import Store, StoreUnavailableError

LEASE_SECONDS = 3.0


@contextmanager
def lease(store: Store, name: str) -> Iterator[bool]:
    """Yield whether the lease was free, and if so keep renewing it until the block ends."""
    owner = secrets.token_hex(8)
    if not store.claim(name, owner, LEASE_SECONDS):
        yield False
        return
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE_SECONDS / 4):
            with suppress(StoreUnavailableError):
                store.claim(name, owner, LEASE_SECONDS)

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield True
    finally:
        finished.set()
        renewer.join()
        store.claim(name, owner, 0)
