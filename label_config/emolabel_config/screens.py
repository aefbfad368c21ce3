"""The parts that the labelling screens are made of: the templates, the style sheet and the keys."""

from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase
from typing import TYPE_CHECKING, Literal
from xml.etree.ElementTree import Element

from emolabel_config import results, wheel
from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_config.tags import VARIABLE, find_tags, find_views

if TYPE_CHECKING:
    from jinja2 import Environment

type Layout = Literal["list", "wheel", "inset"]
"""An inset is the list alone, in place of a control in a project's own config."""

ANSWER_VIEW = "emo-pick"
"""The class of the view around the control whose labels the shortlist orders."""
EDITION = "EmoLabel screen 2."
"""Heads the style sheet. Raise it with any change that configs stored in projects should get."""
OTHER_KEY = "0"

# Label Studio itself listens for u and m.
_LETTERS = [letter for letter in ascii_lowercase if letter not in "um"]
KEYS = (*_LETTERS, *"123456789", *(f"shift+{letter}" for letter in ascii_lowercase))


def fill(template: str, **values: object) -> str:
    """Render a template, with users' text escaped.

    Args:
        template: A file's name in `templates`.
        values: What the template reads.
    """
    return _templates().get_template(template).render(values)


def style_sheet(layout: Layout, labels: Sequence[str], slots: int) -> str:
    """Write the CSS of a screen. Its rules pick labels by position, which keeps users' text out of it.

    Args:
        layout: Which screen it is.
        labels: The answer's labels, in the config's order.
        slots: The longest shortlist, or 0 for none.
    """
    if layout != "wheel":
        return fill("list.css", layout=layout, count=len(labels), slots=slots)
    keys = list(map(label_key, labels))
    if not wheel.POINTS.keys() >= set(keys):  # The manager has reworded them.
        keys = list(wheel.POINTS)
    petals = [wheel.petals_of(key) or (key,) for key in keys]
    return fill("wheel.css", layout=layout, segments=map(wheel.segment, keys), petals=petals, slots=slots)


def listed_control(config: Element) -> Element | None:
    """Find the control that one of these screens was made for.

    Args:
        config: What `read_xml` returned.
    """
    return next((tag for view in find_views(config, ANSWER_VIEW) for tag in find_tags(view, "choices")), None)


def check_fits(scheme: Scheme) -> None:
    """Refuse labels that no screen could show.

    Args:
        scheme: The labels, with their descriptions.
    """
    if len(scheme.labels) > len(KEYS):
        raise EmoLabelError(f"A screen holds at most {len(KEYS)} labels, and this has {len(scheme.labels)}.")
    for label in scheme.labels:
        if variable := VARIABLE.search(label.name):
            raise EmoLabelError(
                f"Label Studio would read {variable[0]} in the label {label.name!r} as a task's field. Reword it."
            )
        if any(character < " " for character in label.name + " ".join(label.description.split())):
            raise EmoLabelError(f"The label {label.name!r} holds a control character. Remove it.")


def assign_hotkeys(labels: Sequence[str]) -> list[str]:
    """Give each label a key: its initial, or else another of its letters, or else any that is left.

    Keys belong to labels, not to places on the shortlist, so that hands can learn them. Basic emotions choose first.

    Args:
        labels: No more labels than there are `KEYS`.

    >>> assign_hotkeys(["serenity", "sadness", "surprise"])
    ['e', 's', 'r']
    """
    free = dict.fromkeys(KEYS)
    letters = [[letter for letter in label.lower() if letter in ascii_lowercase] for label in labels]
    keys: dict[int, str] = {}
    basic = [place for place, label in enumerate(labels) if label_key(label) in (*wheel.PETALS, wheel.NEUTRAL)]
    for places in (basic, range(len(labels))):
        for wishes in ([own[:1] for own in letters], letters, [list(KEYS)] * len(labels)):
            for place in places:
                if place not in keys and (key := next((key for key in wishes[place] if key in free), None)):
                    keys[place] = key
                    del free[key]
    return [keys[place] for place in range(len(labels))]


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
    templates.globals |= {"results": results, "answer_view": ANSWER_VIEW, "edition": EDITION, "other_key": OTHER_KEY}
    return templates
