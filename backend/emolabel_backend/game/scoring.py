"""From the offline library's ranks to the standings."""

from datetime import UTC, datetime

from emolabel_backend.game.progress import progress_of
from emolabel_backend.game.standings import STANDINGS, Checkpoint, Standing, level_of, published
from emolabel_backend.serving.groups import Group
from emolabel_backend.state.interface import Store
from emolabel_models import Consensus
from emolabel_models.agreement.estimate import or_none


def update_standings(store: Store, group: Group, consensus: Consensus | None) -> None:
    earlier = STANDINGS.get(store, group.name) or {}
    progress = progress_of(store, group)
    rows = [] if consensus is None else consensus.ranks.annotators.to_dict("records")
    group_answers = sum(row["votes"] for row in rows)
    standings = {}
    for row in rows:
        annotator, score = row["annotator"], or_none(row["score"])
        now = Checkpoint(
            at=datetime.now(UTC),
            answers=row["votes"],
            group_answers=group_answers,
            score=score,
            level=level_of(or_none(row["low"]), row["flagged"]),
        )
        tasks = progress[annotator].tasks if annotator in progress else None
        standings[annotator] = Standing(
            answers=row["votes"],
            score=score,
            seed_accuracy=or_none(row["seed_accuracy"]),
            flag=row["reason"] if row["flagged"] else None,
            checkpoints=published(earlier.get(annotator, Standing()).checkpoints, now, tasks),
        )
    store.write([STANDINGS.put(group.name, standings)])
