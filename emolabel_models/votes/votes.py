"""The clean long table as integer arrays, which is what the statistics work on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from emolabel_config.emotions import label_key
from emolabel_config.kinds import Kind
from emolabel_config.schemes import Scheme
from emolabel_models.phrases import counted
from emolabel_models.setups import NO_SHORTLIST, TRAINING, WITH_SHORTLIST
from emolabel_models.tables.columns import column_key
from emolabel_models.votes.answers import Answers, code_answers
from emolabel_models.votes.cells import (
    MARKED,
    MISSING,
    NO_VALUE,
    Codes,
    Floats,
    Mask,
    as_text,
    code_names,
    factorize,
    map_cells,
    named,
    renumber,
)
from emolabel_models.votes.columns import LONG_TABLE
from emolabel_models.votes.levels import NUMBER, Levels, level_column, patterns
from emolabel_models.votes.tally import IN_TRAINING, Tally
from emolabel_models.votes.times import read_seconds

# Not any name that starts so, as a model's folder may.
_ROUND = re.compile(rf"{TRAINING}[\W_]*(?:round[\W_]*)?\d*", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Votes:
    """One vote for each annotator and item that they labelled. Every analysis takes it in place of a file.

    `read_votes` makes it. `items` and `annotators` list their ids, `kind` names the kind of answer, `tally` accounts
    for every row that was read, and `to_frame()` gives the votes as a table. The arrays are for EmoLabel's own use.
    """

    item: Codes
    annotator: Codes
    answer: Codes
    """For intensities, the emotions above 0. For ratings, the number on a single scale, and otherwise always 0."""
    items: Sequence[str]
    annotators: Sequence[str]
    answers: Answers
    seed: Codes
    """For each item, the seed's answer or MISSING. `gold` and `decision` (an adjudicator's) are alike."""
    gold: Codes
    decision: Codes
    source: pd.DataFrame
    rows: Codes
    """Where each vote is in `source`."""
    item_rows: Codes
    """For each row of `source`, its item, or MISSING where that has no vote or decision."""
    tally: Tally
    scheme: Scheme | None = None
    collapse: str | None = None
    levels: Levels | None = None
    """The numbers, where the answers are intensities or ratings."""
    from_frame: bool = False
    """Whether the source was a DataFrame, whose ids keep their type in results. A file's are text."""
    study: Mapping[str, Any] = field(default_factory=dict)
    """What a study says of itself, as its frame's `attrs["study"]`. A file says nothing."""

    @cached_property
    def kind(self) -> Kind:
        """The kind of answer: "one", "several", "intensities" or "ratings"."""
        if self.levels:
            return self.levels.kind
        return "several" if self.answer.max() >= len(self.answers.labels) else "one"

    @property
    def anonymous(self) -> bool:
        """Whether nothing says who voted. All votes are then under one name, and an item may have many of them."""
        return "annotator" not in self.source

    def __len__(self) -> int:
        return len(self.item)

    def __repr__(self) -> str:
        votes, people = counted(len(self), "vote"), counted(len(self.annotators), "annotator")
        return f"{votes} by {'unnamed annotators' if self.anonymous else people} on {counted(len(self.items), 'item')}"

    def column(self, name: str) -> pd.Series | None:
        """Each vote's cell in one of the source's columns, if it has that column."""
        if name not in self.source:
            return None
        return self.source[name] if len(self) == len(self.source) else self.source[name].iloc[self.rows]

    def item_ids(self, codes: Codes | slice = slice(None)) -> pd.Index:
        """These items as a result names them, so that it merges with the user's own frame."""
        if not self.from_frame:
            return pd.Index(self.items, dtype=str)[codes]
        return self._first_cells("item", self.item_rows, np.arange(len(self.source)), len(self.items))[codes]

    def annotator_ids(self, codes: Codes | slice = slice(None)) -> pd.Index:
        """The same for annotators."""
        if self.from_frame and not self.anonymous and not isinstance(self.source["annotator"].dtype, pd.StringDtype):
            own = self._first_cells("annotator", self.annotator, self.rows, len(self.annotators))
            if list(map(as_text, own.tolist())) == list(self.annotators):  # Not once they have been renamed.
                return own[codes]
        return pd.Index(self.annotators, dtype=str)[codes]

    def _first_cells(self, column: str, groups: Codes, rows: Codes, size: int) -> pd.Index:
        first = np.empty(size + 1, dtype=np.intp)  # The last place takes the MISSING.
        first[groups[::-1]] = rows[::-1]
        cells: pd.Index = pd.Index(self.source[column].array.take(first[:-1]), tupleize_cols=False).infer_objects()
        return cells

    def item_column(self, name: str) -> tuple[Codes, list[str], bool]:
        """Each item's first filled cell, as a code and the codes' texts, and whether all its rows agree."""
        codes, texts = factorize(self.source[name])
        filled = np.array([bool(text.strip()) for text in texts])[codes] & (self.item_rows != MISSING)
        items, codes = self.item_rows[filled], codes[filled]
        first = np.full(len(self.items), MISSING)
        first[items[::-1]] = codes[::-1]
        return first, texts, bool((first[items] == codes).all())

    @property
    def own_columns(self) -> list[str]:
        return [name for name in self.source.columns if name not in (*LONG_TABLE, *self._level_columns)]

    @property
    def _level_columns(self) -> list[str]:
        return [level_column(self.levels.kind, name) for name in self.levels.names] if self.levels else []

    @cached_property
    def alike(self) -> Codes:
        """For each vote, how many on its item give that answer, itself included."""
        cell = self.item * len(self.answers.names) + self.answer
        cell = pd.factorize(cell)[0] if cell.max() > 4 * len(cell) else cell
        return np.bincount(cell)[cell]

    @cached_property
    def exact(self) -> tuple[Codes, Codes, int]:
        """Codes that tell levels apart too: for each vote's answer, and each item's seed. Then how many there are."""
        if not self.levels:
            return self.answer, self.seed, len(self.answers.names)
        known, seed = self.seed != MISSING, self.seed.copy()
        codes, examples = patterns(np.hstack([self.levels.given, self.levels.seed[:, known]]))
        seed[known] = codes[len(self) :]
        return codes[: len(self)], seed, len(examples)

    @cached_property
    def graded(self) -> Levels | None:
        """The `levels`. Labels that are all numbers may be ratings or mere codes, and here they count as ratings."""
        if self.levels or self.kind != "one" or not all(map(NUMBER.fullmatch, self.answers.names)):
            return self.levels
        numbers = np.array([[*(float(name.replace(",", ".")) for name in self.answers.names), np.nan]])
        return Levels(
            "ratings", ("label",), *(numbers[:, each] for each in (self.answer, self.seed, self.gold, self.decision))
        )

    def matches(self, whose: Literal["seed", "gold"], rows: Codes) -> Mask:
        """Whether the votes in these `rows` give their item's seed or gold (see `whose`), or levels near it."""
        if self.levels:
            return self.levels.near(self.levels.given[:, rows], getattr(self.levels, whose)[:, self.item[rows]])
        same: Mask = self.answer[rows] == getattr(self, whose)[self.item[rows]]
        return same

    def spelt(
        self, whose: Literal["answer", "seed", "gold"], rows: Codes | Mask | slice = slice(None)
    ) -> NDArray[np.object_]:
        """As cells, the answers in these `rows`: of the votes, or for seeds and gold (see `whose`) of the items."""
        cells = named(getattr(self, whose)[rows], self.answers.names)
        if not self.levels:
            return cells
        numbers = getattr(self.levels, "given" if whose == "answer" else whose)[:, rows]
        without_levels = (self.kind == "intensities" and whose != "answer") & np.isnan(numbers).any(axis=0)
        return np.where(without_levels, cells, self.levels.spelt(numbers))

    @cached_property
    def seconds(self) -> Floats:
        """Each vote's lead time, and NaN where it is not known."""
        column = self.column("lead_time")
        return np.full(len(self), np.nan) if column is None else read_seconds(column)

    @cached_property
    def setups(self) -> tuple[Codes, list[str]]:
        """Each vote's setup, or MISSING. A table that names none is split by whether a shortlist was shown."""
        if (column := self.column("setup")) is not None:
            codes, names = code_names(column, key=column_key)
            return codes, [NO_SHORTLIST if column_key(name) == "nopre" else name for name in names]
        if (column := self.column("shown" if "shown" in self.source else "suggested")) is not None:
            listed = map_cells(column, lambda cell: label_key(cell) not in {*NO_VALUE, "false"}, bool)
            if listed.any():
                return renumber(listed.astype(np.intp), [NO_SHORTLIST, WITH_SHORTLIST])
        return np.full(len(self), MISSING), []

    @cached_property
    def in_training(self) -> Mask:
        """Whether each vote was cast in a training round."""
        if "setup" not in self.source:
            return np.zeros(len(self), dtype=bool)
        setup, names = self.setups
        return np.array([bool(_ROUND.fullmatch(name)) for name in [*names, ""]])[setup]

    @cached_property
    def sampled(self) -> Mask:
        """Whether each vote is marked as a blind answer to an item drawn at random. Most tables mark none."""
        return self.sampled_rows[self.rows]

    @cached_property
    def sampled_rows(self) -> Mask:
        """The same for each row of `source`, which may have been set aside."""
        if "sampled" not in self.source:
            return np.zeros(len(self.source), dtype=bool)
        return map_cells(self.source["sampled"], lambda cell: label_key(cell) in MARKED, bool).astype(bool)

    def only(self, kept: Mask) -> Self:
        """The votes that are `kept`, of which there must be one, with just their items and annotators."""
        if kept.all():
            return self
        item, items = renumber(self.item[kept], self.items)
        annotator, annotators = renumber(self.annotator[kept], self.annotators)
        places, recode = np.unique(self.item[kept]), np.full(len(self.items) + 1, MISSING)
        recode[places] = np.arange(len(places))
        known, levels = ("seed", "gold", "decision"), self.levels
        if levels:
            by_item = {name: getattr(levels, name)[:, places] for name in known}
            levels = replace(levels, given=levels.given[:, kept], **by_item)
        return replace(
            self,
            item=item,
            items=items,
            annotator=annotator,
            annotators=annotators,
            answer=self.answer[kept],
            rows=self.rows[kept],
            item_rows=recode[self.item_rows],
            levels=levels,
            **{name: getattr(self, name)[places] for name in known},
        )

    def without_training(self) -> Self:
        """The votes that every analysis rests on. Training rounds are set aside, unless there is nothing else."""
        training = self.in_training
        if training.all() or not training.any():
            return self
        tally = self.tally._replace(set_aside={**self.tally.set_aside, IN_TRAINING: int(training.sum())})
        return replace(self.only(~training), tally=tally)

    @cached_property
    def representative(self) -> Self:
        """Of those, the `sampled`, or all where none is marked. Items chosen for being hard would bias a statistic."""
        work = self.without_training()
        return work.only(work.sampled) if work.sampled.any() else work

    def noted(self, note: str) -> Self:
        return replace(self, tally=self.tally._replace(notes=tuple(dict.fromkeys((*self.tally.notes, note)))))

    def including(self, wordings: Sequence[str]) -> tuple[Self, Codes]:
        """These votes with more answers known to them, and each wording's code."""
        known = self.answers.names
        answers, codes = code_answers([*known, *wordings], self.scheme)
        recode = np.append(codes[: len(known)], MISSING)
        columns = {name: recode[getattr(self, name)] for name in ("answer", "seed", "gold", "decision")}
        return replace(self, answers=answers, **columns), codes[len(known) :]

    def to_frame(self) -> pd.DataFrame:
        """Each vote's item, annotator and answer, as the long table has them."""
        who = {} if self.anonymous else {"annotator": self.annotator_ids(self.annotator)}
        table = pd.DataFrame({"item": self.item_ids(self.item), **who})
        if self.levels:
            return table.assign(**dict(zip(self._level_columns, self.levels.given, strict=True)))
        return table.assign(label=pd.Series(named(self.answer, self.answers.names), dtype=str))
