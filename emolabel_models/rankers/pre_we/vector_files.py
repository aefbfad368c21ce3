"""Reading word vectors: GloVe, word2vec, fastText and AffectiveSpace's CSV. Nothing is unpickled."""

import csv
import gzip
import re
import struct
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.lexicons.reading import word_key
from emolabel_models.rankers.examples import Floats

# Published sets list their words by frequency, and the rest hardly ever occur.
MAX_WORDS = 200_000

_HEAD_BYTES = 200_000
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_PICKLE_MAGIC = b"\x80"
_ZIP_MAGIC = b"PK\x03\x04"
_WORD2VEC_HEADER = re.compile(rb"\d+ \d+ *\r?\n")
_BYTES_NOT_IN_TEXT = re.compile(rb"[\x00-\x08]")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")


def read_vectors(path: Path) -> tuple[list[str], Floats]:
    """The file's first `MAX_WORDS` words, lower-cased, and a vector for each. It may be gzipped."""
    try:
        words, vectors = _read_any(path)
    except EmoLabelError:
        raise
    except (ValueError, EOFError, OSError, AssertionError, struct.error) as error:
        raise EmoLabelError(
            f"{path} is damaged or holds no word vectors ({str(error).strip()}). "
            "Give a GloVe, word2vec or fastText file, or a CSV with a word and its numbers on each row."
        ) from error
    # In a cased set the lower-case spelling stands for the word, wherever it is listed.
    rows: dict[str, int] = {}
    for row in sorted(range(len(words)), key=lambda row: not words[row].islower()):
        rows.setdefault(word_key(words[row]), row)
    return list(rows), vectors[list(rows.values())]


def _read_any(path: Path) -> tuple[list[str], Floats]:
    with _open(path) as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(_PICKLE_MAGIC):
        raise EmoLabelError(
            f"{path} is a pickle, and opening one can run code. "
            "Export it with gensim's save_word2vec_format and give that file."
        )
    if head.startswith(_ZIP_MAGIC):
        raise EmoLabelError(f"{path} is an archive or a workbook. Unpack it, or save it as CSV.")
    is_fasttext = head.startswith(_FASTTEXT_MAGIC)
    if not is_fasttext and not (_WORD2VEC_HEADER.match(head) and _BYTES_NOT_IN_TEXT.search(head)):
        return _read_text(path, head)
    from gensim.models import KeyedVectors, fasttext

    # An absolute path, since gensim would fetch anything that looks like a URL.
    if is_fasttext:
        loaded = fasttext.load_facebook_vectors(str(path.absolute()))
    else:
        loaded = KeyedVectors.load_word2vec_format(
            str(path.absolute()), binary=True, limit=MAX_WORDS, unicode_errors="replace"
        )
    words = [word for word in loaded.index_to_key[:MAX_WORDS] if word is not None]
    return words, loaded.vectors[: len(words)]


def _open(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def _read_text(path: Path, head: bytes) -> tuple[list[str], Floats]:
    """pandas reads these, as gensim's reader stops at the words with spaces in Common Crawl GloVe."""
    import pandas as pd

    from emolabel_models.tables.delimited import split_lines
    from emolabel_models.tables.files import encoding_of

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
