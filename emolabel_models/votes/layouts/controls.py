"""What an export's annotations answer, told from the annotations alone. An export does not hold its config."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from emolabel_config.answer import Answer
from emolabel_config.errors import EmoLabelError
from emolabel_config.results import NO_EMOTION_CONTROL, Entry, Response, decode_entries, entries, is_bookkeeping
from emolabel_models.phrases import listed, option
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.tables.records import Record
from emolabel_models.votes.cells import as_text
from emolabel_models.votes.columns import SYNONYMS
from emolabel_models.votes.layouts.marks import AMOUNTS, checked_mark, is_mark, is_number, rated_among
from emolabel_models.votes.layouts.sheet import is_derived

_NUMBERED = re.compile(r"(.+?)[_ -]?(0|[1-9][0-9]{0,4})")


class Part(NamedTuple):
    """The turn or the span of a task that an answer is about. By default it is about the whole."""

    name: str = ""
    turn: int = -1
    text: str = ""


@dataclass(frozen=True)
class Asked:
    controls: Mapping[str, tuple[str, int | None]]
    """By a control's name: the question or scale that it asks, and in a `Repeater` its turn."""
    rated: bool = False
    """Each control holds a mark, and not labels."""
    in_digits: bool = False
    in_regions: bool = False
    spans_are_items: bool = False
    turns_field: str | None = None
    unread: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.controls.values()))

    @property
    def is_plain(self) -> bool:
        """Whether it is one control of labels, about the whole text."""
        return not (self.rated or self.in_regions or self.turns_field)

    def decode(self, result: object, data: Record) -> dict[Part, Response]:
        found = list(entries(result))
        by_part: dict[Part, list[Entry]] = defaultdict(list)
        for entry in found:
            if entry.control in self.controls and entry.is_region == self.in_regions:
                name, turn = self.controls[entry.control]
                for part in self._parts(entry, turn, data):
                    by_part[part].append(entry._replace(control=name))
        rest = [entry for entry in found if is_bookkeeping(entry.control) or entry.control == NO_EMOTION_CONTROL]
        responses = {}
        for part, own in (by_part or {Part(): []}).items():
            responses[part] = decode_entries([*own, *rest], self.names[0])
            if self.rated and own:
                marks = Answer(
                    {entry.control: checked_mark(entry.labels[0], entry.control, "An annotation") for entry in own}
                )
                responses[part] = responses[part]._replace(answer=marks)
        return responses

    def _parts(self, entry: Entry, turn: int | None, data: Record) -> list[Part]:
        value = entry.raw["value"]
        if turns := entry.turns if turn is None else [turn]:
            said = data.get(self.turns_field or "")
            texts = dict(enumerate(said)) if isinstance(said, list) else {}
            return [Part(str(each), each, _words(texts.get(each, value.get("text")))) for each in turns]
        return [Part(_span(entry), text=as_text(value.get("text")))] if self.spans_are_items else [Part()]


def first_entries(results: Iterable[object]) -> dict[str, Entry]:
    """Each control's first entry, or its first about the whole text if it has one."""
    found: dict[str, Entry] = {}
    settled: list[str] = []
    for result in results:
        # Most results hold only controls that are known already, and need no decoding.
        for raw in result if isinstance(result, list) else ():
            if isinstance(raw, dict) and raw.get("from_name") not in settled:
                for entry in entries([raw]):
                    if entry.control not in found or not entry.is_region:
                        found[entry.control] = entry
                    settled += [entry.control] * (not entry.is_region)
    return found


def find_asked(examples: Mapping[str, Entry], lists: Sequence[str], wanted: str | None) -> Asked:
    """The question that the user named, or the only one. Controls that each rate something are one question.

    Args:
        examples: An entry of each control.
        lists: The fields of the tasks' data that hold lists, and so may hold turns.
        wanted: A control's name, or several joined by commas.
    """
    names = [name for name in examples if not is_bookkeeping(name) and name != NO_EMOTION_CONTROL]
    numbered = {name: found for name in names if lists and (found := _NUMBERED.fullmatch(name))}
    repeated = {found[1] for found in numbered.values() if found[2] == "0"}
    controls: dict[str, tuple[str, int | None]] = {name: (name, None) for name in names}
    if wanted not in names:
        controls |= {name: (found[1], int(found[2])) for name, found in numbered.items() if found[1] in repeated}
    example = {asked: examples[name] for name, (asked, _) in controls.items()}
    known = rated_among(example)
    numbers = [name for name, entry in example.items() if is_number(entry.labels[0])]
    marked = [name for name in example if name in numbers or (name in known and is_mark(example[name].labels[0]))]
    scales = [name for name in marked if not is_derived(name) and not column_named([name], ("emotion", "label"))]
    amounts = [name for name in numbers if name in known or column_key(name) in AMOUNTS or _is_amount(example[name])]
    scales = scales if len(scales) > 1 else [name for name in scales if name in amounts]
    if len(rated := [name for name in scales if name in known]) > 1:
        # Stars for the difficulty are not on the emotions' scale.
        scales = [name for name in scales if _is_amount(example[name]) == _is_amount(example[rated[0]])]
    whole = [name for name in example if not example[name].is_region and name not in (*scales, *amounts)]
    labels = whole or [name for name in example if name not in (*scales, *amounts)]
    if wanted is not None:
        chosen = [wanted] if wanted in example else [name.strip() for name in wanted.split(",")]
        chosen = [choose_question(list(example), name) for name in chosen]
    elif len(rated) > 1 and not column_named(labels, SYNONYMS["label"]):
        chosen = scales
    else:
        chosen = [choose_question(labels, None)] if labels else scales or [choose_question(amounts, None)]
    own = {name: asked for name, asked in controls.items() if asked[0] in chosen}
    has_turns = any(turn is not None or examples[name].turns for name, (_, turn) in own.items())
    return Asked(
        own,
        rated=len(chosen) > 1 or chosen[0] in amounts,
        in_digits=chosen[0] in numbers,
        in_regions=example[chosen[0]].is_region,
        turns_field=next(iter(lists), None) if has_turns else None,
        unread=() if wanted else tuple(name for name in example if name not in chosen),
    )


def with_spans(asked: Asked, tasks: Iterable[Sequence[object]]) -> Asked:
    """Spans are items where a task's annotators mostly share them. Otherwise each one's labels add up.

    Args:
        asked: A question about regions.
        tasks: The results of each task.
    """
    shared, several = Counter[bool](), False
    for results in tasks:
        spans = [{_span(entry) for entry in entries(each) if entry.control in asked.controls} for each in results]
        several |= any(len(own) > 1 for own in spans)
        if len(marked := list(filter(None, spans))) > 1:
            shared[all(own == marked[0] for own in marked)] += 1
    # Ratings cannot be added up.
    return replace(asked, spans_are_items=several and (asked.rated or shared[True] >= shared[False]))


def choose_question(candidates: Sequence[str], wanted: str | None) -> str:
    """The control that the user named, or the only one that was answered."""
    if wanted is None and len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise EmoLabelError(
            "No annotation answers a Choices, Taxonomy, Rating, Number or ParagraphLabels control. "
            "Export a project that has such labels."
        )
    if wanted is None:
        raise EmoLabelError(
            f"There are several questions ({listed(candidates)}). "
            f"Choose one, as in {option('question', candidates[0])}."
        )
    if wanted not in candidates:
        raise EmoLabelError(f"There is no question {wanted!r} (found: {listed(candidates)}). Name one of those.")
    return wanted


def _is_amount(entry: Entry) -> bool:
    return "rating" in entry.raw["value"] or "number" in entry.raw["value"]


def _span(entry: Entry) -> str:
    return "-".join(as_text(entry.raw["value"].get(end)) for end in ("start", "end"))


def _words(turn: object) -> str:
    if not isinstance(turn, Mapping):
        return as_text(turn)
    key = column_named(list(turn), SYNONYMS["text"])
    return as_text(turn[key]) if key else max(map(as_text, turn.values()), key=len, default="")
