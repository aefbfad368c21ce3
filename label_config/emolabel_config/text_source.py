"""Where a labelling config finds a task's text, or the texts of its turns. Nothing is fetched or opened here."""

import html
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from emolabel_config.tags import VARIABLE

type Fetch = Callable[[str], str | None]
"""Gives what a URL holds, or None where it cannot be had."""

# Where Label Studio puts each line of an imported .txt file.
_UNNAMED_FIELD = "$undefined$"
_MARKUP = re.compile(r"<[^<>]*>")


@dataclass(frozen=True)
class TextSource:
    """Where a text tag finds its text in a task."""

    template: str
    """The tag's `value`: `$text`, a path such as `$post.body`, or several variables among other words."""
    is_html: bool = False
    utterance_key: str | None = None
    """For a dialogue, the key under which each turn keeps its words."""
    is_url: bool = False
    """The task holds the text's address."""
    repeated_on: str | None = None
    """Inside a `Repeater`, the task's list that it runs over."""
    index_flag: str = "{{idx}}"
    """What a `Repeater` replaces with each turn's number."""
    by_utterance: bool = False
    """Each turn of the dialogue is asked about."""

    @cached_property
    def fields(self) -> list[str]:
        """The task's fields that the tag shows."""
        return [self.repeated_on] if self.repeated_on else VARIABLE.findall(self.template)

    def for_turn(self, name: str, turn: int) -> str:
        """What a `Repeater` makes of a tag's name or value.

        Args:
            name: As the config has it.
            turn: From 0.
        """
        return name.replace(self.index_flag, str(turn)) if self.repeated_on else name

    def read(self, data: object, fetch: Fetch | None = None) -> list[str | None]:
        """The one text, or each turn's. None stands for a text that is missing, blank or no string.

        Args:
            data: A task's `data`.
            fetch: Needed where `is_url`. Without it such a text is missing.

        >>> TextSource("$post.body").read({"post": {"body": "At last!"}})
        ['At last!']
        >>> TextSource("$turns[{{idx}}]", repeated_on="turns").read({"turns": ["Hi", " "]})
        ['Hi', None]
        """
        data = data if isinstance(data, Mapping) else {}
        if self.by_utterance:
            texts = self._utterances(self._content(_look_up(data, self.fields[0]), fetch))
        elif self.repeated_on:
            turns = _look_up(data, self.repeated_on)
            templates = (self.for_turn(self.template, turn) for turn in range(len(turns) if type(turns) is list else 0))
            texts = [self._text(VARIABLE.findall(template), data, fetch) for template in templates]
        else:
            texts = [self._text(self.fields, data, fetch) or self._text([_UNNAMED_FIELD], data, fetch)]
        return [text if text.strip() else None for text in texts]

    def _text(self, fields: list[str], data: Mapping[str, object], fetch: Fetch | None) -> str:
        values = (self._content(_look_up(data, field), fetch) for field in fields)
        text = " ".join(filter(None, (part for value in values for part in self._utterances(value))))
        return html.unescape(_MARKUP.sub(" ", text)) if self.is_html else text

    def _content(self, value: object, fetch: Fetch | None) -> object:
        if not self.is_url:
            return value
        content = fetch(value) if fetch and isinstance(value, str) and value.strip() else None
        try:
            return json.loads(content) if content and self.utterance_key else content
        except ValueError, RecursionError:
            return None

    def _utterances(self, value: object) -> list[str]:
        if self.utterance_key and isinstance(value, list):
            said = (turn.get(self.utterance_key) if isinstance(turn, Mapping) else None for turn in value)
            return [words if isinstance(words, str) else "" for words in said]
        return [value] if isinstance(value, str) and not self.by_utterance else []


def _look_up(data: Mapping[str, object], path: str) -> object:
    if path in data or path == _UNNAMED_FIELD:
        return data.get(path)
    value: object = data
    for step in re.findall(r"\w+", path):
        if isinstance(value, Mapping):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
