"""Where a study's labels fall short of its texts."""

from collections import Counter
from collections.abc import Collection

import pandas as pd

from emolabel_models.phrases import counted, listed
from emolabel_models.setups import ADJUDICATION
from emolabel_models.studies.item_files import KEY
from emolabel_models.studies.long_table import Pulled
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Plan, Work

_IDS_SHOWN = 5


def gap_notes(pulled: Pulled, plan: Plan, material: Material) -> list[str]:
    """What someone who lays a data set beside their own file would find missing or added."""
    rows, ids = pulled.rows, material.items["item"]
    labelled = set(pulled.votes(by_key=True)["item"].unique())
    notes = []
    accounted = labelled | plan.items("training")
    if bare := [key for key in material.texts if key not in accounted]:
        named = listed(ids[bare], _IDS_SHOWN)
        notes.append(f"No label yet, being skipped or not reached: {counted(len(bare), 'text')} ({named}).")
    if material.repeats:
        repeats = listed(material.repeats, _IDS_SHOWN)
        notes.append(f"No row of their own, as they repeat an earlier text: {repeats}.")
    if len(changed := rows["item"][~rows[KEY].isin(ids.index)].unique()):
        notes.append(f"Labelled in a wording that the study's files no longer have: {listed(changed, _IDS_SHOWN)}.")
    if seeds := len(labelled & (material.seeds.keys() - material.texts.keys())):
        notes.append(f"After your own texts come {counted(seeds, 'seed')}.")
    return notes


def short_of_labels(votes: pd.DataFrame, plan: Plan, work: Work, flagged: Collection[str]) -> list[str]:
    """The texts that will end with fewer labels than planned. `votes` names items by key.

    A skip gives none, nor does a second answer from one account, nor the work of someone who is flagged.
    """
    counted_votes = votes[(votes["setup"] != ADJUDICATION) & ~votes["annotator"].isin(flagged)]
    labels = Counter(counted_votes.drop_duplicates(["item", "annotator"])["item"].tolist())
    labels.update(key for batch in plan.stage("work") for key in work.waiting(batch))
    settled = set(votes["item"][(votes["seed"] != "") | (votes["setup"] == ADJUDICATION)].tolist())
    return sorted(key for key in plan.items("work") - settled if labels[key] < plan.labels_per_text)
