"""What the jobs of a study that is dealt on demand leave for each other, and for those who ask how it is going."""

from pydantic import BaseModel

from emolabel_backend.state.interface import Store, Table
from emolabel_backend.studies.record import DEALING, own_table
from emolabel_models.studies.spending import Outlook


class Turn(BaseModel):
    """A job's last run."""

    marks: str = ""
    """The changes that it has dealt with."""
    rest_until: float = 0
    poll_at: float = 0
    """When Label Studio is to be asked what it has."""
    has_queues: bool = False
    """Whether any task was waiting. If so, the job is due at each poll, as people may have stopped."""
    problem: str | None = None


def turns_table(name: str) -> Table[Turn]:
    """By job."""
    return Table(own_table(name, DEALING), Turn)


def outlook_table(name: str) -> Table[Outlook]:
    """Under "outlook"."""
    return Table(own_table(name, DEALING), Outlook)


def dealing_notes(store: Store, name: str) -> list[str]:
    faults = {"deal": "The backend cannot add tasks just now.", "needs": "The backend cannot weigh the votes just now."}
    turns = turns_table(name).get_many(store, faults)
    return [f"{faults[job]} {turn.problem}" for job, turn in sorted(turns.items()) if turn.problem]
