"""Working out a study's `Dashboard`, and the answers behind its flags."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from emolabel_backend.label_studio.mirror import ADDRESSES
from emolabel_backend.state.interface import Change
from emolabel_backend.studies.dashboard import (
    DASHBOARDS,
    EVIDENCE,
    PACE_WINDOW,
    Activity,
    Answers,
    Crowd,
    Dashboard,
    Person,
)
from emolabel_backend.studies.guests.door import door_of
from emolabel_backend.studies.guests.links import join_url, private_links
from emolabel_backend.studies.payments import Payment, approval_list, payments
from emolabel_backend.studies.study import Study
from emolabel_models import Consensus
from emolabel_models.agreement.estimate import Estimate
from emolabel_models.plots import STYLE, Lines
from emolabel_models.report.headline import RELIABLE, TENTATIVE, headline
from emolabel_models.studies.material import BATCH
from emolabel_models.studies.progress import fitting_agreement
from emolabel_models.votes.cells import MISSING, Codes
from emolabel_models.votes.votes import Votes

_PROGRESS_POINTS = 60
_AGREEMENT_POINTS = 6
_ROWS_SHOWN = 25
_CHARACTERS_SHOWN = 500


def dashboard_changes(study: Study) -> list[Change]:
    """What stores the study's dashboard as it stands now."""
    progress, consensus = study.progress, study.consensus
    departed = study.roster.departed if study.roster else []
    times = study.votes[["annotator", "created_at"]].dropna().astype({"created_at": "datetime64[us]"})
    activities = _activities(times)
    flagged = [person.annotator for person in progress.annotators if person.flags]
    evidence, paid = _evidence(study, consensus, flagged) if consensus and flagged else {}, payments(study)
    guests = {each.id for each in paid}
    members = study.roster.work if study.roster else []
    known = ADDRESSES.get_many(study.store, [member.uid for member in members]).values()
    accounts = {address for each in known for address in each.values()}
    absent = {member.annotator for member in members if accounts} - accounts
    people = [
        Person(
            player=study.player(person.annotator),
            progress=asdict(person),
            activity=activities.get(person.annotator, Activity()),
            has_left=person.annotator in departed,
            has_account=person.annotator not in absent,
            has_evidence=bool(evidence.get(person.annotator)),
            is_guest=person.annotator in guests,
        )
        for person in sorted(progress.annotators, key=lambda each: (each.score is None, -(each.score or 0)))
    ]
    alpha = Estimate(None) if progress.agreement is None else progress.agreement
    tone, verdict = headline(alpha, "rating" if study.question.kind in ("intensities", "ratings") else "label")
    charts = [_progress_chart(times["created_at"], progress.done + progress.left)] if len(times) > 1 else []
    if consensus and len(times) > 1 and alpha.value is not None:
        charts.append(_agreement_chart(consensus.ranks.votes.representative, progress.agreement_title, alpha))
    dashboard = Dashboard(
        progress=asdict(replace(progress, annotators=[])),
        people=sorted(people, key=lambda person: person.has_left),
        shares_work=bool(study.record and study.record.plan.on_demand),
        tone=tone,
        verdict=verdict,
        seeds=len(study.labels.seeds),
        disputed=int(consensus.items["disputed"].sum()) if consensus else 0,
        notes=study.summary.notes,
        charts=[str(chart.html()) for chart in charts],
        chart_style=STYLE,
        crowd=_crowd(study, paid),
    )
    return [DASHBOARDS.put(study.name, dashboard), EVIDENCE.put(study.name, evidence)]


def _crowd(study: Study, paid: list[Payment]) -> Crowd | None:
    if (door := door_of(study.store, study.name)) is None:
        return None
    return Crowd(
        places=door.guests.places,
        join_url=join_url(study.store, study.name),
        links=private_links(study.store, study.name),
        payments=list(map(asdict, paid)),
        approvals=approval_list(paid),
    )


def _activities(times: pd.DataFrame) -> dict[str, Activity]:
    moments = times["created_at"].dt.tz_localize("UTC").dt.floor("s")
    recent = moments.where(moments > moments.max() - PACE_WINDOW).groupby(times["annotator"])
    counts, firsts = recent.count(), recent.min()
    return {
        str(name): Activity(answers=counts[name], since=firsts[name] if counts[name] else None, last_at=last)
        for name, last in moments.groupby(times["annotator"]).max().items()
    }


def _progress_chart(times: pd.Series, planned: int) -> Lines:
    in_order = np.sort(times.to_numpy())
    moments = pd.date_range(in_order[0], in_order[-1], _PROGRESS_POINTS).unique()
    table = pd.DataFrame({"time": moments, "answers": np.searchsorted(in_order, moments, side="right")})
    marks = {"planned": planned} if planned > len(times) else {}
    return Lines("Answers so far", table, x="time", y="answers", form=",.0f", span=(0, planned), marks=marks)


def _agreement_chart(votes: Votes, title: str, now: Estimate) -> Lines:
    """The coefficient as it stood after each sixth of the answers."""
    times = votes.source["created_at"].to_numpy("datetime64[us]")[votes.rows]
    in_order = np.sort(times[~np.isnat(times)])
    *earlier, last = np.unique(in_order[np.linspace(0, len(in_order) - 1, _AGREEMENT_POINTS + 1).astype(int)[1:]])

    def until(moment: np.datetime64) -> Estimate:
        return fitting_agreement(votes.only(times <= moment))[1]

    points = [(each.value, each.low, each.high) for each in (*map(until, earlier), now)]
    table = pd.DataFrame(points, columns=["alpha", "low", "high"], dtype=float).assign(time=[*earlier, last])
    marks = {"reliable": RELIABLE, "tentative": TENTATIVE}
    return Lines(f"Agreement so far ({title})", table, x="time", y="alpha", span=(0, 1), marks=marks)


def _evidence(study: Study, consensus: Consensus, names: list[str]) -> dict[str, list[Answers]]:
    rows, votes, evidence = study.pulled.rows, consensus.ranks.votes, {}
    marked, by_item = rows[rows["flag"] != ""], consensus.items.set_index("item")[["label", "votes"]]
    columns = {"text": "Text", "label": "Answer", "annotator": "Given by", "flag": "Mark"}
    for name in names:
        in_their_projects = marked.loc[marked[BATCH].str.endswith(f" {name}"), [*columns]]
        found = [_answers("From the wrong account, or overwritten", in_their_projects.rename(columns=columns))]
        if name in votes.annotators:
            found += _own_answers(votes, np.flatnonzero(votes.annotator == votes.annotators.index(name)), by_item)
        evidence[name] = [each for each in found if each.count]
    return evidence


def _own_answers(votes: Votes, own: Codes, by_item: pd.DataFrame) -> list[Answers]:
    source = votes.source.iloc[votes.rows[own]]
    decided = by_item.reindex(source["item"])
    table = pd.DataFrame(
        {
            "Text": source["text"].to_numpy(),
            "Their answer": votes.spelt("answer", own),
            "Consensus": decided["label"].to_numpy(),
            "Seconds": votes.seconds[own].round(1),
        }
    )
    is_seed = votes.seed[votes.item[own]] != MISSING
    missed = table[is_seed & ~votes.matches("seed", own)].rename(columns={"Consensus": "Experts' answer"})
    differs = ~is_seed & (decided["votes"] > 1).to_numpy() & (table["Their answer"] != table["Consensus"])
    return [
        _answers("Seeds that they missed", missed),
        _answers("Answers that differ from the consensus", table[differs]),
        _answers("Their answers, quickest first", table.sort_values("Seconds")),
    ]


def _answers(title: str, table: pd.DataFrame) -> Answers:
    shown = table.head(_ROWS_SHOWN).astype(str).fillna("")
    rows = [{str(key): cell[:_CHARACTERS_SHOWN] for key, cell in row.items()} for row in shown.to_dict("records")]
    return Answers(title=title, count=len(table), rows=rows)
