"""The labelling screens: filling their templates, their style sheets, and what they cannot show."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from emolabel_config import config_reader, hotkeys, results, wheel
from emolabel_config.answer import NO_EMOTION
from emolabel_config.config_reader import Control
from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import Scale
from emolabel_config.schemes import WHEEL_SCHEME, Label
from emolabel_config.tags import VARIABLE, as_value
from emolabel_config.words import Words

if TYPE_CHECKING:
    from jinja2 import Environment

type Layout = Literal["list", "ticks", "rows", "wheel", "inset"]
"""Ticks are the list with a box for "No emotion". An inset is the list alone, in a project's own config."""

EDITION = "EmoLabel screen 3."
"""Heads the style sheet. Raise it with any change that configs stored in projects should get."""

_LAYOUTS: dict[str, Layout] = {"several": "ticks", "intensities": "rows", "ratings": "rows"}
# A row's control is named like the row. Label Studio reads the last two as truth values.
_TAKEN_NAMES = ("text", "context", "votes", "panel", results.NO_EMOTION_CONTROL, "true", "false")


class Box(NamedTuple):
    """The option that says "No emotion"."""

    label: Label | None
    key: str


class Arrangement(NamedTuple):
    """What a question's screen offers, in Label Studio and on the guests' page alike."""

    layout: Layout
    options: list[Label]
    rows: Sequence[Scale]
    keys: Sequence[str] | Sequence[Sequence[str]]
    """Of each option, or of each row's levels."""
    box: Box | None


def arrange(question: Control) -> Arrangement:
    """Choose a question's layout and keys.

    Args:
        question: What is asked.
    """
    scheme = question.scheme
    layout = _LAYOUTS.get(question.kind) or ("wheel" if scheme.name == WHEEL_SCHEME else "list")
    has_box = question.kind in ("several", "intensities")
    boxed = next((label for label in scheme.labels if has_box and label.name == scheme.neutral), None)
    options = [label for label in scheme.labels if label is not boxed]
    names = [label.name for label in options]
    rows: Sequence[Scale] = ()
    keys: Sequence[str] | Sequence[Sequence[str]]
    if layout == "rows":
        rows = question.scales or [Scale(label.name, description=label.description) for label in options]
        keys = hotkeys.row_hotkeys([question.levels or row.levels for row in rows], digits=not has_box)
        box_key = hotkeys.OTHER_KEY
    else:
        keys = hotkeys.label_hotkeys([*names, NO_EMOTION] if has_box else names)
        box_key = keys[-1]
    return Arrangement(layout, options, rows, keys, Box(boxed, box_key) if has_box else None)


def screen(template: str, question: Control, words: Words, **parts: object) -> str:
    """Render a question's config or guidelines.

    Args:
        template: "screen.xml" or "guidelines.html".
        question: What is asked.
        words: The fixed words.
        parts: What else the template reads.
    """
    scheme, arranged = question.scheme, arrange(question)
    names = [label.name for label in arranged.options]
    neutral = names.index(scheme.neutral) if scheme.neutral in names else None
    first_known = next((name for name in names if known_emotion(name) == NO_EMOTION), None)
    return fill(
        template,
        question=question,
        words=words,
        style=style_sheet(arranged.layout, names, question.slots, neutral),
        own_empty_text=words.empty_text != Words.empty_text and _css_string(words.empty_text),
        marked_neutral=scheme.neutral if scheme.neutral != first_known else None,
        choices=dict(zip(question.stored_values, scheme.names, strict=True)),
        **arranged._asdict(),
        **parts,
    )


def fill(template: str, **values: object) -> str:
    """Render a template, with users' text escaped.

    Args:
        template: A file's name in `templates`.
        values: What the template reads.
    """
    return _templates().get_template(template).render(values)


def style_sheet(layout: Layout, labels: Sequence[str], slots: int, neutral: int | None) -> str:
    """Write the CSS of a screen. Its rules pick labels by position, which keeps users' text out of it.

    Args:
        layout: Which screen it is.
        labels: The answer's labels or rows, in the config's order.
        slots: The longest shortlist, or 0 for none.
        neutral: The place of the neutral label among them, from 0.
    """
    if layout != "wheel":
        template = "rows.css" if layout == "rows" else "list.css"
        return fill(template, layout=layout, count=len(labels), slots=slots, neutral=neutral)
    keys = list(map(label_key, labels))
    if not wheel.POINTS.keys() >= set(keys):  # The manager has reworded them.
        keys = list(wheel.POINTS)
    petals = [wheel.petals_of(key) or (key,) for key in keys]
    return fill("wheel.css", layout=layout, segments=map(wheel.segment, keys), petals=petals, slots=slots)


def check_fits(question: Control, words: Words) -> None:
    """Refuse what no screen could show.

    Args:
        question: What is asked.
        words: The fixed words.
    """
    scheme = question.scheme
    count = len(scheme.emotions) + 1 if question.kind == "several" else len(scheme.labels)
    if count > len(hotkeys.KEYS):
        raise EmoLabelError(f"A screen holds at most {len(hotkeys.KEYS)} labels, and this has {count}.")
    for name in scheme.names:
        if variable := VARIABLE.search(name):
            raise EmoLabelError(
                f"Label Studio would read {variable[0]} in the label {name!r} as a task's field. Reword it."
            )
    for name in scheme.emotions if _LAYOUTS.get(question.kind) == "rows" else ():
        if name in _TAKEN_NAMES or results.is_bookkeeping(name) or "@" in name:
            raise EmoLabelError(f"Label Studio cannot store ratings under the name {name!r}. Reword it.")
    prose = [label.description for label in scheme.labels] + [level.name for level in question.levels]
    prose += [*astuple(words), *(scale.low_words + scale.high_words for scale in question.scales)]
    for text in (*scheme.names, *(" ".join(text.split()) for text in prose)):
        if any(character < " " for character in text):
            raise EmoLabelError(f"{text!r} holds a control character. Remove it.")


def _css_string(text: str) -> str:
    return "".join(f"\\{ord(character):06x}" for character in text)


@cache
def _templates() -> Environment:
    # Rankers need `Ranking` and no screen, and should not wait for Jinja to load.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"results": results, "views": config_reader, "hotkeys": hotkeys, "edition": EDITION}
    templates.filters["as_value"] = as_value
    return templates
