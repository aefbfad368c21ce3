"""The charts of agreement, for the report and for `Agreement.plot`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from emolabel_models.agreement.confusions import label_coincidences, level_coincidences, mix_ups
from emolabel_models.agreement.estimate import FEWEST_ITEMS, wording
from emolabel_models.plots import FEW_ROWS, MOST_ROWS, Bars, Chart, Column, Heatmap, Intervals
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.votes import Votes

TOPICS = {"one": "label", "several": "label", "intensities": "emotion", "ratings": "scale"}
"""For each kind of answer, what a row of `by_emotion` is."""
_FEWEST_SHARED, _MOST_IN_GRID, _MOST_PAIRS_LISTED = 5, 12, 6
_NEAR_MISSES = {
    "one": "",
    "several": " Jaccard and MASI give credit for overlap, and the others count only identical sets of labels.",
    "ratings": " Ordinal and interval alpha give credit for near misses. Split-half reliability is that of an item's "
    "mean rating, where the others are about one person's.",
}
_NEAR_MISSES["intensities"] = _NEAR_MISSES["ratings"] + " The rows “above 0” ask only for the same emotions."


def coefficient_charts(
    votes: Votes, headline: str, overall: pd.DataFrame, by_emotion: pd.DataFrame, by_setup: pd.DataFrame
) -> Iterator[Chart]:
    """From an `Agreement`'s tables of those names. `headline` is the title of its main coefficient."""
    yield _coefficients(
        "Overall",
        overall.assign(alpha=overall["value"]),
        "coefficient",
        heading="Value",
        note="Apart from raw agreement, 0 is what chance would give and 1 is perfect. The words are Landis and Koch's, "
        f"which ask less than Krippendorff's marks of 0.67 and 0.80.{_NEAR_MISSES[votes.kind]}",
    )
    if pd.isna(overall["value"].iloc[0]):
        return
    topic, cut = TOPICS[votes.kind], f" These are the {MOST_ROWS} most used of {len(by_emotion):,}."
    # Of two labels each is the other's absence, so both have the overall alpha.
    if len(by_emotion) > 1 + (votes.kind == "one"):
        yield _coefficients(
            f"By {topic}",
            by_emotion.nlargest(MOST_ROWS, "votes").sort_values("alpha", ascending=False),
            "emotion",
            Column("votes", "Above 0" if votes.kind == "intensities" else "Votes", ","),
            note=(f"{headline} of the levels." if votes.levels else "Alpha on whether each label applies.")
            + cut * (len(by_emotion) > MOST_ROWS),
        )
    if len(by_setup) > 1:
        blind = f" The same suggestions can make people agree, and {NO_SHORTLIST} had none."
        note = f"{headline} among the votes of one setup.{blind * (NO_SHORTLIST in set(by_setup['setup']))}"
        yield _coefficients("By setup", by_setup.nlargest(MOST_ROWS, "n").sort_index(), "setup", note=note)
    yield from _confusions(votes)


def pair_charts(votes: Votes, pairs: pd.DataFrame, against_gold: pd.DataFrame) -> Iterator[Chart]:
    """From an `Agreement`'s tables of those names."""
    kappa = "Weighted kappa" if votes.levels else "Cohen's kappa"
    whole = " Only identical sets of labels agree." * (votes.kind == "several")
    pairs, against_gold = (_kappas(votes, table) for table in (pairs, against_gold))
    note = f"{kappa} on the items that both labelled, where those are {_FEWEST_SHARED} or more.{whole}"
    swapped = pairs.assign(annotator_1=pairs["annotator_2"], annotator_2=pairs["annotator_1"])
    both_ways = pd.concat([pairs, swapped], ignore_index=True)
    people = both_ways.groupby("annotator_1")["n"].sum().nlargest(_MOST_IN_GRID).index.sort_values()
    grid = both_ways.pivot(index="annotator_1", columns="annotator_2", values="alpha").loc[people, people]
    # In a crowd most people never meet, and a grid would be all but empty.
    if len(pairs) > _MOST_PAIRS_LISTED and 2 * grid.count().sum() >= grid.size:
        cut = f" These are {len(people)} who shared most, of {len(votes.annotators):,} annotators."
        yield Heatmap("Pair by pair", grid, note=note + cut * (len(people) < len(votes.annotators)))
    else:
        if len(pairs) > FEW_ROWS:
            note = f"{kappa} for the pairs who shared most items, and at least {FEWEST_ITEMS}.{whole}"
            pairs = pairs[pairs["n"] >= FEWEST_ITEMS].nlargest(FEW_ROWS, "n")
        pairs = pairs.sort_values("alpha", ascending=False)
        names = [f"{one} and {other}" for one, other in pairs[["annotator_1", "annotator_2"]].to_numpy()]
        yield _coefficients("Pair by pair", pairs.assign(pair=names), "pair", heading="Kappa", note=note)
    note = f"{kappa} between the gold labels and each annotator who met {_FEWEST_SHARED} or more.{whole}"
    if len(against_gold) > MOST_ROWS:
        note += f" These are the {FEW_ROWS} lowest of {len(against_gold):,}."
        against_gold = against_gold.nsmallest(FEW_ROWS, "alpha")
    best_first = against_gold.sort_values("alpha", ascending=False)
    yield _coefficients("Against gold", best_first, "annotator", heading="Kappa", note=note)


def _coefficients(
    title: str, table: pd.DataFrame, name: str, count: Column | None = None, *, heading: str = "Alpha", note: str
) -> Intervals:
    """A coefficient in the column `alpha`, with a word for it where it rests on enough."""
    count = count or Column("n", "Items", ",")
    reading = (
        table["wording"].astype(object).mask(table[["n", count.name]].min(axis=1) < FEWEST_ITEMS, "too few to say")
    )
    undefined = np.where(table["n"] > 0, "the answers that can be compared are all alike", "no item has two answers")
    table = table.assign(reading=reading.mask(table["alpha"].isna(), undefined))
    columns = [count, Column("reading", "Reading")]
    return Intervals(title, table, name=name, value="alpha", heading=heading, span=(0, 1), columns=columns, note=note)


def _kappas(votes: Votes, table: pd.DataFrame) -> pd.DataFrame:
    """The rows that rest on enough items, with the kappa that fits the answers as `alpha`."""
    prefix = "weighted_" if votes.levels else ""
    table = table[table["n"] >= _FEWEST_SHARED].dropna(subset=f"{prefix}kappa")
    kappa, low, high = (table[prefix + name] for name in ("kappa", "low", "high"))
    return table.assign(alpha=kappa, low=low, high=high, wording=kappa.map(wording))


def _confusions(votes: Votes) -> Iterator[Chart]:
    if votes.kind != "ratings":
        met, uses = label_coincidences(votes)
        chose = "gave the row's emotion a level above 0" if votes.levels else "chose the row's label"
        other = "chose the column's" if votes.kind == "one" else "did too, or had the column's in its place"
        cut = f" These are the {MOST_ROWS} most used of {len(met):,}." * (len(met) > MOST_ROWS)
        kept = met.index.isin(uses.nlargest(MOST_ROWS).index)
        shares, note = met.div(uses, axis=0).loc[kept, kept], f"When one annotator {chose}, how often another {other}."
        yield (grid := Heatmap("Confusions", shares, form=".0%", top=shares.max().max() or 1, note=note + cut))
        if not grid.with_figures:
            mixed = mix_ups(votes)["share"].head(FEW_ROWS)
            yield Bars(
                "The commonest mix-ups",
                mixed.set_axis(list(map(" or ".join, mixed.index))).to_frame("Share"),
                form=".1%",
            )
    if votes.levels:
        met = level_coincidences(votes, votes.levels)
        note = "When one annotator chose the row's level, how often another chose the column's."
        yield Heatmap("Level by level", met.div(met.sum(axis=1), axis=0), form=".0%", note=note)
