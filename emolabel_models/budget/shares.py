"""How common is each label in the corpus? `estimate_shares`, the function behind `emolabel shares`."""

import re
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.budget.corpus import Corpus, Texts, how_to_draw, read_corpus
from emolabel_models.budget.guesses import Advance
from emolabel_models.budget.prediction_powered import estimate_share
from emolabel_models.display import records
from emolabel_models.phrases import counted, listed, option
from emolabel_models.plots import Chart, Intervals, Lines, Plot
from emolabel_models.tables import find_column
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import MISSING, NO_VALUE, Codes, factorize, named, totals
from emolabel_models.votes.columns import own_name, standard_names
from emolabel_models.votes.levels import NUMBER
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.tally import Result
from emolabel_models.votes.times import read_moments

MAX_GROUPS = 1_000
BLANK = "(blank)"
_COLUMNS = ("label", "share", "low", "high", "texts", "sampled")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月]\d\d?日?(?:[T ].*)?")
_COMPACT = r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?=$|[T ]\d)"
_OTHER_DATE = re.compile(
    r".*(?:\d\d?([-/.])\d\d?\1\d\d|\d\d?[ -][A-Z][a-z]{2}\w*[ -]\d\d|[A-Z][a-z]{2}\w* \d\d?,? .*\d{4}"
    r"|\d\d?\.?[ /-](?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]\d\d).*"
)
# A few version numbers may look like dates. So many that make up nearly all of a column are dates.
_SURELY_DATES, _NEARLY_ALL = 30, 0.9
_MOST_LINES, _MOST_GROUPS_DRAWN, _MOST_CHARTS = 4, 20, 12


@dataclass(frozen=True, eq=False, repr=False)
class Shares(Result):
    """What `estimate_shares` found.

    Attributes:
        table: For each group and `label`: its `share`, from `low` to `high`, and the group's `texts` and `sampled`
            texts.
        by: The heading of the groups' column.
    """

    table: pd.DataFrame
    by: str | None
    by_month: bool
    notes: tuple[str, ...]

    def findings(self) -> list[str]:
        groups = self.table.drop_duplicates(self.by) if self.by else self.table.head(1)
        found = [
            f"Shares among {counted(groups['texts'].sum(), 'text')}, with 95% intervals: the model's guesses, "
            f"corrected by a random sample of {groups['sampled'].sum():,}."
        ]
        if self.by and len(unseen := groups[self.by][groups["sampled"] == 0]):
            found.append(f"No sampled text, and so no share, for {listed(unseen)}. Draw more with {how_to_draw()}.")
        return [*found, *self.notes]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"Shares": self.table}

    def to_dict(self) -> dict[str, object]:
        """What `shares --json` prints."""
        return {"by": self.by, "shares": records(self.table), "notes": self.notes, "rows": self.tally.to_dict()}

    def plot(self) -> Plot:
        """The shares with their intervals: over time for months, and otherwise the largest groups side by side."""
        table, by = self.table, self.by
        if by is None:
            ordered = table.sort_values("share", ascending=False)
            return Plot(
                [Intervals("Share of the texts", ordered, name="label", value="share", heading="Share", form=".1%")]
            )
        labels = (table["share"] * table["texts"]).groupby(table["label"]).sum().nlargest(_MOST_CHARTS).index
        charts: list[Chart] = []
        if self.by_month:
            table = table[table[by] != BLANK]
            for start in range(0, len(labels), _MOST_LINES):
                rows, note = table[table["label"].isin(labels[start : start + _MOST_LINES])], "Bands are 95% intervals."
                title = f"Share by month: {listed(labels[start : start + _MOST_LINES])}"
                charts.append(Lines(title, rows, x=by, y="share", series="label", form=".0%", note=note))
            return Plot(charts)
        for label in labels:
            rows = table[(table["label"] == label) & (table["sampled"] > 0)]
            rows = rows.nlargest(_MOST_GROUPS_DRAWN, "texts").sort_index()
            charts.append(Intervals(f"{label} by {by}", rows, name=by, value="share", heading="Share", form=".1%"))
        return Plot(charts)


def estimate_shares(
    texts: Texts,
    votes: Source,
    *,
    by: str | None = None,
    random: bool = False,
    model: str = "default",
    scheme: SchemeLike | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    advance: Advance = lambda steps, total: None,
    **reading: Unpack[ReadingOptions],
) -> Shares:
    """Estimate the share of the texts that people would give each label, with a 95% interval.

    Args:
        texts: The whole corpus, as a file, a DataFrame or a list.
        votes: People's answers, of one label or several. All train the model, and those marked `sampled` correct it.
        by: A column of the texts, for a share in each of its groups. Dates go by month.
        random: Vouch that all the voted items were drawn at random, though none is marked.
        model: A ranker's name, such as "default+column:llm", or a trained one's folder.
        scheme: The labels that can be chosen. By default, those in the votes.
        text_column: The texts' column, if it is not found by its name.
        id_column: The ids' column, likewise.
        advance: Is told how many more texts are done, and of how many.
        **reading: How to read the votes, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.
    """
    read = read_votes(votes, scheme=scheme, **reading).without_training()
    corpus = read_corpus(texts, read, model, text_column=text_column, id_column=id_column)
    sample = corpus.sample(random, "correct the model's shares")
    counts = corpus.in_table.copy()
    counts[sample.places] = True
    column = find_column(corpus.table, by, option=option("by")) if by else None
    groups, names, by_month = (
        _groups(_cells(corpus, column, sample.places)[counts])
        if column
        else (np.zeros(counts.sum(), np.intp), [""], False)
    )
    guesses, notes = corpus.guess(advance)

    chances, sampled = guesses.chances[counts], (np.cumsum(counts) - 1)[sample.places]
    chances = np.where(np.isnan(chances), sample.labels.mean(axis=0), chances)
    found = np.stack(
        [
            estimate_share(guess, groups, sampled, truth)
            for guess, truth in zip(chances.T, sample.labels.T, strict=True)
        ],
        axis=2,
    )
    share, low, high = found
    if guesses.kind == "one":  # Each label has its own correction, so their sum is only nearly right.
        whole = totals(groups[sampled], sample.labels.sum(axis=1), len(names)) / totals(
            groups[sampled], size=len(names)
        ).clip(min=1)
        share = (share * (whole / share.sum(axis=1))[:, None]).clip(low, high)
    width = len(guesses.labels)
    sizes = (np.bincount(each, minlength=len(names)).repeat(width) for each in (groups, groups[sampled]))
    cells = (np.tile(guesses.labels, len(names)), *(each.ravel().round(6) for each in (share, low, high)), *sizes)
    table = pd.DataFrame(dict(zip(_COLUMNS, cells, strict=True)))
    heading = own_name(column) if column in _COLUMNS else column
    if heading:
        table.insert(0, heading, np.repeat(names, width))
    return Shares(read.tally, table, heading, by_month, notes)


def _cells(corpus: Corpus, column: str, sampled: Codes) -> pd.Series:
    """Each item's cell. A sampled text that has no row must bring its own, in the votes."""
    cells, votes = np.full(len(corpus.texts) + 1, "", dtype=object), corpus.votes
    if votes and not corpus.in_table[sampled].all():
        ours = standard_names(corpus.table, {}).get(column, column)
        if (theirs := column_named(votes.source, [own_name(column), column, ours])) is None:
            raise EmoLabelError(f"Some sampled items are not among the texts, and have no {column}. Add their rows.")
        cells[corpus.places(votes)] = named(*votes.item_column(theirs)[:2])
    cells[corpus.row_items] = named(*factorize(corpus.table[column]))
    return pd.Series(cells[:MISSING], name=column)


def _groups(cells: pd.Series) -> tuple[Codes, list[str], bool]:
    """Each cell's group, the groups' names in order, and whether they are months."""
    codes, written = factorize(cells)
    names = pd.Series(
        [None if text.strip().lower() in NO_VALUE - {"na"} else " ".join(text.split()) for text in written],
        name=cells.name,
        dtype=str,
    )
    months = _months(names.dropna())
    names = (names if months is None else months.reindex(names.index)).fillna(BLANK)
    # Spellings that differ only in letter case are one group.
    names = names.groupby(names.str.casefold()).transform("first")
    order = sorted(
        set(names),
        key=lambda name: (
            name == BLANK,
            float(name.replace(",", ".")) if NUMBER.fullmatch(name) else np.inf,
            name.casefold(),
        ),
    )
    if len(order) > MAX_GROUPS:
        raise EmoLabelError(
            f"{cells.name} has {len(order):,} different values, and the limit is {MAX_GROUPS:,}. Group by a column "
            "with fewer. Dates go by month if all are written as in 2024-01-31."
        )
    return pd.Index(order).get_indexer(pd.Index(names))[codes], order, months is not None


def _months(cells: pd.Series) -> pd.Series | None:
    """The months of dates, or None if these are none. A time is in the month that it says, whatever its zone."""
    if cells.empty:
        return None
    cells = cells.str.replace(_COMPACT, r"\1-\2-\3", regex=True)
    if all(found := list(map(_YEAR_FIRST.fullmatch, cells))):
        return pd.Series([f"{each[1]}-{each[2]:0>2}" for each in found if each], cells.index)
    if others := [cell for cell in cells if not (_YEAR_FIRST.fullmatch(cell) or _OTHER_DATE.fullmatch(cell))]:
        if len(cells) - len(others) >= max(_SURELY_DATES, _NEARLY_ALL * len(cells)):
            raise EmoLabelError(
                f"Among its dates, {cells.name} has {listed(others, 3)}. Write those as 2024-01-31, or empty them."
            )
        return None
    days = cells.str.replace(r"(?<=\d)[T ,]+\d\d?:\d\d\S*(?: [AP]M)?(?: [A-Z]{3,4})?$", "", regex=True)
    month_first, day_first = read_moments(days).astype("datetime64[s]").astype("datetime64[M]").astype(str)
    if (month_first != day_first).any():
        raise EmoLabelError(
            f"{cells.iloc[int(np.argmax(month_first != day_first))]} in {cells.name} could begin with the day or with "
            "the month. Write the dates as 2024-01-31."
        )
    return pd.Series(month_first, cells.index)
