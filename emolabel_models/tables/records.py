"""JSON Lines, and JSON lists of objects."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import split_lines
from emolabel_models.tables.columns import check_size

RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json")

type Record = Mapping[str, Any]

# An escaped backslash, a whole emoji, or the half of one that is left where a program cut a text short.
_ESCAPES = re.compile(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|(u[dD][89a-fA-F]..))")


def read_records(text: str, source: str) -> dict[int, Record]:
    """Each object, by its line or by its place in the list.

    Args:
        text: JSON Lines, a JSON list, or one object.
        source: The file's name, for messages.
    """
    text = _ESCAPES.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
    if re.match(r"\s*\{.*\}[ \t]*[\r\n]\s*\{", text):
        lines = enumerate(split_lines(text), start=1)
        records = {number: _parse(line, number, source) for number, line in lines if line.strip()}
    else:
        content = _parse(text, 1, source) if text.strip() else []
        records = dict(enumerate(content if isinstance(content, list) else [content], start=1))
    for number, record in records.items():
        if not isinstance(record, dict):
            raise EmoLabelError(f'Row {number} of {source} is not an object, such as {{"text": "…"}}.')
    return records


def records_frame(records: Iterable[Record], source: str) -> pd.DataFrame:
    """A row for each record, with its values as they are and None for a key that it lacks.

    Args:
        records: Objects, which may differ in their keys.
        source: Where they are from, for messages.
    """
    records = list(records)
    keys = list(dict.fromkeys(key for record in records for key in record))
    # A key and its value take some ten bytes of a file.
    check_size(len(records), len(keys), 10 * sum(map(len, records)), source)
    columns = {str(key): pd.Series([record.get(key) for record in records], dtype=object) for key in keys}
    return pd.DataFrame(columns, index=range(len(records)))


def records_table(text: str, source: str) -> pd.DataFrame:
    """The objects as a table of strings. What is not a string is kept as its JSON.

    Args:
        text: JSON Lines, a JSON list, or one object.
        source: The file's name, for messages.
    """
    records = read_records(text, source)
    return records_frame(records.values(), source).map(_cell).astype(str).set_axis(list(records))


def _parse(text: str, first_line: int, source: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise EmoLabelError(f"Line {line} of {source} is not valid JSON ({error.msg}). Correct it.") from error
    except (RecursionError, ValueError) as error:
        fault = "is nested too deeply" if isinstance(error, RecursionError) else "has a number of thousands of digits"
        raise EmoLabelError(f"The JSON from line {first_line} of {source} {fault}. Correct it.") from error


def _cell(value: object) -> str:
    if value is None or value != value:  # Python writes a missing value as NaN.
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
