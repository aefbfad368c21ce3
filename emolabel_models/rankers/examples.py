"""The checked form of what a ranker learns from."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emolabel_config.answer import NO_EMOTION, Answer, join_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.rankers.own_words import COLUMN_MARK

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_WITH_LEVEL = re.compile(r"(.+?) *= *([0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?|nan)")
UNLABELLED = -1
# With markup and quotes. own_words.py has the limit on what is read.
MAX_CHARACTERS = 1_000_000


def clean_texts(texts: Iterable[object]) -> list[str]:
    """Texts as rankers take them: stripped, cut to length, accents joined to their letters, and empty where missing.

    Args:
        texts: A list or a column.

    >>> clean_texts([" Hi ", None, float("nan"), 42])
    ['Hi', '', '', '42']
    """
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise EmoLabelError("Give a ranker a list or a single column of texts.")
    return [_clean_text(text) for text in texts]


def _clean_text(text: object) -> str:
    if not isinstance(text, str):
        return "" if text is None or str(text) in {"nan", "<NA>"} else str(text)
    # JSON can carry half of an emoji, which tokenizers refuse.
    return unicodedata.normalize("NFC", text.strip()[:MAX_CHARACTERS]).encode(errors="replace").decode()


@dataclass(frozen=True)
class Examples:
    """Texts, each with its label's place in the scheme (or `UNLABELLED`), a weight, and its whole answer.

    Where the scheme has no neutral label, "no emotion" is `UNLABELLED` with an empty answer.
    """

    texts: list[str]
    targets: Integers
    weights: Floats
    answers: list[Answer | None]

    @classmethod
    def collect(
        cls,
        scheme: Scheme,
        texts: Iterable[object],
        labels: Iterable[object] | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Check texts and their labels. Empty texts and those of weight 0 are dropped.

        Args:
            scheme: The labels that may occur.
            texts: A list or a column.
            labels: For each text a label, an `Answer`, a spelling such as "fear|joy" or "fear=2|joy=1", or None. A
                text with several labels becomes an example for each, and they share its weight. A level of NaN says
                that the emotion was not rated.
            sample_weight: How much each text counts. By default, 1.

        >>> from emolabel_config.schemes import get_scheme
        >>> Examples.collect(get_scheme("ekman"), ["Eek!", "Hm."], ["fear|surprise", None]).weights.tolist()
        [0.5, 0.5, 1.0]
        """
        cleaned = clean_texts(texts)
        cells = [""] * len(cleaned) if labels is None else clean_texts(_spelt(labels))
        weights = np.ones(len(cleaned)) if sample_weight is None else np.array(sample_weight, float)
        if not len(cleaned) == len(cells) == weights.size:
            raise EmoLabelError(f"Give one label and one weight for each of {len(cleaned)} texts.")
        if not np.all(np.isfinite(weights) & (weights >= 0)):
            raise EmoLabelError("Sample weights must be finite and not negative.")
        answers = {cell: answer_in(cell, scheme) for cell in dict.fromkeys(cells)}
        places = {cell: _places(answer, scheme) for cell, answer in answers.items()}
        targets = np.array([place for cell in cells for place in places[cell]], np.intp)
        counts = np.array([len(places[cell]) for cell in cells], np.intp)
        rows = np.arange(len(cells)).repeat(counts)
        kept = ((weights > 0) & np.array([bool(text) for text in cleaned], bool))[rows]
        chosen = rows[kept].tolist()
        given = [answers[cells[row]] for row in chosen]
        return cls([cleaned[row] for row in chosen], targets[kept], (weights / counts)[chosen], given)

    def select(self, rows: Mask | Integers | slice) -> Self:
        """The examples at `rows`, which are positions or a mask."""
        chosen = np.arange(len(self))[rows].tolist()
        texts, answers = [self.texts[row] for row in chosen], [self.answers[row] for row in chosen]
        return type(self)(texts, self.targets[rows], self.weights[rows], answers)

    def labelled(self) -> Self:
        """Only the examples that have a label."""
        return self.select(self.targets != UNLABELLED)

    @property
    def is_answered(self) -> Mask:
        """Which examples have a label, or say "no emotion" without one."""
        return np.array([answer is not None for answer in self.answers], np.bool_)

    def levels(self, scheme: Scheme) -> Floats:
        """For each example, its answer's level for each label of the `scheme`. NaN where it was not rated."""
        rows = {answer: place for place, answer in enumerate(dict.fromkeys(self.answers))}
        levels = [[np.nan if answer is None else answer.get(name, 0) for name in scheme.names] for answer in rows]
        return np.array(levels, float).reshape(-1, len(scheme.names))[[rows[answer] for answer in self.answers]]

    def digests(self) -> NDArray[np.uint64]:
        """A number for each text that is the same in every run, and for every copy of the text."""
        hashes = (
            hashlib.blake2b(text.partition(COLUMN_MARK)[0].encode(), digest_size=8).digest() for text in self.texts
        )
        return np.frombuffer(b"".join(hashes), "<u8")

    def folds(self, count: int) -> Integers:
        """One of `count` folds for each example. Labels are dealt evenly, and copies of a text share a fold."""
        _, first, copies = np.unique(self.digests(), return_index=True, return_inverse=True)
        folds: Integers = self.targets[first].argsort(kind="stable").argsort() % count
        return folds[copies]

    def in_order(self) -> Self:
        """The examples in an order that does not depend on the one they came in."""
        return self.select(np.lexsort((self.weights, self.targets, self.digests())))

    def distinct_texts(self) -> list[str]:
        """Each text once, ordered by a hash, so that the first few are a fair sample whatever order they came in."""
        return sorted(set(self.texts), key=lambda text: (crc32(text.encode()), text))

    def shuffled(self) -> Self:
        """The examples in a random order that is the same in every run."""
        return self.select(np.random.default_rng(0).permutation(len(self)))

    def __add__(self, other: Self) -> Self:
        targets, weights = np.append(self.targets, other.targets), np.append(self.weights, other.weights)
        return type(self)(self.texts + other.texts, targets, weights, self.answers + other.answers)

    def __len__(self) -> int:
        return len(self.texts)


def answer_in(cell: str, scheme: Scheme) -> Answer | None:
    """The answer that a cell spells. No emotion is the scheme's neutral label, or empty where it has none.

    Args:
        cell: An answer as a file spells it, or a blank.
        scheme: Its labels come back in their own spelling, and any others as they stand.

    >>> from emolabel_config.schemes import get_scheme
    >>> answer_in("Fear=2|joy=0", get_scheme("ekman")), answer_in("joy=0", get_scheme("ekman"))
    (Answer({'fear': 2.0}), Answer({'neutral': 1}))
    """
    if (parts := Answer.parse(cell, scheme.names)) is None:
        return None
    levels: dict[str, float] = {}
    for part in parts:
        found = None if part in scheme.names else _WITH_LEVEL.fullmatch(part)
        name, level = (scheme.find(found[1]) or found[1], float(found[2])) if found else (part, 1)
        if level or name not in scheme.names:
            levels[name] = level
    unrated = {name: level for name, level in levels.items() if level != level}
    answer = Answer({name: level for name, level in levels.items() if name not in unrated})
    if answer.is_neutral and not any(map(scheme.find, answer)):
        answer = Answer(scheme.neutral or ())
    return Answer({**answer, **unrated})


def spell_answer(answer: Mapping[str, float]) -> str:
    """The cell that `answer_in` reads as this `answer`.

    >>> spell_answer({"fear": 1, "joy": 1}), spell_answer({"fear": 2, "joy": 1}), spell_answer({})
    ('fear|joy', 'fear=2|joy=1', 'neutral')
    """
    is_ticks = all(level == 1 for level in answer.values())
    return join_labels(name if is_ticks else f"{name}={level:g}" for name, level in answer.items()) or NO_EMOTION


def _spelt(labels: Iterable[object]) -> Iterable[object]:
    if isinstance(labels, str) or getattr(labels, "ndim", 1) != 1:
        return labels  # For `clean_texts` to refuse.
    return [spell_answer(each) if isinstance(each, Mapping) else each for each in labels]


def _places(answer: Answer | None, scheme: Scheme) -> list[int]:
    if outside := [label for label in answer or () if label not in scheme.names]:
        raise EmoLabelError(
            f'"{outside[0]}" is not one of the labels ({", ".join(scheme.names)}). '
            "Correct it, or use a scheme that has it."
        )
    return [scheme.names.index(label) for label, level in (answer or {}).items() if level > 0] or [UNLABELLED]
