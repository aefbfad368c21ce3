"""Training rounds: a few sentences of each label, the same for everyone, before the work begins."""

from collections import Counter

from emolabel_config.errors import EmoLabelError
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.guests import GUESTS
from emolabel_models.studies.keys import shuffled
from emolabel_models.studies.known_answers import main_label
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Batch, Plan
from emolabel_models.studies.study_file import StudyFile

SENTENCES_A_LABEL = 3


def deal_training(plan: Plan, study: StudyFile, material: Material) -> list[str]:
    """Add the rounds that are missing, and give every round to everyone. Returns notes."""
    rounds: dict[int, set[str]] = {}
    for batch in plan.stage("training"):
        rounds.setdefault(batch.number, set()).update(batch.items)
    notes = []
    for number in range(1, study.training_rounds + 1):
        if number not in rounds:
            used = plan.items("work").union(*rounds.values())
            rounds[number] = _choose(material, used, study)
            if not rounds[number]:
                raise EmoLabelError(
                    f"training_rounds: no labelled sentences are left for round {number}. "
                    "Name a file of them, with columns text and label, in training_texts."
                )
            found = Counter(main_label(material.practice[key], study.asked) for key in rounds[number])
            labels = study.asked.scheme.names if study.answer != "ratings" else ()
            if scarce := [label for label in labels if found[label] < SENTENCES_A_LABEL]:
                notes.append(f"Training round {number} has fewer than three sentences of {', '.join(scarce)}.")
    present = {batch.name for batch in plan.batches}
    for person in (*study.annotators, *[GUESTS] * bool(study.places)):
        on_page = person == GUESTS or study.has_private_links
        for number, keys in rounds.items():
            batch = Batch(annotator=person, stage="training", number=number, setup=NO_SHORTLIST, on_page=on_page)
            if batch.name not in present and person not in plan.departed:
                batch.add(shuffled(keys & material.practice.keys(), plan.name, batch.name))
                plan.batches.append(batch)
    return notes


def _choose(material: Material, used: set[str], study: StudyFile) -> set[str]:
    found: Counter[str] = Counter()
    chosen = set()
    # A seed that was discussed in training would be known.
    for key in shuffled(material.practice.keys() - used - material.seeds.keys(), study.name, "training"):
        label = main_label(material.practice[key], study.asked)
        if found[label] < SENTENCES_A_LABEL:
            found[label] += 1
            chosen.add(key)
    return chosen
