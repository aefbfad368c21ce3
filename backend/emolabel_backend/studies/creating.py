"""What `create`, `redeal` and `adjudicate` do: plan a study's next state, and publish it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import emolabel_models
from emolabel_backend.api.messages import RegisteredStudy
from emolabel_backend.studies.projects import check_name_is_free, find_projects, step_name
from emolabel_backend.studies.publishing import publish
from emolabel_backend.studies.pulling import study_table
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.session import SILENT, OpenStudy, Voice, open_study
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.studies.disputes import add_adjudication, open_disputes
from emolabel_models.studies.gaps import short_of_labels
from emolabel_models.studies.material import Material, read_material
from emolabel_models.studies.plan import Plan
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.shortlists import check_setups
from emolabel_models.studies.study_file import checked_address, read_study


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


def create_study(path: Path, *, dry_run: bool = False, voice: Voice = SILENT) -> Outcome:
    """Make or finish a study's projects. The dry run of a new study needs no server."""
    study = read_study(path)
    if dry_run and Record.load(study) is None:
        check_setups(study)
        material = read_material(study)
        plan, notes = plan_study(study, material)
        return _outcome(plan, None, material, material.notes + notes)
    with open_study(path, voice) as opened:
        plan, notes = _replan(opened)
        return _carry_out(opened, plan, opened.material.notes + notes, dry_run)


def redeal_study(
    path: Path,
    leaving: Collection[str] = (),
    *,
    disputed: bool = False,
    short: bool = False,
    dry_run: bool = False,
    voice: Voice = SILENT,
) -> Outcome:
    """Hand on the unfinished items of those who leave, and buy one more label for `disputed` or `short` ones."""
    with open_study(path, voice) as opened:
        plan = opened.created().plan
        one_more, notes = _wanting_a_label(opened, disputed, short) if disputed or short else (set(), [])
        plan, more = _replan(opened, [_person(plan, name) for name in leaving], one_more)
        return _carry_out(opened, plan, notes + more, dry_run)


def adjudicate_study(
    path: Path, adjudicator: str | None = None, *, dry_run: bool = False, voice: Voice = SILENT
) -> Outcome:
    """Put the disputed items, with their votes, into a project for one person to decide."""
    with open_study(path, voice) as opened:
        opened.created()
        plan, notes = _replan(opened)
        votes = study_table(opened).votes(by_key=True)
        disputes, more = open_disputes(votes, plan, opened.work(), opened.study, extra_labels_may_wait=True)
        try:
            person = checked_address(adjudicator or opened.study.adjudicator or opened.gateway.own_address())
        except ValueError as error:
            raise EmoLabelError(str(error)) from None
        add_adjudication(plan, person, disputes)
        return _carry_out(opened, plan, notes + more, dry_run)


def _wanting_a_label(opened: OpenStudy, disputed: bool, short: bool) -> tuple[set[str], list[str]]:
    plan, work, votes = opened.created().plan, opened.work(), study_table(opened).votes(by_key=True)
    if plan.terms.design == "latin-square":
        raise EmoLabelError(
            "In a latin-square everyone labels every text, so nobody can add a label. "
            "Use emolabel adjudicate for the disputed items."
        )
    disputes, notes = open_disputes(votes, plan, work, opened.study) if disputed else ({}, [])
    if not short:
        return set(disputes), notes
    flagged = emolabel_models.rank_annotators(votes, scheme=opened.study.scheme).flagged if len(votes) else []
    if staying := [person for person in flagged if person in plan.annotators and person not in plan.departed]:
        notes.append(f"Flagged and still being dealt work: {listed(staying)}. emolabel redeal --from ends that.")
    return {*disputes, *short_of_labels(votes, plan, work, flagged)}, notes


def _replan(opened: OpenStudy, leaving: Collection[str] = (), one_more: Collection[str] = ()) -> tuple[Plan, list[str]]:
    check_setups(opened.study)
    if opened.record and opened.record.ledger.has_backend and not opened.study.backend:
        raise EmoLabelError(
            "backend: the projects take their shortlists from one. Put its line back in the study file."
        )
    earlier = opened.record.plan if opened.record else None
    if earlier and (unlisted := set(earlier.annotators) - {*opened.study.annotators, *earlier.departed}):
        # An address with no account has done nothing, and was most likely mistyped.
        leaving = {*leaving, *(unlisted - set(opened.gateway.accounts().values()))}
    return plan_study(opened.study, opened.material, earlier, opened.work(), leaving=leaving, one_more=one_more)


def _person(plan: Plan, name: str) -> str:
    """An address, or the part before its @ where only one annotator has that."""
    name = name.strip().lower()
    alike = [person for person in plan.annotators if person.partition("@")[0] == name]
    return alike[0] if len(alike) == 1 else name


def _carry_out(opened: OpenStudy, plan: Plan, notes: list[str], dry_run: bool) -> Outcome:
    earlier = opened.record.plan if opened.record else None
    registered = None
    if not dry_run:
        if record := opened.record:
            record.plan = plan
        else:
            record = Record.begin(opened.study, plan, opened.gateway.url)
            check_name_is_free(opened.gateway, record)
            opened.projects = find_projects(opened.gateway, record)
        registered = publish(opened, record)
    accounts = set(opened.gateway.accounts().values())
    if absent := [person for person in plan.annotators if person not in accounts | plan.departed]:
        notes = [*notes, f"No account yet for {', '.join(absent)}: they must sign up with that very address."]
    return _outcome(plan, earlier, opened.material, opened.notes + notes, opened, registered)


def _outcome(
    plan: Plan,
    earlier: Plan | None,
    material: Material,
    notes: list[str],
    opened: OpenStudy | None = None,
    registered: RegisteredStudy | None = None,
) -> Outcome:
    before = {batch.name: set(batch.items) for batch in earlier.batches} if earlier else {}
    projects = []
    for batch in plan.in_working_order():
        project = opened.projects.get(batch.name) if opened else None
        now, then = set(batch.items), before.get(batch.name, set())
        if project or now:
            projects.append(
                ProjectSummary(
                    id=project.id if project else None,
                    annotator=batch.annotator,
                    setup=batch.reported_setup,
                    url=opened.gateway.labelling_url(project.id) if opened and project else None,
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
        texts=len(plan.items("work") & material.texts.keys()),
        projects=projects,
        departed=sorted(plan.departed),
        notes=notes,
        columns=material.columns,
        pages={person: links.page for person, links in registered.links.items()} if registered else {},
        manager_page=registered.manager_page if registered else None,
    )
