"""What a Label Studio `result` holds: the answer, and the record of what the annotator was shown.

`entries` lists all of it, whichever tags made it. `decode_result` reads the labels of one control, `decode_numbers`
the levels and ratings, and `answer_controls` finds the names. Where the labelling config is at hand,
`Question.decode` is the better way in.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from emolabel_config.answer import Answer

OTHER = "more"
"""The control that is ticked when the annotator opens "Other"."""
NO_EMOTION_CONTROL = "no_emotion"
"""The control that is ticked for "No emotion". Label Studio then stores nothing for the emotions' controls."""

_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")


class Response(NamedTuple):
    """An annotator's answer, with the help that they had."""

    answer: Answer | None
    """None where the control was left empty. "No emotion" is the empty answer."""
    shown: tuple[str, ...]
    """The shortlist on screen, in order, or the labels that were pre-selected. Empty for neither."""
    opened_other: bool

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that were chosen."""
        return tuple(self.answer or ())


class Entry(NamedTuple):
    """What one control holds about the text, or about one region of it."""

    control: str
    labels: tuple[str, ...]
    """As they are stored. A path gives its last step, and a `Rating` or a `Number` its digits."""
    raw: Mapping[str, Any]
    """The entry as Label Studio wrote it."""

    @property
    def number(self) -> float | None:
        """The value, where it is one number."""
        return float(self.labels[0]) if len(self.labels) == 1 and _NUMBER.fullmatch(self.labels[0]) else None

    @property
    def is_region(self) -> bool:
        """Whether it is about a span of the text, or about turns of a dialogue."""
        return "start" in self.raw["value"]

    @property
    def turns(self) -> range:
        """The turns of a `Paragraphs` tag that it touches, from 0."""
        value = self.raw["value"]
        first, last = str(value.get("start")), str(value.get("end"))
        is_in_turns = "startOffset" in value and all(re.fullmatch("[0-9]{1,5}", end) for end in (first, last))
        return range(int(first), int(last) + 1) if is_in_turns else range(0)


def entries(result: object) -> Iterator[Entry]:
    """List what `Choices`, `Taxonomy`, `ParagraphLabels`, `Rating` and `Number` tags hold.

    Args:
        result: The `result` of an annotation or a prediction. Entries that make no sense are passed over.

    >>> [entry.labels for entry in entries([{"from_name": "a", "value": {"taxonomy": [["negative", "anger"]]}}])]
    [('anger',)]
    """
    for entry in result if isinstance(result, list) else ():
        match entry:
            case {"from_name": str(name), "value": dict(value)}:
                chosen = value.get("choices") or value.get("taxonomy") or value.get("paragraphlabels")
                chosen = chosen or [value.get("rating", value.get("number"))]
                if isinstance(chosen, list) and (labels := tuple(filter(None, map(_label, chosen)))):
                    yield Entry(name, labels, entry)


def choices_entry(control: str, text_tag: str, chosen: list[str]) -> dict[str, Any]:
    """Write what a `Choices` tag holds.

    Args:
        control: The tag's name.
        text_tag: The name of the text that it is about.
        chosen: Its stored values.
    """
    return {"from_name": control, "to_name": text_tag, "type": "choices", "value": {"choices": chosen}}


def decode_result(result: object, control: str) -> Response:
    """Read one control's answer about the whole text. Labels come as they are stored: as aliases, if they have any.

    Args:
        result: The `result` of an annotation or a prediction.
        control: The control's name.

    >>> entry = lambda name, label: {"from_name": name, "value": {"choices": [label]}}
    >>> decode_result([entry("rank2", "fear"), entry("rank1", "joy"), entry("emotion", "fear")], "emotion")
    Response(answer=Answer({'fear': 1}), shown=('joy', 'fear'), opened_other=False)
    """
    return decode_entries((entry for entry in entries(result) if not entry.is_region), control)


def decode_entries(found: Iterable[Entry], control: str) -> Response:
    """Read one control's answer from some entries. The labels of several regions add up.

    Args:
        found: What `entries` gave, or a part of it.
        control: The control's name.
    """
    labels: tuple[str, ...] = ()
    shown: dict[int, str] = {}
    opened_other = no_emotion = False
    for name, chosen, raw in found:
        if name == control:
            labels += chosen
            if "meta" in raw:
                shown |= enumerate(_preselected(raw["meta"]), start=1)
        elif name == OTHER:
            opened_other = True
        elif name == NO_EMOTION_CONTROL:
            no_emotion = True
        elif place := rank_place(name):
            shown[place] = chosen[0]
    answer = Answer(labels) if labels or no_emotion else None
    return Response(answer, tuple(shown[place] for place in sorted(shown)), opened_other)


def decode_numbers(result: object) -> dict[str, float]:
    """Read the levels and ratings of the whole text, zeros included, by the name of their control.

    Args:
        result: The `result` of an annotation.

    >>> decode_numbers([{"from_name": "fear", "value": {"choices": ["0"]}}, {"from_name": "V", "value": {"rating": 2}}])
    {'fear': 0.0, 'V': 2.0}
    """
    whole = (entry for entry in entries(result) if not entry.is_region and not is_bookkeeping(entry.control))
    return {entry.control: number for entry in whole if (number := entry.number) is not None}


def answer_controls(result: object) -> list[str]:
    """Name the `Choices` and `Taxonomy` controls that were answered about the whole text, in order.

    Args:
        result: The `result` of an annotation.
    """
    whole = (entry for entry in entries(result) if not entry.is_region)
    names = dict.fromkeys(name for name, _, raw in whole if "choices" in raw["value"] or "taxonomy" in raw["value"])
    return [name for name in names if not is_bookkeeping(name) and name != NO_EMOTION_CONTROL]


def rank_control(place: int) -> str:
    """Name the hidden control that a prediction fills with one label of its shortlist.

    Args:
        place: The label's place on the shortlist, from 1.
    """
    return f"rank{place}"


def rank_place(control: str) -> int | None:
    """The reverse of `rank_control`.

    Args:
        control: Any control's name.
    """
    match = re.fullmatch(r"rank([1-9][0-9]{0,3})", control)
    return int(match[1]) if match else None


def is_bookkeeping(control: str) -> bool:
    """Whether a control records what was shown, and so holds no answer.

    Args:
        control: Any control's name.
    """
    return control == OTHER or rank_place(control) is not None


def _preselected(meta: object) -> list[str]:
    match meta:
        case {"ticked": list(ticked)}:
            return list(map(_label, ticked))
        case {"ranking": [{"label": str(best)}, *_]}:
            return [best]
    return []


def _label(choice: object) -> str:
    match choice:
        case str() | int() | float():
            return str(choice).strip()
        case [*_, leaf]:  # Nested choices are stored as a path.
            return _label(leaf)
    return ""
