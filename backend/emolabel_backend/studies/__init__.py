"""Studies on a running Label Studio.

- `creating` makes a plan's projects, and changes them for a drop-out or a dispute.
- `pulling` brings the annotations back as the long table.
- `preannotating` stores predictions in a project that is no study's.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def study_annotations(path: str | Path) -> pd.DataFrame:
    """A study's long table as it stands in Label Studio now, with its seeds and gold labels.

    `attrs["scheme"]` is the study's scheme, and `attrs["notes"]` holds what `pull` would warn of.
    """
    from emolabel_backend.studies.pulling import pull_study

    pulled = pull_study(Path(path))
    table = pulled.votes()
    table.attrs.update(scheme=pulled.scheme, notes=pulled.notes)
    return table
