"""A table whose layout is yet to be told, and what its columns seem to hold."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

import numpy as np
import pandas as pd

from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed, option
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.answers import split_answers, stored_choices
from emolabel_models.votes.cells import NO_VALUE, cell_texts, factorize, map_cells
from emolabel_models.votes.columns import SYNONYMS, chosen_column, standard_names
from emolabel_models.votes.layouts.marks import rated_among

UNCLEAR = "example_very_unclear"
"""GoEmotions' skip."""

_LONGEST_LABEL = 80
_SAMPLED_ITEMS = 500
# Columns that hold the same labels as the annotators', or the same numbers, and are no one's own answers.
_DERIVED = {
    *("final", "majority", "consensus", "adjudicated", "agreed", "resolved", "gold", "truth"),
    *("prediction", "predicted", "model", "conf", "confidence", "certainty", "agree", "agreement"),
    *("count", "total", "batch", "round", "split", "fold", "probability", "expected", "unclear"),
    *("mean", "median", "average", "avg", "sum", "sd", "std", "variance", "share"),
}


@dataclass(frozen=True)
class Named:
    """What the user has named. Whatever is None is found from the table. Several columns are joined by commas."""

    question: str | None = None
    item: str | None = None
    annotator: str | None = None
    label: str | None = None


@dataclass
class Sheet:
    table: pd.DataFrame
    named: Named
    source: str
    """What messages call it."""
    owner: str | None = None
    """Whose work it is if it names no annotator: the name of its file or sheet, where there are several."""
    notes: list[str] = field(default_factory=list)
    has_twin: bool = False
    """Another file has the same columns and items, so they are different people's work."""
    graded: bool = False
    """Other files have intensities, so this one's 0 and 1 are levels too."""

    @cached_property
    def item(self) -> str | None:
        return self._column("item", self.named.item)

    @cached_property
    def annotator(self) -> str | None:
        return self._column("annotator", self.named.annotator)

    @cached_property
    def label(self) -> str | None:
        if given := self.named.label or self.named.question:
            return self._column("label", given)
        from_mechanical_turk = [name for name in self.table.columns if name.startswith("Answer.")]
        return self._column("label", None) or (from_mechanical_turk[0] if len(from_mechanical_turk) == 1 else None)

    @cached_property
    def text(self) -> str | None:
        return self._column("text", None)

    def several(self, given: str | None) -> list[str]:
        """The columns in an option such as `A,B,C`, and none where it names one."""
        if not given or "," not in given or given in self.table:
            return []
        return [chosen_column(self.table, name.strip(), self.source) for name in given.split(",")]

    @cached_property
    def own_columns(self) -> list[str]:
        """Those with no known meaning."""
        known = {self.item, self.annotator, self.label, *standard_names(self.table, {})}
        return [name for name in self.table.columns if name not in known]

    @cached_property
    def label_like(self) -> list[str]:
        """The own columns that hold a few short values."""
        return [name for name in self.own_columns if looks_like_labels(self.table[name])]

    @cached_property
    def rated_groups(self) -> dict[str, dict[str, str]]:
        """Own columns whose heading names an emotion or a scale, with that name, by what else the heading says."""
        groups = {"": {name: name for name in rated_among(self.own_columns) if not re.search(r"\d$", name)}}
        words = {name: re.findall(r"[^\W\d_]+", name) for name in self.own_columns if name not in groups[""]}
        rated = set(rated_among({word for own in words.values() for word in own}))
        for name, own in words.items():
            # A form puts its question before the row's name, in brackets.
            found = re.findall(r"\[([^][]+)]$", name) or [word for word in own if word in rated and len(own) < 5]
            if len(found) == 1 and rated_among([*found, *rated]).count(found[0]):
                before, _, after = name.rpartition(found[0])
                groups.setdefault(re.sub(r"[\W_]+", " ", f"{before} {after}").strip(), {})[name] = found[0]
        return {rest: group for rest, group in groups.items() if group}

    @cached_property
    def sample(self) -> pd.DataFrame:
        """All the rows of some items, which is enough to tell the layout by."""
        key = self.text if self._ids_may_number_rows else self.item or self.text
        if key is None or len(self.table) <= 10 * _SAMPLED_ITEMS:
            return self.table
        keys = cell_texts(self.table[key]) if self.table[key].dtype == object else self.table[key]
        return self.table[keys.isin(keys.iloc[:: len(keys) // _SAMPLED_ITEMS])]

    def distinct(self, *columns: str | None) -> int:
        """How many different rows the sample has in these columns."""
        codes = {name: factorize(self.sample[name])[0] for name in columns if name}
        return len(pd.DataFrame(codes).drop_duplicates()) if codes else len(self.sample)

    @cached_property
    def items(self) -> tuple[str | None, ...]:
        """The columns that tell the items apart. An id for each row does not."""
        if self._ids_may_number_rows and self.distinct(self.item) == len(self.sample):
            return (self.text,)
        return self.item, self.text

    @property
    def _ids_may_number_rows(self) -> bool:
        return bool(self.text) and not self.named.item and label_key(self.item or "") == "id"

    @cached_property
    def items_repeat(self) -> bool:
        return len(self.sample) >= 1.3 * self.distinct(*self.items)

    def differs_within_items(self, column: str) -> bool:
        return any(self.items) and self.distinct(*self.items, column) > self.distinct(*self.items)

    def describes_voters(self, column: str) -> bool:
        """Whether it differs between annotators and never within one's work, as their age does."""
        if self.annotator is None or (people := self.distinct(self.annotator)) == len(self.sample):
            return False
        return self.distinct(column) > 1 and self.distinct(self.annotator, column) == people

    def is_blank(self, column: str) -> bool:
        return NO_VALUE.issuperset(map(label_key, factorize(self.sample[column])[1]))

    @cached_property
    def is_anonymous(self) -> bool:
        """Whether an item has a row for each of its votes, and no column could say whose they are."""
        if self.annotator or self.named.annotator or not self.items_repeat:
            return False
        rated = {name for group in self.rated_groups.values() for name in group} | set(self.several(self.named.label))
        return not any(
            self.distinct(*self.items, name) == len(self.sample) > self.distinct(name)
            for name in (*self.label_like, *[self.label] * bool(self.owner and self.label))
            if name not in rated
        )

    @property
    def rows_are_votes(self) -> bool:
        return bool(self.annotator or self.owner or self.is_anonymous)

    @cached_property
    def answer_columns(self) -> list[str]:
        """The largest group of columns that draw on one set of labels."""
        if self.named.label or self.several(self.named.annotator):
            return self.several(self.named.annotator)
        own = [name for name in self.label_like if not is_derived(name)]
        # With no people to compare, it is the models or the rounds that are meant.
        vocabularies = {name: _vocabulary(self.table[name]) for name in (own if len(own) > 1 else self.label_like)}
        columns_using = Counter(label for vocabulary in vocabularies.values() for label in vocabulary)
        commonest = max(columns_using, key=columns_using.__getitem__, default="")
        labels = {label for vocabulary in vocabularies.values() if commonest in vocabulary for label in vocabulary}
        shared = {label for label in labels if columns_using[label] > 1}
        if shared and all(map(known_emotion, shared)):  # Someone may always give an emotion that nobody else does.
            shared.update(filter(known_emotion, columns_using))
        chosen = [
            name
            for name, vocabulary in vocabularies.items()
            if vocabulary and 3 * sum(vocabulary[label] for label in vocabulary.keys() & shared) >= vocabulary.total()
        ]
        emotions = len({known_emotion(name) or name for name in rated_among(chosen)})
        # Columns named for emotions are no one's answers, though one of several people may be called Joy.
        return chosen if len(chosen) > max(1, emotions) and emotions <= max(2, len(chosen) / 2) else []

    @property
    def rows_are_people(self) -> bool:
        """Whether the answer columns stand for texts, and not for annotators."""
        if self.label or self.text or self.several(self.named.annotator) or not self.answer_columns:
            return False
        if _are_texts(self.answer_columns):
            return bool(self.annotator or not self.item)
        return bool(self.annotator and not self.item)

    def melted(self, about: pd.DataFrame, headings_are: str, columns: list[str]) -> pd.DataFrame:
        """A row for each filled cell of some columns, with its row of `about`."""
        answers = self.table[columns]
        filled = [map_cells(column, lambda cell: bool(cell.strip()), bool) for _, column in answers.items()]
        rows, places = np.nonzero(np.column_stack(filled))
        headings, labels = answers.columns.to_numpy(dtype=object), answers.to_numpy(dtype=object)
        return about.take(rows).assign(**{headings_are: headings[places], "label": labels[rows, places]})

    def lacks(self, name: str) -> EmoLabelError:
        found, fix = listed(self.table.columns), option(name, "COLUMN")
        return EmoLabelError(f"{self.source} has no {name} column (found: {found}). Name it with {fix}.")

    def _column(self, name: str, given: str | None) -> str | None:
        if name != "item" and self.several(given):
            return None
        return chosen_column(self.table, given, self.source) if given else column_named(self.table, SYNONYMS[name])


def looks_like_labels(column: pd.Series) -> bool:
    """Whether a column holds a few short values, and not ids, prose or spans."""
    codes, texts = factorize(column)
    if len(texts) > max(40, len(codes) / 2) and not any(text.startswith('{"choices"') for text in texts):
        return False
    choices = {choice for text in texts for choice in stored_choices(text)}
    return bool(choices) and all(len(choice) <= _LONGEST_LABEL and not starts_json(choice) for choice in choices)


def starts_json(cell: str) -> bool:
    return cell.startswith(('{"', "[{"))


def _are_texts(headings: list[str]) -> bool:
    return median(len(heading.split()) for heading in headings) >= 4


def is_derived(heading: str) -> bool:
    return not _are_texts([heading]) and not _DERIVED.isdisjoint(re.findall(r"[^\W\d_]+", label_key(heading)))


def _vocabulary(column: pd.Series) -> Counter[str]:
    codes, wordings = factorize(column)
    vocabulary: Counter[str] = Counter()
    for labels, count in zip(split_answers(wordings), np.bincount(codes).tolist(), strict=True):
        vocabulary.update({key: count for label in labels if (key := label_key(label)) not in NO_VALUE})
    return vocabulary
