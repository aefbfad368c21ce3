"""What `status` prints and writes about guests."""

from collections import Counter
from dataclasses import asdict, fields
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
    import pandas as pd

    from emolabel_backend.studies.payments import Payment, approval_list
    from emolabel_models.files import check_output, replacing
    from emolabel_models.tables import write_table

    if path.suffix.lower() == ".txt":
        check_output(path)
        with replacing(path) as draft:
            draft.write_text(approval_list(status.guests))
    else:
        people = status.guests or status.progress.annotators
        rows = [asdict(person) | {"flags": "; ".join(person.flags)} for person in people]
        write_table(pd.DataFrame(rows, columns=None if rows else [field.name for field in fields(Payment)]), path)
    note(f"Wrote {path}.")
