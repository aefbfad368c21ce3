import numpy as np
import pandas as pd
import pytest

from emolabel_models import krippendorff_alpha, measure_agreement, read_annotations, read_votes


def votes_with(answers):
    """Forty sampled items on which three people mostly agree, and forty chosen ones on which they guess."""
    random = np.random.default_rng(0)
    item = np.repeat(np.arange(80), 3)
    level = np.where((item < 40) & (random.random(240) < 0.9), item % 3, random.integers(3, size=240))
    table = pd.DataFrame({"item": item, "annotator": ["Ana", "Bo", "Cy"] * 80, **answers(level), "sampled": item < 40})
    table.loc[len(table)] = table.iloc[0].to_dict() | {"annotator": "Di", "sampled": False}
    return table


@pytest.mark.parametrize(
    "answers",
    [
        lambda level: {"label": np.array(["joy", "fear", "anger"])[level]},
        lambda level: {"label": np.array(["joy", "fear", "anger|fear"])[level]},
        lambda level: {"anger": level, "fear": 2 - level},
        lambda level: {"valence": level + 3, "arousal": 7 - level},
    ],
)
def test_agreement_rests_on_the_sampled_votes_and_says_so(answers, tmp_path):
    table = votes_with(answers)
    table.to_csv(tmp_path / "votes.csv", index=False)
    found, alone = measure_agreement(tmp_path / "votes.csv"), measure_agreement(table[table["sampled"]])
    assert found.headline == alone.headline
    assert found.by_emotion.equals(alone.by_emotion) and found.pairs.equals(alone.pairs)
    assert found.headline[1].value > measure_agreement(table.drop(columns="sampled")).headline[1].value + 0.2
    assert "The other 121 are left out" in repr(found) and "sampled" not in repr(alone)


def test_the_marks_are_kept_and_a_column_that_only_has_their_name_is_the_users():
    table = votes_with(lambda level: {"label": level})
    spelt = table.assign(sampled=table["sampled"].map({True: "Yes", False: ""}))
    assert read_annotations(spelt)["sampled"].tolist() == table["sampled"].tolist()
    assert krippendorff_alpha(spelt) == krippendorff_alpha(table[table["sampled"]])
    dated = read_votes(table.assign(sampled="in May"))
    assert not dated.sampled.any() and dated.own_columns == ["data_sampled"]


@pytest.mark.parametrize("marks", [("WAHR", "FALSCH"), ("VRAI", "FAUX"), ("Sí", "No"), ("Y", "N"), ("t", "f")])
def test_the_marks_survive_a_database_and_a_spreadsheet_in_another_language(marks):
    table = votes_with(lambda level: {"label": level})
    spelt = table.assign(sampled=np.where(table["sampled"], *marks))
    assert read_votes(spelt).sampled.tolist() == table["sampled"].tolist()
