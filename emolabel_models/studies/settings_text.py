"""From YAML as people type it to a checked model, or to one sentence that names the key at fault."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import read_text, whole_characters

MAX_CHARACTERS = 200_000
MAX_ALIASES = 10

_EMPTY = ("", "~", "null")
_TYPESET_QUOTES = re.compile(r"[“„‘«]([^“”]*)[”“’»]")
_FIXES = {
    "int_parsing": "write a whole number.",
    "int_parsing_size": "write a smaller number.",
    "int_type": "write a whole number.",
    "string_type": "write one value, in quotes if it holds a colon or brackets.",
    "path_type": "write the name of one file.",
    "tuple_type": "write a list, as in [one, two].",
    "dict_type": "write indented lines of `name: words`.",
    "too_short": "the list is empty. Fill it in.",
}


class _Loader(yaml.BaseLoader):
    """It keeps every value as text, so that a label such as `no` stays a label."""

    aliases = 0

    def fetch_alias(self) -> None:
        # Aliases of aliases multiply, so that a few lines could fill the memory.
        self.aliases += 1
        if self.aliases > MAX_ALIASES:
            raise EmoLabelError(f"A study file can have {MAX_ALIASES} aliases (*name). Write the values out.")
        super().fetch_alias()

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        # Word processors turn quotes into typeset ones, which YAML takes for part of the value.
        quoted = _TYPESET_QUOTES.fullmatch(node.value)
        return whole_characters(quoted[1] if quoted else node.value)


def read_settings[Model: BaseModel](path: Path, model: type[Model], path_keys: Sequence[str]) -> Model:
    """Check a YAML file against a model.

    Args:
        path: The file.
        model: Its keys, and a `folder` field for the file's own folder.
        path_keys: The keys that hold paths, in which a backslash starts no escape.
    """
    settings, lines = parse_settings(path, model, path_keys)
    try:
        return model.model_validate({**settings, "folder": path.parent}, context={"folder": path.parent})
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0]) if fault["loc"] else ""
        place = f"{path}, line {lines[key]}" if key in lines else str(path)
        raise EmoLabelError(f"{place}: {key and f'{key}: '}{fix_for(fault)}") from None


def parse_settings(
    path: Path, model: type[BaseModel], path_keys: Sequence[str]
) -> tuple[dict[str, object], dict[str, int]]:
    """The values as they were typed, unchecked, and the line of each key."""
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise EmoLabelError(f"{path} is longer than a study file can be ({MAX_CHARACTERS:,} characters). Shorten it.")
    keys = [key for key in model.model_fields if key != "folder"]
    text = _mended(text, keys, path_keys)
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise EmoLabelError(f"{path} is no study file, which has lines of `key: value`. See emolabel init.")
        entries = [(name, loader.construct_object(value, deep=True)) for name, value in root.value]
    except EmoLabelError:
        raise
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise EmoLabelError(_syntax_fault(path, text, error)) from None
    settings: dict[str, object] = {}
    lines: dict[str, int] = {}
    for name, value in entries:
        key, line = "_".join(str(name.value).lower().replace("-", " ").split()), name.start_mark.line + 1
        if key not in keys:
            raise EmoLabelError(f"{path}, line {line}: {key} is no key of a study. {_nearest(key, keys)}")
        if key in lines:
            raise EmoLabelError(f"{path}, line {line}: {key} is also set on line {lines[key]}. Keep one.")
        lines[key] = line
        if value not in _EMPTY:
            settings[key] = value
    return settings, lines


def _mended(text: str, keys: list[str], path_keys: Sequence[str]) -> str:
    text = text.expandtabs(2).replace("\xa0", " ")
    # Deleting the # before a line of the template leaves one space.
    text = re.sub(rf"^ (?=(?:{'|'.join(keys)}):)", "", text, flags=re.MULTILINE)
    entry = rf"(?im)^(?:{'|'.join(path_keys).replace('_', '.')}) *:.*(?:\n[ -].*)*"
    return re.sub(entry, lambda lines: re.sub(r'"[^"\n]*"', _with_slashes, lines[0]), text)


def _with_slashes(path: re.Match[str]) -> str:
    """A Windows path in double quotes, unless a program wrote it and meant its escapes."""
    unescaped = re.sub(r"\\(\\|x[0-9A-F]{2}|u[0-9A-Fa-f]{4}|U[0-9A-F]{8})", "", path[0])
    return path[0].replace("\\", "/") if "\\" in unescaped else path[0]


def _syntax_fault(path: Path, text: str, error: Exception) -> str:
    start, stop = getattr(error, "context_mark", None), getattr(error, "problem_mark", None)
    # An open bracket or quote is noticed only later. Any other fault is where the parser stopped.
    mark = start if start and "block" not in getattr(error, "context", "") else stop
    lines = text.splitlines()
    if mark is None or mark.line >= len(lines):
        return f"{path}: this is not valid YAML. Check the indentation, the brackets and the quotes."
    line = lines[mark.line]
    fix = "Check its brackets and quotes, and put a value that holds a colon in single quotes."
    if line.startswith(" ") and line.count(": ") < 2:
        fix = "An indented line belongs under a key with no value of its own. Empty that key, or remove the indent."
    return f"{path}, line {mark.line + 1}: this is not valid YAML ({line.strip()[:60]}). {fix}"


def _nearest(key: str, keys: list[str]) -> str:
    near = [known for known in keys if known == f"{key}_column"] or get_close_matches(key, keys, 1, 0.7)
    return f"Did you mean {near[0]}?" if near else f"The keys are {', '.join(keys)}."


def fix_for(fault: ErrorDetails) -> str:
    """How to mend one of pydantic's faults, as it follows the key's name."""
    if fault["type"] == "missing":
        return f"this key is missing. Add a line `{fault['loc'][0]}: ...`, as emolabel init shows."
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    return _FIXES.get(fault["type"]) or "it should" + fault["msg"].partition("should")[2] + "."
