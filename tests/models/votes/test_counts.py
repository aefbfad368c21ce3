import numpy as np
import pandas as pd
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models import read_votes

NAMES = ["saudade", "schadenfreude", "hygge", "ennui", "toska"]


def counts(votes, width=5):
    random = np.random.default_rng(0)
    rows = [random.multinomial(size, random.dirichlet([0.3] * width)) for size in votes]
    return pd.DataFrame(rows, columns=NAMES[:width])


@pytest.mark.parametrize(
    "table",
    [
        counts([5] * 6),
        counts([3] * 40, width=2),
        counts([5] * 40).replace(0, ""),
        counts([3] * 40).div(3).round(2),
        counts([3, 4, 5, 6, 7] * 20),
        counts([1, 2, 3, 5, 30] * 60, width=3),
        counts([5] * 40).rename(columns={"hygge": "joy"}),
    ],
)
def test_counts_of_votes_under_unknown_names_are_not_taken_for_annotators(table):
    with pytest.raises(EmoLabelError, match="counts of votes"):
        read_votes(table.rename_axis("item"))
    assert len(read_votes(table.rename_axis("item"), annotator=list(table)).annotators) == table.shape[1]


@pytest.mark.parametrize("skill", [0, 0.4, 0.9])
@pytest.mark.parametrize("gaps", [0, 0.5])
def test_people_who_answer_in_numbers_are_still_people(skill, gaps):
    random = np.random.default_rng(0)
    for size, people, steps in [(12, 2, 3), (12, 4, 5), (60, 2, 4), (60, 5, 3), (400, 3, 3)]:
        shape = (size, people)
        truth = random.integers(steps, size=(size, 1))
        answers = np.where(random.random(shape) < skill, truth, random.integers(steps, size=shape))
        table = pd.DataFrame(answers, columns=NAMES[:people]).mask(random.random(shape) < gaps)
        assert len(read_votes(table.rename_axis("item"))) == table.count().sum()
