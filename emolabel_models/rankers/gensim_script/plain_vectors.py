# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["gensim>=4.4,<5"]
# ///
"""Read, download or train word vectors with gensim, which has no build for EmoLabel's own Python.

uv runs this in an environment of its own, so it imports nothing of EmoLabel's. A JSON request comes on standard
input: a `job` and its arguments. The words and vectors go to standard output as an .npz, or the reason for a failure.
"""

import io
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

# Small corpora need many passes and large ones few: aim to see about this many words in all.
WORDS_TO_SEE = 3_000_000


def word2vec(path: str, limit: int, binary: bool = True) -> Any:
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path, binary=binary, limit=limit, unicode_errors="replace")


def fasttext(path: str, limit: int) -> Any:
    from gensim.models.fasttext import load_facebook_vectors

    return load_facebook_vectors(path)


def download(name: str, limit: int) -> Any:
    from gensim import downloader

    path = Path(downloader.BASE_DIR, name, f"{name}.gz")
    if not path.is_file():
        # Without return_path, gensim would run a loader script that it has just downloaded.
        path = downloader.load(name, return_path=True)
    return word2vec(str(path), limit, binary=name.startswith("word2vec"))


def train(sentences: list[list[str]], limit: int) -> Any:
    from gensim.models import Word2Vec

    model = Word2Vec(sg=1, min_count=2, max_final_vocab=limit, workers=1)  # One worker is repeatable.
    model.build_vocab(sentences)
    if not len(model.wv):
        raise ValueError("no word occurs twice")
    epochs = int(np.clip(WORDS_TO_SEE / model.corpus_total_words, 3, 50))
    model.train(sentences, total_examples=len(sentences), epochs=epochs)
    return model.wv


JOBS: dict[str, Callable[..., Any]] = {job.__name__: job for job in (word2vec, fasttext, download, train)}


def main() -> None:
    request = json.load(sys.stdin)
    job = JOBS[request.pop("job")]
    try:
        with redirect_stdout(sys.stderr):  # The downloader prints its progress.
            found = job(**request)
    except Exception as error:  # gensim raises a bare Exception for a bad checksum.
        sys.stdout.buffer.write(f"{error} ".encode())
        sys.exit(1)
    words = [word for word in found.index_to_key[: request["limit"]] if word is not None]
    packed = io.BytesIO()
    np.savez(packed, words=np.frombuffer(json.dumps(words).encode(), np.uint8), vectors=found.vectors[: len(words)])
    sys.stdout.buffer.write(packed.getbuffer())


if __name__ == "__main__":
    main()
