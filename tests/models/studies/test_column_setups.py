import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.material import read_material
from emolabel_models.studies.planning import plan_study
from emolabel_models.studies.shortlists import Shortlister

ROWS = [{"text": f"Sentence {n}", "gold": ["fear", "joy"][n % 2], "GPT label": "Angry"} for n in range(8)]


def first_labels(study):
    material = read_material(study)
    shortlists = Shortlister(study, material, plan_study(study, material)[0], {}).rank(list(material.texts))
    return {setup: [next(iter(found[key])) for key in material.texts] for setup, found in shortlists.items()}


def test_columns_are_setups_to_compare(write_study):
    study = write_study(texts=ROWS, people=2, design="latin-square", setups=["Column: GPT label", "column:gold"])
    assert first_labels(study) == {"column:GPT label": ["anger"] * 8, "column:gold": ["fear", "joy"] * 4}
    assert not read_material(study).gold


def test_the_training_file_calibrates_the_column(write_study):
    train = [{"text": f"Other {n}", "label": "disgust", "GPT label": "angry"} for n in range(20)]
    study = write_study(texts=ROWS, setups=["column:gpt_label"], train=train)
    assert first_labels(study) == {"column:gpt_label": ["disgust"] * 8}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"setups": ["column:llm"]}, "has no llm column"),
        ({"setups": ["column:gold"], "gold_column": "gold"}, "no gold"),
    ],
)
def test_a_column_that_cannot_rank_is_refused(write_study, settings, message):
    with pytest.raises(EmoLabelError, match=message):
        read_material(write_study(texts=ROWS, **settings))
