import random

import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.rankers import make_ranker, save_ranker
from emolabel_models.studies.material import read_material
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.shortlists import Shortlister, check_setups


def rank(study, known=None):
    material = read_material(study)
    plan, _ = plan_study(study, material)
    return material, Shortlister(study, material, plan, known or {}).rank(list(material.texts))


def test_only_what_is_missing_is_ranked(write_study, seed_rows):
    settings = {"setups": ["frequencies"], "train": seed_rows(10)}
    _, first = rank(write_study(texts=5, **settings))
    _, more = rank(write_study(texts=8, **settings), first)
    assert len(more["frequencies"]) == 3
    assert [list(shortlist) for shortlist in first["frequencies"].values()] == [["anger", "disgust", "fear"]] * 5


def test_training_on_the_studys_own_texts_does_not_show_their_gold(write_study):
    chance = random.Random(0)
    rows = [{"text": f"word{n} word{n}", "label": chance.choice(["joy", "fear"])} for n in range(200)]
    material, shortlists = rank(write_study(texts=rows, train=rows, gold_column="label", setups=["naive-bayes"]))
    right = [next(iter(shortlists["naive-bayes"][key]), "") == label for key, label in material.gold.items()]
    assert len(right) == 200
    assert sum(right) < 130


def test_a_saved_model_is_a_setup(write_study, tmp_path):
    save_ranker(make_ranker("frequencies").fit(["Boo"], ["fear"]), tmp_path / "mine")
    _, shortlists = rank(write_study(setups=["mine"]))
    assert {next(iter(shortlist)) for shortlist in shortlists["mine"].values()} == {"fear"}


def test_a_ranker_that_learns_needs_train(write_study):
    with pytest.raises(EmoLabelError, match="train: the pre-ml setup learns"):
        check_setups(write_study(setups=["pre-ml"]))
