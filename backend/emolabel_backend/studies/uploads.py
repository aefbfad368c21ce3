"""From what a manager uploaded and typed to a study's files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from pydantic import ValidationError

from emolabel_backend.state.interface import Store
from emolabel_backend.studies.hosted import STUDY_FILE, Files, bare_name, read_files, study_text, unpacked
from emolabel_backend.studies.orders import ATTACHMENTS, CONTENTS, Attachment, Order
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.material import read_material
from emolabel_models.studies.settings_text import fix_for
from emolabel_models.studies.study_file import StudyFile, read_entries, read_study
from emolabel_models.tables import TEXT_COLUMNS, read_table, read_texts, write_table

_SAMPLE_ROWS = 5
_SAMPLE_CHARACTERS = 2000
_ROWS_FOR_COLUMNS = 1000
_MOST_COLUMNS = 500


@contextmanager
def _scratch() -> Iterator[Path]:
    """A temporary folder, which no message names."""
    with TemporaryDirectory(prefix="emolabel-") as folder:
        try:
            yield Path(folder)
        except EmoLabelError as error:
            raise EmoLabelError(str(error).replace(str(Path(folder, "_"))[:-1], "")) from None


def describe_upload(file_name: str, content: bytes) -> Attachment:
    """Read a table, and say which of its columns a study would take for what."""
    name = bare_name(file_name)
    with _scratch() as folder:
        path, columns = folder / name, {}
        path.write_bytes(content)
        try:
            table, text_column = read_texts(path)
        except EmoLabelError:  # Either no column has a usual name, or this raises the cause again.
            table, text_column = read_table(path, TEXT_COLUMNS), None
        if table.empty or len(table.columns) > _MOST_COLUMNS:
            raise EmoLabelError(f"{name} needs a row for each text, and at most {_MOST_COLUMNS} columns.")
        write_table(table.head(_ROWS_FOR_COLUMNS), first_rows := folder / "first-rows.jsonl")
        guess = text_column or max(table.columns, key=lambda column: table[column].head(100).str.len().sum())
        entries = {"name": name, "texts": first_rows, "annotators": "a@example.com", "text_column": guess}
        with suppress(EmoLabelError):  # The preview will name the fault at its field.
            columns = read_material(StudyFile.model_validate(entries)).columns
    rows = table.head(_SAMPLE_ROWS).to_dict("records")
    sample = [{str(column): cell[:_SAMPLE_CHARACTERS] for column, cell in row.items()} for row in rows]
    return Attachment(
        name=name, rows=len(table), sample=sample, columns={"text": guess, **columns, "found": text_column}
    )


def checked_settings(entries: Mapping[str, Any], file_keys: Iterable[str]) -> StudyFile:
    """A new study's settings, before its files are read. Raises pydantic's error, for `faults_of`."""
    with _scratch() as folder:
        (folder / "upload").touch()
        settings = {**entries, **dict.fromkeys(file_keys, "upload"), "folder": folder}
        return StudyFile.model_validate(settings, context={"folder": folder})


def faults_of(error: ValidationError) -> Iterator[str]:
    """A message for each fault, which starts with its key."""
    for fault in error.errors():
        key = f"{fault['loc'][0]}: " if fault["loc"] else ""
        yield key + ("fill this in." if fault["type"] == "missing" else fix_for(fault))


def changed_files(store: Store, order: Order) -> Files:
    """The files that an order adds to its study or changes. Made again after it has run, they are the same."""
    if not (order.entries or order.uploads):
        return {}
    entries, files = dict(order.entries), dict[str, bytes]()
    for key, upload in order.uploads.items():
        attachment, content = ATTACHMENTS.get(store, upload), store.get(CONTENTS, upload)
        if attachment is None or content is None:
            raise EmoLabelError(f"{key}: an upload is kept for a day, and this one is gone. Upload it again.")
        entries[key] = f"{key}-{attachment.name}" if attachment.name in (*files, STUDY_FILE) else attachment.name
        files[entries[key]] = content
    if order.study:
        with unpacked(read_files(store, order.study)) as path:
            settings, earlier = read_study(path), read_entries(path)
            if "annotators" in entries:
                entries["annotators"] = list(dict.fromkeys([*settings.annotators, *entries["annotators"]]))
            if settings.guests and "guests" in entries:
                entries["guests"] = settings.guests.model_dump(exclude_defaults=True) | entries["guests"]
            if "texts" in entries:
                name, column, content = _with_more_texts(settings, entries["texts"], files.pop(entries["texts"]))
                entries["texts"], entries["text_column"], files[name] = name, column, content
        entries = earlier | entries
    return files | {STUDY_FILE: study_text(entries)}


def _with_more_texts(settings: StudyFile, name: str, content: bytes) -> tuple[str, str, bytes]:
    """The name, the text column and the content of one file with the study's texts and then these."""
    old, column = read_texts(settings.texts, settings.text_column)
    with _scratch() as folder:
        (path := folder / name).write_bytes(content)
        try:
            new, new_column = read_texts(path, column if settings.text_column else None)
        except EmoLabelError:
            new, new_column = read_texts(path, option=f"the header “{column}”")
        both = pd.concat([old, new.rename(columns={new_column: column})], ignore_index=True).fillna("")
        taken = {each.name for each in settings.files if each != settings.texts}
        path = folder / f"{settings.texts.stem}.csv"
        path = path.with_stem(f"all-{path.stem}") if path.name in taken else path
        write_table(both[~both.duplicated() | (both.index < len(old))], path)
        return path.name, column, path.read_bytes()
