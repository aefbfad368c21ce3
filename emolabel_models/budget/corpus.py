"""A corpus with the votes on it, as `next`, `label` and `shares` read them, and the random sample among those votes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import DEFAULT_SCHEME, Scheme, SchemeLike, as_scheme, get_scheme, scheme_from_labels
from emolabel_models.budget.guesses import Advance, Guesses, guess_answers
from emolabel_models.budget.needs import label_marks
from emolabel_models.confidence.ballots import STRAY_SHARE
from emolabel_models.confidence.consensus import find_consensus
from emolabel_models.encoders import language_notice
from emolabel_models.encoders.cache import keeping_vectors
from emolabel_models.phrases import counted, in_command, listed, option
from emolabel_models.rankers import Examples, RankerSpec, make_ranker
from emolabel_models.rankers.examples import clean_texts
from emolabel_models.rankers.labelled import Table, ranker_inputs, table_of_texts
from emolabel_models.rankers.spec import checked_specs, full_name
from emolabel_models.tables import find_column
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.tables.delimited import unguard
from emolabel_models.votes.cells import (
    MISSING,
    Codes,
    Mask,
    as_text,
    factorize,
    identifier,
    named,
    totals,
)
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.votes import Votes

type Texts = Table | Sequence[str]

MAX_TEXTS = 1_000_000


class Sample(NamedTuple):
    places: Codes
    """Among the corpus's items."""
    labels: Mask
    """By sampled item and label, what people said of it, blind."""


@dataclass(frozen=True, eq=False)
class Corpus:
    table: pd.DataFrame
    """The user's rows."""
    text_column: str
    id_column: str | None
    row_items: Codes
    """For each row, its place among the items, or MISSING if it has no text."""
    texts: dict[str, str]
    """By item, as a ranker takes them. After the table's own come voted texts that are not in it."""
    votes: Votes | None
    """Their items go by the corpus's ids."""
    scheme: Scheme
    spec: RankerSpec
    notes: tuple[str, ...]

    @cached_property
    def items(self) -> pd.Index:
        return pd.Index(list(self.texts), dtype=object)

    @cached_property
    def in_table(self) -> Mask:
        """Whether each item has a row."""
        return np.arange(len(self.texts)) <= self.row_items.max(initial=MISSING)

    def own_ids(self, items: pd.Series) -> pd.Series:
        """These `items` with the type of a DataFrame's ids, so that a result merges with it, if it has them all."""
        if self.id_column:
            has_text = self.row_items != MISSING
            own = self.table[self.id_column][has_text].set_axis(self.items[self.row_items[has_text]])
        elif self.votes and self.table.empty:
            own = self.votes.item_ids().to_series(pd.Index(self.votes.items))
        else:
            return items
        own = own[~own.index.duplicated()].dropna()
        return items if isinstance(own.dtype, pd.StringDtype) or not items.isin(own.index).all() else items.map(own)

    def places(self, votes: Votes) -> Codes:
        """Where each item of these `votes` is among the items, or MISSING if it has no text."""
        return self.items.get_indexer(pd.Index(votes.items, dtype=object))

    def guess(self, advance: Advance) -> tuple[Guesses, tuple[str, ...]]:
        """The cross-fitted guesses, and the notes with what there is to say of them. `advance` is told of progress."""
        with keeping_vectors():
            guesses = guess_answers(self.texts, self.votes, self.scheme, self.spec, advance)
        unread = int(np.isnan(guesses.chances[:, 0]).sum())
        why = language_notice() or f"Their cells under {self.spec.column} name no label."
        return guesses, (*self.notes, *[f"The model has no guess for {counted(unread, 'text')}. {why}"] * bool(unread))

    def sample(self, all_are_random: bool, purpose: str) -> Sample:
        """The random sample. Without one this refuses, since votes on chosen items cannot serve the `purpose`.

        Args:
            all_are_random: The user vouches that every voted item was drawn at random.
            purpose: What the message says that the sample is for.
        """
        votes = self.votes
        if votes is None or votes.levels:
            kind = f"these are {votes.kind}" if votes else "there are none"
            raise EmoLabelError(f"It takes answers of one label or several to {purpose}, and {kind}.")
        counted_votes = np.ones(len(votes), dtype=bool) if all_are_random else sampled_votes(votes)
        counted_votes &= (self.places(votes) != MISSING)[votes.item]
        if not counted_votes.any() and (unread := own_name("sampled")) in votes.source:
            raise EmoLabelError(
                f"The votes' sampled column has {listed(filter(None, factorize(votes.source[unread])[1]), 5)}. Write "
                "true for the random sample, and false or nothing for the rest."
            )
        if not counted_votes.any():
            raise EmoLabelError(
                f"No vote is marked as sampled. Only a random sample can {purpose}: items that were chosen are unlike "
                f"the rest. Draw one with {how_to_draw()} and keep its sampled column in the votes, or give "
                f"{option('random')} if these items were all drawn at random."
            )
        sample = votes.only(counted_votes)
        if self.spec.is_saved:
            self._check_unseen(self.places(sample))
        return Sample(self.places(sample), label_marks(find_consensus(sample).items["label"], self.scheme.names))

    def _check_unseen(self, sampled: Codes) -> None:
        """A saved model cannot be cross-fitted. It may know as many of the sampled texts as chance would give it."""
        ranker = make_ranker(self.spec.model)
        seen = np.isin(Examples.collect(self.scheme, self.texts.values()).digests(), ranker.seen_digests_)
        known, by_chance = int(seen[sampled].sum()), seen.mean() * len(sampled)
        if ranker.learns_from_labels and known > by_chance + 3 * np.sqrt(by_chance * (1 - seen.mean())):
            raise EmoLabelError(
                f"{self.spec.model} was trained on {known:,} of the sampled texts, so they cannot check it. "
                f"Use {option('model', full_name(ranker))}, which learns from the votes out of fold."
            )


def how_to_draw() -> str:
    """What draws a random sample, for a message."""
    return f"emolabel next {option('random')}" if in_command.get() else "choose_next(random=True)"


def sampled_votes(votes: Votes) -> Mask:
    """The marked `votes`, and any that replaced one. Items that were asked again are the hard ones, and must stay."""
    has_none = totals(votes.item, votes.sampled) == 0
    return votes.sampled | np.isin(votes.item, votes.item_rows[votes.sampled_rows]) & has_none[votes.item]


def read_corpus(
    texts: Texts | None,
    votes: Votes | None,
    model: str = "default",
    scheme: SchemeLike | None = None,
    answer: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Corpus:
    """Join the texts and the votes, by id where the text does not say otherwise, and else by text.

    Args:
        texts: A file, a DataFrame or a list. None leaves the texts that the votes have.
        votes: The votes, if there are any.
        model: A ranker's name, or a trained one's folder.
        scheme: The labels, while there are no votes to say.
        answer: The kind of answer, likewise.
        text_column: The texts' column, if it is not found by its name.
        id_column: The ids' column, likewise.
    """
    table, column = table_of_texts([] if texts is None else texts, text_column if texts is not None else None)
    if len(table) > MAX_TEXTS:
        raise EmoLabelError(f"There are {len(table):,} texts, and the limit is {MAX_TEXTS:,}. Take them in parts.")
    spec = _spec(model, votes, answer)
    words, notes = clean_texts(table[column]), list(table.attrs.get("notes", ()))
    inputs = ranker_inputs(words, table, column, [spec.column] if texts is not None else [])
    ids, id_column = row_ids(table.drop(columns=column), id_column, words)
    by_item = {item: text for item, text in zip(ids, inputs, strict=True) if text}
    row_items = pd.Index(list(by_item), dtype=object).get_indexer(pd.Index(ids, dtype=object))
    if texts is not None and not by_item:
        raise EmoLabelError(f"{table.attrs.get('source', 'The table')} has no texts. Add some, one to a row.")
    if blank := words.count(""):
        notes.append(f"Left out for having no text: {counted(blank, 'row')}.")
    if votes is not None:
        own = _voted_texts(votes)
        matched = _match(votes.items, own, {item: text for item, text in zip(ids, words, strict=True) if text})
        if texts is not None:
            notes += _unmatched_notes(votes, matched, own, ids)
        names = [
            found or (f"{item} (votes)" if item in by_item else item)
            for item, found in zip(votes.items, matched, strict=True)
        ]
        outside = zip(names, _voted_inputs(votes, own, spec, texts is None), matched, strict=True)
        by_item |= {name: text for name, text, found in outside if text and not found}
        votes = replace(votes, items=names)
    return Corpus(table, column, id_column, row_items, by_item, votes, _scheme(votes, scheme, spec), spec, tuple(notes))


def _spec(model: str, votes: Votes | None, answer: str | None) -> RankerSpec:
    levels = None
    if votes is not None:
        is_stray = votes.kind == "several" and np.mean(votes.answer >= len(votes.answers.labels)) <= STRAY_SHARE
        answer = "one" if is_stray else votes.kind
        if votes.levels and answer == "intensities":
            levels = list(range(int(np.ceil(votes.levels.span[0])) + 1))
    if answer == "ratings":
        return RankerSpec(answer="ratings")
    (spec,) = checked_specs([model], None, {}, answer, levels)
    if votes is not None and spec.column and column_named(list(votes.annotators), [spec.column]):
        raise EmoLabelError(
            f"{spec.column} is the model, and was read as an annotator too. Remove its answers from the votes, "
            f"or name the people's columns with {option('annotator', 'A,B,C')}."
        )
    return spec


def _scheme(votes: Votes | None, scheme: SchemeLike | None, spec: RankerSpec) -> Scheme:
    if votes is None or spec.answer == "ratings":
        return make_ranker(spec.model, scheme).scheme if spec.is_saved else as_scheme(scheme or DEFAULT_SCHEME)
    labels = votes.answers.labels
    if votes.scheme and set(votes.scheme.names) == set(labels):
        return votes.scheme
    # The first few votes may all agree.
    usual = [name for name in get_scheme(DEFAULT_SCHEME).names if name != labels[0].casefold()]
    return scheme_from_labels(labels if len(labels) > 1 else [*labels, *usual])


def row_ids(table: pd.DataFrame, chosen: str | None, words: list[str]) -> tuple[list[str], str | None]:
    """The ids and their column: the `chosen` one, or one whose name and cells fit. A row with none goes by number."""
    numbered = [f"row-{number}" for number in range(1, len(table) + 1)]
    usual = [column_named(table, ["item"]), column_named(table, ["id"])]
    usual += [name for name in table.columns if column_key(name).endswith("id")]
    for column in [find_column(table, chosen, option=option("id_column"))] if chosen else filter(None, usual):
        ids = [
            identifier(as_text(cell)) or number for cell, number in zip(table[column].tolist(), numbered, strict=True)
        ]
        text_of = dict(zip(ids, words, strict=True))
        clash = next((item for item, text in zip(ids, words, strict=True) if text_of[item] != text), None)
        if clash is None:
            return ids, column
        if chosen:
            raise EmoLabelError(f"The {column} {clash!r} is on different texts. Name a column with an id for each.")
    return numbered, None


def _voted_texts(votes: Votes) -> list[str]:
    if "text" not in votes.source:
        return [""] * len(votes.items)
    return clean_texts(map(unguard, named(*votes.item_column("text")[:2])))


def _voted_inputs(votes: Votes, own: list[str], spec: RankerSpec, are_all: bool) -> list[str]:
    """The votes' `own` texts as a ranker takes them. Where they `are_all` the texts, the votes must have its column."""
    found = {name: column_named(votes.source, [name, own_name(name)]) for name in ("context", spec.column) if name}
    cells = {name: named(*votes.item_column(column)[:2]) for name, column in found.items() if column}
    if are_all and spec.column and spec.column not in cells:
        raise EmoLabelError(f"The votes have no {spec.column} column. Name texts that have it with {option('texts')}.")
    return ranker_inputs(own, pd.DataFrame(cells), "text", [spec.column], required=False)


def _match(items: Sequence[str], own: list[str], words: dict[str, str]) -> list[str]:
    """Each voted item's id in the corpus, or a blank. Label Studio numbers its tasks, so equal ids may be chance."""

    def plain(text: str) -> str:
        return " ".join(unguard(text).split())

    matched = [
        item if item in words and (not text or plain(text) == plain(words[item])) else ""
        for item, text in zip(items, own, strict=True)
    ]
    wanted = {plain(text) for text, found in zip(own, matched, strict=True) if text and not found}
    free, taken = defaultdict[str, list[str]](list), set(matched)
    for item, text in reversed(words.items()) if wanted else ():
        if plain(text) in wanted and item not in taken:
            free[plain(text)].append(item)
    return [
        found or (free[plain(text)].pop() if free[plain(text)] else "")
        for text, found in zip(own, matched, strict=True)
    ]


def _unmatched_notes(votes: Votes, matched: list[str], own: list[str], ids: list[str]) -> list[str]:
    lost = [item for item, found, text in zip(votes.items, matched, own, strict=True) if not (found or text)]
    if len(lost) == len(matched):
        raise EmoLabelError(
            f"None of the voted items ({listed(lost, 3)}) is among the texts ({listed(ids, 3)}). "
            f"Name the texts' ids with {option('id_column')}, or give the votes a text column."
        )
    outside = matched.count("") - len(lost)
    return [
        *[f"Not among the texts, and with none of their own: {counted(len(lost), 'voted item')} ({listed(lost, 3)})."]
        * bool(lost),
        *[f"Not among the texts, and used with their own: {counted(outside, 'voted item')}."] * bool(outside),
    ]
