"""Users' files: reading them as text, replacing them whole, and never writing over one that was read.

Every reader passes through `note_input`, and every writer through `check_output`. Inside `protected_inputs`, which
surrounds each command, the two refuse to meet on one file.
"""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from emolabel_config.errors import EmoLabelError

FilePath = str | os.PathLike[str]

RECORD_FOLDER = ".emolabel"
"""How the name of a folder ends in which a study's record, or a pull's raw copy, is kept."""

# What editors and Excel write.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman", "cp1250", "cp1251", "cp1253", "cp1255"),
    *("cp1256", "cp932", "cp949", "gb18030", "big5hkscs"),
)
_ASCII_SAMPLE_BYTES = 10_000


@dataclass
class _InUse:
    inputs: set[Path] = field(default_factory=set)
    outputs: set[Path] = field(default_factory=set)


_in_use: ContextVar[_InUse | None] = ContextVar("files in use", default=None)


def read_bytes(path: FilePath) -> bytes:
    """The content of a user's file, which from now on counts as an input.

    Args:
        path: The file.
    """
    note_input(path)
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise EmoLabelError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_text(path: FilePath) -> str:
    """The text of a user's file, in whichever usual encoding it was saved.

    Args:
        path: The file.
    """
    content = read_bytes(path)
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError as error:
        raise EmoLabelError(f"{path} is not text in an encoding that EmoLabel knows. Save it as UTF-8.") from error


def encoding_of(content: bytes) -> str:
    """The name of the codec that decodes a text.

    Args:
        content: The text, or its beginning. One in ASCII is taken to go on in UTF-8.

    >>> encoding_of(b"the 0.1 0.2"), encoding_of(b"caf\\xe9")
    ('utf-8', 'cp1252')
    """
    if content.isascii() and b"\0" not in content:  # Most large files, which chardet would read to the end.
        return "utf-8"
    import chardet

    telling = _ASCII_SAMPLE_BYTES if content.isascii() else len(content) + 1
    guess = chardet.detect(content, max_bytes=telling, include_encodings=_ENCODINGS, compat_names=False)
    # A lone accent, or a weak guess from the few in a name, is no evidence of another alphabet.
    doubtful = guess["confidence"] <= 0.1 or len(content[:telling].translate(None, bytes(range(128)))) == 1
    return "cp1252" if doubtful else (guess["encoding"] or "ascii").replace("ascii", "utf-8")


def split_lines(text: str) -> list[str]:
    """A text's lines. `str.splitlines` would also cut at characters that are part of a text, such as U+2028.

    Args:
        text: A file's text, with any system's line ends.
    """
    return re.split(r"\r\n|\r|\n", text)


def whole_characters(text: str) -> str:
    r"""The text with "�" for each half of an emoji, which is left where a program cut a text short.

    Args:
        text: Any string. One with such a half cannot be written, printed or sent.

    >>> whole_characters("\ud83d\ude22 \ud83d")
    '😢 �'
    """
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@contextmanager
def protected_inputs() -> Iterator[None]:
    """Within this, no output may replace a file that is read. It also serves as a decorator."""
    token = _in_use.set(_in_use.get() or _InUse())
    try:
        yield
    finally:
        _in_use.reset(token)


def note_input(*paths: FilePath | None) -> None:
    """Keep outputs away from files that are read, or that a study names. `read_text` does this by itself.

    Args:
        paths: Files or folders. None is passed over.
    """
    if in_use := _in_use.get():
        in_use.inputs.update(Path(path).absolute() for path in paths if path)
        for output in in_use.outputs:
            check_output(output)


def check_output(path: FilePath, *, later: bool = False) -> None:
    """Refuse an output that would replace an input, under any of its names, or be part of a study's record.

    Args:
        path: The file to be written.
        later: The work is still to come, so stop it as soon as it reads that file.
    """
    target, in_use = Path(path), _in_use.get() or _InUse()
    if target.is_dir():
        raise EmoLabelError(f"{target} is a folder. Name a file to write, such as {target / 'out.csv'}.")
    # Resolved first, as `new/../texts.csv` exists only once `new` does.
    real = target.resolve()
    if any(folder.suffix.lower() == RECORD_FOLDER for folder in real.parents):
        raise EmoLabelError(f"{target} is in a folder where EmoLabel keeps its own record. Write to another folder.")
    sources = [source for source in in_use.inputs if source.exists()]
    if real.is_file() and any(place.samefile(source) for place in (real, *real.parents) for source in sources):
        raise EmoLabelError(f"{target} is also an input, and would be lost. Write to another file.")
    if later:
        in_use.outputs.add(target)


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a draft to write, which then takes the file's place. A failure leaves the old file whole.

    Args:
        path: The file. Where the user chose it, pass it to `check_output` first.
    """
    target = Path(path)
    if target.exists() and not target.is_file():  # A device, such as /dev/stdout, must not be replaced.
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        draft.touch(mode=target.stat().st_mode if target.exists() else 0o666)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
