"""From a study file to a plan, and from one plan to the next without spoiling collected work."""

from collections.abc import Collection
from dataclasses import replace

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import counted
from emolabel_models.studies.latin_square import deal_latin_square
from emolabel_models.studies.material import Material
from emolabel_models.studies.overlap import deal_overlap
from emolabel_models.studies.plan import Plan, Terms, Work
from emolabel_models.studies.study_file import DEFAULT_LABELS_PER_TEXT, EXPERTS, StudyFile
from emolabel_models.studies.training import deal_training

_START_AGAIN = "Put it back, or give the study a new name to start another."


def plan_study(
    study: StudyFile,
    material: Material,
    earlier: Plan | None = None,
    work: Work | None = None,
    *,
    leaving: Collection[str] = (),
    one_more: Collection[str] = (),
) -> tuple[Plan, list[str]]:
    """The plan that carries out the study file, and notes on it for the manager.

    What `earlier` dealt stays dealt, except for unfinished items that leave with their annotator,
    go to a newcomer or are no longer in the files. `one_more` are items that get one more label.
    """
    work = work or Work()
    plan = earlier.model_copy(deep=True) if earlier else Plan(name=study.name, terms=_terms(study))
    check_terms(plan, study)
    plan.labels_per_text = _labels_per_text(plan, study)
    _let_leave(plan, study, work, leaving)
    notes = _withdraw_removed(plan, study, material, work)
    note_ids(plan, material)
    notes += deal_training(plan, study, material)
    if practised := plan.items("training") & material.texts.keys():
        left = {key: text for key, text in material.texts.items() if key not in practised}
        material = replace(material, texts=left)
        notes.append(f"{len(practised)} of the texts are used for training, and so not in the study itself.")
    if not material.texts:
        raise EmoLabelError("training_rounds: they would use up all the texts. Name others in training_texts.")
    if study.design == "latin-square":
        notes += deal_latin_square(plan, study, material)
    else:
        notes += deal_overlap(plan, study, material, work, one_more)
    return plan, notes


def note_ids(plan: Plan, material: Material) -> None:
    """Record the ids that the files now give. Items that they no longer have keep theirs."""
    ids = plan.ids | dict(zip(material.items.index.tolist(), material.items["item"].tolist(), strict=True))
    plan.ids = {key: own for key, own in ids.items() if own != key}


def check_terms(plan: Plan, study: StudyFile) -> None:
    """Refuse a study file under which old and new answers would mean different things."""
    now = _terms(study)
    for key, before in plan.terms:
        if getattr(now, key) != before:
            was = {True: "set", False: "not set"}.get(before) or (
                before if isinstance(before, str) else f"[{', '.join(before)}]"
            )
            raise EmoLabelError(
                f"{key}: it was {was} when the projects were made, and a change would spoil their work. " + _START_AGAIN
            )


def _terms(study: StudyFile) -> Terms:
    return Terms(
        answer=study.answer,
        scales=tuple(f"{scale.name}:{scale.lowest}-{scale.highest}" for scale in study.asked.scales),
        levels=tuple(str(level.value) for level in study.asked.levels),
        scheme=study.asked.scheme.names,
        design=study.design,
        setups=study.chosen_setups,
        context_column=study.has_context,
    )


def _labels_per_text(plan: Plan, study: StudyFile) -> int:
    if study.design != "overlap":
        return EXPERTS if study.design == "seeds" else 0
    wanted, people = study.labels_per_text, len(study.annotators)
    if wanted is None:
        return max(plan.labels_per_text, min(DEFAULT_LABELS_PER_TEXT, people))
    if wanted < plan.labels_per_text:
        raise EmoLabelError(
            f"labels_per_text: each text is already dealt to {plan.labels_per_text} people. " + _START_AGAIN
        )
    if wanted > max(people, plan.labels_per_text):
        raise EmoLabelError(
            f"labels_per_text: {wanted} labels need {wanted} people, and annotators lists {people}. "
            "Lower it or add annotators."
        )
    return wanted


def _let_leave(plan: Plan, study: StudyFile, work: Work, leaving: Collection[str]) -> None:
    if strangers := [person for person in leaving if person not in plan.annotators]:
        raise EmoLabelError(f"{strangers[0]} is not in this study, which has {', '.join(plan.annotators)}.")
    plan.departed.update(leaving)
    if missing := [person for person in plan.annotators if person not in {*study.annotators, *plan.departed}]:
        raise EmoLabelError(
            f"annotators: {missing[0]} has tasks in this study and is no longer listed. "
            f"Put them back, or hand their work on with emolabel redeal --from {missing[0]}."
        )
    if plan.departed.issuperset(study.annotators):
        raise EmoLabelError("annotators: nobody would be left. Add someone to the study file first.")
    for batch in plan.batches:
        if batch.annotator in leaving:
            batch.withdraw(set(work.unlabelled(batch)))


def _withdraw_removed(plan: Plan, study: StudyFile, material: Material, work: Work) -> list[str]:
    rounds = max((batch.number for batch in plan.stage("training")), default=0)
    if study.training_rounds < rounds:
        raise EmoLabelError(f"training_rounds: {rounds} are already made. " + _START_AGAIN)
    removed = plan.items("work") - material.texts.keys() - material.seeds.keys()
    removed |= plan.items("training") - material.practice.keys()
    if spoilt := sorted(removed & set().union(*work.labelled.values())):
        own_id = f" (id {plan.ids[spoilt[0]]})" if spoilt[0] in plan.ids else ""
        raise EmoLabelError(
            f"texts: the files have changed or lost {counted(len(spoilt), 'text')} that people have labelled, such "
            f"as {work.texts[spoilt[0]][:200]!r}{own_id}. Put each back as it was; new rows can be added."
        )
    for batch in plan.batches:
        batch.withdraw(removed)
    plan.sets = {key: number for key, number in plan.sets.items() if key not in removed}
    return [f"{len(removed):,} texts are no longer in the files, and are withdrawn unlabelled."] if removed else []
