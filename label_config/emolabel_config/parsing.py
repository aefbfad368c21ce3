"""Finding the emotion question in any project's labelling config."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, fromstring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from emolabel_config import controls
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme, scheme_from_labels
from emolabel_config.task_text import TextSource
from emolabel_config.wording import known_emotion, label_key

_TEXT_TAGS = ("text", "hypertext", "paragraphs")
_TELLING_NAME = re.compile("emot|feel|mood|affect|sentiment", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    """One `Choices` control about one text."""

    control: str
    text_tag: str
    source: TextSource
    scheme: Scheme
    stored_values: tuple[str, ...]
    """What a result holds for each of the scheme's labels: its alias, where it has one."""
    slots: int
    """The longest shortlist that the config can show. 0 on a plain config."""

    @property
    def text_field(self) -> str:
        return self.source.fields[0]

    @property
    def shortlist_size(self) -> int:
        return self.slots or self.scheme.shortlist_size

    @property
    def named_emotions(self) -> set[str]:
        """The emotions that its labels name, neutral aside."""
        return set(filter(None, map(known_emotion, self.scheme.names))) - {"neutral"}

    def text_of(self, task_data: object) -> str | None:
        return self.source.read(task_data)

    def stored_value(self, label: str) -> str:
        return self.stored_values[self.scheme.names.index(label)]

    def label_of(self, stored_value: str) -> str | None:
        """The scheme's label for a value in a result, or None if the config no longer has it."""
        if stored_value in self.stored_values:
            return self.scheme.names[self.stored_values.index(stored_value)]
        return self.scheme.find(stored_value)


def read_xml(xml: str) -> Element:
    parser = DefusedXMLParser(target=TreeBuilder(insert_comments=True), forbid_dtd=True)
    try:
        return fromstring(xml.strip(), parser)
    except (ParseError, DefusedXmlException, UnicodeError) as error:
        raise EmoLabelError(f"The labelling config is not valid XML ({error}).") from error


@lru_cache(maxsize=256)
def parse_config(xml: str, question: str | None = None) -> Question:
    """The control named `question`, or else the one that most plainly asks about emotion."""
    root = read_xml(xml)
    tags = {name: tag for tag in root.iter() if (name := tag.get("name"))}
    slots = next(place for place in count() if controls.rank_control(place + 1) not in tags)
    in_view = root.find(f".//*[@className='{controls.ANSWER_VIEW}']/*[@name]")
    listed = controls.ANSWER if in_view is None else in_view.attrib["name"]
    slots = slots if listed in tags else 0
    choices = [
        tag
        for name, tag in tags.items()
        if tag.tag.lower() == "choices" and not (slots and controls.is_bookkeeping(name))
    ]
    if not choices:
        raise EmoLabelError("The labelling config has no <Choices> control. Add one that lists the emotions.")
    if question is not None:
        names = ", ".join(tag.attrib["name"] for tag in choices)
        if not (choices := [tag for tag in choices if tag.get("name") == question]):
            raise EmoLabelError(f"The labelling config has no <Choices> named {question!r} (found: {names}).")
    return _most_emotional(_usable_questions(choices, tags, {listed: slots}))


def _usable_questions(choices: list[Element], tags: dict[str, Element], slots: dict[str, int]) -> list[Question]:
    questions, faults = [], []
    for tag in choices:
        try:
            questions.append(_question(tag, tags, slots.get(tag.attrib["name"], 0)))
        except EmoLabelError as fault:
            faults.append(f'<Choices name="{tag.get("name")}"> cannot be used. {fault}')
    if not questions:
        raise EmoLabelError(" ".join(faults))
    return questions


def _question(control: Element, tags: dict[str, Element], slots: int) -> Question:
    if _attribute(control, "perRegion").lower() == "true":
        raise EmoLabelError("It asks about regions, and EmoLabel ranks whole texts. Remove perRegion.")
    targets = (tags.get(name.strip()) for name in _attribute(control, "toName").split(","))
    target = next((tag for tag in targets if tag is not None and tag.tag.lower() in _TEXT_TAGS), None)
    if target is None:
        raise EmoLabelError("Its toName must name a <Text>, <HyperText> or <Paragraphs> tag.")
    options: dict[str, Element] = {}
    for tag in control.iter():
        if str(tag.tag).lower() == "choice" and (key := label_key(tag.get("value", ""))):
            options.setdefault(key, tag)
    if len(options) < 2:
        raise EmoLabelError("It needs at least two <Choice> tags written in the config.")
    hints = {tag.attrib["value"]: tag.get("hint", "") for tag in options.values()}
    name = control.attrib["name"]
    return Question(
        control=name,
        text_tag=target.attrib["name"],
        source=_text_source(target),
        scheme=scheme_from_labels(hints, hints),
        stored_values=tuple(tag.get("alias") or tag.attrib["value"] for tag in options.values()),
        slots=slots,
    )


def _text_source(tag: Element) -> TextSource:
    kind = tag.tag.lower()
    source = TextSource(
        template=tag.get("value", ""),
        is_html=kind == "hypertext",
        utterance_key=(_attribute(tag, "textKey") or "text") if kind == "paragraphs" else None,
    )
    if _attribute(tag, "valueType").lower() == "url":
        raise EmoLabelError("Its text is behind a URL, which EmoLabel never fetches. Import the text itself.")
    if not source.fields:
        raise EmoLabelError(f'Its <{tag.tag}> tag must take a field of the task, as in value="$text".')
    return source


def _attribute(tag: Element, name: str) -> str:
    # Label Studio's editor ignores the letter case of attribute names.
    return next((value for key, value in tag.items() if key.lower() == name.lower()), "")


def _most_emotional(questions: list[Question]) -> Question:
    def evidence(question: Question) -> tuple[bool, int, bool]:
        return question.slots > 0, len(question.named_emotions), bool(_TELLING_NAME.search(question.control))

    best = max(questions, key=evidence)
    if len(questions) > 1 and not any(evidence(best)):
        names = ", ".join(question.control for question in questions)
        raise EmoLabelError(
            f"None of the config's controls ({names}) plainly asks about emotion. "
            f'Name one with --question, or in the model\'s extra params, as in {{"question": "{best.control}"}}.'
        )
    return best
