import pandas as pd
import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models import read_votes
from emolabel_models.votes.cells import named

TABLE = pd.DataFrame(
    {"item": [1, 2, 2], "annotator": ["Ana", "Ana", "Bo"], "label": ["joy", "fear", "joy"], "text": ["Yes", "No", "No"]}
)


def seeds_of(reference, table=TABLE):
    votes = read_votes(table, seeds=reference)
    return named(votes.seed, votes.answers.names).tolist()


@pytest.mark.parametrize(
    "reference",
    [
        {2: "JOY "},
        pd.Series({"2": "joy"}),
        pd.DataFrame({"ID": [2.0, 7], "Emotion": ["joy", "fear"]}),
        pd.DataFrame({"text": ["No"], "label": ["joy"]}),
        pd.DataFrame({"id": [1], "text": ["No"], "label": ["joy"]}),
        "Bo",
    ],
)
def test_seeds_by_id_by_text_or_by_annotator(reference):
    assert seeds_of(reference) == ["", "joy"]


def test_a_table_can_carry_its_own_seeds_as_labels_or_as_marks():
    assert seeds_of(None, TABLE.assign(seed=["", None, "anger"])) == ["", "anger"]
    assert seeds_of(None, TABLE.assign(seed=[False, True, True], gold="fear")) == ["", "fear"]
    assert seeds_of("expert", TABLE.assign(expert=["fear", "NA", "NA"])) == ["fear", ""]


@pytest.mark.parametrize("options", [{}, {"scheme": "ekman"}, {"collapse": "polarity"}])
@pytest.mark.parametrize("cells", [[42, 7, 7], [True, False, False], ["joy", "terrified", "terrified"]])
def test_a_column_that_is_only_named_seed_is_the_users_own(cells, options):
    votes = read_votes(TABLE.assign(seed=cells, gold="24 carat"), **options)
    assert (votes.seed.tolist(), votes.gold.tolist()) == ([-1, -1], [-1, -1])
    assert votes.own_columns == ["data_seed", "data_gold"]
    assert "The seed column does not hold" in str(votes.tally)


def test_a_random_seed_is_not_taken_for_a_numbered_label():
    assert seeds_of(None, TABLE.assign(label=[0, 1, 1], seed=1)) == ["", ""]
    assert seeds_of(None, TABLE.assign(label=[0, 1, 1], seed=[1, None, None])) == ["1", ""]


def test_a_column_counts_where_the_user_named_it_or_a_pull_wrote_it():
    table = TABLE.assign(seed=["hungry", "", ""])
    assert seeds_of("seed", table) == ["hungry", ""]
    assert seeds_of(None, table.assign(gold="", setup="default", flag="", task_id=1)) == ["hungry", ""]
    assert seeds_of("truth", TABLE.assign(truth="fear")) == ["fear", "fear"]


def test_a_seed_with_a_new_label_leaves_the_votes_as_they_were():
    assert read_votes(TABLE, seeds={1: "anger"}).to_frame()["label"].tolist() == ["joy", "fear", "joy"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("item,label\n1,joy\n1,fear\n", "Item 1 has two different labels"),
        ("item,label\n8,joy\n", "None of the items in seeds.csv has a vote"),
        ("item,notes\n1,joy\n", "no label column"),
        ("key,label\n1,joy\n", "no item column"),
    ],
)
def test_a_faulty_seeds_file_is_refused(tmp_path, content, cause):
    (tmp_path / "seeds.csv").write_text(content)
    with pytest.raises(EmoLabelError, match=cause):
        seeds_of(tmp_path / "seeds.csv")


def test_seeds_in_another_vocabulary_are_refused():
    table = pd.DataFrame({"item": range(20), "annotator": "Ana", "label": ["joy", "fear"] * 10})
    with pytest.raises(EmoLabelError, match="not those that the annotators chose"):
        seeds_of({0: "5", 1: "4"}, table)
