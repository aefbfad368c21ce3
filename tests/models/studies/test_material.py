import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.keys import fingerprint, item_key
from emolabel_models.studies.material import read_material


@pytest.fixture
def read(write_study):
    return lambda **settings: read_material(write_study(**settings))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "xlsx", "txt"])
def test_every_format_gives_the_same_ids(read, tmp_path, suffix):
    table, path = pd.DataFrame({"text": ["Well, no", "Ça va"]}), tmp_path / f"some.{suffix}"
    {
        "csv": lambda: table.to_csv(path, index=False),
        "tsv": lambda: table.to_csv(path, index=False, sep="\t"),
        "jsonl": lambda: table.to_json(path, orient="records", lines=True),
        "xlsx": lambda: table.to_excel(path, index=False),
        "txt": lambda: path.write_text("Well, no\n\nÇa va\n", encoding="utf-8"),
    }[suffix]()
    assert read(texts=path.name).items["item"].tolist() == [item_key("Well, no"), item_key("Ça va")]


def test_blanks_and_repeats_are_reported_by_row(read):
    rows = [{"id": n, "text": text} for n, text in enumerate(["Hi there", " ", "Hi  there ", "HI THERE"])]
    material = read(texts=rows)
    assert material.items["item"].tolist() == ["0", "3"]
    assert material.notes == [
        "Left out for having no text: row 3 of texts.csv.",
        "Left out for repeating an earlier text: row 4 of texts.csv.",
    ]


def test_the_users_columns_stay_and_give_way_to_ours(read):
    row = {"Sentence": "Hi", "Gold": "JOY", "batch": "7", "key": "k", "annotator": "vendor", "skipped": "no"}
    material = read(texts=[row])
    own = material.items.drop(columns=["item", "text", "context"]).iloc[0].to_dict()
    assert own == {"batch": "7", "key": "k", "data_annotator": "vendor", "data_skipped": "no"}
    assert material.gold == {item_key("Hi"): "joy"}


@pytest.mark.parametrize(("column", "cell"), [("label", "joy"), ("emotion", "joy"), ("gold", "24 carat")])
def test_a_column_is_gold_only_if_its_name_and_its_values_fit(read, column, cell):
    material = read(texts=[{"text": "Hi", column: cell}])
    assert material.gold == {}
    assert material.items.iloc[0].tolist()[-1] == cell
    assert "not taken as gold" in material.notes[0]


def test_any_column_can_be_named_as_gold(read):
    assert read(texts=[{"text": "Hi", "label": "joy"}], gold_column="label").gold == {item_key("Hi"): "joy"}


@given(st.text(" \t\n\xa0\u2000\u2028\x1fae\u0301é"), st.text(" a"))
def test_keys_are_those_that_studies_have_stored(text, context):
    parts = (" ".join(unicodedata.normalize("NFC", part).split()) for part in (text, context))
    assert item_key(text, context) == "t" + fingerprint(*parts)


def test_gold_that_contradicts_itself_is_not_trusted(read):
    assert read(texts=[{"text": "Hi", "gold": "joy"}, {"text": "Hi", "gold": "fear"}]).gold == {}


def test_one_text_in_two_contexts_is_two_items(read):
    rows = [{"text": "Fine.", "before": "You won!"}, {"text": "Fine.", "before": "You lost."}]
    assert len(read(texts=rows, context_column="before").texts) == 2
    assert len(read(texts=rows).texts) == 1


def test_seeds_by_id_by_words_or_of_their_own(read):
    texts = [{"id": "a", "text": "One"}, {"id": "b", "text": "Two"}]
    seeds = [
        {"item": "a", "text": "", "label": "joy"},
        {"item": "", "text": "Two", "label": "Fear"},
        {"item": "b", "text": "Three", "label": "anger"},
    ]
    material = read(texts=texts, seeds=seeds)
    by_id = {material.items["item"][key]: label for key, label in material.seeds.items()}
    assert by_id == {"a": "joy", "b": "fear", item_key("Three"): "anger"}


def test_a_seed_takes_the_context_of_its_text(read):
    texts = [{"text": "Fine.", "before": "You won!"}]
    material = read(texts=texts, context_column="before", seeds=[{"text": "Fine.", "label": "joy"}])
    assert material.seeds.keys() == material.texts.keys()


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"texts": [{"id": 1, "text": "a"}, {"id": 1, "text": "b"}]}, "The id '1' is on different texts"),
        ({"texts": [{"text": "a", "gold": "joy"}, {"text": "b", "gold": "jyo"}]}, '"jyo" in row 3'),
        ({"texts": [{"text": " ", "n": 1}]}, "has no texts"),
        ({"texts": [{"text": "a" * 100_001}]}, "Shorten row 2"),
        ({"context_column": "before"}, "has no before column"),
        ({"seeds": [{"item": "x", "label": "joy"}]}, "There is no text for row 2 of seeds.csv"),
        ({"seeds": [{"text": "x", "label": "bliss"}]}, 'seeds.csv has .* "bliss" in row 2'),
        (
            {"texts": [{"text": "a", "c": "b"}], "context_column": "c", "seeds": [{"text": "x", "label": "joy"}]},
            "seeds without one would stand out",
        ),
    ],
)
def test_a_fault_names_its_row(read, settings, said):
    with pytest.raises(EmoLabelError, match=said):
        read(**settings)
