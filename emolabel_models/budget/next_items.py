"""What should people label next? `choose_next`, the function behind `emolabel next`."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.budget.corpus import Corpus, Texts, read_corpus, sampled_votes
from emolabel_models.budget.guesses import Advance
from emolabel_models.budget.needs import Needs, find_needs
from emolabel_models.budget.picks import UNANSWERED, Pick, most_useful, pick_new
from emolabel_models.display import Shown
from emolabel_models.encoders.cache import keeping_vectors
from emolabel_models.phrases import counted, option
from emolabel_models.rankers.own_words import COLUMN_MARK, CONTEXT_MARK
from emolabel_models.votes.builder import NoVotesError
from emolabel_models.votes.cells import named
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference

DRAWN = "random sample"


@dataclass(frozen=True, eq=False, repr=False)
class NextItems(Shown):
    """What `choose_next` chose. The list is `items`.

    Attributes:
        items: Most useful first: `item`, `reason` and `sampled`, and where known the `text` and who has `answered` it.
        needs: How every voted item stands. A random draw does not ask.
    """

    items: pd.DataFrame
    needs: Needs | None
    notes: tuple[str, ...]

    def sentences(self) -> list[str]:
        reasons = self.items["reason"].value_counts()
        found = [f"{counted(len(self.items), 'item')} to ask about."]
        if list(reasons.index) == [DRAWN]:
            found = [
                f"{counted(len(self.items), 'item')} drawn at random. Have them labelled from the top, with no "
                "suggestions in view, and keep the sampled column in the votes."
            ]
        if needs := self.needs:
            found.append(f"{needs.settled.sum():,} of {counted(len(needs.settled), 'answered item')} are settled.")
            if needs.calibrated:
                found.append(f"About {needs.accuracy:.0%} of their labels would stand if many more people answered.")
        return [*found, *self.notes, *([str(needs.votes.tally)] if needs else [])]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"Items": self.items}

    def to_dict(self) -> dict[str, object]:
        """The summary. The rows are in `items`."""
        needs = self.needs
        return {
            "items": len(self.items),
            "reasons": self.items["reason"].value_counts().to_dict(),
            "answered": len(needs.settled) if needs else None,
            "settled": int(needs.settled.sum()) if needs else None,
            "accuracy": needs.accuracy if needs and needs.calibrated else None,
            "notes": self.notes,
        }


def choose_next(
    votes: Source | None = None,
    texts: Texts | None = None,
    *,
    count: int = 100,
    random: bool = False,
    model: str = "default",
    scheme: SchemeLike | None = None,
    answer: str | None = None,
    seeds: Reference | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    advance: Advance = lambda steps, total: None,
    **reading: Unpack[ReadingOptions],
) -> NextItems:
    """List the items that most need an answer, or draw the random sample that `label_texts` and `estimate_shares` need.

    Args:
        votes: The answers so far, of any kind: a file, a DataFrame, or the result of `read_votes`.
        texts: The whole corpus, as a file, a DataFrame or a list. Its texts without votes are picked from too.
        count: How many items to list. Several short rounds gain more than one long one.
        random: Draw from all the texts at random, passing over those that are in the sample already.
        model: The ranker that says where to ask: a name, such as "default+column:llm", or a trained one's folder.
        scheme: The labels that can be chosen. By default those in the votes, and `ekman` before there are any.
        answer: The kind of answer, while there are no votes to show it.
        seeds: Items whose label is known, as for `find_consensus`. They are never listed.
        text_column: The texts' column, if it is not found by its name.
        id_column: The ids' column, likewise. Without one, items are named `row-1` and so on.
        advance: Is told how many more texts are done, and of how many.
        **reading: How to read the votes, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> table = pd.DataFrame({"id": ["x", "y"], "Ana": ["joy", "fear"], "Bo": ["joy", "anger"]})
    >>> choose_next(table, count=1).items[["item", "reason"]].to_numpy().tolist()
    [['y', 'tied votes']]
    """
    if count < 1:
        raise EmoLabelError(f"Ask for at least 1 item, not {count}.")
    if texts is None and (votes is None or random):
        wanted = "A random sample is drawn from the whole corpus" if random else "There are neither votes nor texts"
        raise EmoLabelError(f"{wanted}. Name the file of texts with {option('texts')}.")
    read = None
    with suppress(*[NoVotesError] * (texts is not None)):
        read = None if votes is None else read_votes(votes, scheme=scheme, seeds=seeds, **reading).without_training()
    corpus = read_corpus(texts, read, model, scheme, answer, text_column, id_column)
    if random:
        drawn = (
            set()
            if corpus.votes is None
            else set(named(corpus.votes.item[sampled_votes(corpus.votes)], corpus.votes.items))
        )
        return NextItems(_table(corpus, _at_random(corpus, drawn, count, DRAWN), None), None, corpus.notes)

    guesses, notes = None, corpus.notes
    if corpus.texts and corpus.spec.answer != "ratings":
        guesses, notes = corpus.guess(advance)
        with keeping_vectors():
            new = pick_new(guesses, corpus.texts, corpus.votes, count)
    else:
        new = _at_random(corpus, set(corpus.votes.items if corpus.votes else ()), count, UNANSWERED)
    needs = find_needs(corpus.votes, guesses) if corpus.votes else None
    return NextItems(_table(corpus, most_useful(needs, new, count, settled_too=True), needs), needs, notes)


def _at_random(corpus: Corpus, passed_over: set[str], count: int, reason: str) -> list[Pick]:
    """By a hash of each id, so that a longer draw starts with the shorter one, whatever order the file is in."""
    items = corpus.items[corpus.in_table & ~corpus.items.isin(passed_over)]
    order = np.argsort(pd.util.hash_array(items.to_numpy()), kind="stable")
    return [Pick(item, reason) for item in items[order[:count]]]


def _table(corpus: Corpus, picks: list[Pick], needs: Needs | None) -> pd.DataFrame:
    """None of the user's other columns is there: one may hold a machine's label, and annotators may see the file."""
    table = pd.DataFrame(picks, columns=list(Pick._fields), dtype=str)
    table["sampled"] = table["reason"] == DRAWN
    parts = [corpus.texts.get(item, "").partition(COLUMN_MARK)[0].partition(CONTEXT_MARK) for item in table["item"]]
    columns = {"text": [own for own, _, _ in parts], "context": [context for _, _, context in parts]}
    if needs and not needs.votes.anonymous:
        votes = needs.votes
        people = pd.Series(named(votes.annotator, votes.annotators), named(votes.item, votes.items))
        answered = people[people.index.isin(table["item"])].groupby(level=0).agg(", ".join)
        columns["answered"] = answered.reindex(table["item"], fill_value="").tolist()
    table["item"] = corpus.own_ids(table["item"])
    return table.assign(**{name: cells for name, cells in columns.items() if any(cells)})
