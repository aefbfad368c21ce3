"""The user's cache folder, and the vectors that are kept there under a digest of their text."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from itertools import batched
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from emolabel_config.errors import EmoLabelError

is_keeping = ContextVar("is_keeping", default=False)
"""Whether the small encoders keep their vectors on disk too. A server must not: it has to be able to forget a text."""


def cache_folder() -> Path:
    """Where downloads and slow results are kept. It can be deleted at any time."""
    return Path(os.environ.get("EMOLABEL_CACHE_DIR") or user_cache_path("emolabel"))


@contextmanager
def keeping_vectors() -> Iterator[None]:
    """What is encoded within this is not encoded again by a later run."""
    with is_keeping.set(True):
        yield


def kept_vectors(
    file: str, kind: str, texts: Sequence[str], compute: Callable[[list[str]], NDArray[np.float32]], at_once: int
) -> list[bytes]:
    """Each text's vector in half precision, from the cache or else computed and kept.

    Args:
        file: The cache's name.
        kind: What tells these vectors from others of the same texts.
        texts: The texts.
        compute: Gives the vectors of one or more texts.
        at_once: How many to compute before keeping them, which is the most that an interruption can lose.
    """
    keys = {text: hashlib.blake2b(f"{kind}\n{text}".encode(), digest_size=16).digest() for text in texts}
    path, found = cache_folder() / f"{file}.sqlite3", dict[bytes, bytes]()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as kept:
            kept.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            for some in batched(keys.values(), 500):
                found.update(kept.execute(f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(some))})", some))
            for batch in batched(sorted((text for text, key in keys.items() if key not in found), key=len), at_once):
                vectors = map(bytes, compute(list(batch)).astype(np.float16))
                new = {keys[text]: vector for text, vector in zip(batch, vectors, strict=True)}
                with kept:
                    kept.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
                found |= new
    except (OSError, sqlite3.Error) as error:
        raise EmoLabelError(
            f"Cannot keep vectors in {path} ({error}). Delete that file, or name another folder in EMOLABEL_CACHE_DIR."
        ) from error
    return [found[keys[text]] for text in texts]


def as_vectors(halves: Sequence[bytes], width: int) -> NDArray[np.float32]:
    """A row of this `width` for each of the `halves`, which are vectors as `kept_vectors` gives them."""
    return np.frombuffer(b"".join(halves), np.float16).reshape(len(halves), width).astype(np.float32)
