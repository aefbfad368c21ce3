"""From a study file to a plan, and from one plan to the next without spoiling collected work."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import counted
from emolabel_models.studies.dealer import Dealer, Stock, draw_sample
from emolabel_models.studies.guests import GUESTS
from emolabel_models.studies.latin_square import deal_latin_square
from emolabel_models.studies.material import Material
from emolabel_models.studies.overlap import deal_overlap
from emolabel_models.studies.plan import Batch, Plan, Terms, Work
from emolabel_models.studies.qualifying import stint_note
from emolabel_models.studies.queues import Queues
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
    _check_way_of_dealing(plan, study)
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
    elif study.is_on_demand:
        notes += _open_hands(plan, study, material, work, one_more)
    else:
        notes += deal_overlap(plan, study, material, work, one_more)
    return plan, notes


def _open_hands(plan: Plan, study: StudyFile, material: Material, work: Work, one_more: Collection[str]) -> list[str]:
    """Plan a study that is dealt on demand. What this deals only shows what to expect: the stored hands decide."""
    setup, notes = study.chosen_setups[0], []
    plan.on_demand, plan.texts, plan.budget = True, len(material.texts), study.budget
    plan.extra_seeds = material.seeds.keys() - material.texts.keys()
    held = plan.labels_held()
    plan.raised |= {key: held[key] + 1 for key in one_more if key not in plan.votes}
    if study.guests and not any(plan.stage("guests")):
        plan.batches.append(Batch(annotator=GUESTS, stage="guests", setup=setup))
    stock = Stock.of(study, material, plan)
    if study.budget:
        plan.sample = draw_sample(stock.texts, study.sample, study.budget, at_least=sum(plan.sample.values()))
        # Were the old texts to stay in the sample beside new ones, it would favour them.
        if lost := plan.items("work") & (stock.sampled.keys() - plan.sample.keys()) & material.texts.keys():
            notes.append(
                f"The random sample is drawn from all the texts, so new ones take the place of {len(lost):,} in it, "
                "whose answers are no longer marked as sampled. If the budget is nearly spent, raise it."
            )
    dealer = Dealer(replace(stock, sampled=plan.sample), plan.stage("work"), random=Random(plan.name))
    hands = [dealer.hand(person, setup, on_page=study.has_private_links) for person in study.annotators]
    plan.take_hands(dealer.hands)
    Queues(dealer, [hand for hand in hands if not hand.on_page], work, {}, now=0).top_up()
    if study.places:
        notes.append(stint_note(plan, material, stock.stint))
    if study.design == "adaptive" and len(study.annotators) + study.places < 2:
        notes.append("With one annotator no text can get a second answer, so agreement and accuracy stay unknown.")
    return notes


def _check_way_of_dealing(plan: Plan, study: StudyFile) -> None:
    """Dealt work cannot move between Label Studio's projects and the backend's page."""
    if not plan.batches:
        return
    had_guests = any(plan.stage("guests"))
    if (had_guests and not study.guests) or (study.guests and not plan.on_demand):
        raise EmoLabelError(f"guests: it was {'set' if had_guests else 'not set'} when the study began. {_START_AGAIN}")
    if any(
        hand.on_page != study.has_private_links for hand in plan.stage("work") if hand.annotator in study.annotators
    ):
        raise EmoLabelError(f"guests: private_links cannot change once the study has begun. {_START_AGAIN}")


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
        return {"seeds": EXPERTS, "adaptive": 1}.get(study.design, 0)
    wanted, people = study.labels_per_text, len(study.annotators) + study.places
    if wanted is None:
        return max(plan.labels_per_text, min(DEFAULT_LABELS_PER_TEXT, people))
    if wanted < plan.labels_per_text:
        raise EmoLabelError(
            f"labels_per_text: each text is already dealt to {plan.labels_per_text} people. " + _START_AGAIN
        )
    if wanted > max(people, plan.labels_per_text):
        raise EmoLabelError(
            f"labels_per_text: {wanted} labels need {wanted} people, and "
            + (f"the study has room for {people}" if study.places else f"annotators lists {people}")
            + ". Lower it or add annotators."
        )
    return wanted


def _let_leave(plan: Plan, study: StudyFile, work: Work, leaving: Collection[str]) -> None:
    if strangers := [person for person in leaving if person not in plan.annotators]:
        raise EmoLabelError(f"{strangers[0]} is not in this study, which has {', '.join(plan.annotators)}.")
    plan.departed.update(leaving)
    if missing := [person for person in plan.with_projects if person not in {*study.annotators, *plan.departed}]:
        raise EmoLabelError(
            f"annotators: {missing[0]} has tasks in this study and is no longer listed. "
            f"Put them back, or hand their work on with emolabel redeal --from {missing[0]}."
        )
    if plan.departed.issuperset(study.annotators) and not study.places:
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
