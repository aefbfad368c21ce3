"""The qualifying round of guests: its texts, what they are told of each answer, and who goes on to the work."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from emolabel_config import wheel
from emolabel_config.answer import NO_EMOTION, Answer, split_labels
from emolabel_config.emotions import label_key
from emolabel_config.question import Question
from emolabel_config.schemes import WHEEL_SCHEME
from emolabel_models.phrases import counted
from emolabel_models.studies.guests import GUESTS
from emolabel_models.studies.keys import shuffled
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Plan
from emolabel_models.votes.levels import parse_levels

# With fewer, too many careful people would miss the mark by chance.
FEWEST_TO_SCREEN = 5
_MOST_SEEDS = 10


@dataclass(frozen=True)
class Practice:
    round: int
    expected: str


@dataclass(frozen=True)
class Feedback:
    is_right: bool
    words: str


def qualifying_texts(plan: Plan, material: Material, owner: str = GUESTS) -> dict[str, Practice]:
    """By item: someone's training rounds or, for the guests of a study that has none, a third of its seeds."""
    rounds = [batch for batch in plan.stage("training") if batch.annotator == owner]
    if rounds or owner != GUESTS:
        return {key: Practice(batch.number, material.practice[key]) for batch in rounds for key in batch.items}
    count = min(len(material.seeds) // 3, _MOST_SEEDS)
    return {key: Practice(1, material.seeds[key]) for key in shuffled(material.seeds, plan.name, GUESTS)[:count]}


def stint_note(plan: Plan, material: Material, stint: int) -> str:
    """What a guest is in for, which a manager must know to set the pay."""
    count = len(qualifying_texts(plan, material))
    note = f"Each guest labels up to {counted(stint, 'text')}, after {count or 'no'} to qualify."
    if count < FEWEST_TO_SCREEN:
        note += f" It takes {FEWEST_TO_SCREEN} to screen anyone out: add training_texts, or more seeds."
    return note


def give_feedback(question: Question, expected: str, answer: Answer) -> Feedback:
    """Compare an answer with the cell that a study's files give for its text.

    >>> give_feedback(Question.for_scheme(kind="several"), "fear|joy", Answer(["joy"]))
    Feedback(is_right=True, words='Close enough. We expected: fear, joy')
    """
    is_same, is_near = _compared(question, expected, answer)
    words, parts = question.words, split_labels(expected, question.scheme.names)
    spelt = ", ".join(part if part in question.scheme.names else part.replace("=", " ") for part in parts)
    if question.kind != "one" and expected in (NO_EMOTION, question.scheme.neutral):
        spelt = words.no_emotion
    return Feedback(is_near, (words.right if is_same else words.near if is_near else words.wrong).replace("{}", spelt))


def passes(outcomes: Collection[bool], pass_mark: float) -> bool:
    return len(outcomes) < FEWEST_TO_SCREEN or sum(outcomes) / len(outcomes) >= pass_mark


def _compared(question: Question, expected: str, answer: Answer) -> tuple[bool, bool]:
    """Whether the two are the same, and whether they are near enough."""
    if question.kind == "one":
        (label,) = answer
        is_wheel = question.scheme.name == WHEEL_SCHEME
        petals = [set(wheel.petals_of(label_key(each))) for each in (label, expected)]
        return label == expected, label == expected or (is_wheel and bool(petals[0] & petals[1]))
    if question.kind == "several":
        wanted = set(split_labels(expected, question.scheme.names)).intersection(question.rated)
        return wanted == set(answer), 2 * len(wanted.intersection(answer)) >= len(wanted.union(answer))
    levels = parse_levels(expected, question.rated, question.kind) or []
    gaps, reaches = [], []
    for place, (name, level) in enumerate(zip(question.rated, levels, strict=True)):
        steps, given = question.levels or question.scales[place].levels, answer.get(name, 0)
        # An emotion that a file names with no level must be there, at any.
        gaps.append(abs(given - level) if not math.isnan(level) else 0 if given else math.inf)
        reaches.append(round((steps[-1].value - steps[0].value) / 4))
    return not any(gaps), all(gap <= reach for gap, reach in zip(gaps, reaches, strict=True))
