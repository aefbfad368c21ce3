"""What is asked about a text, and every way in which Label Studio is told of it or answers it.

`Question.parse` finds the question in any project's labelling config, and `Question.for_scheme` makes a new one.
`render` and `guidelines` show it, `prediction` suggests answers to it, and `decode` reads the answer that was given.
Where a task has turns, `texts_of`, `task_prediction` and `decode_turns` do the same for each.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from emolabel_config import screens
from emolabel_config.answer import NO_EMOTION, Answer
from emolabel_config.config_reader import ANSWER_CONTROL, Control, read_control, scheme_of_scales
from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import DEFAULT_LEVELS, DEFAULT_SCALES, Level, Scale, as_kind, as_levels, as_scales
from emolabel_config.results import (
    NO_EMOTION_CONTROL,
    OTHER,
    Entry,
    Response,
    choices_entry,
    decode_entries,
    decode_numbers,
    decode_result,
    entries,
    rank_control,
)
from emolabel_config.schemes import DEFAULT_SCHEME, Scheme, get_scheme, scheme_from_labels
from emolabel_config.suggestions import preselected_entries, shortlist_entries
from emolabel_config.text_source import Fetch, TextSource
from emolabel_config.words import Words, words_for

_SCORE_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Ranking:
    """Every label for one text, best first. `length` of them make the shortlist; 0 asks for the full list.

    A score is a label's probability, or for intensities its expected level.

    >>> Ranking(("neutral", "joy", "fear"), (0.7, 0.2, 0.1), 1, uncounted="neutral").shortlist
    ('joy',)
    """

    labels: tuple[str, ...]
    scores: tuple[float, ...]
    length: int
    uncounted: str | None = None
    """The neutral label, which is on screen anyway and so takes no place. The papers' rankers let it take one."""

    @property
    def shortlist(self) -> tuple[str, ...]:
        """The labels that are offered first."""
        return tuple(label for label in self.labels[: self.length + 1] if label != self.uncounted)[: self.length]


@dataclass(frozen=True)
class Question(Control):
    """One question about a text, or about each turn of a task.

    >>> question = Question.for_scheme(get_scheme("ekman"), kind="intensities")
    >>> Question.parse(question.render()) == question
    True
    """

    words: Words = field(default=Words(), compare=False)
    """What `render` and `guidelines` say. A parsed question has the standard words."""

    @staticmethod
    def for_scheme(
        scheme: Scheme | None = None,
        slots: int | None = None,
        *,
        kind: str = "one",
        levels: object = None,
        scales: object = None,
        words: Mapping[str, object] | None = None,
    ) -> Question:
        """Ask about a task's `text`, on one of EmoLabel's screens.

        Args:
            scheme: The labels, or for ratings the scales' names. The default is Ekman's, or valence and arousal.
            slots: The longest shortlist. The default is the scheme's own, and 0 shows none.
            kind: "one", "several", "intensities" or "ratings".
            levels: For intensities or ratings, anything that `as_levels` reads. The default is 0 to 3, or 1 to 9.
            scales: For ratings, anything that `as_scales` reads.
            words: Text to replace the screen's fixed words, by the names in `Words`.
        """
        kind, own_words = as_kind(kind), dict(words or {})
        steps = () if levels is None else as_levels(levels)
        rated: tuple[Scale, ...] = ()
        if scales is not None and kind != "ratings":
            raise EmoLabelError(f"Scales belong to the answer ratings, not to {kind}. Change the answer or drop them.")
        if steps and kind in ("one", "several"):
            raise EmoLabelError(
                f"Levels belong to intensities and ratings, not to {kind}. Change the answer or drop them."
            )
        if kind == "ratings":
            rated, steps = _scales(scheme, scales, steps), ()
            scheme = scheme_of_scales(rated)
        scheme = scheme or get_scheme(DEFAULT_SCHEME)
        if kind == "intensities" and (steps := steps or DEFAULT_LEVELS)[0].value:
            raise EmoLabelError("The lowest level of an intensity is 0, for absent. Start there, or use ratings.")
        if kind in ("several", "intensities") and scheme.neutral:
            # It becomes the "No emotion" box, which comes last.
            described = {label.name: label.description for label in scheme.labels}
            scheme = scheme_from_labels([*scheme.emotions, scheme.neutral], described, scheme.neutral)
            if label_key(scheme.names[-1]) != NO_EMOTION:
                own_words.setdefault("no_emotion", scheme.neutral)
        if "other" in map(label_key, scheme.names):
            own_words.setdefault("other", "More")
        asked = Question(ANSWER_CONTROL, "text", TextSource("$text"), scheme, scheme.names, 0, kind, steps, rated)
        asked = replace(asked, words=words_for(kind, own_words)).with_slots(slots)
        screens.check_fits(asked, asked.words)
        return asked

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(xml: str, control: str | None = None) -> Question:
        """Find the question in a labelling config.

        Args:
            xml: Any project's config.
            control: The name of a control. The default is the one that most plainly asks about emotion.
        """
        found = read_control(xml, control)
        return Question(**vars(found), words=words_for(found.kind, {}))

    @property
    def text_field(self) -> str:
        """The task's field that holds the text, or the first of them."""
        return self.source.fields[0]

    @property
    def has_turns(self) -> bool:
        """Whether it is asked about each turn of a task."""
        return bool(self.source.repeated_on) or self.source.by_utterance

    @property
    def takes_predictions(self) -> bool:
        """Whether a ranker has anything to offer. It has nothing for ratings."""
        return self.kind != "ratings"

    @property
    def rated(self) -> tuple[str, ...]:
        """The scales, or the emotions without the neutral label."""
        return self.scheme.names if self.kind == "ratings" else self.scheme.emotions

    @property
    def shortlist_size(self) -> int:
        """How many labels a ranker should offer."""
        return self.slots or self.scheme.shortlist_size

    def with_slots(self, slots: int | None) -> Question:
        """The same question with another length of shortlist. Ratings never have one.

        Args:
            slots: The longest shortlist, or 0 for none. None is `shortlist_size`.
        """
        slots = self.shortlist_size if slots is None else slots
        if not 0 <= slots <= len(self.scheme.labels):
            raise EmoLabelError(f"A shortlist holds from 1 to {len(self.scheme.labels)} of these labels, not {slots}.")
        return replace(self, slots=slots if self.takes_predictions else 0)

    def texts_of(self, task_data: object, fetch: Fetch | None = None) -> list[str | None]:
        """The text that is asked about, or each turn's. None stands for one that is missing or blank.

        Args:
            task_data: A task's `data`.
            fetch: Gives what a URL holds, where `source.is_url`. Without it such texts are missing.
        """
        return self.source.read(task_data, fetch)

    def text_of(self, task_data: object, fetch: Fetch | None = None) -> str | None:
        """All of `texts_of` as one text, or None where there is none.

        Args:
            task_data: A task's `data`.
            fetch: As for `texts_of`.
        """
        return " ".join(filter(None, self.source.read(task_data, fetch))) or None

    def render(self, *, context: bool = False, panel_url: str | None = None, votes: bool = False) -> str:
        """Write EmoLabel's labelling config for the question.

        Args:
            context: Show each task's `context` field above the text.
            panel_url: An image to show beside the text. It is loaded anew for each task, with the task's `item`.
            votes: Show each task's `votes` field, for an adjudicator.
        """
        return screens.screen("screen.xml", self, self.words, context=context, panel_url=panel_url, votes=votes)

    def guidelines(self, *, votes: bool = False, own_words: str = "", on_page: bool = False) -> str:
        """Write the instructions for the screen that `render` makes, as HTML.

        Args:
            votes: Whether the reader is an adjudicator.
            own_words: The manager's instructions, as plain text. They come last.
            on_page: Whether they are for the guests' page, in place of Label Studio.
        """
        return screens.screen("guidelines.html", self, self.words, votes=votes, own_words=own_words, on_page=on_page)

    def prediction(self, ranking: Ranking | None, model_version: str) -> dict[str, Any]:
        """Encode a ranking: as the shortlist where the config has one, and otherwise by pre-selecting labels.

        Args:
            ranking: With None, or a shortlist longer than `slots`, the prediction is empty and every label shows.
                Cutting the shortlist would break the coverage that its length stands for.
            model_version: The name that Label Studio files the prediction under.
        """
        return self.task_prediction([None], [None if self.has_turns else ranking], model_version)

    def task_prediction(
        self, texts: Sequence[str | None], rankings: Sequence[Ranking | None], model_version: str
    ) -> dict[str, Any]:
        """Encode one prediction for all of a task's texts. Its score is the mean of their best scores, from 0 to 1.

        Args:
            texts: What `texts_of` gave.
            rankings: One for each of them, as for `prediction`.
            model_version: The name that Label Studio files the prediction under.
        """
        result, best = [], []
        for turn, (text, ranking) in enumerate(zip(texts, rankings, strict=True)):
            if ranking is None or not ranking.length or 0 < self.slots < ranking.length:
                continue
            scores = dict(
                zip(ranking.labels, (round(float(each), _SCORE_DIGITS) for each in ranking.scores), strict=True)
            )
            if self.slots:
                result += shortlist_entries(self, ranking.shortlist, scores)
            elif self.kind in ("one", "several"):
                result += preselected_entries(self, scores, turn, text or "")
            best.append(scores[ranking.labels[0]] / (self.levels[-1].value if self.levels else 1))
        score = round(sum(best) / len(best), _SCORE_DIGITS) if result else 0.0
        return {"model_version": model_version, "score": score, "result": result}

    def encode(self, response: Response) -> list[dict[str, Any]]:
        """Write the `result` that EmoLabel's screen would, for `decode` to read. It refuses what no screen gives.

        Args:
            response: Its intensities may leave out the emotions at 0.
        """
        chosen = {rank_control(place): [self.stored_value(label)] for place, label in enumerate(response.shown, 1)}
        if response.opened_other:
            chosen[OTHER] = [self.words.other]
        if response.answer is not None:
            chosen |= self._choices(response.answer)
        return [choices_entry(control, self.text_tag, values) for control, values in chosen.items()]

    def decode(self, result: object) -> Response:
        """Read an answer in the scheme's labels. A value that the config no longer has comes as it is stored.

        Intensities leave out the emotions at 0, so all zeros and "No emotion" are both the empty answer.

        Args:
            result: The `result` of an annotation or a prediction.
        """
        response = self._in_labels(decode_result(result, self.control))
        if self.kind in ("one", "several"):
            return response
        numbers = {name: number for name, number in decode_numbers(result).items() if name in self.scheme.names}
        if not numbers:
            return response
        keeps_zero = self.kind == "ratings"
        return response._replace(answer=Answer({name: each for name, each in numbers.items() if each or keeps_zero}))

    def decode_turns(self, result: object) -> dict[int, Response]:
        """Read the answer about each of `texts_of`, by its place. Those without an answer are left out.

        Args:
            result: The `result` of an annotation or a prediction.
        """
        if not self.has_turns:
            return {0: response} if (response := self.decode(result)).answer is not None else {}
        repeated = re.compile("([0-9]{1,5})".join(map(re.escape, self.control.split(self.source.index_flag))))
        by_turn: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries(result):
            if name := repeated.fullmatch(entry.control):
                for turn in entry.turns if self.source.by_utterance else set(map(int, name.groups())):
                    by_turn[turn].append(entry._replace(control=self.control))
        return {turn: self._in_labels(decode_entries(by_turn[turn], self.control)) for turn in sorted(by_turn)}

    def _choices(self, answer: Answer) -> dict[str, list[str]]:
        """By control, the stored values that make up an answer."""
        if not answer and self.kind in ("several", "intensities"):
            return {NO_EMOTION_CONTROL: [self.scheme.neutral or NO_EMOTION]}
        if self.kind in ("one", "several"):
            offered = self.rated if self.kind == "several" else self.scheme.names
            chosen = [self.stored_value(label) for label in offered if label in answer]
            if len(chosen) == len(answer) and (self.kind == "several" or len(chosen) == 1):
                return {self.control: chosen}
        else:
            steps = {scale.name: scale.levels for scale in self.scales} or dict.fromkeys(self.rated, self.levels)
            given = (dict.fromkeys(steps, 0.0) if self.levels else {}) | dict(answer)
            if given.keys() == steps.keys() and all(given[name] in dict(steps[name]) for name in steps):
                return {name: [str(int(given[name]))] for name in steps}
        raise EmoLabelError(self.words.required)

    def _in_labels(self, stored: Response) -> Response:
        answer = stored.answer and Answer(self.label_of(value) or value for value in stored.answer)
        return Response(answer, tuple(self.label_of(value) or value for value in stored.shown), stored.opened_other)


def _scales(scheme: Scheme | None, scales: object, levels: Sequence[Level]) -> tuple[Scale, ...]:
    if scheme is None:
        return as_scales([scale.name for scale in DEFAULT_SCALES] if scales is None else scales, levels)
    if scales is not None:
        raise EmoLabelError("Ratings take their names from scales or from a scheme's labels. Give one of the two.")
    rated = (label for label in scheme.labels if label.name != scheme.neutral)
    return as_scales({label.name: {"description": label.description} for label in rated}, levels)
