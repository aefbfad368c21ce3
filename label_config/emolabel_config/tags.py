"""The tags of a labelling config, read as Label Studio's editor reads them. Nothing is ever fetched or opened."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, fromstring, indent, tostring

from defusedxml.ElementTree import DefusedXMLParser

from emolabel_config.errors import EmoLabelError

VARIABLE = re.compile(r"\$([\w.\[\]]*[\w\]])")

# Where Label Studio puts each line of an imported .txt file.
_UNNAMED_FIELD = "$undefined$"
_MARKUP = re.compile(r"<[^<>]*>")


def read_xml(xml: str) -> Element:
    """Parse a config into a parent for its root tag, which keeps the comments before and after that tag.

    Args:
        xml: A labelling config.
    """
    body = re.sub(r"^<\?xml[^>]*>", "", xml.strip())
    try:
        return fromstring(f"<Config>{body}</Config>", DefusedXMLParser(target=TreeBuilder(insert_comments=True)))
    except (ParseError, UnicodeError) as error:
        raise EmoLabelError(f"The labelling config is not valid XML ({error}).") from error


def write_xml(config: Element) -> str:
    """The reverse of `read_xml`.

    Args:
        config: What `read_xml` returned.
    """
    for tag in config:
        indent(tag)
        tag.tail = None
    return "\n".join(tostring(tag, encoding="unicode") for tag in config)


def find_tags(parent: Element, *kinds: str) -> Iterator[Element]:
    """Find tags at any depth, whatever their letter case.

    Args:
        parent: Where to look. It can be found itself.
        kinds: The tags' names, in lower case.
    """
    return (tag for tag in parent.iter() if str(tag.tag).lower() in kinds)


def find_views(parent: Element, class_name: str) -> list[Element]:
    """Find the `View` tags of a class, at any depth.

    Args:
        parent: Where to look.
        class_name: One of the words in their `className`.
    """
    return [tag for tag in find_tags(parent, "view") if class_name in attribute(tag, "className").split()]


def attribute(tag: Element, name: str) -> str:
    """Read an attribute, whatever its letter case. A missing one is empty.

    Args:
        tag: Any tag.
        name: The attribute's name.
    """
    return next((value for key, value in tag.items() if key.lower() == name.lower()), "")


@dataclass(frozen=True)
class TextSource:
    """Where a text tag finds its text in a task."""

    template: str
    """The tag's `value`: `$text`, a path such as `$post.body`, or several variables among other words."""
    is_html: bool = False
    utterance_key: str | None = None
    """For a dialogue, the key under which each turn keeps its words."""

    @classmethod
    def of(cls, tag: Element) -> Self:
        """Read a text tag.

        Args:
            tag: A `Text`, `HyperText` or `Paragraphs` tag.
        """
        if attribute(tag, "valueType").lower() == "url":
            raise EmoLabelError("Its text is behind a URL, which EmoLabel never fetches. Import the text itself.")
        if not VARIABLE.search(tag.get("value", "")):
            raise EmoLabelError(f'Its <{tag.tag}> tag must take a field of the task, as in value="$text".')
        kind = tag.tag.lower()
        utterance_key = (attribute(tag, "textKey") or "text") if kind == "paragraphs" else None
        return cls(tag.attrib["value"], kind == "hypertext", utterance_key)

    @cached_property
    def fields(self) -> list[str]:
        """The task's fields that the tag shows."""
        return VARIABLE.findall(self.template)

    def read(self, data: object) -> str | None:
        """The text, or None where it is missing, blank or no string.

        Args:
            data: A task's `data`.

        >>> TextSource("$post.body").read({"post": {"body": "At last!"}})
        'At last!'
        """
        if not isinstance(data, Mapping):
            return None
        values = (_look_up(data, field) for field in self.fields)
        text = " ".join(filter(None, map(self._words, values))) or self._words(data.get(_UNNAMED_FIELD))
        if self.is_html:
            text = html.unescape(_MARKUP.sub(" ", text))
        return text if text.strip() else None

    def _words(self, value: object) -> str:
        if self.utterance_key and isinstance(value, list):
            turns = (turn.get(self.utterance_key) for turn in value if isinstance(turn, Mapping))
            return " ".join(turn for turn in turns if isinstance(turn, str))
        return value if isinstance(value, str) else ""


def _look_up(data: Mapping[str, object], path: str) -> object:
    if path in data:
        return data[path]
    value: object = data
    for step in re.findall(r"\w+", path):
        if isinstance(value, Mapping):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
