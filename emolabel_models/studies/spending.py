"""What an adaptive study has spent, and what it has got for it."""

from dataclasses import dataclass
from typing import Literal, Self

import pandas as pd
from pydantic import BaseModel

from emolabel_models.studies.plan import Plan, Work

type State = Literal["running", "spent", "settled", "exhausted", "closed"]

_ENDINGS = {
    "running": "",
    "closed": "The study is closed.",
    "spent": "The budget is spent. To go on, raise it.",
    "settled": "Every text is settled, so the rest of the budget is not needed.",
    "exhausted": "Everyone has seen or skipped the texts that are not settled. Adjudicate them, or add an annotator.",
}


class Outlook(BaseModel):
    """How the votes stood when the backend last weighed them."""

    settled: int = 0
    accuracy: float | None = None
    """None until the random sample is large enough to calibrate it."""
    has_work: bool = True
    """Whether any text needs an answer that someone can still give."""


@dataclass(frozen=True)
class Spending:
    """Answers count towards the budget, seeds among them. Skips, training and adjudication do not.

    Attributes:
        budget: The most answers.
        spent: Those given so far.
        sampled: Those of them that are in the random sample.
        texts: How many the study has.
        labelled: Those with an answer.
        settled: Those that need no further answer.
        accuracy: The estimated share of the labelled texts whose consensus many more people would confirm.
        state: Whether it is `running`, or why it has stopped.
    """

    budget: int
    spent: int
    sampled: int
    texts: int
    labelled: int
    settled: int
    accuracy: float | None
    state: State

    @classmethod
    def of(cls, votes: pd.DataFrame, plan: Plan, work: Work, outlook: Outlook, is_closed: bool) -> Self:
        """`votes` names items by key."""
        hands, budget = list(plan.stage("work")), plan.budget or 0
        spent = sum(len(work.labelled.get(hand.name, ())) for hand in hands)
        state: State = "running"
        if is_closed:
            state = "closed"
        elif spent >= budget:
            state = "spent"
        elif not (outlook.has_work or any(map(work.waiting, hands))):
            state = "settled" if outlook.settled >= plan.texts else "exhausted"
        labelled = len(set(votes["item"].unique()) - plan.extra_seeds)
        sampled = int(votes["sampled"].sum())
        return cls(budget, spent, sampled, plan.texts, labelled, outlook.settled, outlook.accuracy, state)

    def sentences(self) -> list[str]:
        accuracy = "not known until more of the random sample is labelled"
        return [
            f"Spent: {self.spent:,} of {self.budget:,} answers, {self.sampled:,} of them on the random sample.",
            f"Of {self.texts:,} texts, {self.labelled:,} are labelled and {self.settled:,} settled.",
            f"Estimated accuracy of their labels: {accuracy if self.accuracy is None else f'{self.accuracy:.0%}'}.",
            *filter(None, [_ENDINGS[self.state]]),
        ]
