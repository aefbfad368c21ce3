"""The cross-validated design: everyone labels every set once, and every set meets every setup."""

from collections import Counter
from collections.abc import Mapping, Sequence

from emolabel_models.studies.keys import shuffled
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Batch, Plan, late_seeds
from emolabel_models.studies.study_file import StudyFile


def setup_order(row: int, setups: Sequence[str]) -> list[str]:
    """The setups that one row meets, set by set.

    The rows form a Williams square, in which each setup follows each other equally often. An odd
    number of setups takes two squares for that, the second in reverse.

    >>> [setup_order(row, ["pre-ml", "pre-we", "no-pre"]) for row in range(3)]
    [['pre-ml', 'pre-we', 'no-pre'], ['no-pre', 'pre-ml', 'pre-we'], ['pre-we', 'no-pre', 'pre-ml']]
    """
    size = len(setups)
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    order = [setups[(step - row) % size] for step in zigzag]
    return order[::-1] if size % 2 and row // size % 2 else order


def split_into_sets(
    keys: Sequence[str], strata: Mapping[str, str], sets: Mapping[str, int], count: int
) -> dict[str, int]:
    """A set, from 1 to `count`, for each key, so that sets and strata stay as even as they can."""
    sizes = Counter(sets.values())
    mix = Counter((strata.get(key, ""), number) for key, number in sets.items())
    chosen = {}
    for key in sorted(keys, key=lambda key: strata.get(key, "")):
        stratum = strata.get(key, "")
        _, _, number = min((sizes[number], mix[stratum, number], number) for number in range(1, count + 1))
        chosen[key] = number
        sizes[number] += 1
        mix[stratum, number] += 1
    return chosen


def deal_latin_square(plan: Plan, study: StudyFile, material: Material) -> list[str]:
    """Put new texts into sets and new people into rows. Returns notes on the balance."""
    setups = study.chosen_setups
    seeds = [key for key in material.seeds if key not in plan.sets and key not in material.texts]
    new = [key for key in material.texts if key not in plan.sets]
    seeds = shuffled(seeds, plan.name, "seeds")
    if study.seeds_per_person:
        seeds = seeds[: max(0, study.seeds_per_person - len(plan.sets.keys() & material.seeds.keys()))]
    admitted, notes = late_seeds(seeds, len(new)) if plan.sets else (seeds, [])
    strata = {**material.gold, **{key: f"{label} seed" for key, label in material.seeds.items()}}
    plan.sets |= split_into_sets(shuffled(new + admitted, plan.name, "sets"), strata, plan.sets, len(setups))

    people = [person for person in study.annotators if person not in plan.departed]
    for person in people:
        if person not in plan.rows:
            plan.rows[person] = _emptiest_row([plan.rows[other] for other in people if other in plan.rows])
            plan.batches += [
                Batch(annotator=person, stage="work", number=number, setup=setup)
                for number, setup in enumerate(setup_order(plan.rows[person], setups), start=1)
            ]
    for batch in plan.stage("work"):
        if batch.annotator in people:
            due = {key for key, number in plan.sets.items() if number == batch.number}
            batch.add(shuffled(due.difference(batch.items), plan.name, batch.name))
    return notes + _imbalances([plan.rows[person] for person in people], plan.sets, len(setups))


def _emptiest_row(taken: list[int]) -> int:
    """A newcomer takes over the row of someone who left, before starting another."""
    return min(set(range(len(taken) + 1)).difference(taken))


def _imbalances(rows: list[int], sets: Mapping[str, int], size: int) -> list[str]:
    notes = []
    if missing := -len(rows) % size:
        effect = (
            "some sets are never labelled under some setups"
            if len(rows) < size
            else "some setups get more annotators than others on each set and at each point in the order"
        )
        notes.append(
            f"The balance cannot be exact: with {len(rows)} annotators and {size} setups, {effect}. "
            f"{len(rows) + missing} annotators would balance it."
        )
    sizes = Counter(sets.values())
    if len(counts := {sizes[number] for number in range(1, size + 1)}) > 1:
        notes.append(f"The {size} sets cannot be equal: they hold from {min(counts)} to {max(counts)} texts.")
    return notes
