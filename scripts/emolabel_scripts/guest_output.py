"""What `status` prints and writes about guests."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from emolabel_scripts.output import note, say

if TYPE_CHECKING:
    from emolabel_backend.studies.payments import Payment
    from emolabel_backend.studies.pull import Status


def print_guests(guests: list[Payment]) -> None:
    if guests:
        states = ", ".join(f"{count:,} {state}" for state, count in Counter(each.state for each in guests).items())
        say(f"Guests: {states}. -o FILE writes what you need to pay them.")


def write_payments(status: Status, path: Path) -> None:
    """A study without guests gets its annotators' figures."""
    from emolabel_backend.studies.payments import approval_list, people_table
    from emolabel_models.files import check_output, replacing
    from emolabel_models.tables import write_table

    if path.suffix.lower() == ".txt":
        check_output(path)
        with replacing(path) as draft:
            draft.write_text(approval_list(status.guests))
    else:
        write_table(people_table(status.guests or status.progress.annotators), path)
    note(f"Wrote {path}.")
