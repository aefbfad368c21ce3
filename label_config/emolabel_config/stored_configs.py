"""Changing a config that a project already has, so that its annotations and its manager's edits still fit.

`with_shortlist` puts a shortlist into a project's own config. `is_outdated` says whether an earlier EmoLabel made the
screen, and `renewed` brings it up to date. `shortlist_copies` stops earlier predictions from pre-selecting a label.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from emolabel_config import screens
from emolabel_config.answer import NO_EMOTION
from emolabel_config.config_reader import ANSWER_VIEW, NO_EMOTION_VIEW, ROW_VIEW, listed_control
from emolabel_config.emotions import known_emotion
from emolabel_config.errors import EmoLabelError
from emolabel_config.hotkeys import OTHER_KEY
from emolabel_config.question import Question, Ranking
from emolabel_config.results import is_bookkeeping
from emolabel_config.tags import attribute, find_tags, find_views, read_xml, write_xml
from emolabel_config.words import Words

_OUR_FIRST_RULE = re.compile(r"\.emo\s*\{\s*--ink")
_LEFTOVERS = re.compile(r"/\* EmoLabel screen.*?\*/|@(container|media)[^{}]*\{\s*\}")
_RULE = re.compile(r"([^{}/;]+)\{([^{}]*)\}")
# Label Studio deals the keys 1 to 9 and then 0 to these tags, where they have none. It never deals the spare ones.
_TAGS_WITH_KEYS = ("choice", "label", "rating", "number", "filter", "shortcut", "timeseries")
_SPARE_KEYS = ("h", "r", "shift+0")


def is_outdated(xml: str) -> bool:
    """Whether a config holds a screen or a shortlist that an earlier EmoLabel made.

    Args:
        xml: Any project's labelling config.
    """
    style = _our_style(read_xml(xml))
    return style is not None and screens.EDITION not in (style.text or "")


def renewed(xml: str) -> str:
    """Bring EmoLabel's parts of a config up to date, and keep everything else.

    Args:
        xml: Any project's labelling config. One that is not outdated comes back unchanged.
    """
    config = read_xml(xml)
    if (style := _our_style(config)) is None or not is_outdated(xml):
        return xml
    _renew(config, style, len(find_views(config, "emo-rank")))
    return write_xml(config)


def with_shortlist(xml: str, control: str | None = None, slots: int | None = None) -> str:
    """Show a config's emotion control as a shortlist, or renew the screen that it has from EmoLabel.

    Args:
        xml: A project's labelling config.
        control: The name of the `Choices` control. The default is the one that most plainly asks about emotion.
        slots: The shortlist's length. The default is the length that it has, or else half the emotions.
    """
    asked, config = Question.parse(xml, control), read_xml(xml)
    if asked.has_turns or asked.tag != "choices":
        raise EmoLabelError(
            "A shortlist needs one <Choices> about the whole text. This config keeps its look, and "
            "a connected backend pre-selects its suggestions."
        )
    answer = next((tag for tag in find_tags(config, "choices") if tag.get("name") == asked.control), None)
    if (style := _our_style(config)) is None:
        if answer is None:
            raise EmoLabelError("The config has lost EmoLabel's style sheet. Print it anew, without --project.")
        style = _add_inset(config, answer, asked)
    elif answer is not listed_control(config):
        raise EmoLabelError(f"The config has room for one shortlist, and it is not on {asked.control}.")
    elif slots is None:
        slots = asked.slots
    _renew(config, style, asked.with_slots(slots).slots)
    return write_xml(config)


def shortlist_copies(
    question: Question, predictions: Iterable[Mapping[str, Any]], shown_version: str
) -> Iterator[dict[str, Any]]:
    """Copy each prediction that would pre-select a label, with its labels as a shortlist and the rest of it unchanged.

    No config can make Label Studio ignore a prediction for a control. But of a task's predictions under one model
    version it shows the newest, so importing the copies hides the originals and deletes nothing.

    Args:
        question: As the project's new config asks it.
        predictions: All of the project's, as Label Studio lists them.
        shown_version: The project's `model_version`. A task that has none of that version shows its newest.
    """
    in_order = sorted(predictions, key=lambda each: (each["model_version"] == shown_version, each["id"]))
    for shown in {each["task"]: each for each in in_order}.values() if question.slots else ():
        entry = next((each for each in shown["result"] if each.get("from_name") == question.control), None)
        if entry is None or not (labels := question.decode(shown["result"]).labels):
            continue
        scores = dict.fromkeys(labels, entry.get("score") or shown["score"] or 0)
        match entry:
            case {"meta": {"ranking": [{"label": _, "score": _}, *_] as ranking}}:
                scores = {question.label_of(each["label"]) or "": each["score"] for each in ranking}
        scores = {label: score for label, score in scores.items() if label in question.scheme.names}
        neutral = question.scheme.neutral
        ranked = Ranking(tuple(scores), tuple(scores.values()), min(len(scores), question.slots), neutral)
        copy = question.prediction(ranked, shown["model_version"])
        copy["result"] += [each for each in shown["result"] if each.get("from_name") != question.control]
        yield copy | {"task": shown["task"], "score": shown["score"]}


def _add_inset(config: Element, answer: Element, asked: Question) -> Element:
    """Wrap the control in our views, and return their empty style sheet."""
    if [choice.attrib["value"].strip() for choice in answer.findall("*[@value]")] != list(asked.scheme.names):
        raise EmoLabelError(f"A shortlist needs a flat list of different <Choice> tags in {asked.control}.")
    for tag in config.iter():
        if is_bookkeeping(tag.get("name", "")):
            raise EmoLabelError(f"A shortlist needs the name {tag.get('name')} for itself. Rename that tag.")
        if _follows_any_control(tag, asked):
            raise EmoLabelError(
                f"A <{tag.tag}> tag is shown by a choice in any control, and a shortlist would count as one. "
                'Give it visibleWhen="choice-selected" or "choice-unselected" together with whenTagName.'
            )
    # Without an answer, "Other" could be submitted alone. A drop-down or a row cannot be put in order.
    kept = {name: value for name, value in answer.items() if name.lower() not in ("layout", "showinline", "required")}
    answer.attrib = kept | {"required": "true"}
    inset = Element("View", className="emo")
    style = SubElement(inset, "Style")
    parent = _parent(config, answer)
    parent[list(parent).index(answer)] = inset
    SubElement(SubElement(inset, "View", className="emo-answer"), "View", className=ANSWER_VIEW).append(answer)
    return style


def _follows_any_control(tag: Element, asked: Question) -> bool:
    if condition := attribute(tag, "visibleWhen"):
        return condition.startswith("choice-") and not attribute(tag, "whenTagName")
    return attribute(tag, "whenChoiceValue") in asked.stored_values


def _renew(config: Element, style: Element, slots: int) -> None:
    old_style = style.text or ""
    layout = _layout(config, old_style)
    rows = [tag for view in find_views(config, ROW_VIEW) for tag in find_tags(view, "choices")]
    answer = rows[0] if rows else listed_control(config)
    if rows:
        options = [Element("Choice", value=row.get("name", "")) for row in rows]
    else:
        options = [] if answer is None else list(find_tags(answer, "choice"))
    labels = [option.get("value", "") for option in options]
    marked = (place for place, option in enumerate(options) if attribute(option, "neutral").lower() == "true")
    known = (place for place, label in enumerate(labels) if known_emotion(label) == NO_EMOTION)
    neutral = next(chain(marked, known), None) if layout != "ticks" else None
    style.text = screens.style_sheet(layout, labels, slots, neutral)
    ours = screens.style_sheet(layout, labels, 1, neutral) + screens.fill("earlier-editions.css")
    if own_rules := _without(old_style, ours):
        parent, own = _parent(config, style), Element("Style")
        own.text = own_rules
        parent.insert(list(parent).index(style) + 1, own)
    if answer is None:
        return
    for screen in find_views(config, "emo")[:1]:
        _renew_ranks(screen, options, attribute(answer, "toName"), slots)
    if slots and layout not in ("wheel", "rows"):
        _renew_other(config, answer, labels)


def _layout(config: Element, style: str) -> screens.Layout:
    if find_views(config, ROW_VIEW):
        return "rows"
    if find_views(config, NO_EMOTION_VIEW):
        return "ticks"
    return "wheel" if "--shape" in style else "list" if find_views(config, "emo-task") else "inset"


def _without(css: str, ours: str) -> str:
    """What the manager added to a style sheet or changed in it."""
    known = {_bare(selector, each) for selector, body in _RULE.findall(ours) for each in body.split(";")}

    def own_part(rule: re.Match[str]) -> str:
        selector, body = rule.groups()
        own = [each for each in body.split(";") if each.strip() and _bare(selector, each) not in known]
        is_for_one_label = "nth-child" in selector and (".emo-rank" in selector or "--shape" in body)
        return f"{selector}{{{';'.join(own)}}}" if own and not is_for_one_label else ""

    return _LEFTOVERS.sub("", _RULE.sub(own_part, css)).strip()


def _bare(selector: str, declaration: str) -> str:
    return "".join(f"{selector}{{{declaration}".split())


def _renew_ranks(screen: Element, options: list[Element], text_tag: str, slots: int) -> None:
    views = find_views(screen, "emo-rank")
    # A label that was taken out stays at the end, as Label Studio refuses a config without a value that is in use.
    choices: dict[str, str] = {}
    for choice in (*options, *(tag for view in views for tag in find_tags(view, "choice"))):
        choices.setdefault(choice.get("alias") or choice.get("value", ""), choice.get("value", ""))
    for box in (tag for view in find_views(screen, NO_EMOTION_VIEW) for tag in find_tags(view, "choice")):
        if attribute(box, "neutral"):
            stored = box.get("alias") or box.get("value", "")
            choices.setdefault(stored, stored)
    for view in views:
        _parent(screen, view).remove(view)
    screen.extend(read_xml(screens.fill("ranks.xml", slots=slots, choices=choices, text_tag=text_tag)))


def _renew_other(config: Element, answer: Element, labels: list[str]) -> None:
    if not find_views(config, "emo-other"):
        words = Words(other="More") if "other" in map(str.lower, labels) else Words()
        other = read_xml(screens.fill("other.xml", words=words, text_tag=attribute(answer, "toName")))
        _parent(config, find_views(config, ANSWER_VIEW)[0]).extend(other)
    for switch in find_tags(find_views(config, "emo-other")[0], "choice"):
        if switch.get("hotkey") == OTHER_KEY:
            switch.set("hotkey", _free_key(config, switch))


def _free_key(config: Element, switch: Element) -> str:
    """A key that no other tag has or would be dealt, so that everyone's keys stay as they were."""
    tags = [tag for tag in config.iter() if tag is not switch]
    taken = {key.strip() for tag in tags for key in attribute(tag, "hotkey").lower().split(",")}
    to_deal = sum(not attribute(tag, "hotkey") for tag in find_tags(config, *_TAGS_WITH_KEYS))
    from_task = any(tag.get("value") or tag.get("on") for tag in find_tags(config, "choices", "labels", "repeater"))
    if from_task or to_deal > len(set("123456789") - taken):
        taken.add(OTHER_KEY)
    return next((key for key in (OTHER_KEY, *_SPARE_KEYS) if key not in taken), "alt+shift+0")


def _our_style(config: Element) -> Element | None:
    return next((tag for tag in find_tags(config, "style") if _OUR_FIRST_RULE.search(tag.text or "")), None)


def _parent(config: Element, child: Element) -> Element:
    return next(tag for tag in config.iter() if child in tag)
