"""A study's annotations as the long table, with all that was kept from Label Studio put back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from emolabel_config.answer import NO_EMOTION, join_labels, split_labels
from emolabel_config.question import Question
from emolabel_config.schemes import Scheme
from emolabel_models.phrases import counted, listed
from emolabel_models.setups import NO_SHORTLIST, TRAINING
from emolabel_models.studies.material import BATCH, KEY, Material
from emolabel_models.studies.plan import Batch, Plan, Work
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.levels import level_column, parse_levels
from emolabel_models.votes.tally import IN_TRAINING, Tally

WRONG_ACCOUNT = "wrong account"
OVERWRITTEN = "overwritten"
DELETED_ACCOUNT = "deleted account"

_FIRST_COLUMNS = (
    *("item", "annotator", "label", "text", "context", "setup", "text_set", "sampled", "suggested", "shown"),
    *(
        "opened_other",
        "lead_time",
        "created_at",
        "updated_at",
        "gold",
        "seed",
        "flag",
        "project",
        "task_id",
        "annotation_id",
    ),
)
_INNER_COLUMNS = (KEY, BATCH, "updated_by", "was_cancelled", "ground_truth", "changed_at")
_IDS_SHOWN = 5


@dataclass(frozen=True)
class Pulled:
    """Every annotation that the server sent, skips included. Each row has its item's `KEY` and its `BATCH`.

    Whatever the kind of answer, a row spells it in its `label`.
    """

    rows: pd.DataFrame
    asked: Question
    notes: list[str]
    secret: str = field(default="", repr=False)
    """What the study's pseudonyms derive from, in hex."""

    @property
    def scheme(self) -> Scheme | None:
        """The labels that analyses are to expect."""
        return None if self.asked.kind == "ratings" else self.asked.scheme

    @cached_property
    def is_answered(self) -> pd.Series[bool]:
        return (self.rows["label"] != "") & ~self.rows["was_cancelled"]

    def table(self, *, training: bool = False) -> pd.DataFrame:
        """The long table as `pull` writes it: a row for each answer, and with `training` those of its rounds."""
        rows = self._answers(training)
        times = {name: _in_utc(rows[name]) for name in ("created_at", "updated_at")}
        return self._outer(rows.assign(**times))

    def votes(self, *, training: bool = False, by_key: bool = False) -> pd.DataFrame:
        """The long table for statistics, with only the scheme's labels.

        Args:
            training: Include the training rounds.
            by_key: Name items as the plan does, in place of the user's ids.
        """
        rows = answers = self._answers(training)
        known = {answer: join_labels(self._labels_in(answer)) for answer in rows["label"].unique()}
        if any(answer != kept for answer, kept in known.items()):
            rows = rows.assign(label=rows["label"].map(known)).query("label != ''")
        table, answered = self._outer(rows.assign(item=rows[KEY]) if by_key else rows), int(self.is_answered.sum())
        set_aside = {
            "skipped or empty": len(self.rows) - answered,
            IN_TRAINING: answered - len(answers),
            "label not in the scheme": len(answers) - len(rows),
        }
        table.attrs["tally"] = Tally(len(self.rows), {why: count for why, count in set_aside.items() if count})
        return table

    def annotations(self) -> pd.DataFrame:
        """`votes`, with all that a report or a release should know of the study in its `attrs`."""
        table = self.votes()
        table.attrs.update(scheme=self.scheme, notes=self.notes, study={"secret": self.secret})
        return table

    def work(self, *, for_dealing: bool = False) -> Work:
        """What has been done. Who saw which text is slow to list, and only `for_dealing`."""
        rows, work = self.rows, Work()
        for (batch, skipped), keys in rows.groupby([BATCH, "was_cancelled"])[KEY]:
            if left := set(keys.tolist()).difference(work.labelled.get(str(batch), ())):
                (work.skipped if skipped else work.labelled)[str(batch)] = left
        if for_dealing:
            for key, *people in zip(*(rows[name].tolist() for name in (KEY, "annotator", "updated_by")), strict=True):
                work.seen_by.setdefault(key, set()).update(people)
            work.texts.update(zip(rows[KEY].tolist(), rows["text"].tolist(), strict=True))
        return work

    def _answers(self, training: bool) -> pd.DataFrame:
        kept = self.is_answered
        if not training and "setup" in self.rows:
            kept = kept & ~self.rows[BATCH].isin([name for name in self.rows[BATCH].unique() if _is_training(name)])
        return self.rows if kept.all() else self.rows[kept]

    def _labels_in(self, answer: str) -> list[str]:
        names, labels = self.asked.scheme.names, split_labels(answer, self.asked.scheme.names)
        if self.asked.kind in ("one", "several") and (self.asked.kind, answer) != ("several", NO_EMOTION):
            return [label for label in labels if label in names]
        return list(labels)

    def _outer(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Without the columns for our own use, and with one for each emotion or scale in place of `label`."""
        first = [column for column in _FIRST_COLUMNS if column in rows]
        own = [column for column in rows.columns if column not in (*first, *_INNER_COLUMNS)]
        table, kind, names = rows[[*first, *own]].reset_index(drop=True), self.asked.kind, self.asked.rated
        if kind in ("intensities", "ratings"):
            codes, cells = pd.factorize(table.pop("label"))
            levels = np.array([parse_levels(cell, names, kind) for cell in cells]).reshape(-1, len(names))
            for place, name in enumerate(names):
                table.insert(2 + place, level_column(kind, name), pd.Series(levels[codes, place], dtype="Int64"))
        return table


def with_addresses(rows: pd.DataFrame, addresses: Mapping[str, str], owner: str | None = None) -> pd.DataFrame:
    """Name accounts by address, and flag work that is not the `owner`'s or was changed by another account."""

    def address(account: str) -> str:
        return addresses.get(account) or (account and f"account {account}")

    def flag(author: str, editor: str) -> str:
        flags = [f"{WRONG_ACCOUNT}: meant for {owner}"] if owner not in (None, author) else []
        return "; ".join([*flags, f"{OVERWRITTEN} by {editor}"] if editor not in ("", author) else flags)

    pairs = rows.groupby(["annotator", "updated_by"], sort=False)
    named = [(address(author), address(editor)) for author, editor in pairs.size().index.tolist()]
    columns = [(author or DELETED_ACCOUNT, editor, flag(author, editor)) for author, editor in named]
    found = pd.DataFrame(columns, columns=["annotator", "updated_by", "flag"], dtype=str).take(
        pairs.ngroup().to_numpy()
    )
    return rows.rename(columns={"flag": own_name("flag")}).assign(**dict(found.set_axis(rows.index)))


def flag_notes(rows: pd.DataFrame) -> list[str]:
    """A sentence for each kind of flagged work in each project."""
    flagged = rows[rows["flag"] != ""].value_counts(["project", "annotator", "flag"], sort=False)
    return [
        f"Flagged in project {row['project']}: {row['count']:,} by {row['annotator']} ({row['flag']})."
        for row in flagged.reset_index().to_dict("records")
    ]


def with_setup(rows: pd.DataFrame, batch: Batch, shortlists: Mapping[str, str]) -> pd.DataFrame:
    """Add the setup of one batch's rows, and by key the model's `shortlists`, whether they were shown or not."""
    blind, kept = rows[KEY].isin(batch.blind), rows["shown"]
    if (lacks := kept == "").any() and shortlists:
        kept = kept.mask(lacks, pd.Series([shortlists.get(key, "") for key in rows[KEY].tolist()], rows.index, str))
    # An annotation loses its own record of the shortlist when its author clears it.
    shown = rows["shown"].where(blind | (batch.setup == NO_SHORTLIST), kept)
    return rows.assign(
        **{BATCH: batch.name},
        setup=pd.Series(batch.reported_setup, index=rows.index, dtype=str).mask(blind, NO_SHORTLIST),
        shown=shown,
        suggested=kept,
    )


def with_labels(
    rows: pd.DataFrame, seeds: Mapping[str, str], gold: Mapping[str, str], practice: Mapping[str, str]
) -> pd.DataFrame:
    """Add each item's seed label and gold label, which in a training round is that of its `practice`."""

    def labels(known: Mapping[str, str]) -> pd.Series[str]:
        return rows[KEY].map(known).astype(str).fillna("") if known else pd.Series("", index=rows.index, dtype=str)

    gold_labels = labels(gold).mask(rows[BATCH].map(_is_training), labels(practice)) if practice else labels(gold)
    return rows.assign(gold=gold_labels, seed=labels(seeds))


def with_sample(rows: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """Mark the answers of an adaptive study's random sample."""
    marked = {(hand.name, key) for hand in plan.stage("work") for key in hand.sampled if key in plan.sample}
    pairs = zip(rows[BATCH].tolist(), rows[KEY].tolist(), strict=True)
    return rows.assign(sampled=np.array([pair in marked for pair in pairs], bool))


def with_ids(rows: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """Name items by the user's own ids, and add their sets."""
    rows = rows.assign(item=rows[KEY].map(plan.ids).astype(str).fillna(rows[KEY]))
    return rows.assign(text_set=rows[KEY].map(plan.sets).astype("Int64")) if plan.sets else rows


def with_material(pulled: Pulled, material: Material, plan: Plan) -> Pulled:
    """Add the user's own columns, in the order of their file, and notes on what they would find missing."""
    rows, known = pulled.rows, material.items.drop(columns=["text", "context"])
    place = pd.Index(known["item"]).get_indexer(pd.Index(rows["item"]))
    own = known.drop(columns="item").reset_index(drop=True).reindex(place).set_axis(rows.index).fillna("")
    joined = pd.concat([rows.drop(columns=own.columns, errors="ignore"), own], axis="columns")
    in_order = joined.iloc[np.argsort(place % (len(known) + 1), kind="stable")]
    return Pulled(in_order, pulled.asked, pulled.notes + _gap_notes(pulled, material, plan))


def _gap_notes(pulled: Pulled, material: Material, plan: Plan) -> list[str]:
    rows, ids = pulled.rows, material.items["item"]
    labelled = set(pulled.votes(by_key=True)["item"].unique())
    notes = []
    accounted = labelled | plan.items("training")
    bare = [key for key in material.texts if key not in accounted]
    if bare and plan.budget:
        notes.append(f"An adaptive study labels only some of its texts. With no label: {counted(len(bare), 'text')}.")
    elif bare:
        named = listed(ids[bare], _IDS_SHOWN)
        notes.append(f"No label yet, being skipped or not reached: {counted(len(bare), 'text')} ({named}).")
    if material.repeats:
        repeats = listed(material.repeats, _IDS_SHOWN)
        notes.append(f"No row of their own, as they repeat an earlier text: {repeats}.")
    if len(changed := rows["item"][~rows[KEY].isin(ids.index)].unique()):
        notes.append(f"Labelled in a wording that the study's files no longer have: {listed(changed, _IDS_SHOWN)}.")
    if seeds := len(labelled & (material.seeds.keys() - material.texts.keys())):
        notes.append(f"After your own texts come {counted(seeds, 'seed')}.")
    return notes


def _is_training(batch: str) -> bool:
    return batch.startswith(TRAINING)


def _in_utc(times: pd.Series[pd.Timestamp]) -> pd.Series[str]:
    return pd.Series(np.datetime_as_string(times.to_numpy(), timezone="UTC"), times.index).mask(times.isna(), "")
