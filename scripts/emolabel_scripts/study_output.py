"""What the commands of a study share: their arguments, and how a plan is printed."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emolabel_scripts.output import note, print_json, progress, say
from emolabel_scripts.table_output import print_table

if TYPE_CHECKING:
    from emolabel_backend.studies.deals import Outcome
    from emolabel_backend.studies.session import Voice

StudyArgument = Annotated[Path, typer.Argument(metavar="STUDY.yaml", help="The study file.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show what would be done, and change nothing.")]

# Only a guide for planning: `status` gives the hours at each person's own pace.
_GUESSED_SECONDS_A_TASK = 10


def voice() -> Voice:
    from emolabel_backend.studies.session import Voice

    return Voice(note, progress)


def print_outcome(outcome: Outcome, *, dry_run: bool, as_json: bool, changes_only: bool = False) -> None:
    for remark in outcome.notes:
        note(remark)
    if as_json:
        print_json(asdict(outcome))
        return
    if changes_only:
        _print_changes(outcome)
    elif dry_run:
        _print_plan(outcome)
    else:
        _print_links(outcome)
    if dry_run:
        say("This was a dry run: nothing was changed.")


def _headline(outcome: Outcome) -> str:
    tasks = f"{sum(project.tasks for project in outcome.projects):,} tasks{' so far' * outcome.on_demand}"
    return f"{outcome.name} ({outcome.design}): {outcome.texts:,} texts, {tasks} in {len(outcome.projects)} projects"


def _print_dealing(outcome: Outcome) -> None:
    say("The backend deals more as people work, so keep it running.")
    if outcome.budget:
        hours = duration(outcome.budget * _GUESSED_SECONDS_A_TASK / 3600)
        say(
            f"It stops at {outcome.budget:,} answers ({hours} in all, at {_GUESSED_SECONDS_A_TASK} s each), or when "
            f"every text is settled. A random sample of {outcome.sampled_texts:,} texts is labelled blind."
        )


def _print_plan(outcome: Outcome) -> None:
    print_table(
        ["annotator", "step", "setup", "tasks", "blind", "seeds", "to add", "to withdraw"],
        [
            (
                each.annotator,
                each.step,
                each.setup,
                each.tasks,
                each.blind,
                each.seeds,
                each.added,
                each.withdrawn,
            )
            for each in outcome.projects
        ],
        _headline(outcome),
    )
    if outcome.on_demand:
        _print_dealing(outcome)
    else:
        _print_workload(outcome)
    say("Columns: " + "; ".join(f"{role}: {column or 'none'}" for role, column in outcome.columns.items()) + ".")


def _print_workload(outcome: Outcome) -> None:
    loads: dict[str, int] = {}
    for project in outcome.projects:
        loads[project.annotator] = loads.get(project.annotator, 0) + project.tasks
    print_table(
        ["annotator", "tasks", f"time at {_GUESSED_SECONDS_A_TASK} s a task"],
        [(person, tasks, duration(tasks * _GUESSED_SECONDS_A_TASK / 3600)) for person, tasks in loads.items()],
        "Workload, from the start",
    )


def _print_links(outcome: Outcome) -> None:
    say(_headline(outcome))
    if outcome.on_demand:
        _print_dealing(outcome)
    if outcome.join_url:
        say(f"\nGuests join by this link: {outcome.join_url}")
    for person, link in outcome.private_links.items():
        say(f"\n{person}\n  Their private link: {link}")
    people = dict.fromkeys(project.annotator for project in outcome.projects if project.stage != "guests")
    for person in (person for person in people if person not in outcome.departed):
        say(f"\n{person}")
        own = [project for project in outcome.projects if project.annotator == person]
        for place, project in enumerate(own, start=1):
            say(f"  {place}. {project.url}  ({project.step}, {project.tasks:,} tasks)")
        if person in outcome.pages:
            say(f"  Their own standing: {outcome.pages[person]}")
    if outcome.manager_page:
        say(f"\nThe manager's page: {outcome.manager_page}")


def _print_changes(outcome: Outcome) -> None:
    changed = [project for project in outcome.projects if project.added or project.withdrawn]
    if not changed:
        say("There was nothing new to deal.")
        return
    print_table(
        ["annotator", "step", "added", "withdrawn", "tasks now", "link"],
        [(each.annotator, each.step, each.added, each.withdrawn, each.tasks, each.url) for each in changed],
    )
    added, withdrawn = sum(each.added for each in changed), sum(each.withdrawn for each in changed)
    say(f"Tasks added: {added:,}. Withdrawn: {withdrawn:,}. New tasks wait at each person's link.")


def duration(hours: float | None) -> str | None:
    """Hours as people say them.

    >>> duration(0.1), duration(16.66)
    ('6 min', '16.7 h')
    """
    if hours is None:
        return None
    return f"{hours * 60:.0f} min" if hours < 1 else f"{hours:,.1f} h"
