"""One study over one store: its votes, and what follows from them. Commands and pages all ask here."""

import hmac
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version

import pandas as pd
from pydantic import BaseModel

import emolabel_models
from emolabel_backend.label_studio.linked_texts import fetcher
from emolabel_backend.models.groups import reads_context
from emolabel_backend.models.trials import Labels
from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, marks_of
from emolabel_backend.studies.record import LEDGERS, SUMMARIES, secret_of
from emolabel_backend.studies.standings import Tally, publish_standings
from emolabel_backend.studies.stored_study import StoredStudy
from emolabel_backend.studies.turns import dealing_notes, outlook_table
from emolabel_models.agreement.estimate import or_none
from emolabel_models.rankers import Examples, with_context
from emolabel_models.rankers.column import with_field
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.material import BATCH, KEY
from emolabel_models.studies.plan import Batch, Plan, Terms
from emolabel_models.studies.progress import Progress, measure_progress
from emolabel_models.studies.spending import Spending

_RELEASE = version("emolabel")


class Summary(BaseModel):
    progress: Progress
    notes: list[str]
    tallies: dict[str, Tally]


@dataclass
class Study(StoredStudy):
    """The consensus, scores, progress and standings of a study, each worked out when it is first asked for."""

    def __post_init__(self) -> None:
        # Noted before anything is read, so that a change meanwhile outdates the summary.
        names = [self.name, *(member.uid for member in self.roster.projects)] if self.roster else [self.name]
        revision = ledger.revision if (ledger := LEDGERS.get(self.store, self.name)) else 0
        self._is_closed = bool(ledger and ledger.closed)
        self._marks = f"{marks_of(CHANGED, self.store, names)} {revision} {_RELEASE}"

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
        outlook, faults = outlook_table(self.name).get(self.store, "outlook"), dealing_notes(self.store, self.name)
        state = fingerprint(self._marks, repr(self.question), repr(outlook), *faults)
        if (stored := self.store.get(SUMMARIES, self.name) or b"").startswith(state.encode()):
            return Summary.model_validate_json(stored[len(state) :])
        plan = self.record.plan if self.record else self._implied_plan()
        progress = measure_progress(self.pulled, plan, self.ranks, outlook, is_closed=self._is_closed)
        summary = Summary(progress=progress, notes=self.pulled.notes + faults, tallies=self._tallies(progress))
        with suppress(StoreUnavailableError):
            self.store.write([Change(SUMMARIES, self.name, (state + summary.model_dump_json()).encode())])
        return summary

    @property
    def progress(self) -> Progress:
        return self.summary.progress

    @property
    def spending(self) -> Spending | None:
        """In an adaptive study: what is spent, what is settled, and the estimated accuracy."""
        return self.progress.spending

    @property
    def secret(self) -> str:
        """What its pseudonyms derive from. It tells nothing of the secret behind its links."""
        return hmac.new(secret_of(self.store, self.name), b"pseudonyms", "sha256").hexdigest()

    def annotations(self) -> pd.DataFrame:
        """What a report or a release is made from."""
        return replace(self.pulled, secret=self.secret).annotations()

    def training_labels(self, column: str = "") -> Labels:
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
        texts = pd.Series(self.ranker_texts(items, column), items.index, object)
        voted, seeds = (
            Examples.collect(scheme, texts[rows].tolist(), items["label"][rows].tolist(), weights[rows])
            for rows in (~is_seed, is_seed)
        )
        return Labels(voted, seeds, given)

    def ranker_texts(self, table: pd.DataFrame, column: str) -> list[str | None]:
        """The text of each row of a table of votes or items, as a model that reads this `column` is given it."""
        question, texts = self.question, table["text"].tolist()
        if question.source.is_url:  # The table has the addresses.
            fetch = fetcher(self.store, self.name)
            texts = [question.text_of({question.text_field: address}, fetch) for address in texts]
        if "context" in table and reads_context(question):
            texts = list(map(with_context, texts, table["context"].tolist(), strict=True))
        if column:
            texts = [with_field(text, row, column) for text, row in zip(texts, table.to_dict("records"), strict=True)]
        return list(texts)

    def update_standings(self) -> None:
        """Bring what annotators are told in line with the scores."""
        publish_standings(self.store, self.name, self.summary.tallies)

    def _tallies(self, progress: Progress) -> dict[str, Tally]:
        people = {person.annotator: person for person in progress.annotators}
        ranks = self.ranks.annotators.set_index("annotator").to_dict("index") if self.ranks else {}
        edited_at = self.pulled.rows.groupby("annotator")["changed_at"].max()
        # A queue that is topped up says nothing of how much is left.
        has_end = self.roster and not self.roster.on_demand and any(member.tasks for member in self.roster.work)
        return {
            self.player(name): Tally(
                answers=rank.get("votes", 0),
                skipped=person.skipped,
                left=person.left if has_end else None,
                edited_at=edited_at.get(name, 0),
                score=person.score,
                lowest_score=or_none(rank.get("low")),
                flagged=rank.get("flagged", False),
            )
            for name, person in people.items()
            for rank in [ranks.get(name, {})]
        }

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
