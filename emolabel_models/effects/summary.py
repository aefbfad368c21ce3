"""Did the suggestions save time, or sway people? `measure_effects`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from emolabel_config.kinds import Kind
from emolabel_config.schemes import SchemeLike
from emolabel_models.agreement.graded import weighted_kappa
from emolabel_models.agreement.two_raters import two_rater_kappa
from emolabel_models.display import records
from emolabel_models.effects.anchoring_bias import Anchoring, measure_anchoring
from emolabel_models.effects.findings import anchoring_sentence, sway_of, time_sentence
from emolabel_models.effects.practice import experience, follows_one_way
from emolabel_models.effects.time_saved import IDLE_RULE, active_seconds, measure_savings, time_cells
from emolabel_models.phrases import counted, listed, option
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import MISSING, Codes, Mask, named, occurrences
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.suggestions import Suggestions, read_suggestions
from emolabel_models.votes.tally import IN_TRAINING, Result
from emolabel_models.votes.votes import Votes

if TYPE_CHECKING:
    from emolabel_models.plots import Plot

ALL_SETUPS = "all"
CHOSEN = "the blind votes are on a random sample and the others on items that were chosen, so the two are not alike"
_FEWEST_FOR_KAPPA = 3


@dataclass(frozen=True, eq=False, repr=False)
class Effects(Result):
    """What `measure_effects` found. It shows itself in a notebook, and `plot()` draws it.

    Attributes:
        kappa: Annotator by setup: Fleiss' kappa between the annotator and gold, or the seeds where there is no gold.
            For levels it is the weighted kappa.
        median_seconds: Annotator by setup, as is `total_seconds`.
        time_saved: A row for each setup: the share of time `saved` against no-pre, from `low` to `high`, or the
            `reason` why that is unknown.
        time_saved_by_annotator: The same for each annotator, with no allowance for practice.
        positions: A row for each setup: how often the answer was `first`, `lower_on_list`, or under `other`.
        anchoring: A row for all setups together, then one for each: how much more often the model's first label was
            chosen `when_shown` than `when_not_shown`, from `low` to `high`.
        times: A row for each vote whose time counts, with its `annotator`, `setup` and `seconds`.
        left_out: How many votes were not used, by reason.
    """

    kappa: pd.DataFrame
    median_seconds: pd.DataFrame
    total_seconds: pd.DataFrame
    time_saved: pd.DataFrame
    time_saved_by_annotator: pd.DataFrame
    positions: pd.DataFrame
    anchoring: pd.DataFrame
    left_out: dict[str, int]
    in_turn: list[str]
    """The setups that everyone met only before no-pre, or only after it."""
    dated: bool
    """Whether `created_at` gave the order of the work."""
    times: pd.DataFrame
    with_sample: bool
    """Whether some votes are a blind random sample and others were chosen, as in an adaptive study."""
    kind: Kind = "one"

    @property
    def kappa_title(self) -> str:
        return "Fleiss' kappa against gold" if self.kind in ("one", "several") else "Weighted kappa against gold"

    @property
    def measured_savings(self) -> pd.DataFrame:
        """The rows of `time_saved` that practice cannot explain."""
        return self.time_saved[self.time_saved["reason"].isna()]

    def time_findings(self) -> list[str]:
        if self.time_saved.empty:
            why = "no annotator has lead times both with a shortlist and without"
            if len(setups := self.median_seconds.columns) > 1 and NO_SHORTLIST not in setups:
                why = f"the setup without a shortlist must be named {NO_SHORTLIST}, and these are {listed(setups)}"
            return [f"Time saved cannot be measured: {why}."]
        times = self.time_saved_by_annotator.groupby("setup")[["n", "n_no_pre"]].sum().min(axis=1)
        return [time_sentence(row, times.get(row["setup"], 0)) for row in records(self.time_saved)]

    @property
    def sways(self) -> list[dict[str, Any]]:
        """The rows of `anchoring` to speak of. Together, setups that sway in opposite ways would show no sway."""
        overall, *by_setup = records(self.anchoring)
        if not any(row["anchoring"] is not None for row in by_setup):
            return [overall]
        adds = sway_of(overall) in ("up", "down") and sway_of(overall) not in map(sway_of, by_setup)
        return [overall] * adds + by_setup

    def anchoring_finding(self) -> str:
        rows = self.sways
        names = ["all setups together" if row["setup"] == ALL_SETUPS else row["setup"] for row in rows]
        return " ".join(anchoring_sentence(row, name * (len(rows) > 1)) for row, name in zip(rows, names, strict=True))

    def order_caveat(self) -> str:
        """What the order of the work means for every comparison of setups, or ""."""
        sentences = []
        if self.in_turn:
            sentences.append(
                f"As {NO_SHORTLIST} and {listed(self.in_turn)} came one after the other, their times, kappas and "
                "agreement say nothing about the shortlist."
            )
        if not self.dated and (len(self.time_saved) or self.in_turn or self.anchoring["anchoring"].count()):
            sentences.append("With no created_at column, the rows are taken to be in the order of the work.")
        return " ".join(sentences)

    def caveats(self) -> list[str]:
        left_out = "; ".join(f"{counted(count, 'vote')} {why}" for why, count in self.left_out.items() if count)
        rule = "" if self.median_seconds.empty else IDLE_RULE
        return list(filter(None, (self.order_caveat(), rule, left_out and f"Left out: {left_out}.")))

    def findings(self) -> list[str]:
        no_gold = [f"Kappa by setup needs gold labels: give them with {option('gold')}."] if self.kappa.empty else []
        if self.kind == "ratings" and self.time_saved.empty:
            return ["Ratings have no suggestions, so there is no time saved or anchoring.", *no_gold, *self.caveats()]
        return [*self.time_findings(), self.anchoring_finding(), *no_gold, *self.caveats()]

    def plot(self) -> Plot:
        """The report's charts of time, time saved and anchoring. A notebook shows them, and `.save` writes a file."""
        from emolabel_models.effects.plots import effect_charts, grid_chart, seconds_chart
        from emolabel_models.plots import Plot

        # Side by side, the times of setups that cannot be compared would look like an effect.
        timed = len(self.times) and (len(self.measured_savings) or not (self.in_turn or self.with_sample))
        seconds, sways = self.median_seconds, pd.DataFrame(self.sways, columns=self.anchoring.columns)
        charts = [seconds_chart(self.times)] if timed else []
        charts += effect_charts(self.measured_savings, sways.dropna(subset="anchoring"), self.positions)
        if len(self.kappa.columns) > 1:
            charts.append(grid_chart(self.kappa_title, self.kappa, ".2f"))
        if timed and len(seconds.columns) > 1:
            charts.append(grid_chart("Median seconds a text", seconds, ".1f", 1.2 * seconds.max().max()))
        return Plot(charts)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            self.kappa_title: self.kappa.reset_index(),
            "Median seconds a text": self.median_seconds.reset_index(),
            "Total seconds": self.total_seconds.reset_index(),
            "Time saved against no-pre": self.measured_savings.drop(columns="reason"),
            "Time saved, by annotator (with no allowance for practice)": self.time_saved_by_annotator,
            "Where the answer was": self.positions,
            "Anchoring": self.anchoring.dropna(subset="anchoring").drop(columns="reason"),
        }

    def to_dict(self) -> dict[str, object]:
        """What `effects --json` prints."""

        def nested(table: pd.DataFrame) -> dict[str, object]:
            return dict(zip(map(str, table.index), records(table), strict=True))

        overall, *by_setup = records(self.anchoring.rename(columns={"anchoring": "value"}))
        del overall["setup"]
        return {
            **{name: nested(getattr(self, name)) for name in ("kappa", "median_seconds", "total_seconds")},
            "time_saved": nested(self.time_saved.set_index("setup").rename(columns={"saved": "value"})),
            "time_saved_by_annotator": records(self.time_saved_by_annotator),
            "positions": nested(self.positions.set_index("setup")),
            "anchoring": overall,
            "anchoring_by_setup": {row.pop("setup"): row for row in by_setup},
            "caveat": self.order_caveat() or None,
            "idle_rule": IDLE_RULE,
            "left_out": self.left_out,
            "rows": self.tally.to_dict(),
        }


def measure_effects(
    source: Source,
    *,
    gold: Reference | None = None,
    scheme: SchemeLike | None = None,
    **reading: Unpack[ReadingOptions],
) -> Effects:
    """Kappa and time by annotator and setup, the time that shortlists saved, and how far they swayed people.

    Votes cast with no shortlist are the baseline. Training rounds are left out. Where the setups simply followed
    one another, no effect is given, since practice could explain it.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        gold: The right labels: a file or a table of `item` and `label`, a dict, or a column's or an annotator's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> table = pd.DataFrame({"item": [1, 2], "annotator": "Ana", "label": "joy", "lead_time": [121, 211]})
    >>> measure_effects(table.assign(setup=["pre-ml", "no-pre"])).time_saved["saved"].round(3).item()
    0.427
    """
    votes = read_votes(source, scheme=scheme, gold=gold, **reading)
    setup, names = votes.setups
    if not names:
        setup, names = np.zeros(len(votes), dtype=np.intp), [ALL_SETUPS]
    counts = (setup != MISSING) & ~votes.in_training
    seconds, lists, earlier = active_seconds(votes), read_suggestions(votes), experience(votes)
    people = pd.Categorical.from_codes(votes.annotator, pd.Index(votes.annotators))
    columns = {"annotator": people, "setup": pd.Categorical.from_codes(setup, pd.Index(names))}
    timed = pd.DataFrame({**columns, "seconds": seconds, "experience": earlier}, copy=False)
    timed = timed[counts & ~np.isnan(seconds)]
    cells = time_cells(timed)
    time_saved, by_annotator = measure_savings(timed, cells)
    with_list = {
        names[code]: counts & lists.shown & (setup == code) for code in occurrences(setup[counts & lists.shown])[0]
    }
    anchoring = _anchoring(votes, lists, earlier, with_list, counts)
    if with_sample := bool(votes.sampled.any() and (counts & lists.shown & ~votes.sampled).any()):
        unknown = dict.fromkeys(("saved", "low", "high", "saved_on_means"), np.nan)
        time_saved, by_annotator = time_saved.assign(**unknown, reason=CHOSEN), by_annotator[:0]
        anchoring = anchoring.assign(**Anchoring(reason=CHOSEN)._asdict())
    ids = pd.Series(votes.annotator_ids(), list(votes.annotators))  # A DataFrame's own, so that tables merge with it.
    untimed = np.isnan(votes.seconds) & counts
    return Effects(
        tally=votes.tally,
        kappa=_by_annotator_and_setup(_kappas(votes, setup, names, counts), ids),
        median_seconds=_by_annotator_and_setup(cells["median"], ids),
        total_seconds=_by_annotator_and_setup(cells["total"], ids),
        time_saved=time_saved,
        time_saved_by_annotator=by_annotator.assign(annotator=ids[by_annotator["annotator"]].array),
        positions=_positions(lists, with_list, counts),
        anchoring=anchoring,
        left_out={
            IN_TRAINING: int(votes.in_training.sum()),
            "with no setup": int((setup == MISSING).sum()),
            "with no lead time (from the times only)": int(untimed.sum()) if len(cells) else 0,
            "from idle tabs (from the times only)": int((np.isnan(seconds) & counts & ~untimed).sum()),
        },
        in_turn=_in_turn(votes, earlier, counts),
        dated="created_at" in votes.source,
        times=timed,
        with_sample=with_sample,
        kind=votes.kind,
    )


def _in_turn(votes: Votes, earlier: Codes, counts: Mask) -> list[str]:
    setup, names = votes.setups
    if NO_SHORTLIST not in names:
        return []
    blind = setup == names.index(NO_SHORTLIST)
    others = occurrences(setup[counts & ~blind])[0].tolist()
    return sorted(names[code] for code in others if follows_one_way(votes.annotator, earlier, blind, setup == code)[-1])


def _kappas(votes: Votes, setup: Codes, names: list[str], counts: Mask) -> pd.Series:
    gold = np.where(votes.gold != MISSING, votes.gold, votes.seed)[votes.item]
    rows = np.flatnonzero(counts & (gold != MISSING))
    group = votes.annotator[rows] * len(names) + setup[rows]
    if levels := votes.levels:
        order = np.argsort(group, kind="stable")
        rows, known = rows[order], np.where(votes.gold != MISSING, levels.gold, levels.seed)
        given, right = levels.scaled(levels.given[:, rows]), levels.scaled(known[:, votes.item[rows]])
        kappas = weighted_kappa(group[order], given, right).rename(columns={"weighted_kappa": "kappa"})
    else:
        kappas = two_rater_kappa(group, votes.answer[rows], gold[rows], pooled=True)
    kappa = kappas["kappa"].where(kappas["n"] >= _FEWEST_FOR_KAPPA)
    person, code = np.divmod(kappa.index.to_numpy(), len(names))
    return kappa.set_axis([named(person, votes.annotators), named(code, names)])


def _by_annotator_and_setup(values: pd.Series, ids: pd.Series) -> pd.DataFrame:
    """The paper's layout, with no-pre last."""
    table = values.unstack()
    table.index, table.columns = pd.Index(table.index.tolist()), pd.Index(table.columns.tolist())
    table = table.sort_index()[sorted(table.columns, key=lambda name: (name == NO_SHORTLIST, name))]
    return table.set_axis(pd.Index(ids[table.index], name="annotator"))


def _positions(lists: Suggestions, with_list: dict[str, Mask], counts: Mask) -> pd.DataFrame:
    """The last row is the shortlist's true hit rate: where the answers fell when it was not shown."""
    blind = counts & ~lists.shown & (lists.first != MISSING)
    rows = []
    for name, group in [*sorted(with_list.items()), ("not shown", blind)]:
        if group.any():
            first, listed = lists.took_first[group].mean(), lists.on_list[group].mean()
            rows.append([name, int(group.sum()), first, listed - first, 1 - listed])
    return pd.DataFrame(rows, columns=["setup", "n", "first", "lower_on_list", "other"])


def _anchoring(
    votes: Votes, lists: Suggestions, earlier: Codes, with_list: dict[str, Mask], counts: Mask
) -> pd.DataFrame:
    setup, names = votes.setups
    # A vote under a shortlist's setup that kept no record of it may well have seen one.
    unshown = counts & ~lists.shown
    if NO_SHORTLIST in names:
        unshown &= (setup == names.index(NO_SHORTLIST)) | (lists.first != MISSING)
    rows = {ALL_SETUPS: measure_anchoring(votes, lists, earlier, counts & lists.shown, unshown, unshown)}
    for name, shown in sorted(with_list.items()):
        if len(with_list) == 1:
            rows[name] = rows[ALL_SETUPS]
        else:  # With several models, nothing says whose suggestion an unshown vote records.
            rows[name] = measure_anchoring(votes, lists, earlier, shown, unshown, np.zeros_like(unshown))
    return pd.DataFrame(rows.values(), index=pd.Index(rows, name="setup")).reset_index()
