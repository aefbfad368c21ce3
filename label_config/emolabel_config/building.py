"""Labelling configs and guidelines, made from the templates."""

from xml.etree.ElementTree import indent, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined

from emolabel_config import controls, wheel
from emolabel_config.errors import EmoLabelError
from emolabel_config.hotkeys import KEYS, OTHER_KEY, assign_hotkeys
from emolabel_config.parsing import parse_config, read_xml
from emolabel_config.schemes import WHEEL_SCHEME, Scheme
from emolabel_config.task_text import VARIABLE
from emolabel_config.wheel_layout import segment
from emolabel_config.wording import label_key

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"controls": controls, "other_key": OTHER_KEY}


def build_config(
    scheme: Scheme,
    *,
    shortlist: bool = True,
    slots: int | None = None,
    context: bool = False,
    panel_url: str | None = None,
    votes: bool = False,
) -> str:
    """The labelling screen for a scheme: a list, or for `plutchik-wheel` the wheel.

    With `shortlist`, a prediction shows up to `slots` labels and hides the rest behind "Other". `context`
    and `votes` show the task's fields of those names. `panel_url` is an image that is loaded anew for each
    task's `item`.
    """
    _check_labels(scheme)
    shared = {
        "labels": scheme.labels,
        "hotkeys": assign_hotkeys(scheme.names),
        "ranks": _rank_controls(scheme, slots) if shortlist else [],
        "text_tag": controls.TEXT,
        "stored_values": scheme.names,
        "context": context,
        "panel_url": panel_url,
        "votes": votes,
    }
    if scheme.name != WHEEL_SCHEME:
        return _TEMPLATES.get_template("list.xml").render(shared)
    keys = [label_key(name) for name in scheme.names]
    return _TEMPLATES.get_template("wheel.xml").render(
        shared,
        segments=[segment(key) for key in keys],
        petals=[wheel.petals_of(key) or (key,) for key in keys],
    )


def with_shortlist(xml: str, question: str | None = None, slots: int | None = None) -> str:
    """A project's own config, with its emotion control shown as a shortlist.

    Every name, alias and other control stays, so the project's annotations go on fitting it.
    """
    asked, root = parse_config(xml, question), read_xml(xml)
    ranks = _rank_controls(asked.scheme, slots)
    names = {tag.get("name") for tag in root.iter()}
    if asked.slots or not names.isdisjoint([*ranks, controls.OTHER]):
        raise EmoLabelError(f"The config has a shortlist already, or a control named {controls.OTHER} or {ranks[0]}.")
    parent, control = next((tag, child) for tag in root.iter() for child in tag if child.get("name") == asked.control)
    if [child.attrib["value"].strip() for child in control.findall("*[@value]")] != list(asked.scheme.names):
        raise EmoLabelError(f"A shortlist needs a flat list of different <Choice> tags in {asked.control}.")
    about = {"labels": asked.scheme.labels, "stored_values": asked.stored_values, "text_tag": asked.text_tag}
    inset = read_xml(_TEMPLATES.get_template("inset.xml").render(about, ranks=ranks, panel_url=None))
    # Without an answer, "Other" could be submitted alone. A drop-down or a row cannot be put in order.
    kept = {name: value for name, value in control.items() if name.lower() not in ("layout", "showinline", "required")}
    control.attrib = kept | {"required": "true"}
    parent[list(parent).index(control)] = inset
    next(tag for tag in inset.iter() if tag.get("className") == controls.ANSWER_VIEW).append(control)
    indent(root)
    return tostring(root, encoding="unicode")


def guidelines(scheme: Scheme, *, shortlist: bool = True, votes: bool = False, own_words: str = "") -> str:
    """The instructions for a screen that `build_config` made, as HTML. They end with the manager's `own_words`."""
    return _TEMPLATES.get_template("guidelines.html").render(
        labels=scheme.labels,
        hotkeys=assign_hotkeys(scheme.names),
        is_wheel=scheme.name == WHEEL_SCHEME,
        shortlist=shortlist,
        votes=votes,
        own_words=own_words,
    )


def _rank_controls(scheme: Scheme, slots: int | None) -> list[str]:
    slots = scheme.shortlist_size if slots is None else slots
    if not 0 < slots <= len(scheme.labels):
        raise EmoLabelError(f"A shortlist holds from 1 to {len(scheme.labels)} of these labels, not {slots}.")
    return [controls.rank_control(place) for place in range(1, slots + 1)]


def _check_labels(scheme: Scheme) -> None:
    if len(scheme.labels) > len(KEYS):
        raise EmoLabelError(f"A screen holds at most {len(KEYS)} labels, and this has {len(scheme.labels)}.")
    for label in scheme.labels:
        if variable := VARIABLE.search(label.name):
            raise EmoLabelError(
                f"Label Studio would read {variable[0]} in the label {label.name!r} as a task's field. Reword it."
            )
        if any(character < " " for character in label.name + " ".join(label.description.split())):
            raise EmoLabelError(f"The label {label.name!r} holds a control character. Remove it.")
