"""A user's file as bytes or as text."""

import os
from pathlib import Path

import chardet

from emolabel_config.errors import EmoLabelError

FilePath = str | os.PathLike[str]

# What editors and Excel write, each with its weight. Unweighted, short Western files pass for other alphabets.
_ENCODINGS = {
    **dict.fromkeys(("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"), 1.0),
    "mac-roman": 0.7,
    **dict.fromkeys(("cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5hkscs"), 0.25),
}


def read_bytes(path: FilePath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise EmoLabelError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_text(path: FilePath) -> str:
    content = read_bytes(path)
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError as error:
        raise EmoLabelError(f"{path} is not text in an encoding that EmoLabel knows. Save it as UTF-8.") from error


def encoding_of(content: bytes) -> str:
    guesses = chardet.detect_all(
        content, ignore_threshold=True, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _ENCODINGS.get(guess["encoding"] or "", 1))
    return (best["encoding"] or "ascii").replace("ascii", "utf-8")
