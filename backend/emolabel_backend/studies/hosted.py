"""A study's own files in the backend's store, with which the backend can deal as a command does."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from pydantic import BaseModel

from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.state.interface import Change, Store, Table, drop_table
from emolabel_backend.studies.record import FILES, own_table
from emolabel_config.errors import EmoLabelError
from emolabel_models.files import read_bytes
from emolabel_models.rankers import is_ranker_name
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.study_file import StudyFile, read_entries, read_study

type Files = dict[str, bytes]
"""`STUDY_FILE` and the files that it names, by bare name."""

STUDY_FILE = "study.yaml"
_FILE_KEYS = ("texts", "seeds", "train", "training_texts")
_MANIFEST = "manifest"
_BYTES_A_PART = 8 * 2**20
_DOWNLOAD_MARK = "# Downloaded from the manager's page as version "


@dataclass(frozen=True)
class Hosted:
    """A study that the backend runs on its own store, with its own token."""

    store: Store
    gateway: Gateway
    name: str | None = None
    """The name under which it is stored. A new study has none."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """New or changed ones. They are stored when the plan that they lead to is."""


class Manifest(BaseModel):
    parts: dict[str, list[str]]
    """By file, the digests of its parts, each small enough for one request."""
    version: str
    by_backend: bool
    """Whether this version was made in the browser, so that no command's own files have it."""


def read_manifest(store: Store, name: str) -> Manifest | None:
    return Table(own_table(name, FILES), Manifest).get(store, _MANIFEST)


def files_version(store: Store, name: str) -> str:
    """Changes with the study's files, and is empty if the backend has none."""
    return manifest.version if (manifest := read_manifest(store, name)) else ""


def read_files(store: Store, name: str) -> Files:
    stored = store.read(own_table(name, FILES))
    parts = Manifest.model_validate_json(stored[_MANIFEST]).parts if _MANIFEST in stored else {}
    return {file: b"".join(stored[digest] for digest in digests) for file, digests in parts.items()}


def store_files(store: Store, name: str, files: Files, *, by_backend: bool) -> None:
    """Replace a study's files. Until the last write, the earlier ones stand whole."""
    table = own_table(name, FILES)
    if not files:
        store.write([drop_table(table)])
    elif (version := version_of(files)) != files_version(store, name):
        known, parts = store.keys(table), {file: _parts(content) for file, content in files.items()}
        wanted = {digest: part for own in parts.values() for digest, part in own}
        for digest in wanted.keys() - known:
            store.write([Change(table, digest, wanted[digest])])
        digests = {file: [digest for digest, _ in own] for file, own in parts.items()}
        manifest = Manifest(parts=digests, version=version, by_backend=by_backend)
        unwanted = [Change(table, digest, None) for digest in known - wanted.keys()]
        store.write([*unwanted, Table(table, Manifest).put(_MANIFEST, manifest)])


def version_of(files: Files) -> str:
    return fingerprint(*(f"{file} {hashlib.sha256(files[file]).hexdigest()}" for file in sorted(files)))


def packed(path: Path, settings: StudyFile) -> Files:
    """A study's files, as they would lie in one folder. One whose rankers need more than these has none."""
    if not _stands_alone(settings):
        return {}
    entries, files = read_entries(path), {STUDY_FILE: b""}
    for key in _FILE_KEYS:
        if source := getattr(settings, key):
            content, name = read_bytes(source), bare_name(source.name)
            while files.setdefault(name, content) != content:
                name = f"{key}-{name}"
            entries[key] = name
    return files | {STUDY_FILE: study_text(entries)}


def bare_name(name: str) -> str:
    """A file's name, without anything that a path or a study file would read into it.

    >>> bare_name("../my texts (2).csv")
    'my-texts-2-.csv'
    """
    return re.sub(r"[^\w.]+", "-", name)[-60:].lstrip(".-") or "file"


def study_text(entries: Mapping[str, object]) -> bytes:
    """A study file with these keys and values."""
    return yaml.safe_dump(dict(entries), allow_unicode=True, sort_keys=False, width=10_000).encode()


@contextmanager
def unpacked(files: Mapping[str, bytes]) -> Iterator[Path]:
    """The study file, among its files in a folder that goes afterwards. It may name nothing else on this machine."""
    if STUDY_FILE not in files:
        raise EmoLabelError(
            "The backend does not have this study's files. Run emolabel create on its study file once more. A study "
            "with its own lexicon, vectors, encoder or model folder is changed by commands alone."
        )
    with TemporaryDirectory(prefix="emolabel-") as folder:
        path = Path(folder, STUDY_FILE)
        for name, content in files.items():
            if name != bare_name(name):
                raise EmoLabelError(f"{name!r} cannot be the name of a study's file. Rename it.")
            path.with_name(name).write_bytes(content)
        try:
            entries = read_entries(path)
            named = [str(entries[key]) for key in (*_FILE_KEYS, "lexicon", "vectors") if key in entries]
            if not (files.keys() >= set(named) and _stands_alone(read_study(path))):
                raise EmoLabelError("Here a study can name only the files that were uploaded with it.")
            yield path
        except EmoLabelError as error:
            error.args = (str(error).replace(str(path).removesuffix(STUDY_FILE), ""),)
            raise


def for_download(files: Files) -> Files:
    """The files with their version in a comment, by which a command knows that edits to them lose nothing."""
    return files | {STUDY_FILE: f"{_DOWNLOAD_MARK}{version_of(files)}.\n".encode() + files[STUDY_FILE]}


def downloaded_version(study_file: str) -> str | None:
    return mark[1] if (mark := re.search(rf"{_DOWNLOAD_MARK}(\w+)", study_file)) else None


def _stands_alone(settings: StudyFile) -> bool:
    return not any(settings.ranker_options.values()) and all(map(is_ranker_name, settings.ranker_setups))


def _parts(content: bytes) -> list[tuple[str, bytes]]:
    parts = (content[start : start + _BYTES_A_PART] for start in range(0, len(content), _BYTES_A_PART))
    return [(hashlib.sha256(part).hexdigest(), part) for part in parts]
