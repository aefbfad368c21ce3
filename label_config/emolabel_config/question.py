"""What is asked about a text, and every way in which Label Studio is told of it or answers it.

`Question.parse` finds the question in any project's labelling config, and `Question.for_scheme` makes a new one.
`render` and `guidelines` show it, `prediction` suggests answers to it, and `decode` reads the answer that was given.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element

from emolabel_config import screens
from emolabel_config.answer import Answer
from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.results import Response, decode_result, is_bookkeeping, rank_control
from emolabel_config.schemes import WHEEL_SCHEME, Scheme, scheme_from_labels
from emolabel_config.tags import TextSource, attribute, find_tags, read_xml

_TEXT_TAGS = ("text", "hypertext", "paragraphs")
_TELLING_NAME = re.compile("emot|feel|mood|affect|sentiment", re.IGNORECASE)
_SCORE_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Ranking:
    """Every label for one text, best first. `length` of them make the shortlist; 0 asks for the full list."""

    labels: tuple[str, ...]
    scores: tuple[float, ...]
    length: int

    @property
    def shortlist(self) -> tuple[str, ...]:
        return self.labels[: self.length]


@dataclass(frozen=True)
class Question:
    """One `Choices` control about one text.

    >>> from emolabel_config.schemes import get_scheme
    >>> question = Question.for_scheme(get_scheme("ekman"))
    >>> Question.parse(question.render()) == question
    True
    """

    control: str
    text_tag: str
    source: TextSource
    scheme: Scheme
    stored_values: tuple[str, ...]
    """What a result holds for each of the scheme's labels: its alias, where it has one."""
    slots: int
    """The longest shortlist that the config can show. 0 on a plain config."""

    @staticmethod
    def for_scheme(scheme: Scheme, slots: int | None = None) -> Question:
        """Ask which of a scheme's labels fits a task's `text`. The answer's control is named `emotion`.

        Args:
            scheme: The labels. They must fit on a screen.
            slots: The longest shortlist. The default is the scheme's own, and 0 shows none.
        """
        screens.check_fits(scheme)
        return Question("emotion", "text", TextSource("$text"), scheme, scheme.names, 0).with_slots(slots)

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(xml: str, control: str | None = None) -> Question:
        """Find the question in a labelling config.

        Args:
            xml: Any project's config.
            control: The name of a `Choices` control. The default is the one that most plainly asks about emotion.
        """
        config = read_xml(xml)
        choices = [tag for tag in find_tags(config, "choices") if tag.get("name")]
        names = [tag.attrib["name"] for tag in choices]
        listed = screens.listed_control(config)
        if listed is None and "emotion" in names:
            listed = choices[names.index("emotion")]
        slots = 0 if listed is None else next(place for place in count() if rank_control(place + 1) not in names)
        by_name = {name: tag for name, tag in zip(names, choices, strict=True) if not (slots and is_bookkeeping(name))}
        if not by_name:
            raise EmoLabelError("The labelling config has no <Choices> control. Add one that lists the emotions.")
        if control is not None and control not in by_name:
            raise EmoLabelError(
                f"The labelling config has no <Choices> named {control!r} (found: {', '.join(by_name)})."
            )
        questions, faults = [], []
        for name in by_name if control is None else [control]:
            try:
                questions.append(_question(by_name[name], config, slots if by_name[name] is listed else 0))
            except EmoLabelError as fault:
                faults.append(f'<Choices name="{name}"> cannot be used. {fault}')
        if not questions:
            raise EmoLabelError(" ".join(faults))
        return _most_emotional(questions)

    @property
    def text_field(self) -> str:
        """The task's field that holds the text, or the first of them."""
        return self.source.fields[0]

    @property
    def shortlist_size(self) -> int:
        """How many labels a ranker should offer."""
        return self.slots or self.scheme.shortlist_size

    @property
    def named_emotions(self) -> set[str]:
        """The emotions that its labels name, neutral aside."""
        return set(filter(None, map(known_emotion, self.scheme.names))) - {"neutral"}

    def with_slots(self, slots: int | None) -> Question:
        """The same question with another length of shortlist.

        Args:
            slots: The longest shortlist, or 0 for none. None is `shortlist_size`.
        """
        slots = self.shortlist_size if slots is None else slots
        if not 0 <= slots <= len(self.scheme.labels):
            raise EmoLabelError(f"A shortlist holds from 1 to {len(self.scheme.labels)} of these labels, not {slots}.")
        return replace(self, slots=slots)

    def text_of(self, task_data: object) -> str | None:
        """The text that is asked about, or None where it is missing or blank.

        Args:
            task_data: A task's `data`.
        """
        return self.source.read(task_data)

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

    def render(self, *, context: bool = False, panel_url: str | None = None, votes: bool = False) -> str:
        """Write EmoLabel's labelling config for the question: a list, or for `plutchik-wheel` the wheel.

        Args:
            context: Show each task's `context` field above the text.
            panel_url: An image to show beside the text. It is loaded anew for each task, with the task's `item`.
            votes: Show each task's `votes` field, for an adjudicator.
        """
        style = screens.style_sheet(self._layout, self.scheme.names, self.slots)
        choices = dict(zip(self.stored_values, self.scheme.names, strict=True))
        return self._fill("screen.xml", style=style, choices=choices, context=context, panel_url=panel_url, votes=votes)

    def guidelines(self, *, votes: bool = False, own_words: str = "") -> str:
        """Write the instructions for the screen that `render` makes, as HTML.

        Args:
            votes: Whether the reader is an adjudicator.
            own_words: The manager's instructions, as plain text. They come last.
        """
        return self._fill("guidelines.html", votes=votes, own_words=own_words)

    def prediction(self, ranking: Ranking | None, model_version: str) -> dict[str, Any]:
        """Encode a ranking: as the shortlist where the config has one, and otherwise as the top label.

        Args:
            ranking: With None, or a shortlist longer than `slots`, the prediction is empty and every label shows.
                Cutting the shortlist would break the coverage that its length stands for.
            model_version: The name that Label Studio files the prediction under.
        """
        if ranking is None or not ranking.length or 0 < self.slots < ranking.length:
            return {"model_version": model_version, "score": 0.0, "result": []}
        ranked = [
            {"label": self.stored_value(label), "score": round(float(score), _SCORE_DIGITS)}
            for label, score in zip(ranking.labels, ranking.scores, strict=True)
        ]
        if self.slots:
            shortlist = enumerate(ranked[: ranking.length], start=1)
            result = [self._entry(rank_control(place), each) for place, each in shortlist]
        else:
            result = [self._entry(self.control, ranked[0]) | {"meta": {"ranking": ranked}}]
        return {"model_version": model_version, "score": ranked[0]["score"], "result": result}

    def decode(self, result: object) -> Response:
        """Read an answer in the scheme's labels. A value that the config no longer has comes as it is stored.

        Args:
            result: The `result` of an annotation or a prediction.
        """
        stored = decode_result(result, self.control)
        answer = stored.answer and Answer(self.label_of(value) or value for value in stored.answer)
        return Response(answer, tuple(self.label_of(value) or value for value in stored.shown), stored.opened_other)

    @property
    def _layout(self) -> screens.Layout:
        return "wheel" if self.scheme.name == WHEEL_SCHEME else "list"

    def _fill(self, template: str, **values: object) -> str:
        hotkeys = screens.assign_hotkeys(self.scheme.names)
        return screens.fill(template, question=self, layout=self._layout, hotkeys=hotkeys, **values)

    def _entry(self, control: str, ranked: Mapping[str, object]) -> dict[str, Any]:
        return {
            "from_name": control,
            "to_name": self.text_tag,
            "type": "choices",
            "value": {"choices": [ranked["label"]]},
            "score": ranked["score"],
        }


def _question(control: Element, config: Element, slots: int) -> Question:
    if attribute(control, "perRegion").lower() == "true":
        raise EmoLabelError("It asks about regions, and EmoLabel ranks whole texts. Remove perRegion.")
    texts = {tag.get("name"): tag for tag in find_tags(config, *_TEXT_TAGS)}
    target = next((name for name in map(str.strip, attribute(control, "toName").split(",")) if name in texts), None)
    if target is None:
        raise EmoLabelError("Its toName must name a <Text>, <HyperText> or <Paragraphs> tag.")
    options: dict[str, Element] = {}
    for tag in find_tags(control, "choice"):
        if key := label_key(tag.get("value", "")):
            options.setdefault(key, tag)
    if len(options) < 2:
        raise EmoLabelError("It needs at least two <Choice> tags written in the config.")
    hints = {tag.attrib["value"]: tag.get("hint", "") for tag in options.values()}
    return Question(
        control=control.attrib["name"],
        text_tag=target,
        source=TextSource.of(texts[target]),
        scheme=scheme_from_labels(hints, hints),
        stored_values=tuple(tag.get("alias") or tag.attrib["value"] for tag in options.values()),
        slots=slots,
    )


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
