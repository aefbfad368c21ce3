# STUB
from contextlib import AbstractContextManager

from emolabel_backend.state.interface import Store


def lease(store: Store, name: str) -> AbstractContextManager[bool]:
    return store.lock(name)
