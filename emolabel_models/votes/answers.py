"""From the wordings in a file to one set of labels, and to the answers that are made of them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from emolabel_config import wheel
from emolabel_config.answer import NO_EMOTION, Answer, join_labels, split_labels
from emolabel_config.emotions import emotions, known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import BUILT_IN_LABELS, MAX_LABELS, WHEEL_SCHEME, Scheme, get_scheme, scheme_from_labels
from emolabel_models.phrases import listed, option
from emolabel_models.votes.cells import MISSING, NO_VALUE, Codes, Floats, Mask, as_text, factorize, identifier, named

MAX_ANSWERS = 5000
_POLARITIES = ("positive", "negative", NO_EMOTION)
_QUOTED = re.compile(r"'([^']*)'")
_PRINTED_COLLECTION = re.compile(r"[(\[{](?:\s*'[^']*',?)+\s*[)\]}]")
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:,0+)?")


@dataclass(frozen=True, eq=False)
class Answers:
    """The answers that can be given. Unless some have several labels, there is one for each label."""

    labels: tuple[str, ...]
    members: tuple[tuple[int, ...], ...]
    """For each answer, the places of its labels."""
    wheel_distances: Floats | None = None
    """Between labels, where they have places on the wheel."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(join_labels(self.labels[label] for label in labels) for labels in self.members)

    @property
    def multi_label(self) -> bool:
        return len(self.members) > len(self.labels)

    @cached_property
    def neutral(self) -> Mask:
        """Whether each label says "no emotion". The empty answer is held as such a label."""
        return np.array([Answer([label]).is_neutral for label in self.labels], dtype=bool)

    @cached_property
    def membership(self) -> Mask:
        """Whether each answer (row) includes each label (column)."""
        includes = np.zeros((len(self.members), len(self.labels)), dtype=bool)
        for answer, labels in enumerate(self.members):
            includes[answer, list(labels)] = True
        return includes

    def distances(self) -> Floats:
        """Between answers: Jaccard's distance for sets, the wheel's where it applies, else 0 or 1."""
        if self.wheel_distances is not None and not self.multi_label:
            return self.wheel_distances
        shared, sizes = self._overlaps()
        return 1 - shared / (sizes[:, None] + sizes - shared)

    def masi_distances(self) -> Floats:
        """Jaccard's distance, sharpened by whether one set contains the other (Passonneau, 2006)."""
        shared, sizes = self._overlaps()
        nested = shared == np.minimum(sizes[:, None], sizes)
        monotonicity = np.where(np.eye(len(sizes), dtype=bool), 1, np.where(nested, 2 / 3, 1 / 3))
        distances: Floats = 1 - monotonicity * shared / (sizes[:, None] + sizes - shared)
        return distances

    def _overlaps(self) -> tuple[Floats, Floats]:
        includes = self.membership.astype(float)
        return includes @ includes.T, includes.sum(axis=1)


def code_answers(wordings: Sequence[str], scheme: Scheme | None) -> tuple[Answers, Codes]:
    """The answers in use, and each wording's code. Of two spellings of a label, the first is kept.

    Args:
        wordings: Cells of a label column.
        scheme: The labels that may be used, or None to take them from the wordings.

    >>> answers, codes = code_answers(["joy", "Joy ", "fear", "joy, fear", ""], None)
    >>> answers.names, codes.tolist()
    (('fear', 'joy', 'fear|joy'), [1, 1, 0, 2, -1])
    """
    if len(wordings) > 20 * MAX_ANSWERS:
        raise _too_many(len(wordings), "answers", MAX_ANSWERS)
    parts = split_answers(wordings, scheme)
    spellings: dict[str, str] = {}
    for part in (part for answer in parts for part in answer):
        spellings.setdefault(label_key(part), " ".join(part.split()))
    if len(spellings) > MAX_LABELS:
        raise _too_many(len(spellings), "labels", MAX_LABELS)
    labels, places, distances = _labels(spellings, scheme)
    chosen = [tuple(sorted({places[label_key(part)] for part in answer})) for answer in parts]
    members = [(label,) for label in range(len(labels))] + sorted({each for each in chosen if len(each) > 1})
    if len(members) > MAX_ANSWERS:
        raise _too_many(len(members), "answers", MAX_ANSWERS)
    code_of = {labels: code for code, labels in enumerate(members)}
    codes = np.array([code_of.get(each, MISSING) for each in chosen], dtype=np.intp)
    return Answers(labels, tuple(members), distances), codes


def split_answers(wordings: Sequence[str], scheme: Scheme | None = None) -> list[tuple[str, ...]]:
    """The labels in each wording. A bar, comma or semicolon splits it only where the parts are labels too.

    Args:
        wordings: The distinct cells of a column.
        scheme: Labels that are never split.
    """
    # Where every comma is followed by zeros alone, it is a spreadsheet's decimal mark.
    if all(_WHOLE_NUMBER.fullmatch(wording.strip()) for wording in wordings if "," in wording):
        wordings = [number[1] if (number := _WHOLE_NUMBER.fullmatch(each.strip())) else each for each in wordings]
    stored = [stored_choices(wording) for wording in wordings]
    names = scheme.names if scheme else ()
    whole = set(map(label_key, names))
    known = whole | {label_key(choice) for choices in stored for choice in choices}
    with_bars = [name for name in names if len(split_labels(name)) > 1]
    seen: dict[str, set[str]] = {}
    for key in map(label_key, wordings):
        for part in split_labels(key):
            seen.setdefault(part, set()).add(key)

    def split(choice: str) -> list[str]:
        barred = split_labels(choice, with_bars)
        parts = [part for each in barred for part in re.split("[,;]", each) if part.strip()]
        if label_key(choice) in whole or len(parts) < 2:
            return [choice]
        if whole.issuperset(map(label_key, barred)):
            return list(barred)
        if all(label_key(part) in known or known_emotion(part) == label_key(part) for part in parts):
            return parts
        return list(barred) if any(len(seen.get(label_key(part), ())) > 1 for part in barred) else [choice]

    def tidy(part: str) -> str:
        bare = identifier(part).rstrip(".,;").strip("| ")  # A stray stop or bar is no new label.
        return bare if label_key(bare) in known and label_key(part) not in whole else identifier(part)

    return [tuple(tidy(part) for choice in choices for part in split(choice)) for choices in stored]


def stored_choices(cell: str) -> tuple[str, ...]:
    """The choices in a cell, which may be written as JSON or as Python prints a list, a tuple, a set or an array.

    >>> stored_choices('{"choices": ["joy", "fear"]}'), stored_choices("['joy']"), stored_choices(" ")
    (('joy', 'fear'), ('joy',), ())
    """
    cell = cell.strip()
    if _PRINTED_COLLECTION.fullmatch(cell):
        return tuple(filter(None, map(str.strip, _QUOTED.findall(cell))))
    if cell.startswith(("{", "[")):
        for written in (cell, cell.replace("'", '"')):
            try:
                return _choices(json.loads(written))
            except ValueError, RecursionError:
                continue
    return (cell,) if cell else ()


def collapsed_scheme(level: str) -> Scheme:
    """The labels that are left after `collapse_cells`."""
    if level not in ("petals", "polarity"):
        raise EmoLabelError(f"Labels cannot be collapsed to {level!r}. Use petals or polarity.")
    return get_scheme("plutchik") if level == "petals" else scheme_from_labels(_POLARITIES)


def collapse_cells(column: pd.Series, level: str) -> pd.Series:
    """Each cell's labels at a coarser level. A blend is both of its petals, and surprise is neutral.

    Args:
        column: Answers or shortlists.
        level: "petals" or "polarity".

    >>> collapse_cells(pd.Series(["rage", "love"]), "petals").tolist()
    ['anger', 'joy|trust']
    >>> collapse_cells(pd.Series(["rage", "love", "surprise"]), "polarity").tolist()
    ['negative', 'positive', 'neutral']
    """
    codes, wordings = factorize(column)
    coarse = [
        join_labels(dict.fromkeys(name for label in labels for name in _collapsed(label, level)))
        for labels in split_answers(wordings)
    ]
    return pd.Series(named(codes, coarse), index=column.index, dtype=str)


def _collapsed(label: str, level: str) -> tuple[str, ...]:
    key, emotion = label_key(label), known_emotion(label)
    if key in NO_VALUE:
        return ()
    if level == "petals" and emotion in wheel.POINTS:
        return wheel.petals_of(emotion) or (NO_EMOTION,)
    if level == "polarity" and (key in _POLARITIES or emotion):
        polarity = emotions()[emotion]["polarity"] if emotion else key
        return (polarity if polarity in _POLARITIES else NO_EMOTION,)
    raise EmoLabelError(
        f"The label {label!r} has no known {level}, so it cannot be collapsed. Leave out {option('collapse')}."
    )


def _choices(value: object) -> tuple[str, ...]:
    match value:
        case {"choices": list(choices)}:  # A nested choice is stored as its path.
            return _choices([each[-1] if isinstance(each, list) and each else each for each in choices])
        case list():
            return tuple(choice for each in value for choice in _choices(each))
        case dict() if value:
            raise ValueError("not a choice")
    return (text,) if value != {} and (text := as_text(value).strip()) else ()


def _labels(spellings: dict[str, str], scheme: Scheme | None) -> tuple[tuple[str, ...], dict[str, int], Floats | None]:
    shape = scheme or _wheel_behind(set(spellings))
    if shape is None:
        keys = sorted(spellings, key=lambda key: (float(key) if key.isdecimal() else np.inf, key))
        return tuple(spellings[key] for key in keys), {key: place for place, key in enumerate(keys)}, None
    found = {key: shape.find(key) or shape.find(known_emotion(key) or "") for key in spellings}
    if found.get(NO_EMOTION, "") is None:  # No emotion is an answer in every scheme.
        found[NO_EMOTION] = next((name for name in shape.names if Answer([name]).is_neutral), NO_EMOTION)
        shape = shape if shape.find(found[NO_EMOTION] or "") else scheme_from_labels([*shape.names, NO_EMOTION])
    if strangers := [spellings[key] for key, name in found.items() if name is None]:
        raise EmoLabelError(
            f"These labels are not in the scheme: {listed(strangers)} (it has {listed(shape.names)}). "
            "Correct them, or give no scheme to take the labels from the file."
        )
    names = list(shape.names)
    if shape.name == WHEEL_SCHEME and not any(label_key(name or "") in wheel.BLENDS for name in found.values()):
        # Sentimentator's own wheel has no blends, and unused labels would dilute the shares of the rest.
        names = [name for name in names if label_key(name) not in wheel.BLENDS]
    kept = [shape.names.index(name) for name in names]
    distances = shape.distances()[np.ix_(kept, kept)] if shape.labels[0].point is not None else None
    labels = tuple(name if scheme else spellings.get(name, name) for name in names)
    return labels, {key: names.index(name or "") for key, name in found.items()}, distances


def _wheel_behind(keys: set[str]) -> Scheme | None:
    """The wheel, where all labels are on it and some belong to no scheme but Plutchik's."""
    if keys <= set(wheel.POINTS) and keys - {*BUILT_IN_LABELS["ekman"], *BUILT_IN_LABELS["goemotions"]}:
        return get_scheme("plutchik" if keys <= set(BUILT_IN_LABELS["plutchik"]) else WHEEL_SCHEME)
    return None


def _too_many(count: int, what: str, limit: int) -> EmoLabelError:
    return EmoLabelError(
        f"There are {count:,} different {what}, and the limit is {limit:,}. "
        f"If the wrong column was taken for the labels, name the right one with {option('label')}."
    )
