"""Whole adaptive studies in memory, with scripted people."""

from random import Random

import pandas as pd
import pytest

from emolabel_models.confidence.ranks import rank_annotators
from emolabel_models.studies.dealer import Dealer, Stock
from emolabel_models.studies.long_table import Pulled, with_labels, with_sample
from emolabel_models.studies.material import BATCH, KEY, read_material
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.progress import measure_progress
from emolabel_models.studies.scout import Scout

ADAPTIVE = {"design": "adaptive", "backend": "http://127.0.0.1:9090"}


def run_study(study, answer, at_once=36):
    """Everyone answers all that they hold, until nothing more is dealt. Returns the votes and the progress."""
    material = read_material(study)
    plan, _ = plan_study(study, material)
    stock, texts, answers = Stock.of(study, material, plan), material.items["text"].to_dict(), {}
    scout, random = Scout(study, material, stock, study.ranker_spec("default")), Random(0)
    while True:
        for hand in plan.stage("work"):
            for key in hand.items:
                if (hand.name, hand.annotator, key) not in answers:
                    answers[hand.name, hand.annotator, key] = answer(hand.annotator, texts[key])
        rows = pd.DataFrame(
            [(*where, label) for where, label in answers.items()], columns=[BATCH, "annotator", KEY, "label"]
        )
        rows = rows.assign(item=rows[KEY], was_cancelled=False, setup="no-pre", lead_time=5.0, flag="")
        pulled = Pulled(with_sample(with_labels(rows, material.seeds, {}, {}), plan), study.asked, [])
        wanted, outlook = scout.look(pulled, plan)
        dealer = Dealer(stock, plan.stage("work"), wanted, random)
        if not [key for hand in plan.stage("work") for key in dealer.deal(hand, at_once)]:
            ranks = rank_annotators(pulled.votes(), scheme=pulled.scheme)
            return pulled.votes().assign(text=rows[KEY].map(texts)), measure_progress(pulled, plan, ranks, outlook)


def test_answers_go_where_people_differ_and_agreement_is_that_of_the_sample(write_study):
    random, labels = Random(0), ["anger", "fear", "joy", "sadness"]

    def answer(person, text):
        number = int(text.split()[-1])
        return random.choice(labels) if number % 5 == 0 else labels[number % 4]

    study = write_study(texts=300, people=5, scheme=labels, gold_column="none", budget=2000, sample=0.3, **ADAPTIVE)
    votes, progress = run_study(study, answer)
    counts = votes["text"].value_counts()
    is_hard = counts.index.str.endswith(("0", "5"))
    assert len(counts) == 300
    assert counts[is_hard].mean() > counts[~is_hard].mean() + 0.7
    assert progress.agreement.value == pytest.approx(0.8, abs=0.12)
    assert progress.agreement.n == (votes["item"][votes["sampled"]].value_counts() > 1).sum()
    spending = progress.spending
    assert (spending.state, spending.settled, spending.spent, progress.left) == ("settled", 300, len(votes), 0)
    assert spending.spent < 1000
    assert 0.8 < spending.accuracy < 1


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("several", ["fear|joy", "joy", "neutral"]),
        ("intensities", ["fear=2|joy=1", "joy=3", "anger=1"]),
        ("ratings", ["valence=7|arousal=3", "valence=2|arousal=8"]),
    ],
)
def test_every_kind_of_answer_spends_its_budget(write_study, kind, answers):
    random = Random(0)
    study = write_study(texts=120, answer=kind, gold_column="none", budget=170, **ADAPTIVE)
    votes, progress = run_study(study, lambda person, text: random.choice(answers))
    assert (len(votes), progress.spending.state) == (170, "spent")
    assert progress.spending.accuracy is None
    assert "not known until" in progress.spending.sentences()[2]
