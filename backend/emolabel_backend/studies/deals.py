"""What creating, redealing, adjudicating and closing do: plan a study's next state, and publish it."""

from collections.abc import Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from emolabel_backend.studies.folder import study_folder
from emolabel_backend.studies.guests.links import join_url, private_links
from emolabel_backend.studies.hosted import Hosted, downloaded_version, unpacked
from emolabel_backend.studies.leaderboard import Links
from emolabel_backend.studies.projects import check_name_is_free, find_projects, step_name
from emolabel_backend.studies.publish import publish
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.session import SILENT, Session, Voice, open_study
from emolabel_backend.studies.study import Study
from emolabel_config.errors import EmoLabelError
from emolabel_models.files import read_text
from emolabel_models.phrases import listed
from emolabel_models.studies.disputes import add_adjudication, open_disputes, stranded_disputes
from emolabel_models.studies.material import Material, read_material
from emolabel_models.studies.plan import Plan, Work
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.progress import short_of_labels
from emolabel_models.studies.shortlists import check_setups
from emolabel_models.studies.study_file import checked_address, read_study

_CLOSED = "The study is closed, so no more texts are dealt. Start another under a new name."


@dataclass(frozen=True)
class ProjectSummary:
    """One step of one person's work. It has no `id` or `url` until it is made."""

    id: int | None
    annotator: str
    setup: str
    url: str | None
    stage: str
    step: str
    tasks: int
    blind: int
    seeds: int
    added: int
    withdrawn: int


@dataclass(frozen=True)
class Outcome:
    """The study after a command, or in a dry run as it would be."""

    name: str
    design: str
    texts: int
    projects: list[ProjectSummary]
    departed: list[str]
    notes: list[str]
    columns: dict[str, str | None]
    """Which of the texts file's columns gave the `text`, `id`, `gold` and `context`."""
    pages: dict[str, str] = field(default_factory=dict)
    """With a backend, each person's own leaderboard page."""
    manager_page: str | None = None
    on_demand: bool = False
    """Whether the backend goes on dealing while people work. The projects' tasks are then those dealt so far."""
    answers_wanted: int = 0
    """If so, how many it will ask for at most."""
    budget: int | None = None
    sampled_texts: int = 0
    """How many texts an adaptive study's random sample has."""
    join_url: str | None = None
    """The one link for guests."""
    private_links: dict[str, str] = field(default_factory=dict)
    """Those of named annotators who label on the guests' page."""


def create_study(source: Path | Hosted, *, dry_run: bool = False, voice: Voice = SILENT) -> Outcome:
    """Make or finish a study's projects. The dry run of a new study needs no server."""
    if dry_run and not (isinstance(source, Hosted) and source.name):
        with unpacked(source.files) if isinstance(source, Hosted) else nullcontext(source) as path:
            settings = read_study(path)
            if not (study_folder(settings).exists() or downloaded_version(read_text(path))):
                check_setups(settings)
                material = read_material(settings)
                plan, notes = plan_study(settings, material)
                return _outcome(plan, None, material, material.notes + notes)
    with open_study(source, voice, to_change=not dry_run) as session:
        plan, notes = _replan(session, session.study().pulled.work(for_dealing=True) if session.record else Work())
        return _carry_out(session, plan, session.material.notes + notes, dry_run)


def redeal_study(
    source: Path | Hosted,
    leaving: Collection[str] = (),
    *,
    disputed: bool = False,
    short: bool = False,
    dry_run: bool = False,
    voice: Voice = SILENT,
) -> Outcome:
    """Hand on the unfinished items of those who leave, and buy one more label for `disputed` or `short` ones."""
    with open_study(source, voice, to_change=not dry_run) as session:
        study, plan = session.study(), session.created().plan
        if session.created().ledger.closed:
            raise EmoLabelError(_CLOSED)
        work = study.pulled.work(for_dealing=True)
        one_more, notes = _wanting_a_label(session, study, work, disputed, short) if disputed or short else (set(), [])
        plan, more = _replan(session, work, [_person(plan, name) for name in leaving], one_more)
        return _carry_out(session, plan, notes + more, dry_run)


def adjudicate_study(
    source: Path | Hosted, adjudicator: str | None = None, *, dry_run: bool = False, voice: Voice = SILENT
) -> Outcome:
    """Put the disputed items, with their votes, into a project for one person to decide.

    They also get the disputes that others skipped and, if they are named, those of an address with no account.
    """
    with open_study(source, voice, to_change=not dry_run) as session:
        pulled, named = session.study().pulled, adjudicator or session.settings.adjudicator
        work = pulled.work(for_dealing=True)
        plan, notes = _replan(session, work)
        try:
            person = checked_address(named or session.gateway.own_address())
        except ValueError as error:
            raise EmoLabelError(str(error)) from None
        absent = {person, *(batch.annotator for batch in plan.batches)} - set(session.accounts.values())
        votes = pulled.votes(by_key=True)
        disputes, more = open_disputes(votes, plan, work, session.settings, extra_labels_may_wait=True)
        stranded = stranded_disputes(plan, work, person, absent if named else ())
        add_adjudication(plan, person, disputes | stranded)
        if stranded:
            more.append(f"{len(stranded):,} earlier disputes, skipped or given to no account, now go to {person}.")
        if person in absent:
            more.append(f"No account has the address {person}. If it is mistyped, run this again with the right one.")
        return _carry_out(session, plan, notes + more, dry_run)


def close_study(source: Path | Hosted, *, dry_run: bool = False, voice: Voice = SILENT) -> Outcome:
    """Withdraw every task that nobody has labelled, and deal no more. Disputes can still be adjudicated."""
    with open_study(source, voice, to_change=not dry_run) as session:
        record, work = session.created(), session.study().pulled.work(for_dealing=True)
        plan = record.plan.model_copy(deep=True)
        for batch in plan.batches:
            batch.withdraw(set(work.unlabelled(batch)))
        record.ledger.closed = record.ledger.closed or not dry_run
        return _carry_out(session, plan, [], dry_run)


def _wanting_a_label(
    session: Session, study: Study, work: Work, disputed: bool, short: bool
) -> tuple[set[str], list[str]]:
    plan, votes = session.created().plan, study.pulled.votes(by_key=True)
    if plan.terms.design == "latin-square":
        raise EmoLabelError(
            "In a latin-square everyone labels every text, so nobody can add a label. "
            "Use emolabel adjudicate for the disputed items."
        )
    if plan.budget:
        raise EmoLabelError(
            "An adaptive study asks again by itself wherever a label is in doubt. Raise its budget for more "
            "answers, or use emolabel adjudicate for the disputed items."
        )
    disputes, notes = open_disputes(votes, plan, work, session.settings) if disputed else ({}, [])
    if not short:
        return set(disputes), notes
    flagged = study.ranks.flagged if study.ranks else []
    if staying := [person for person in flagged if person in plan.annotators and person not in plan.departed]:
        notes.append(f"Flagged and still being dealt work: {listed(staying)}. emolabel redeal --from ends that.")
    return {*disputes, *short_of_labels(votes, plan, work, flagged)}, notes


def _replan(
    session: Session, work: Work, leaving: Collection[str] = (), one_more: Collection[str] = ()
) -> tuple[Plan, list[str]]:
    settings, record = session.settings, session.record
    check_setups(settings)
    if record and record.ledger.has_backend and not settings.backend:
        raise EmoLabelError(
            "backend: the projects take their shortlists from one. Put its line back in the study file."
        )
    if record and record.ledger.closed:
        return record.plan.model_copy(deep=True), [_CLOSED]
    earlier = record.plan if record else None
    if earlier and (unlisted := set(earlier.with_projects) - {*settings.annotators, *earlier.departed}):
        # An address with no account has done nothing, and was most likely mistyped.
        leaving = {*leaving, *(unlisted - set(session.accounts.values()))}
    return plan_study(settings, session.material, earlier, work, leaving=leaving, one_more=one_more)


def _person(plan: Plan, name: str) -> str:
    """An address, or the part before its @ where only one annotator has that."""
    name = name.strip().lower()
    alike = [person for person in plan.annotators if person.partition("@")[0] == name]
    return alike[0] if len(alike) == 1 else name


def _carry_out(session: Session, plan: Plan, notes: list[str], dry_run: bool) -> Outcome:
    earlier, links = session.record.plan if session.record else None, {}
    if not dry_run:
        if record := session.record:
            record.plan = plan
        else:
            record = Record.begin(session.store, plan, session.gateway.url)
            check_name_is_free(session.gateway, record, study_folder(session.settings).name)
            session.projects = find_projects(session.gateway, record)
        links = publish(session, record)
    known = {*session.accounts.values(), *plan.departed}
    if absent := [person for person in plan.with_projects if person not in known]:
        notes = [*notes, f"No account yet for {', '.join(absent)}: they must sign up with that very address."]
    outcome = _outcome(plan, earlier, session.material, session.notes + notes, session, links)
    return outcome if dry_run or not session.settings.guests else _with_guests(outcome, session)


def _with_guests(outcome: Outcome, session: Session) -> Outcome:
    store, name, settings = session.store, session.created().name, session.settings
    named, links = set(settings.annotators).difference(outcome.departed), private_links(store, name, settings)
    outcome = replace(
        outcome,
        join_url=join_url(store, name, settings),
        private_links={person: link for person, link in links.items() if person in named},
        pages={person: page for person, page in outcome.pages.items() if person in settings.annotators},
        manager_page=f"{settings.backend}/manager/{name}",
    )
    session.copy_to_folder()
    return outcome


def _outcome(
    plan: Plan,
    earlier: Plan | None,
    material: Material,
    notes: list[str],
    session: Session | None = None,
    links: Mapping[str, Links] = {},
) -> Outcome:
    before = {batch.name: set(batch.items) for batch in earlier.batches} if earlier else {}
    projects = []
    for batch in plan.in_working_order():
        project = session.projects.get(batch.name) if session else None
        now, then = set(batch.items), before.get(batch.name, set())
        if project or now or (plan.on_demand and batch.annotator not in plan.departed):
            projects.append(
                ProjectSummary(
                    id=project.id if project else None,
                    annotator=batch.annotator,
                    setup=batch.reported_setup,
                    url=session.gateway.labelling_url(project.id) if session and project else None,
                    stage=batch.stage,
                    step=step_name(plan, batch),
                    tasks=len(now),
                    blind=len(now & batch.blind),
                    seeds=len(now & material.seeds.keys()),
                    added=len(now - then),
                    withdrawn=len(then - now),
                )
            )
        elif batch.stage == "work" and batch.annotator not in plan.departed:
            notes.append(f"No text is left over for {batch.annotator} ({step_name(plan, batch)}). Add more texts.")
    return Outcome(
        name=plan.name,
        design=plan.terms.design,
        texts=plan.texts or len(plan.items("work") & material.texts.keys()),
        projects=projects,
        departed=sorted(plan.departed),
        notes=notes,
        columns=material.columns,
        pages={person: own.page for person, own in links.items()},
        manager_page=f"{session.settings.backend}/manager/{session.created().name}" if session and links else None,
        on_demand=plan.on_demand,
        answers_wanted=plan.budget or plan.texts * plan.labels_per_text,
        budget=plan.budget,
        sampled_texts=len(plan.sample),
    )
