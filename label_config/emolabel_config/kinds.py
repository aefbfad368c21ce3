"""The kinds of answer, with the levels of `intensities` and the scales of `ratings`.

`as_kind`, `as_levels` and `as_scales` take them as users write them, in a study file or on the command line.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, cast, get_args

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError

Kind = Literal["one", "several", "intensities", "ratings"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_LEVELS = 11

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,4}")
_RANGE = re.compile(r"(-?[0-9]{1,4}) *(?:-|\.\.|to) *\+?(-?[0-9]{1,4})")
_SCALE_KEYS = {
    "from": "lowest",
    "to": "highest",
    "low": "low_words",
    "high": "high_words",
    "description": "description",
}


class Level(NamedTuple):
    """One step of an intensity or a scale: the number that is stored, and any words beside it."""

    value: int
    name: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.name}".strip()


@dataclass(frozen=True)
class Scale:
    """Something that is rated in whole numbers, with any words for its two ends."""

    name: str
    lowest: int = 1
    highest: int = 9
    low_words: str = ""
    high_words: str = ""
    description: str = ""

    @property
    def levels(self) -> tuple[Level, ...]:
        """Every rating that can be given."""
        return tuple(map(Level, range(self.lowest, self.highest + 1)))


DEFAULT_LEVELS = (Level(0, "none"), Level(1, "low"), Level(2, "moderate"), Level(3, "high"))
KNOWN_SCALES = {
    "valence": Scale("valence", low_words="unpleasant", high_words="pleasant"),
    "arousal": Scale("arousal", low_words="calm", high_words="excited"),
    "dominance": Scale("dominance", low_words="controlled", high_words="in control"),
}
DEFAULT_SCALES = (KNOWN_SCALES["valence"], KNOWN_SCALES["arousal"])


def as_kind(given: object) -> Kind:
    """Check the name of a kind of answer.

    Args:
        given: One of `KINDS`, in any letter case.
    """
    if (key := label_key(str(given))) not in KINDS:
        raise EmoLabelError(f"There is no kind of answer named {given!r}. Use one of {', '.join(KINDS)}.")
    return key


def as_levels(given: object) -> tuple[Level, ...]:
    """Read levels, lowest first. Numbers stand for themselves, and names are numbered from 0.

    Args:
        given: A list of numbers or of names, the same joined by commas, a range such as "0-4", or a name by number.

    >>> [str(level) for level in (*as_levels("absent, mild, strong"), *as_levels("0-2"))]
    ['0 absent', '1 mild', '2 strong', '0', '1', '2']
    """
    if isinstance(given, str) and (ends := _RANGE.fullmatch(given.strip())):
        given = range(int(ends[1]), int(ends[2]) + 1)
    if isinstance(given, Mapping):
        levels = [Level(_number(value), _words(name)) for value, name in given.items()]
    else:
        items = _items(given, "levels", "0, 1, 2, 3 or none, mild, strong")
        if all(isinstance(item, Level) for item in items):
            levels = cast("list[Level]", items)
        elif any(re.fullmatch(r"[-+.0-9]*", _words(item)) for item in items):
            levels = [Level(_number(item)) for item in items]
        else:
            levels = [Level(value, _words(name)) for value, name in enumerate(items)]
    values = [level.value for level in levels]
    if not 2 <= len(values) <= MAX_LEVELS:
        raise EmoLabelError(f"Give from 2 to {MAX_LEVELS} levels, not {len(values)}.")
    if values != sorted(set(values)):
        raise EmoLabelError("List each level once, from the lowest to the highest.")
    return tuple(levels)


def as_scales(given: object, levels: Sequence[Level] = ()) -> tuple[Scale, ...]:
    """Read scales. Valence, arousal and dominance bring words for their ends.

    Args:
        given: A list of names, or the same joined by commas. A name may be followed by a range, as in "valence:1-5".
            Or by name a range, or the keys `from`, `to`, `low`, `high` (the words at the ends) and `description`.
        levels: The ratings of scales that give no range. The default is 1 to 9.

    >>> [(scale.lowest, scale.highest, scale.low_words) for scale in as_scales("valence:-3..3, irony")]
    [(-3, 3, 'unpleasant'), (1, 9, '')]
    """
    usual = {"lowest": levels[0].value, "highest": levels[-1].value} if levels else {}
    if levels and tuple(levels) != Scale("", levels[0].value, levels[-1].value).levels:
        raise EmoLabelError("The levels of ratings are whole numbers in a row, such as 1-5. Name the ends in scales.")
    scales = []
    for item in [given] if isinstance(given, Mapping) else _items(given, "scales", "valence, arousal"):
        if isinstance(item, Scale):
            scales.append(item)
        elif isinstance(item, Mapping):
            scales += [_scale(_words(name), details, usual) for name, details in item.items()]
        else:
            name, _, details = _words(item).partition(":")
            scales.append(_scale(name.strip(), details.strip(), usual))
    keys = {label_key(scale.name) for scale in scales} - {""}
    if not scales or len(keys) < len(scales):
        raise EmoLabelError("Give each scale a name of its own, as in valence, arousal.")
    for scale in scales:
        if not 0 < scale.highest - scale.lowest < MAX_LEVELS:
            raise EmoLabelError(
                f"The scale {scale.name} runs from {scale.lowest} to {scale.highest}. "
                f"Give it from 2 to {MAX_LEVELS} steps, the lowest first."
            )
    return tuple(scales)


def _scale(name: str, details: object, usual: Mapping[str, int]) -> Scale:
    match details:
        case None | "":
            details = {}
        case [lowest, highest]:
            details = {"from": lowest, "to": highest}
        case str() if ends := _RANGE.fullmatch(details.strip()):
            details = {"from": ends[1], "to": ends[2]}
    if not isinstance(details, Mapping) or not details.keys() <= _SCALE_KEYS.keys():
        raise EmoLabelError(f"Give the scale {name} a range such as 1-9, or the keys {', '.join(_SCALE_KEYS)}.")
    own = {_SCALE_KEYS[key]: _number(each) if key in ("from", "to") else _words(each) for key, each in details.items()}
    return replace(KNOWN_SCALES.get(label_key(name), Scale(name)), name=name, **{**usual, **own})  # type: ignore[arg-type]


def _items(given: object, what: str, example: str) -> list[object]:
    if isinstance(given, str):
        return [item for item in given.split(",") if item.strip()]
    if not isinstance(given, Sequence):
        raise EmoLabelError(f"List the {what}, as in {example}.")
    return list(given)


def _number(given: object) -> int:
    if not _WHOLE_NUMBER.fullmatch(_words(given).removeprefix("+")):
        raise EmoLabelError(f"{given!r} is no whole number. Give whole numbers throughout, or names throughout.")
    return int(_words(given))


def _words(given: object) -> str:
    return "" if given is None else " ".join(str(given).split())
