"""A model's versions and their trials, as they are stored and as commands are told of them."""

from datetime import datetime

from pydantic import BaseModel


class Trial(BaseModel, frozen=True):
    """How often a model's shortlist held the emotion of texts that it never learned from, averaged over emotions."""

    held_out: int
    hit_rate: float
    frequency_hit_rate: float
    """The same for a list that ignores the text, such as that of the most frequent labels."""
    previous_hit_rate: float
    """The same for the newest version before this trial."""


class ModelVersion(BaseModel, frozen=True):
    """One step in a model's history. Number 0 is the ranker before it has seen anything of the project."""

    number: int
    name: str
    """As Label Studio shows it."""
    created_at: datetime | None = None
    labels: int = 0
    texts: int = 0
    """How many of the project's texts it has adapted to."""
    trial: Trial | None = None
    full_list: bool = False
    weights: str | None = None
    """The name of the fitted ranker in the store."""


class ModelStatus(BaseModel):
    """The model of a project, or of a study's projects."""

    group: str
    title: str
    projects: list[int]
    model_version: str
    annotations: int
    labels: int
    earned_seeds: int
    pinned: bool
    frozen: bool
    full_list: bool
    trial: Trial | None
    versions: list[ModelVersion]
    pending: bool
    """Whether some annotations are stored and not yet counted here."""
    notes: list[str]
    """Sentences for the user: why the full list shows, why catching up failed, and so on."""
