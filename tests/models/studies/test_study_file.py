import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.study_file import StudyFile, read_study, study_template

BASE = "name: pilot\ntexts: sentences.csv\nannotators: [a@example.com, b@example.com]\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "sentences.csv").write_text("text\nHello\n")

    def read_text(text, encoding="utf-8"):
        (tmp_path / "study.yaml").write_bytes(text.encode(encoding))
        return read_study(tmp_path / "study.yaml")

    return read_text


def test_three_keys_are_enough(read):
    study = read(BASE)
    assert (study.design, study.scheme.name, study.blind) == ("overlap", "ekman", 0.1)
    assert study.chosen_setups == ("default",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_and_save_it(read, encoding):
    typed = (
        "Name: Café 2024\r\nTEXTS: sentences.csv\r\nannotators:\r\n\t- Ann <A@Example.com>\r\n\t- b@example.com\r\n"
        "labels-per-text: 2\r\nblind: 25 %\r\nscheme: Plutchik Wheel\r\nseeds:\r\nsetups: Pre_WE\r\n"
    )
    study = read(typed, encoding)
    assert (study.name, study.annotators) == ("Café 2024", ("a@example.com", "b@example.com"))
    assert (study.labels_per_text, study.blind, study.seeds) == (2, 0.25, None)
    assert (study.scheme.name, study.setups) == ("plutchik-wheel", ("pre-we",))


@pytest.mark.parametrize(
    "typed",
    [
        "name: “pilot”\ntexts: “sentences.csv”\nannotators: [“a@example.com”, ‘b@example.com’]",
        "name: pilot\n texts: sentences.csv\nannotators:\n  a@example.com\n  Bo Berg <b@example.com>",
        'name: pilot\ntexts: ".\\sentences.csv"\nannotators:\n  -a@example.com\n  -b@example.com',
        "name: pilot\ntexts: sentences.csv\nannotators:\n  - a@example.com,\n  - b@example.com",
    ],
)
def test_slips_that_leave_no_doubt_give_the_same_study(read, typed):
    assert read(typed) == read(BASE)


def test_escapes_are_escapes_except_in_a_path(read, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "new.csv").touch()
    study = read(BASE + 'instructions: "One.\\nSee example.com"\nlexicon:\n  - "data\\new.csv"')
    assert (study.instructions, study.lexicon) == ("One.\nSee example.com", (tmp_path / "data" / "new.csv",))


def test_a_file_that_a_program_wrote_keeps_its_escapes(read, tmp_path):
    (tmp_path / "café.csv").touch()
    study = read(BASE + yaml.safe_dump({"seeds": "café.csv"}) + 'instructions: "\\ud83d\\ude22 \\ud83d"')
    assert (study.seeds.name, study.instructions) == ("café.csv", "😢 �")


def test_a_name_is_the_same_however_its_accents_are_stored(read):
    assert read(BASE.replace("pilot", "cafe\u0301")).name == "caf\u00e9"


def test_labels_that_yaml_would_take_for_other_things(read):
    assert read(BASE + "scheme: [yes, no, 1.0]").scheme.names == ("yes", "no", "1.0")
    assert read(BASE + "scheme:\n  calm: At ease\n  tense:\n").scheme.labels[0].description == "At ease"
    assert read(BASE + "scheme:\n  - calm: At ease\n  - tense\n").scheme.labels[0].description == "At ease"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("desing: overlap", "line 4: desing is no key of a study. Did you mean design?"),
        ("context: before", "Did you mean context_column?"),
        ("name: again", "name is also set on line 1"),
        ("design: square", "design: it should be 'overlap', 'adaptive', 'latin-square' or 'seeds'"),
        ("scheme: ekmann", "scheme: There is no scheme named 'ekmann'"),
        ("blind: 10", "blind: write a share"),
        ("labels_per_text: three", "labels_per_text: write a whole number"),
        ("labels_per_text: 0", "labels_per_text: it should be greater than or equal to 1"),
        ("seeds: gone.csv", "seeds: there is no file"),
        ("setups: [magic]", "setups: 'magic' is no setup"),
        ("setups: [default, no-pre]", "add `design: latin-square`"),
        ("design: latin-square\nsetups: [default]", "setups: a latin-square compares two or more"),
        ("design: latin-square\nblind: 0.2", "blind: only the overlap design"),
        ("design: seeds\nsetups: [default]", "setups: experts"),
        ("backend: http://localhost:9090\nencoder: other", "encoder: with a backend"),
        ("adjudicator: boss", "adjudicator: 'boss' is no e-mail address"),
        ("backend: localhost:9090", "backend: give the address"),
        ("setups: [default", "line 4: this is not valid YAML"),
        ("scheme: ekman\n  Happy: pleased", "line 5: this is not valid YAML (Happy: pleased). An indented line"),
        ("scheme:\n  Sad: down: very", "line 5: this is not valid YAML (Sad: down: very). Check its"),
        ("setups: &a [*a]", "not valid YAML"),
        ("seeds: ~nobody-at-all/seeds.csv", "seeds: there is no file"),
        ('instructions: "\\UFFFFFFFF"', "not valid YAML"),
        pytest.param("labels_per_text: " + "9" * 30, "labels_per_text: it should be less", id="huge"),
        pytest.param("seeds_per_person: " + "9" * 5000, "seeds_per_person: write a smaller", id="huger"),
        pytest.param("backend: http://" + "a" * 100_000 + " b", "backend: give the address", id="long address"),
        pytest.param("instructions: " + "a" * 200_000, "longer than a study file can be", id="long"),
        pytest.param(
            "scheme: [&n0 [a, b]" + "".join(f", &n{n + 1} [*n{n}, *n{n}, *n{n}]" for n in range(40)) + "]",
            "can have 10 aliases",
            id="aliases",
        ),
    ],
)
def test_a_mistake_names_its_key_and_the_fix(read, lines, said):
    with pytest.raises(EmoLabelError, match=re.escape(said)):
        read(BASE + lines)


def test_missing_and_repeated_people(read):
    with pytest.raises(EmoLabelError, match="annotators: nobody is listed"):
        read("name: pilot\ntexts: sentences.csv")
    with pytest.raises(EmoLabelError, match=r"a@x\.org is listed twice"):
        read("name: pilot\ntexts: sentences.csv\nannotators: a@x.org, A@x.org")


@given(st.sampled_from(sorted(StudyFile.model_fields)), st.text(max_size=12))
def test_no_value_ends_in_a_traceback(read, key, value):
    kept = [line for line in BASE.splitlines() if not line.startswith(key)]
    try:
        assert read("\n".join([*kept, f"{key}: {value}"])).texts.exists()
    except EmoLabelError as error:
        assert "study.yaml" in str(error)


def test_the_template_is_a_study_and_explains_every_key(read):
    template = study_template("pilot", "sentences.csv")
    assert read(template).name == "pilot"
    assert set(re.findall(r"^(?:# )?(\w+):", template, re.MULTILINE)) == set(StudyFile.model_fields) - {"folder"}
