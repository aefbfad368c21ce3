"""One study over one store: its votes, and what follows from them. Commands and pages all ask here."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version

import pandas as pd
from pydantic import BaseModel

import emolabel_models
from emolabel_backend.label_studio.linked_texts import fetcher
from emolabel_backend.label_studio.mirror import ADDRESSES, CONFIGS, Mirror
from emolabel_backend.label_studio.rows import OWN_ID, TURN, Upkeep, read_rows, stacked
from emolabel_backend.models.directory import EXTRA_PARAMS, ROSTERS
from emolabel_backend.models.groups import ExtraParams, Member, Roster
from emolabel_backend.models.trials import Labels
from emolabel_backend.state.interface import Change, Store, StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, marks_of
from emolabel_backend.studies.record import KNOWN_LABELS, LEDGERS, SUMMARIES, KnownLabels, Record
from emolabel_backend.studies.standings import Tally, publish_standings
from emolabel_config.answer import join_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Question
from emolabel_models.agreement.estimate import or_none
from emolabel_models.phrases import listed
from emolabel_models.rankers import Examples, with_context
from emolabel_models.setups import NO_SHORTLIST, WITH_SHORTLIST
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.long_table import (
    DELETED_ACCOUNT,
    Pulled,
    flag_notes,
    with_addresses,
    with_ids,
    with_labels,
    with_setup,
)
from emolabel_models.studies.material import BATCH, KEY
from emolabel_models.studies.plan import Batch, Plan, Terms, batch_name
from emolabel_models.studies.progress import Progress, measure_progress
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.items import name_items
from emolabel_models.votes.references import with_known_labels

# All that scores and progress need. On a large study the rest would double the time and the memory.
_BRIEF = (OWN_ID, "annotator", "updated_by", "label", "shown", "lead_time", "created_at", "updated_at")
_RELEASE = version("emolabel")
# Gives the table its columns before a study has a project.
_NOBODY = Member(id=0, created_at=datetime.fromtimestamp(0, UTC), annotator="")


class Summary(BaseModel):
    progress: Progress
    notes: list[str]
    tallies: dict[str, Tally]


@dataclass
class Study:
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

    def __post_init__(self) -> None:
        # Noted before anything is read, so that a change meanwhile outdates the summary.
        names = [self.name, *(member.uid for member in self.roster.projects)] if self.roster else [self.name]
        revision = ledger.revision if (ledger := LEDGERS.get(self.store, self.name)) else 0
        self._marks = f"{marks_of(CHANGED, self.store, names)} {revision} {_RELEASE}"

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

    @cached_property
    def votes(self) -> pd.DataFrame:
        """The long table that every statistic is made from."""
        return self.pulled.votes()

    @cached_property
    def consensus(self) -> emolabel_models.Consensus | None:
        return emolabel_models.find_consensus(self.votes, scheme=self.pulled.scheme) if len(self.votes) else None

    @cached_property
    def ranks(self) -> emolabel_models.Ranks | None:
        if not self.brief:
            return self.consensus.ranks if self.consensus else None
        return emolabel_models.rank_annotators(self.votes, scheme=self.pulled.scheme) if len(self.votes) else None

    @cached_property
    def summary(self) -> Summary:
        """Its progress. On a large study that takes seconds to work out, so it is kept until a change."""
        state = fingerprint(self._marks, repr(self.question))
        if (stored := self.store.get(SUMMARIES, self.name) or b"").startswith(state.encode()):
            return Summary.model_validate_json(stored[len(state) :])
        progress = measure_progress(self.pulled, self.record.plan if self.record else self._implied_plan(), self.ranks)
        summary = Summary(progress=progress, notes=self.pulled.notes, tallies=self._tallies(progress))
        with suppress(StoreUnavailableError):
            self.store.write([Change(SUMMARIES, self.name, (state + summary.model_dump_json()).encode())])
        return summary

    @property
    def progress(self) -> Progress:
        return self.summary.progress

    def report(self, title: str) -> str | None:
        """The page that `emolabel report` writes, or None before the first vote."""
        return (
            emolabel_models.render_report(self.votes, scheme=self.pulled.scheme, title=title)
            if len(self.votes)
            else None
        )

    def training_labels(self) -> Labels:
        """What a live model learns from: the consensus, each label weighted by how far it can be trusted."""
        scheme, examples = self.question.scheme, self.labels.examples
        given = Examples.collect(scheme, [text for text, _ in examples], [label for _, label in examples])
        if not (self.question.takes_predictions and self.consensus):
            return Labels(Examples.collect(scheme, []), Examples.collect(scheme, []), given)
        items, ranks = self.consensus.items, self.consensus.ranks
        people = ranks.annotators.set_index("annotator")
        trust = (people["score"] / people["score"].max()).fillna(1).mask(people["flagged"], 0)
        # Confidence alone is not enough, since an item that only spammers have seen can be unanimous.
        best_voter = self.votes["annotator"].map(trust).groupby(self.votes["item"]).max()
        trusted = items["item"].map(best_voter).where(items["decided_by"] == "votes", 1)
        weights, is_seed = (items["confidence"] * trusted).fillna(0), items["decided_by"] == "seed"
        texts = pd.Series(self.ranker_texts(items), items.index, object)
        voted, seeds = (
            Examples.collect(scheme, texts[rows].tolist(), items["label"][rows].tolist(), weights[rows])
            for rows in (~is_seed, is_seed)
        )
        return Labels(voted, seeds, given)

    def ranker_texts(self, table: pd.DataFrame) -> list[str | None]:
        """The text of each row of a table of votes or items, as the model is given it."""
        question, texts = self.question, table["text"].tolist()
        if question.source.is_url:  # The table has the addresses.
            fetch = fetcher(self.store, self.name)
            texts = [question.text_of({question.text_field: address}, fetch) for address in texts]
        if "context" in table and not question.has_turns:
            return list(map(with_context, texts, table["context"].tolist(), strict=True))
        return list(texts)

    def player(self, annotator: str) -> str:
        """What someone's standing and link go by. Outside a study it is the account, whose address may be unknown."""
        if self.roster:
            return annotator
        accounts = {address: account for account, address in self._addresses.items()} | {DELETED_ACCOUNT: "unknown"}
        return accounts.get(annotator, annotator.removeprefix("account "))

    def update_standings(self) -> None:
        """Bring what annotators are told in line with the scores."""
        publish_standings(self.store, self.name, self.summary.tallies)

    def _tallies(self, progress: Progress) -> dict[str, Tally]:
        people = {person.annotator: person for person in progress.annotators}
        ranks = self.ranks.annotators.set_index("annotator").to_dict("index") if self.ranks else {}
        edited_at = self.pulled.rows.groupby("annotator")["changed_at"].max()
        return {
            self.player(name): Tally(
                answers=rank.get("votes", 0),
                skipped=person.skipped,
                left=person.left if self.roster and any(member.tasks for member in self.roster.work) else None,
                edited_at=edited_at.get(name, 0),
                score=person.score,
                lowest_score=or_none(rank.get("low")),
                flagged=rank.get("flagged", False),
            )
            for name, person in people.items()
            for rank in [ranks.get(name, {})]
        }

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
        found = [
            (member, self._member_rows(member, configs.get(member.uid))) for member in roster.projects or [_NOBODY]
        ]
        addresses = _presumed_owners(found, self._addresses) | self._addresses
        parts = []
        while found:
            member, rows = found.pop(0)
            batch = Batch(**member.model_dump(include={"annotator", "stage", "number", "setup", "blind"}))
            rows = with_setup(with_addresses(rows, addresses, member.annotator), batch, self._shortlists(member))
            parts.append(rows.assign(project=member.id))
        rows = stacked(parts)
        rows = with_labels(rows.assign(item=rows[KEY]), self.labels.seeds, self.labels.gold, self.labels.practice)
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

    def _implied_plan(self) -> Plan:
        """Where no plan was stored: each person has what they did, and as many more as their project has tasks."""
        rows, members = self.pulled.rows, self.roster.projects if self.roster else []
        done = {str(batch): list(keys.unique()) for batch, keys in rows.groupby(BATCH)[KEY]}
        people = [] if self.roster else sorted(rows["annotator"].unique())
        batches = {batch.name: batch for batch in (Batch(annotator=each, stage="work", setup="") for each in people)}
        tasks: Counter[str] = Counter()
        for member in members:
            batch = Batch(**member.model_dump(include={"annotator", "stage", "number", "setup"}))
            batches[batch.name] = batch
            tasks[batch.name] += member.tasks
        for name, batch in batches.items():
            keys = done.get(name, [])
            batch.add([*keys, *[""] * (tasks[name] - len(keys))])
        terms = Terms(scheme=self.question.scheme.names, design="", setups=(), context_column=False)
        return Plan(name=self.name, terms=terms, batches=list(batches.values()))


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
