"""What is kept beside a study file: its plan, its shortlists, and which projects carry it out."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from pydantic import BaseModel

from emolabel_backend.studies.folder import Folder
from emolabel_backend.studies.sent_import import SentImport
from emolabel_models.studies.plan import Batch, Plan
from emolabel_models.studies.shortlists import Shortlists, add_shortlists
from emolabel_models.studies.shuffling import fingerprint
from emolabel_models.studies.study_file import Study

_SHORTLISTS = "shortlists"


class MadeProject(BaseModel):
    """The project of one batch."""

    id: int
    created_at: datetime
    settings: str = ""
    """A fingerprint of the descriptions and the panel that the study file last asked for."""
    instructions: str = ""
    filled: str = ""
    """A fingerprint of the batch's items when the project last matched them."""
    items: int = 0
    size: int = 0
    """How many tasks the project then had, which may be more than the batch's `items`."""
    sent: SentImport | None = None

    def was_filled_with(self, batch: Batch) -> bool:
        return self.filled == fingerprint(*batch.items)

    def known_items(self, batch: Batch, size: int) -> list[str] | None:
        """What a project of this size holds, if it is as we left it and the batch has at most grown."""
        first = batch.items[: self.items]
        return first if not self.sent and size == self.size and fingerprint(*first) == self.filled else None

    def mark_filled(self, batch: Batch, size: int) -> None:
        self.filled, self.items, self.size = fingerprint(*batch.items), len(batch.items), size
        self.sent = None


class Ledger(BaseModel):
    """The study's doings on the server."""

    server: str
    origin: str
    """A fingerprint of the first plan, by which the study knows its own projects."""
    projects: dict[str, MadeProject] = {}
    """By batch."""
    has_backend: bool = False


@dataclass
class Record:
    """A study that has been planned. Change it only while its folder is locked."""

    folder: Folder
    plan: Plan
    ledger: Ledger

    @classmethod
    def load(cls, study: Study) -> Self | None:
        folder = study_folder(study)
        plan, ledger = folder.read("plan", Plan), folder.read("ledger", Ledger)
        return cls(folder, plan, ledger) if plan and ledger else None

    @classmethod
    def begin(cls, study: Study, plan: Plan, server: str) -> Self:
        dealt = (" ".join([batch.name, batch.setup, *batch.items, *sorted(batch.blind)]) for batch in plan.batches)
        origin = fingerprint(plan.terms.model_dump_json(), *dealt)
        return cls(study_folder(study), plan, Ledger(server=server, origin=origin))

    @property
    def backend_key(self) -> str:
        return f"{self.ledger.server} {self.plan.name} {self.ledger.origin}"

    def shortlists(self) -> Shortlists:
        known: Shortlists = {}
        for name in self.folder.names(_SHORTLISTS):
            add_shortlists(known, self.folder.read(name, Shortlists) or {})
        return known

    def save_shortlists(self, new: Shortlists) -> None:
        """Keep these beside the earlier ones, which are not written again."""
        self.folder.write(f"{_SHORTLISTS}/{len(self.folder.names(_SHORTLISTS)) + 1}", Shortlists, new)

    def forget_shortlists(self) -> None:
        for name in self.folder.names(_SHORTLISTS):
            self.folder.remove(name)

    def save_plan(self) -> None:
        self.folder.write("plan", Plan, self.plan)

    def save_ledger(self) -> None:
        self.folder.write("ledger", Ledger, self.ledger)


def study_folder(study: Study) -> Folder:
    """Named after the study, so that the study file itself can be renamed."""
    stem = re.sub(r"[^\w-]+", "-", study.name.lower())[:50]
    # Two names must not share a folder, whatever characters and case a file system allows.
    mark = "" if stem == study.name else f"-{fingerprint(study.name)[:6]}"
    return Folder(study.folder / f"{stem}{mark}.emolabel")
