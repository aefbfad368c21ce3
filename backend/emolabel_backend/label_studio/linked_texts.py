"""Texts that tasks give by address, in a config with `valueType="url"`."""

import os
from contextlib import suppress
from functools import cache

from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.mirror import Mirror
from emolabel_backend.state.interface import Change, Store, StoreUnavailableError, Table
from emolabel_config.errors import EmoLabelError
from emolabel_config.text_source import Fetch

NEEDS_TOKEN = (
    "Its tasks give their texts by address, so it gets no suggestions until the backend has LABEL_STUDIO_URL and "
    "LABEL_STUDIO_API_KEY to fetch them with."
)
FETCH_PROBLEMS = Table("fetch-problems", str)
"""By project: why a text could not be fetched, until one can."""


@cache
def own_gateway() -> Gateway | None:
    """The Label Studio that the backend was given a token for, if any."""
    has_token = os.environ.get("LABEL_STUDIO_URL") and os.environ.get("LABEL_STUDIO_API_KEY")
    return Gateway.from_environment() if has_token else None


def fetcher(store: Store, uid: str) -> Fetch:
    """Fetches each of a project's texts once. The copy also keeps a text's shortlist the same under one version."""
    table = Mirror(uid).linked_texts

    def fetch(address: str) -> str | None:
        key, text = address.encode(errors="replace").decode(), None
        with suppress(StoreUnavailableError):
            if (kept := store.get(table, key)) is not None:
                return kept.decode()
        if gateway := own_gateway():
            try:
                text = gateway.stored_text(key)
                changes = [Change(table, key, text.encode()), FETCH_PROBLEMS.drop(uid)]
            except EmoLabelError as error:
                changes = [FETCH_PROBLEMS.put(uid, f"A task's text could not be fetched. {error}")]
            with suppress(StoreUnavailableError):
                store.write(changes)
        return text

    return fetch
