"""What should be done next? The one or two steps that would help most."""

from collections.abc import Iterator
from itertools import chain, islice

from emolabel_models.agreement.estimate import FEWEST_ITEMS
from emolabel_models.confidence.spam import NEAR_CHANCE
from emolabel_models.effects.findings import SLIGHT_SWAY, sway_of
from emolabel_models.effects.summary import ALL_SETUPS
from emolabel_models.phrases import counted
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.headline import RELIABLE, TENTATIVE

_MOST_STEPS, _ITEMS_FOR_A_FIGURE, _ITEMS_ENOUGH = 2, 100, 400
_TELLING_SHARE = 0.05
"""Of the votes, or of the mix-ups: mending less would hardly show."""


def next_steps(analyses: Analyses) -> list[str]:
    """In the order of what most keeps the `analyses`' labels from being trusted."""
    if first := list(_too_little(analyses)):
        return [*first, *_people(analyses)][:_MOST_STEPS]
    # Someone who is merely behind, and did little of the work, matters less than a label that everyone finds hard.
    is_urgent = len(analyses.flagged) or analyses.behind["votes"].sum() >= _TELLING_SHARE * len(analyses.votes)
    first_kinds = (_people, _definitions) if is_urgent else (_definitions, _people)
    kinds = (*first_kinds, _suggestions, _more_answers, _disputes)
    steps = list(islice(chain.from_iterable(kind(analyses) for kind in kinds), _MOST_STEPS))
    return steps or ["Nothing needs mending. Make the data set with emolabel consensus, or with emolabel release."]


def _too_little(analyses: Analyses) -> Iterator[str]:
    alpha, drawn = analyses.alpha, ", drawn at random and with no suggestions,"
    if alpha.n < FEWEST_ITEMS:
        yield (
            f"Have about {_ITEMS_FOR_A_FIGURE} items{drawn} labelled by two or more people. So far {alpha.n or 'none'} "
            f"{'have' if alpha.n > 1 else 'has'} been."
        )
    elif alpha.value is None:
        yield "Check that the right column was read. If it was, add texts that call for other answers."
    elif alpha.low is not None and alpha.low <= 0 and analyses.sound_alpha < NEAR_CHANCE:
        yield "People agree little more than by chance. Check that ids match item for item, and then the instructions."


def _people(analyses: Analyses) -> Iterator[str]:
    if len(flagged := analyses.flagged):
        name, votes, reason = flagged[["annotator", "votes", "reason"]].iloc[0]
        whose = f"the {len(flagged):,} who are flagged. Start with {name}, whose {counted(votes, 'vote')} did most harm"
        behind = " Then look at those clearly below the usual score." * (len(analyses.behind) > 0)
        yield f"Look at the work of {whose if len(flagged) > 1 else name}: {reason}.{behind}"
    elif len(analyses.behind):
        name, score, usual = analyses.behind[["annotator", "score", "usual"]].iloc[0]
        yield f"Look at the work of {name}, who scores {score:.2f} against a usual {usual:.2f}."


def _definitions(analyses: Analyses) -> Iterator[str]:
    def such_as(*labels: str) -> str:
        examples = analyses.examples(*labels)
        return f" People split on {', and on '.join(examples)}." * bool(examples)

    alpha, alphas = analyses.sound_alpha, analyses.label_alphas
    alpha_of = dict(zip(alphas["emotion"], alphas["alpha"], strict=True))
    hardest, mix_up = analyses.hardest, analyses.mix_up
    if mix_up and mix_up.share >= _TELLING_SHARE and min(alpha_of.get(name, alpha) for name in mix_up[:2]) < RELIABLE:
        yield f"Define better what tells {mix_up.first} from {mix_up.second}.{such_as(*mix_up[:2])}"
    elif hardest and alpha_of[hardest] < RELIABLE:
        what = f"Give an example of each level of {hardest}" if analyses.votes.levels else f"Define {hardest} better"
        yield f"{what} in the guidelines.{such_as(hardest)}"
    elif alpha < TENTATIVE and mix_up and mix_up.share < _TELLING_SHARE:
        yield (
            f"Merge labels that are close, such as {mix_up.first} and {mix_up.second}. Many such pairs are mixed up, "
            "so defining one would not be enough."
        )
    elif alpha < TENTATIVE or (analyses.headline.tone == "unknown" and analyses.alpha.n >= _ITEMS_ENOUGH):
        yield ("With the team, go through the items on which people differ, and add what you settle to the guidelines.")


def _suggestions(analyses: Analyses) -> Iterator[str]:
    sways = analyses.effects.sways
    if strong := [row for row in sways if sway_of(row) == "up" and row["anchoring"] >= SLIGHT_SWAY]:
        worst = max(strong, key=lambda row: row["anchoring"])
        whose = f" under {worst['setup']}" * (len(sways) > 1 and worst["setup"] != ALL_SETUPS)
        yield (
            f"Label any test set without suggestions. Showing them{whose} moved labels "
            f"{100 * worst['anchoring']:.1f} points towards the model, which would flatter it in a test."
        )
    elif analyses.shown == 1:
        yield "Have a fifth of the items labelled without suggestions, to learn how much agreement is owed to them."


def _more_answers(analyses: Analyses) -> Iterator[str]:
    alpha, items = analyses.alpha, analyses.consensus.items
    tone = analyses.headline.tone
    if tone == "unknown" and alpha.n < _ITEMS_ENOUGH:
        yield f"Have {3 * alpha.n:,} more random items labelled by two or more people, to halve the interval."
    elif tone == "weak" and analyses.flagged.empty and (few := int((items["votes"] < 3).sum())) > len(items) / 2:
        yield f"Get three or more answers for the {few:,} items that have fewer, since one person's is not enough."


def _disputes(analyses: Analyses) -> Iterator[str]:
    if disputed := int(analyses.consensus.items["disputed"].sum()):
        yield f"Have an expert decide the {counted(disputed, 'item')} that emolabel consensus marks as disputed."
