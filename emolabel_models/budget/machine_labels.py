"""Which texts can a model label, within a promised error? `label_texts`, the function behind `emolabel label`."""

from dataclasses import dataclass
from itertools import compress
from typing import Unpack

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.budget.corpus import Corpus, Sample, Texts, how_to_draw, read_corpus
from emolabel_models.budget.error_control import RISK, accept, enough_to_check, sample_needed
from emolabel_models.budget.guesses import Advance, Guesses
from emolabel_models.budget.needs import find_needs, label_marks
from emolabel_models.display import records
from emolabel_models.phrases import counted, listed, option
from emolabel_models.rankers.multilabel import PRESENT
from emolabel_models.votes.cells import MISSING, Floats, Mask, named, ratio
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.levels import patterns
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.tally import Result


@dataclass(frozen=True, eq=False, repr=False)
class MachineLabels(Result):
    """What `label_texts` decided. The data set is `texts`.

    Attributes:
        texts: The user's rows, with `label`, `confidence` and `decided_by`: "people", "model", or empty.
        by_label: For each label: how many texts `people` and the `model` gave it, and the share `left_over` of the
            model's best guesses. Then from the sample: how many of the model's were `checked`, and their `error`; how
            many texts people gave it (`sampled`), and the share of those that the model labelled and `missed` it on.
            Each has a 95% upper end.
        checked: The sampled texts that the model would have labelled.
        wrong: Those of them on which it differs from people.
        held_back_by: The labels whose own errors kept the model from labelling more.
    """

    texts: pd.DataFrame
    by_label: pd.DataFrame
    max_error: float
    sampled: int
    checked: int
    wrong: int
    held_back_by: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def counts(self) -> dict[str, int]:
        """How many rows were decided by people and by the model, and how many are left over."""
        found = self.texts["decided_by"].value_counts()
        return {name or "left_over": int(found.get(name, 0)) for name in ("people", "model", "")}

    def findings(self) -> list[str]:
        people, model, left = self.counts.values()
        limit, table = f"{self.max_error * 100:g}%", self.by_label
        found = [f"People labelled {counted(people, 'text')} and the model {model:,}, and {left:,} are left over."]
        if model:
            found.append(
                f"With 95% confidence, at most {limit} of the model's labels differ from people's. It would have "
                f"labelled {self.checked:,} of the {self.sampled:,} sampled texts, and {self.wrong:,} differently."
            )
            if few := table["label"][table["sampled"] < enough_to_check(self.max_error)].tolist():
                found.append(
                    f"The sample has too few texts of {listed(few)} to promise that the model seldom gives them "
                    f"another label: see missed and missed_high. Draw more with {how_to_draw()}."
                )
        elif left:
            found.append(f"The model cannot be promised to err at most {limit} of the time, so it labels nothing.")
        if left and self.held_back_by:
            found.append(f"On average it could label more, but not within {limit} for {listed(self.held_back_by)}.")
        if left and not model:
            needed = sample_needed(self.max_error)
            fix = f"Have more texts labelled, some from {how_to_draw()}, or raise {option('max_error')}."
            found.append(fix if self.sampled >= needed else f"It takes at least {needed:,} sampled texts. {fix}")
        return [*found, *self.notes]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"By label": self.by_label}

    def to_dict(self) -> dict[str, object]:
        """The summary. The rows are in `texts`."""
        sample = {"sampled": self.sampled, "checked": self.checked, "wrong": self.wrong}
        summary = {"max_error": self.max_error, **self.counts, **sample, "labels": records(self.by_label)}
        return summary | {"held_back_by": self.held_back_by, "notes": self.notes, "rows": self.tally.to_dict()}


def label_texts(
    texts: Texts,
    votes: Source,
    *,
    max_error: float = 0.05,
    random: bool = False,
    model: str = "default",
    scheme: SchemeLike | None = None,
    seeds: Reference | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    advance: Advance = lambda steps, total: None,
    **reading: Unpack[ReadingOptions],
) -> MachineLabels:
    """Give each text people's label, or the model's where a random sample shows that it can be trusted.

    Args:
        texts: The whole corpus, as a file, a DataFrame or a list.
        votes: People's answers, of one label or several. All train the model, and those marked `sampled` check it.
        max_error: With 95% confidence, no larger share of the model's labels differs from people's.
        random: Vouch that all the voted items were drawn at random, though none is marked.
        model: A ranker's name, such as "default+column:llm", or a trained one's folder.
        scheme: The labels that can be chosen. By default, those in the votes.
        seeds: Items whose label is known, as for `find_consensus`.
        text_column: The texts' column, if it is not found by its name.
        id_column: The ids' column, likewise.
        advance: Is told how many more texts are done, and of how many.
        **reading: How to read the votes, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.
    """
    if not 0 < max_error < 1:
        raise EmoLabelError(f"{option('max_error')} is a share between 0 and 1, such as 0.05, not {max_error:g}.")
    read = read_votes(votes, scheme=scheme, seeds=seeds, **reading).without_training()
    corpus = read_corpus(texts, read, model, text_column=text_column, id_column=id_column)
    sample = corpus.sample(random, "show how often the model errs")
    guesses, notes = corpus.guess(advance)
    needs = find_needs(corpus.votes or read, guesses)
    places = corpus.places(needs.votes)
    known = places != MISSING
    people = Sample(places[known], label_marks(pd.Series(needs.label[known]), corpus.scheme.names))
    unsampled = ~np.isin(people.places, sample.places)
    others = Sample(people.places[unsampled], people.labels[unsampled])

    given, confidence = _best_guesses(corpus, guesses)
    accepted, is_bad = accept(guesses.chances, given, sample, others, max_error)
    pattern, examples = patterns(given.T)
    spelt = [str(Answer(np.array(guesses.labels)[row].tolist())) for row in given[examples]]
    label, decided_by = np.where(accepted, named(pattern, spelt), ""), np.where(accepted, "model", "").astype(object)
    label[people.places], confidence[people.places] = needs.label[known], needs.confidence[known]
    decided_by[people.places] = "people"

    rows = corpus.row_items  # MISSING takes what is appended.
    added = {
        "label": np.append(label, "")[rows],
        "confidence": np.append(confidence.round(4), np.nan)[rows],
        "decided_by": np.append(decided_by, "")[rows],
    }
    table = corpus.table.rename(columns={name: own_name(name, corpus.table.columns) for name in added}).assign(**added)
    checked = accepted[sample.places]
    wrong = checked & (given[sample.places] != sample.labels).any(axis=1)
    by_label = _by_label(corpus, given, accepted, people, sample)
    counts = len(checked), int(checked.sum()), int(wrong.sum())
    return MachineLabels(
        read.tally, table, by_label, max_error, *counts, tuple(compress(guesses.labels, is_bad)), notes
    )


def _best_guesses(corpus: Corpus, guesses: Guesses) -> tuple[Mask, Floats]:
    """By item, the labels that the model would give, and its own chance that they are just what people would give."""
    chances = guesses.chances
    first = (np.nan_to_num(chances).argmax(axis=1)[:, None] == np.arange(chances.shape[1])) & ~np.isnan(chances)
    if guesses.kind == "one":
        return first, chances.max(axis=1)
    is_emotion = np.isin(guesses.labels, corpus.scheme.emotions)
    ticks = (chances >= PRESENT) & is_emotion
    given = np.where(ticks.any(axis=1, keepdims=True), ticks, first)
    return given, np.where(given, chances, 1 - chances)[:, is_emotion].prod(axis=1)


def _by_label(corpus: Corpus, given: Mask, accepted: Mask, people: Sample, sample: Sample) -> pd.DataFrame:
    from scipy.special import betaincinv

    def share(name: str, faults: Mask, among: Mask) -> dict[str, Floats]:
        count, total = faults.sum(axis=0), among.sum(axis=0)
        high = np.where(count < total, betaincinv(count + 1, np.maximum(total - count, 1), 1 - RISK), 1)
        return {name: ratio(count * 1.0, total * 1.0), f"{name}_high": np.where(total > 0, high, np.nan)}

    unanswered = corpus.in_table.copy()
    unanswered[people.places] = False
    by_model, guessed = given[unanswered & accepted].sum(axis=0), given[unanswered].sum(axis=0)
    is_checked = accepted[sample.places, None]
    said = given[sample.places] & is_checked
    columns = {
        "label": corpus.scheme.names,
        "people": people.labels[corpus.in_table[people.places]].sum(axis=0),
        "model": by_model,
        "left_over": 1 - ratio(by_model * 1.0, guessed * 1.0),
        "checked": said.sum(axis=0),
        **share("error", said & ~sample.labels, said),
        "sampled": sample.labels.sum(axis=0),
        **share("missed", sample.labels & is_checked & ~said, sample.labels),
    }
    return pd.DataFrame(columns)
