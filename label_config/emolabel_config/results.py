"""What a Label Studio `result` holds: the answer, and the record of what the annotator was shown.

`decode_result` reads one control by its name, and `answer_controls` finds the names. Where the labelling config is
at hand, `Question.decode` is the better way in.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from emolabel_config.answer import Answer

OTHER = "more"
"""The control that is ticked when the annotator opens "Other"."""


class Response(NamedTuple):
    """An annotator's answer, with the help that they had."""

    answer: Answer | None
    """None where the control was left empty."""
    shown: tuple[str, ...]
    """The shortlist on screen, in order, or the one label that was pre-selected. Empty for neither."""
    opened_other: bool

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that were chosen."""
        return tuple(self.answer or ())


def decode_result(result: object, control: str) -> Response:
    """Read the answer to one control. Labels come as they are stored: as aliases, where the config has them.

    Args:
        result: The `result` of an annotation or a prediction. Entries that make no sense are passed over.
        control: The name of a `Choices` control.

    >>> entry = lambda name, label: {"from_name": name, "value": {"choices": [label]}}
    >>> decode_result([entry("rank2", "fear"), entry("rank1", "joy"), entry("emotion", "fear")], "emotion")
    Response(answer=Answer({'fear': 1}), shown=('joy', 'fear'), opened_other=False)
    """
    answer, opened_other = None, False
    shown: dict[int, str] = {}
    for name, choices, entry in _choice_entries(result):
        if name == control:
            answer = Answer(choices)
            match entry:
                case {"meta": {"ranking": [{"label": str(preselected)}, *_]}}:
                    shown[1] = preselected
        elif name == OTHER:
            opened_other = True
        elif place := rank_place(name):
            shown[place] = choices[0]
    return Response(answer, tuple(shown[place] for place in sorted(shown)), opened_other)


def answer_controls(result: object) -> list[str]:
    """Name the `Choices` controls that were answered, in order.

    Args:
        result: The `result` of an annotation.
    """
    return list(dict.fromkeys(name for name, _, _ in _choice_entries(result) if not is_bookkeeping(name)))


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


def _choice_entries(result: object) -> Iterator[tuple[str, tuple[str, ...], Mapping[str, Any]]]:
    for entry in result if isinstance(result, list) else ():
        match entry:
            case {"value": {"start": _}}:
                continue  # A choice about a span is no label for the text.
            case {"from_name": str(name), "value": {"choices": list(choices)}}:
                if labels := tuple(filter(None, map(_label, choices))):
                    yield name, labels, entry


def _label(choice: object) -> str:
    match choice:
        case [*_, leaf]:  # Nested choices are stored as a path.
            return _label(leaf)
        case str() | int() | float():
            return str(choice).strip()
    return ""
