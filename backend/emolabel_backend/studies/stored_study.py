"""A study's stored annotations as one table, with who made each and under which setup."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

import pandas as pd

from emolabel_backend.label_studio.mirror import ADDRESSES, CONFIGS, Mirror
from emolabel_backend.label_studio.rows import OWN_ID, TURN, Upkeep, read_rows, stacked
from emolabel_backend.models.directory import EXTRA_PARAMS, ROSTERS
from emolabel_backend.models.groups import ExtraParams, Member, Roster
from emolabel_backend.state.interface import Store
from emolabel_backend.studies.guests.rows import guest_rows
from emolabel_backend.studies.guests.tables import Tables, guests_project
from emolabel_backend.studies.record import KNOWN_LABELS, KnownLabels, Record
from emolabel_config.answer import join_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_models.phrases import listed
from emolabel_models.setups import NO_SHORTLIST, WITH_SHORTLIST
from emolabel_models.studies.long_table import (
    DELETED_ACCOUNT,
    Pulled,
    flag_notes,
    with_addresses,
    with_ids,
    with_labels,
    with_sample,
    with_setup,
)
from emolabel_models.studies.material import BATCH, KEY
from emolabel_models.studies.plan import Batch, batch_name
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.items import name_items
from emolabel_models.votes.references import with_known_labels

# All that scores and progress need. On a large study the rest would double the time and the memory.
_BRIEF = (OWN_ID, "annotator", "updated_by", "label", "shown", "lead_time", "created_at", "updated_at")
# Gives the table its columns before a study has a project.
_NOBODY = Member(id=0, created_at=datetime.fromtimestamp(0, UTC), annotator="")


@dataclass
class StoredStudy:
    """A study as its store has it now. A project that EmoLabel did not make is a study with no plan.

    Attributes:
        store: A study's folder, or the backend's store.
        name: The study's name there, or the project's uid.
        upkeep: What reading may write to the store.
        brief: Leave out the texts and the user's ids, which scores and progress do not need.
        control: For a project, the `Choices` control to read, in place of the one that the backend predicts.
    """

    store: Store
    name: str
    upkeep: Upkeep = "none"
    brief: bool = False
    control: str | None = None
    notes: list[str] = field(default_factory=list, init=False)

    @cached_property
    def roster(self) -> Roster | None:
        return ROSTERS.get(self.store, self.name)

    @cached_property
    def record(self) -> Record | None:
        return Record.load(self.store, self.name)

    @cached_property
    def labels(self) -> KnownLabels:
        return KNOWN_LABELS.get(self.store, self.name) or KnownLabels()

    @cached_property
    def question(self) -> Question:
        if self.roster:
            return Question.parse(self.roster.label_config)
        control = self.control or (EXTRA_PARAMS.get(self.store, self.name) or ExtraParams()).question
        return Question.parse(CONFIGS.get(self.store, self.name) or "", control)

    @cached_property
    def pulled(self) -> Pulled:
        """Every annotation, with who made it and under which setup."""
        rows = self._study_rows(self.roster) if self.roster else self._project_rows()
        return Pulled(rows, self.question, self.notes + flag_notes(rows))

    def player(self, annotator: str) -> str:
        """What someone's standing and link go by. Outside a study it is the account, whose address may be unknown."""
        if self.roster:
            return annotator
        accounts = {address: account for account, address in self._addresses.items()} | {DELETED_ACCOUNT: "unknown"}
        return accounts.get(annotator, annotator.removeprefix("account "))

    @cached_property
    def _addresses(self) -> dict[str, str]:
        uids = [member.uid for member in self.roster.projects] if self.roster else [self.name]
        return {
            account: address
            for each in ADDRESSES.get_many(self.store, uids).values()
            for account, address in each.items()
        }

    def _project_rows(self) -> pd.DataFrame:
        rows = read_rows(self.store, self.name, self.question, upkeep=self.upkeep)
        own_ids = rows.pop(OWN_ID)
        task_ids, turns = rows["task_id"].astype(str).tolist(), rows.pop(TURN)
        # Turns differ in their texts, and share their task's id.
        texts = task_ids if self.question.has_turns else rows["text"].tolist()
        rows["item"] = pd.Series(name_items(own_ids.tolist(), texts, task_ids), dtype=str)
        if own_ids.any() and (own_ids != rows["item"]).any():
            rows[own_name("item")] = own_ids
        if self.question.has_turns:
            rows["item"] = rows["item"].mask(turns >= 0, rows["item"] + "#" + turns.astype(str))
        rows = with_known_labels(rows, None if self.question.scales else self.question.scheme)
        rows = with_addresses(rows.assign(project=self.name.partition(".")[0]), self._addresses)
        if "setup" not in rows:
            rows["setup"] = pd.Series(NO_SHORTLIST, index=rows.index, dtype=str).mask(
                rows["shown"] != "", WITH_SHORTLIST
            )
        return rows.assign(**{KEY: rows["item"], BATCH: batch_name("work", 1, "") + rows["annotator"]})

    def _study_rows(self, roster: Roster) -> pd.DataFrame:
        configs = CONFIGS.get_many(self.store, [member.uid for member in roster.projects])
        shared = guests_project(roster)
        members = [member for member in roster.projects or [_NOBODY] if member is not shared]
        found = [(member, self._member_rows(member, configs.get(member.uid))) for member in members]
        addresses = _presumed_owners(found, self._addresses) | self._addresses
        parts = [self._guest_rows(shared, configs.get(shared.uid))] if shared else []
        while found:
            member, rows = found.pop(0)
            batch = Batch(**member.model_dump(include={"annotator", "stage", "number", "setup", "blind"}))
            rows = with_setup(with_addresses(rows, addresses, member.annotator), batch, self._shortlists(member))
            parts.append(rows.assign(project=member.id))
        rows = stacked(parts)
        rows = with_labels(rows.assign(item=rows[KEY]), self.labels.seeds, self.labels.gold, self.labels.practice)
        if self.record and self.record.plan.budget:
            rows = with_sample(rows, self.record.plan)
        return with_ids(rows, self.record.plan) if self.record and not self.brief else rows

    def _member_rows(self, member: Member, config: str | None) -> pd.DataFrame:
        question = self._question_of(member, config) if config else self.question
        columns = _BRIEF if self.brief and member.stage != "training" else None
        rows = read_rows(self.store, member.uid, question, columns, self.upkeep).drop(
            columns=["votes", TURN], errors="ignore"
        )
        keys = rows.pop(OWN_ID)
        # A task that was imported by hand has no key.
        rows[KEY] = keys.mask(by_hand, rows["task_id"].astype(str)) if (by_hand := keys == "").any() else keys
        return rows

    def _guest_rows(self, member: Member, config: str | None) -> pd.DataFrame:
        question, tables = self._question_of(member, config) if config else self.question, Tables(self.store, self.name)
        rows = guest_rows(tables, member.uid, question, self._addresses, _BRIEF if self.brief else None, self.upkeep)
        return rows.assign(project=member.id)

    def _question_of(self, member: Member, config: str) -> Question:
        """What a project asks now. A manager can edit its config in Label Studio."""
        asked, control = self.question, self.question.control
        try:
            own = Question.parse(config, control if f'"{control}"' in config else None)
        except EmoLabelError as error:
            self.notes.append(f"The labelling config of project {member.id} was changed, and cannot be read. {error}")
            return asked
        if own.control != control:
            self.notes.append(
                f"In project {member.id}, {control} was renamed {own.control}. Answers are read from there."
            )
        if added := [label for label in own.scheme.names if not asked.scheme.find(label)]:
            self.notes.append(
                f"Project {member.id} offers {listed(added)}, which the study's scheme lacks. Only pull's table has "
                "such answers, and no statistic counts them. Remove the label under Settings > Labeling Interface."
            )
        return own

    def _shortlists(self, member: Member) -> dict[str, str]:
        """By key, what the model suggested, as far as the annotations themselves may not show it."""
        if member.stage == "work" and self.roster and not self.roster.frozen:
            withheld = Mirror(member.uid).withheld.read(self.store)
            return {key: join_labels(labels) for key, labels in withheld.items()}
        return self._dealt_shortlists.get(member.setup if member.stage == "work" else "", {})

    @cached_property
    def _dealt_shortlists(self) -> dict[str, dict[str, str]]:
        """By setup. Under `no-pre` they are the first ranker's."""
        if not (record := self.record):
            return {}
        rankers = [setup for setup in record.plan.terms.setups if setup != NO_SHORTLIST]
        dealt = {setup: record.shortlist_labels(setup) for setup in rankers}
        return dealt | {NO_SHORTLIST: dealt[rankers[0]]} if rankers else {}


def _presumed_owners(found: list[tuple[Member, pd.DataFrame]], addresses: dict[str, str]) -> dict[str, str]:
    """A webhook names an account by number. Until a sync gives its address, it is taken for the person in whose
    projects it has done the most, unless that person has another.
    """
    known = set(addresses.values())
    counts: Counter[tuple[str, str]] = Counter()
    for member, rows in found:
        if member.annotator not in known:
            counts.update(
                {(str(account), member.annotator): n for account, n in rows["annotator"].value_counts().items()}
            )
    presumed: dict[str, str] = {}
    for (account, owner), _ in counts.most_common():
        if account and account not in (*addresses, *presumed) and owner not in presumed.values():
            presumed[account] = owner
    return presumed
