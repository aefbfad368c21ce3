"""The tags of a labelling config, read as Label Studio's editor reads them. Nothing is ever fetched or opened."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, fromstring, indent, tostring

from defusedxml.ElementTree import DefusedXMLParser

from emolabel_config.errors import EmoLabelError

VARIABLE = re.compile(r"\$([\w.\[\]]*[\w\]])")

_WORD_JOINER = "\u2060"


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


def as_value(words: str) -> str:
    """Keep Label Studio from reading "$5" in a tag's `value` as a task's field. The words look the same.

    Args:
        words: Any text.
    """
    return words.replace("$", f"${_WORD_JOINER}")


def from_value(tag: Element) -> str:
    """The reverse of `as_value`.

    Args:
        tag: A tag with a `value`.
    """
    return tag.get("value", "").replace(f"${_WORD_JOINER}", "$")
