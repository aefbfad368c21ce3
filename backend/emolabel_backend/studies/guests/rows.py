"""Guests' answers as rows of the study: those in Label Studio, and those that are on their way there."""

from collections.abc import Collection, Mapping

import pandas as pd

from emolabel_backend.label_studio.mirror import Annotation, Mirror, Task
from emolabel_backend.label_studio.rows import INDEX, OWN_ID, TURN, Upkeep, decode_records, read_rows, stacked
from emolabel_backend.studies.guests.tables import Answered, Tables
from emolabel_config.question import Question
from emolabel_models.setups import NO_SHORTLIST, TRAINING
from emolabel_models.studies.guests import GUESTS
from emolabel_models.studies.long_table import with_addresses
from emolabel_models.studies.material import BATCH, KEY
from emolabel_models.studies.plan import batch_name

_OWN_FIELDS = ("guest", "round", "answered_at", "receipt")
_FIELDS = (*_OWN_FIELDS, "text", "setup", "suggested")


def guest_rows(
    tables: Tables,
    uid: str,
    question: Question,
    addresses: Mapping[str, str],
    columns: Collection[str] | None,
    upkeep: Upkeep,
) -> pd.DataFrame:
    """Like any project's rows after `with_setup`. An answer that is not delivered yet has 0 for its task's id."""
    wanted = columns and (*columns, *_FIELDS, *INDEX)
    waiting = decode_records(list(map(_record, tables.undelivered())), question, wanted)
    rows = stacked([read_rows(tables.store, uid, question, wanted, upkeep), waiting])
    rows = rows.assign(**{field: pd.Series("", rows.index, str) for field in _FIELDS if field not in rows})
    # An account can label in the project too, by adding to a guest's task or by importing its own.
    is_added = (rows["guest"] == "") | (rows["task_id"].duplicated() & (rows["task_id"] > 0))
    added = with_addresses(rows[is_added], addresses, GUESTS).assign(setup=NO_SHORTLIST)
    rows = stacked([_as_the_guests(rows[~is_added].drop_duplicates("receipt"), addresses), added.assign(**{BATCH: ""})])
    keys = rows[OWN_ID].mask(rows[OWN_ID] == "", rows["task_id"].astype(str))
    return rows.assign(**{KEY: keys}).drop(columns=[*_OWN_FIELDS, OWN_ID, TURN], errors="ignore").reset_index(drop=True)


def _as_the_guests(rows: pd.DataFrame, addresses: Mapping[str, str]) -> pd.DataFrame:
    """Label Studio knows only the account and the time of the import."""
    is_untouched = rows["updated_by"] == ""
    answered_at = pd.to_datetime(rows["answered_at"], format="ISO8601", utc=True).dt.tz_localize(None).dt.as_unit("us")
    is_training = rows["round"] != "0"
    stages = {number: batch_name("training", int(number), "") for number in rows["round"][is_training].unique()}
    rows = rows.assign(
        annotator=f"{GUESTS}/" + rows["guest"],
        created_at=answered_at,
        updated_at=rows["updated_at"].mask(is_untouched, answered_at),
        changed_at=rows["changed_at"].mask(is_untouched, answered_at.astype("int64") / 1e6),
        setup=rows["setup"].mask(is_training, f"{TRAINING}-" + rows["round"]),
        **{BATCH: rows["round"].map(stages | {"0": batch_name("work", 1, "")}).astype(str) + rows["guest"]},
    )
    return with_addresses(rows, {**addresses, **{f"{GUESTS}/{guest}": guest for guest in rows["guest"].unique()}})


def _record(answered: Answered) -> tuple[str, bytes]:
    data = answered["data"]
    annotation = Annotation(id=0, created_at=data["answered_at"], **answered["annotations"][0])
    return Mirror.record(Task(id=0, data=data), annotation)
