"""A study's annotations as the long table, with all that was kept from Label Studio put back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.schemes import Scheme
from emolabel_models.setups import NO_SHORTLIST, TRAINING
from emolabel_models.studies.item_files import BATCH, KEY
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Batch, Plan
from emolabel_models.votes.answers import SEPARATOR
from emolabel_models.votes.columns import own_name

WRONG_ACCOUNT = "wrong account"
OVERWRITTEN = "overwritten"

_FIRST_COLUMNS = (
    *("item", "annotator", "label", "text", "context", "setup", "text_set", "suggested", "shown", "opened_other"),
    *("lead_time", "created_at", "updated_at", "gold", "seed", "flag", "project", "task_id", "annotation_id"),
)
_INNER_COLUMNS = (KEY, BATCH, "updated_by", "was_cancelled", "ground_truth")


@dataclass(frozen=True)
class Pulled:
    """Every annotation that the server sent, skips included."""

    rows: pd.DataFrame
    scheme: Scheme | None
    notes: list[str]
    raw_copy: Path

    @property
    def answered(self) -> pd.DataFrame:
        """The rows that carry a label."""
        return self.rows[(self.rows["label"] != "") & ~self.rows["was_cancelled"]]

    def votes(self, *, training: bool = False, by_key: bool = False) -> pd.DataFrame:
        """The long table. `by_key` names items as the plan does, in place of the user's ids."""
        rows = self.answered
        if not training:
            rows = rows[~rows["setup"].str.fullmatch(rf"{TRAINING}-\d+")]
        if by_key:
            rows = rows.assign(item=rows[KEY])
        first = [column for column in _FIRST_COLUMNS if column in rows]
        own = [column for column in rows.columns if column not in (*first, *_INNER_COLUMNS)]
        return rows[[*first, *own]].reset_index(drop=True)


def with_addresses(rows: pd.DataFrame, accounts: Mapping[int, str], owner: str | None = None) -> pd.DataFrame:
    """Name accounts by address, and flag work that is not the `owner`'s or was changed by another account."""

    def addresses(ids: pd.Series[str]) -> pd.Series[str]:
        known = {str(account): address for account, address in accounts.items()}
        return ids.map(lambda account: known.get(account) or (account and f"account {account}")).astype(str)

    authors, editors = addresses(rows["annotator"]), addresses(rows["updated_by"])

    def flag(author: str, editor: str) -> str:
        flags = [f"{WRONG_ACCOUNT}: meant for {owner}"] if owner not in (None, author) else []
        return "; ".join([*flags, f"{OVERWRITTEN} by {editor}"] if editor not in ("", author) else flags)

    flags = pd.Series(list(map(flag, authors.tolist(), editors.tolist(), strict=True)), index=rows.index, dtype=str)
    rows = rows.rename(columns={"flag": own_name("flag")})
    return rows.assign(annotator=authors.replace("", "deleted account"), flag=flags)


def flag_notes(rows: pd.DataFrame) -> list[str]:
    """A sentence for each kind of flagged work in each project."""
    flagged = rows[rows["flag"] != ""].value_counts(["project", "annotator", "flag"], sort=False)
    return [
        f"Flagged in project {row['project']}: {row['count']:,} by {row['annotator']} ({row['flag']})."
        for row in flagged.reset_index().to_dict("records")
    ]


def with_setup(
    rows: pd.DataFrame, batch: Batch, shortlists: Mapping[str, Sequence[str] | Mapping[str, float]]
) -> pd.DataFrame:
    """Add the setup of one batch's rows, and the model's `shortlists`, whether they were shown or not."""
    keys = rows["item"]
    blind = keys.isin(batch.blind) | (batch.setup == NO_SHORTLIST)
    kept = keys.map(lambda key: SEPARATOR.join(shortlists.get(key, ()))).astype(str)
    # An annotation loses its own record of the shortlist when its author clears it.
    shown = rows["shown"].where((rows["shown"] != "") | blind, kept)
    setups = pd.Series(batch.reported_setup, index=rows.index, dtype=str)
    return rows.assign(
        **{KEY: keys},
        **{BATCH: batch.name},
        setup=setups.mask(keys.isin(batch.blind), NO_SHORTLIST),
        shown=shown,
        suggested=shown.where(shown != "", kept),
    )


def with_material(rows: pd.DataFrame, material: Material, plan: Plan) -> pd.DataFrame:
    """Add each item's id, gold label, seed label, set and the user's own columns, in the order of their file."""
    keys, known = rows[KEY], material.items.drop(columns=["text", "context"])
    ids = keys.map(known["item"]).fillna(keys.map(plan.ids)).fillna(keys).astype(str)
    place = pd.Index(known["item"]).get_indexer(pd.Index(ids))
    own = known.drop(columns="item").reset_index(drop=True).reindex(place).set_axis(rows.index).fillna("")
    gold = keys.map(material.gold).mask(rows[BATCH].str.startswith(TRAINING), keys.map(material.practice))
    rows = rows.assign(item=ids, gold=gold.astype(str).fillna(""), seed=keys.map(material.seeds).astype(str).fillna(""))
    if plan.sets:
        rows["text_set"] = keys.map(plan.sets).astype("Int64")
    joined = pd.concat([rows.drop(columns=own.columns, errors="ignore"), own], axis="columns")
    return joined.iloc[np.argsort(place % (len(known) + 1), kind="stable")]
