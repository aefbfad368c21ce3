"""Finding what a labelling config asks: on one of EmoLabel's screens, or in a team's own tags."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from xml.etree.ElementTree import Element

from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import Kind, Level, Scale, as_levels
from emolabel_config.results import NO_EMOTION_CONTROL, is_bookkeeping, rank_control
from emolabel_config.schemes import Label, Scheme, scheme_from_labels
from emolabel_config.tags import VARIABLE, attribute, find_tags, find_views, from_value, read_xml
from emolabel_config.text_source import TextSource

ANSWER_CONTROL = "emotion"
ANSWER_VIEW = "emo-pick"
"""The class of the view around the control whose labels the shortlist orders."""
ROW_VIEW = "emo-row"
"""The class of the view around one emotion's levels, or one scale."""
NO_EMOTION_VIEW = "emo-none"

_TEXT_TAGS = ("text", "hypertext", "paragraphs")
_CONTROL_TAGS = ("choices", "taxonomy", "paragraphlabels")
_TELLING_NAME = re.compile("emot|feel|mood|affect|sentiment", re.IGNORECASE)


@dataclass(frozen=True)
class Control:
    """What a config says of one question."""

    control: str
    """Its name. Intensities and ratings have a control for each row, named like the row, and go by "emotion"."""
    text_tag: str
    source: TextSource
    scheme: Scheme
    """For ratings, the scales' names."""
    stored_values: tuple[str, ...]
    """What a result holds for each of the scheme's labels: its alias, where it has one."""
    slots: int
    """The longest shortlist that the config can show. 0 on a plain config."""
    kind: Kind = "one"
    levels: tuple[Level, ...] = ()
    """For intensities, the levels of every emotion. The first is 0."""
    scales: tuple[Scale, ...] = ()
    """For ratings, what is rated."""
    tag: str = "choices"
    """The control's tag, in lower case."""
    paths: tuple[tuple[str, ...], ...] = ()
    """Where choices are stored as paths, each label's."""
    region: tuple[str, str] | None = None
    """Where the control asks about marked turns, the control and the label that mark one."""

    @property
    def named_emotions(self) -> set[str]:
        """The emotions that its labels name, neutral aside."""
        return set(filter(None, map(known_emotion, self.scheme.names))) - {"neutral"}

    def stored_value(self, label: str) -> str:
        """What a result holds for a label.

        Args:
            label: One of the scheme's labels.
        """
        return self.stored_values[self.scheme.names.index(label)]

    def label_of(self, stored_value: str) -> str | None:
        """The scheme's label for a value, or None if the config no longer has it.

        Args:
            stored_value: A choice in a result.
        """
        if stored_value in self.stored_values:
            return self.scheme.names[self.stored_values.index(stored_value)]
        return self.scheme.find(stored_value)


def read_control(xml: str, name: str | None) -> Control:
    """Find the question in a labelling config.

    Args:
        xml: Any project's config.
        name: The name of a control. With None it is the one that most plainly asks about emotion.
    """
    config = read_xml(xml)
    tags = {tag.attrib["name"]: tag for tag in find_tags(config, *_CONTROL_TAGS) if tag.get("name")}
    slots = next(place for place in count() if rank_control(place + 1) not in tags)
    if (rows := find_views(config, ROW_VIEW)) and name in (None, ANSWER_CONTROL):
        return _rows(rows, config, slots)
    listed = listed_control(config)
    listed = tags.get(ANSWER_CONTROL) if listed is None else listed
    if listed is not None and slots:
        tags = {own: tag for own, tag in tags.items() if not is_bookkeeping(own)}
    if not tags:
        raise EmoLabelError(
            "The labelling config has no <Choices>, <Taxonomy> or <ParagraphLabels> control, and EmoLabel suggests "
            "nothing for other tags. Add one that lists the emotions."
        )
    if name is not None and name not in tags:
        raise EmoLabelError(f"The labelling config has no <Choices> named {name!r} (found: {', '.join(tags)}).")
    if find_views(config, NO_EMOTION_VIEW):
        tags.pop(NO_EMOTION_CONTROL, None)
    controls, faults = [], []
    for own, tag in tags.items():
        try:
            controls += [_control(tag, config, slots if tag is listed else 0)] if name in (None, own) else []
        except EmoLabelError as fault:
            faults.append(f'<{tag.tag} name="{own}"> cannot be used. {fault}')
    if not controls:
        raise EmoLabelError(" ".join(faults) or f"The control {name} lists no emotions. Name another.")
    return _most_emotional(controls)


def listed_control(config: Element) -> Element | None:
    """Find the control that one of our lists or wheels was made for.

    Args:
        config: What `read_xml` returned.
    """
    return next((tag for view in find_views(config, ANSWER_VIEW) for tag in find_tags(view, "choices")), None)


def _control(control: Element, config: Element, slots: int) -> Control:
    tag = control.tag.lower()
    text_tag, source = _text(control, config)
    nested = tag == "taxonomy" or _is_set(control, "allowNested")
    options: dict[str, tuple[Element, tuple[str, ...]]] = {}
    for option, path in _options(control, nested):
        options.setdefault(label_key(option.get("value", "")), (option, path))
    options.pop("", None)
    box = _neutral_box(config) if control is listed_control(config) else {}
    if len(options) + len(box) < 2:
        raise EmoLabelError("It needs at least two labels written in the config, not taken from a task or an address.")
    several = (
        attribute(control, "maxUsages") != "1" if tag == "taxonomy" else attribute(control, "choice") == "multiple"
    )
    hints = {option.attrib["value"]: option.get("hint", "") for option, _ in options.values()}
    marked = (option.attrib["value"] for option, _ in options.values() if _is_set(option, "neutral"))
    neutral, stored = next(marked, None), tuple(path[-1] for _, path in options.values())
    if box:
        neutral, hints, stored = next(iter(box)), hints | box, (*stored, *box)
    return Control(
        control=control.attrib["name"],
        text_tag=text_tag,
        source=source,
        scheme=scheme_from_labels(hints, hints, neutral),
        stored_values=stored,
        slots=slots,
        kind="several" if several else "one",
        tag=tag,
        paths=tuple(path for _, path in options.values()) if nested else (),
        region=_region(control, config, text_tag) if source.by_utterance and tag != "paragraphlabels" else None,
    )


def _options(parent: Element, nested: bool, path: tuple[str, ...] = ()) -> Iterator[tuple[Element, tuple[str, ...]]]:
    """Each label's tag and stored path. Where choices are nested, those that hold others are only headings."""
    for tag in parent:
        is_option = str(tag.tag).lower() in ("choice", "label")
        own = (*path, tag.get("alias") or tag.get("value", "")) if is_option else path
        inner = list(_options(tag, nested, own))
        if is_option and not (nested and inner):
            yield tag, own
        yield from inner


def _rows(views: list[Element], config: Element, slots: int) -> Control:
    """Read our screen of intensities or of ratings."""
    rows = [(view, control) for view in views for control in find_tags(view, "choices") if control.get("name")]
    if not rows:
        raise EmoLabelError("The rows of the labelling config have lost their <Choices>. Print it anew.")
    text_tag, source = _text(rows[0][1], config)
    hints = {control.attrib["name"]: _heading(view, "emo-meaning") for view, control in rows}
    if not find_views(config, NO_EMOTION_VIEW):
        scales = []
        for view, control in rows:
            name, levels = control.attrib["name"], _levels(control)
            ends = _heading(view, "emo-low"), _heading(view, "emo-high")
            scales.append(Scale(name, levels[0].value, levels[-1].value, *ends, hints[name]))
        scheme = scheme_of_scales(scales)
        return Control(ANSWER_CONTROL, text_tag, source, scheme, scheme.names, 0, "ratings", scales=tuple(scales))
    box = _neutral_box(config)
    scheme = scheme_from_labels(hints | box, hints | box, next(iter(box), None))
    return Control(ANSWER_CONTROL, text_tag, source, scheme, scheme.names, slots, "intensities", _levels(rows[0][1]))


def scheme_of_scales(scales: Iterable[Scale]) -> Scheme:
    """The scheme of a question of ratings.

    Args:
        scales: What is rated.
    """
    return Scheme("ratings", tuple(Label(scale.name, scale.description) for scale in scales))


def _levels(control: Element) -> tuple[Level, ...]:
    shown = {tag.get("alias") or from_value(tag): from_value(tag) for tag in find_tags(control, "choice")}
    return as_levels({stored: words.removeprefix(stored) for stored, words in shown.items()})


def _heading(row: Element, class_name: str) -> str:
    return next((from_value(tag) for view in find_views(row, class_name) for tag in find_tags(view, "header")), "")


def _neutral_box(config: Element) -> dict[str, str]:
    """The scheme's neutral label and its description, where our "No emotion" box stands for one."""
    boxes = (tag for view in find_views(config, NO_EMOTION_VIEW) for tag in find_tags(view, "choice"))
    return {tag.get("alias") or from_value(tag): tag.get("hint", "") for tag in boxes if _is_set(tag, "neutral")}


def _text(control: Element, config: Element) -> tuple[str, TextSource]:
    texts = {tag.get("name"): tag for tag in find_tags(config, *_TEXT_TAGS)}
    name = next((name for name in map(str.strip, attribute(control, "toName").split(",")) if name in texts), None)
    if name is None:
        raise EmoLabelError("Its toName must name a <Text>, <HyperText> or <Paragraphs> tag.")
    text, tag = texts[name], texts[name].tag.lower()
    if not VARIABLE.search(text.get("value", "")):
        raise EmoLabelError(f'Its <{text.tag}> tag must take a field of the task, as in value="$text".')
    if _is_set(control, "labeling"):
        raise EmoLabelError("It labels spans that annotators have yet to mark, and EmoLabel ranks whole texts.")
    by_region = _is_set(control, "perRegion") or control.tag.lower() == "paragraphlabels"
    if by_region and tag != "paragraphs":
        raise EmoLabelError(
            "It asks about regions that annotators have yet to mark, and EmoLabel ranks whole texts and the turns "
            "of <Paragraphs>. Remove perRegion."
        )
    source = TextSource(
        text.attrib["value"],
        is_html=tag == "hypertext",
        utterance_key=(attribute(text, "textKey") or "text") if tag == "paragraphs" else None,
        is_url=attribute(text, "valueType").lower() == "url",
        by_utterance=by_region,
    )
    repeaters = [each for each in find_tags(config, "repeater") if control in each.iter()]
    return name, _repeated(source, repeaters) if repeaters else source


def _repeated(source: TextSource, repeaters: list[Element]) -> TextSource:
    if len(repeaters) > 1 or source.by_utterance:
        raise EmoLabelError("It is repeated within turns that are themselves repeated. Keep one list of turns a task.")
    flag = attribute(repeaters[0], "indexFlag") or source.index_flag
    if not (field := VARIABLE.search(attribute(repeaters[0], "on"))):
        raise EmoLabelError('Its <Repeater> must run over a field of the task, as in on="$turns".')
    if flag not in source.template:
        raise EmoLabelError(f'Its <Repeater> must give it a text for each turn, as in value="{field[0]}[{flag}].text".')
    return replace(source, repeated_on=field[1], index_flag=flag)


def _region(control: Element, config: Element, text_tag: str) -> tuple[str, str] | None:
    """The label that marks a turn, where only one can be meant. Otherwise the annotator adds it."""
    wanted = attribute(control, "whenLabelValue")
    marks = [
        (tag.get("name", ""), label.get("alias") or label.get("value", ""))
        for tag in find_tags(config, "paragraphlabels")
        for label in find_tags(tag, "label")
        if attribute(tag, "toName") == text_tag and wanted in ("", label.get("value"))
    ]
    return marks[0] if len(marks) == 1 else None


def _is_set(tag: Element, name: str) -> bool:
    return attribute(tag, name).lower() == "true"


def _most_emotional(controls: list[Control]) -> Control:
    def evidence(each: Control) -> tuple[bool, int, bool]:
        return each.slots > 0, len(each.named_emotions), bool(_TELLING_NAME.search(each.control))

    if any(evidence(best := max(controls, key=evidence))):
        return best
    if len(rated := [each.control for each in controls if known_emotion(each.control)]) > 1:
        raise EmoLabelError(
            f"The config rates emotions in controls of their own ({', '.join(rated)}), where a suggestion could only "
            "pre-select the ratings. Use the screen that `emolabel config --answer intensities` prints."
        )
    plain = [each for each in controls if each.tag == "choices"] or controls
    if len(plain) > 1:
        names = ", ".join(each.control for each in controls)
        raise EmoLabelError(
            f"None of the config's controls ({names}) plainly asks about emotion. "
            f'Name one with --question, or in the model\'s extra params, as in {{"question": "{best.control}"}}.'
        )
    return plain[0]
