"""What the result of every analysis has."""

from abc import abstractmethod
from dataclasses import dataclass

from emolabel_models.display import Shown
from emolabel_models.votes.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class Result(Shown):
    tally: Tally

    @abstractmethod
    def findings(self) -> list[str]:
        """What it comes to, in sentences."""

    def sentences(self) -> list[str]:
        return [*self.findings(), str(self.tally)]
