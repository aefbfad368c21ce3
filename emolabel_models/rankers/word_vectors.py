"""Word vectors for Pre-WE: from a file, from gensim's downloads, or trained on the user's own texts.

Text files are read here. All else is done by gensim, in a process of its own. Nothing is unpickled.
"""

import csv
import gzip
import hashlib
import io
import json
import re
import struct
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
from uv import find_uv_bin

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders.cache import cache_folder
from emolabel_models.files import replacing
from emolabel_models.lexicons.lexicon import word_key
from emolabel_models.lexicons.words import lemmas_of
from emolabel_models.rankers.examples import Floats

type WordVectors = tuple[list[str], Floats]

OWN_TEXTS = "corpus"
# Published sets list their words by frequency, and the rest hardly ever occur.
MAX_WORDS = 200_000
GENSIM_SCRIPT = Path(__file__).with_name("gensim_script") / "plain_vectors.py"
CACHE = cache_folder() / "vectors"

_FEWEST_TEXTS = 100
_DOWNLOADABLE = re.compile(r"(glove|word2vec|fasttext)(-[a-z0-9]+)+")
_HEAD_BYTES = 200_000
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_BINARY_WORD2VEC = re.compile(rb"\d+ \d+ *\r?\n[^\x00-\x08]*[\x00-\x08]")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")


def load_vectors(source: str | Path, texts: list[str]) -> WordVectors:
    """Up to `MAX_WORDS` distinct words, spelt as lexicons spell them, and a vector for each.

    Args:
        source: A GloVe, word2vec, fastText or CSV file, gzipped or not; one of gensim's sets; or "corpus".
        texts: What "corpus" trains on.
    """
    if source == OWN_TEXTS:
        words, vectors = _train(texts)
    elif Path(source).is_file():
        words, vectors = _read_file(Path(source))
    elif _DOWNLOADABLE.fullmatch(str(source)):
        words, vectors = _download(str(source))
    else:
        raise EmoLabelError(
            f'There is no file "{source}". Word vectors are a file, one of gensim\'s sets such as '
            f'glove-twitter-100, or "{OWN_TEXTS}" to train them on your texts.'
        )
    # In a cased set the lower-case spelling stands for the word, wherever it is listed.
    rows: dict[str, int] = {}
    for row in sorted(range(len(words)), key=lambda row: not words[row].islower()):
        rows.setdefault(word_key(words[row]), row)
    return list(rows), vectors[list(rows.values())]


class _GensimError(Exception):
    """gensim ran, and could not do its job."""


def _train(texts: list[str]) -> WordVectors:
    try:
        if len(texts) < _FEWEST_TEXTS:
            raise _GensimError(f"there are {len(texts)}")
        words, vectors = _unpack(_run_gensim("train", sentences=[lemmas_of(text) for text in texts]))
    except _GensimError as error:
        raise EmoLabelError(
            f"Training word vectors takes at least {_FEWEST_TEXTS} texts with words in common, and {error}. "
            "Give more, or use the default vectors."
        ) from error
    # Vectors from little text all point much the same way, which would drown their differences.
    return words, vectors - vectors.mean(axis=0)


def _download(name: str) -> WordVectors:
    try:
        return _converted_once(name, "download", name=name)
    except _GensimError as error:
        raise EmoLabelError(
            f"gensim could not download {name} ({error}). Check the name and the connection, or give a file."
        ) from error


def _read_file(path: Path) -> WordVectors:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if head.startswith(b"\x80"):
            raise EmoLabelError(
                f"{path} is a pickle, and opening one can run code. "
                "Export it with gensim's save_word2vec_format and give that file."
            )
        if head.startswith(b"PK\x03\x04"):
            raise EmoLabelError(f"{path} is an archive or a workbook. Unpack it, or save it as CSV.")
        job = "fasttext" if head.startswith(_FASTTEXT_MAGIC) else "word2vec" if _BINARY_WORD2VEC.match(head) else None
        if job is None:
            return _read_text(path, head)
        # An absolute path, since gensim would fetch anything that looks like a URL.
        whole, status = str(path.absolute()), path.stat()
        return _converted_once(f"{whole} {status.st_size} {status.st_mtime_ns}", job, path=whole)
    except EmoLabelError:
        raise
    except (ValueError, EOFError, OSError, _GensimError) as error:
        raise EmoLabelError(
            f"{path} is damaged or holds no word vectors ({str(error).strip()}). "
            "Give a GloVe, word2vec or fastText file, or a CSV with a word and its numbers on each row."
        ) from error


def _converted_once(key: str, job: str, **arguments: str) -> WordVectors:
    kept = CACHE / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.npz"
    if kept.is_file():
        return _unpack(kept.read_bytes())
    packed = _run_gensim(job, **arguments)
    with suppress(OSError):  # A cache that cannot be written only costs time.
        CACHE.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(kept) as draft:
            draft.write_bytes(packed)
    return _unpack(packed)


def _run_gensim(job: str, **arguments: object) -> bytes:
    """All goes through pipes, so no text reaches the disk."""
    # The Python is named again here, or a .python-version file or UV_PYTHON would choose it.
    command = [find_uv_bin(), "run", "--quiet", "--python", ">=3.11,<3.14", "--script", str(GENSIM_SCRIPT)]
    request = json.dumps({"job": job, "limit": MAX_WORDS, **arguments})
    done = subprocess.run(command, input=request.encode(), stdout=subprocess.PIPE)
    if not done.returncode:
        return done.stdout
    if done.stdout:
        raise _GensimError(done.stdout.decode(errors="replace").strip())
    raise EmoLabelError(
        "gensim could not be run, for the reason above. Its first use downloads it, and Python 3.13 if that is "
        "missing: check the connection, or give the vectors as a text file."
    )


def _unpack(packed: bytes) -> WordVectors:
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        return json.loads(arrays["words"].tobytes()), arrays["vectors"]


def _read_text(path: Path, head: bytes) -> WordVectors:
    """pandas reads these, as gensim's reader stops at the words with spaces in Common Crawl GloVe."""
    import pandas as pd

    from emolabel_models.files import encoding_of
    from emolabel_models.tables.delimited import split_lines

    encoding = encoding_of(head)
    lines = split_lines(head.decode(encoding, errors="replace"))
    start, separator = _first_vector(lines)
    table = pd.read_csv(
        path,
        sep=separator,
        header=None,
        index_col=0,
        skiprows=start,
        nrows=MAX_WORDS,
        converters={0: str},
        decimal="," if separator in ";\t" and "," in lines[start] else ".",
        quoting=csv.QUOTE_MINIMAL if separator in ",;" else csv.QUOTE_NONE,
        on_bad_lines="skip" if separator == " " else "error",
        keep_default_na=False,
        na_values=[""],
        encoding=encoding,
        encoding_errors="replace",
        low_memory=False,
    )
    # fastText ends each line with a space, and spreadsheets leave rows of bare separators.
    table = table.dropna(how="all").dropna(axis="columns", how="all")
    vectors = table.to_numpy(np.float32)
    if (broken := table.index[~np.isfinite(vectors).all(axis=1)]).size:
        raise ValueError(f'the vector of "{broken[0]}" is incomplete')
    return [str(word) for word in table.index], vectors


def _first_vector(lines: list[str]) -> tuple[int, str]:
    """Where the vectors start, below any title, and what separates their numbers.

    A line with a mistyped number still counts, so that it is reported and not skipped as a title.
    """

    def numbers_in(line: str, separator: str) -> int:
        return sum(bool(_NUMBER.fullmatch(cell.strip('" '))) for cell in line.split(separator)[1:])

    widths = {separator: max(numbers_in(line, separator) for line in lines) for separator in "\t; ,"}
    separator = max(widths, key=lambda each: widths[each])
    if widths[separator] < 2:
        raise ValueError("no line is a word followed by numbers")
    starts = (place for place, line in enumerate(lines) if numbers_in(line, separator) > widths[separator] // 2)
    return next(starts), separator
