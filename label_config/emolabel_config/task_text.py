"""Finding a task's text the way the config's text tag does. Nothing is ever fetched or opened."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

VARIABLE = re.compile(r"\$([\w.\[\]]*[\w\]])")

# Where Label Studio puts each line of an imported .txt file.
_UNNAMED_FIELD = "$undefined$"
_MARKUP = re.compile(r"<[^<>]*>")


@dataclass(frozen=True)
class TextSource:
    template: str
    """The tag's `value`: `$text`, a path such as `$post.body`, or several variables among other words."""
    is_html: bool = False
    utterance_key: str | None = None
    """For a dialogue, the key under which each turn keeps its words."""

    @cached_property
    def fields(self) -> list[str]:
        return VARIABLE.findall(self.template)

    def read(self, data: object) -> str | None:
        """The text, or None where it is missing, blank or no string.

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
