import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme, scheme_from_labels
from emolabel_models.lexicons.lexicon import join_lexicons, read_lexicon, words_by_label

EXPECTED = {"null": {"joy"}, "sterile": {"fear", "sadness"}}
EMOLEX = "null\tfear\t0\nnull\tjoy\t1\nrock\tjoy\t0\nsterile\tfear\t1\nsterile\tsadness\t1\n"
EMOSENTICNET = "Concepts,Anger,Disgust,Joy,Sad,Surprise,Fear\nnull,0,0,1,0,0,0\nsterile,0,0,0,1,0,1\n"
INTENSITIES = "sterile\tfear\t0.964\nnull\tjoy\t1.000\nsterile\tsadness\t0.016\nrock\tjoy\t0.000\n"
SCORE_FIRST = "sterile\t0.964\tfear\nnull\t1.000\tjoy\nsterile\t0.016\tsadness\nrock\t0.000\tjoy\n"
PLAIN = "null,joy\nsterile,fear\nsterile,sadness\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("emolex.txt", "\n" + EMOLEX),
        ("with-prose.txt", "The lexicon, version 0.92\n\nTerms of use: see below, please.\n" * 20 + EMOLEX),
        ("senses.txt", EMOLEX.replace("sterile", "sterile--barren, clean").replace("\n", "\r\n")),
        ("emolex.csv", EMOLEX.replace("\t", ";")),
        ("with-header.csv", "term,emotion,association\n" + EMOLEX.replace("\t", ",")),
        ("intensity.txt", INTENSITIES),
        ("intensity-with-header.txt", "word\temotion\temotion-intensity-score\n" + INTENSITIES),
        ("intensity-first-release.txt", "Terms of use: see below.\n\nterm\tscore\tAffectDimension\n" + SCORE_FIRST),
        ("intensity-first-release.csv", "term,score,AffectDimension\n" + SCORE_FIRST.replace("\t", ",")),
        ("intensity.tsv", INTENSITIES),
        ("intensity-decimal-commas.csv", "word;emotion;score\n" + INTENSITIES.replace("\t", ";").replace(".", ",")),
        (
            "intensity-translated.txt",
            "English Word\tEmotion\tEmotion-Intensity-Score\tGerman Word\n" + INTENSITIES.replace("\n", "\tWort\n"),
        ),
        ("emosenticnet.csv", EMOSENTICNET),
        ("blanks-for-zeros.csv", EMOSENTICNET.replace("0", "")),
        ("other-order.csv", "Fear,Joy,Concepts,Sad\n0,1.0E+00,null,0\n1,0,sterile,TRUE\n"),
        ("plain.csv", "word,emotion\n" + PLAIN),
        ("no-header.csv", PLAIN),
        ("typed.csv", "My lexicon\n\nWord;Emotion;Note\nNULL ; Happy;x\nsterile;FEAR;\n\nsterile;sad;\n"),
    ],
)
def test_each_form_gives_the_same_lexicon(name, content, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    assert read_lexicon(tmp_path / name) == EXPECTED


def test_a_workbook(tmp_path):
    columns = {"Concepts": ["null", "sterile"], "Joy": [1, 0], "Sad": [0, 1], "Fear": [0, 1]}
    pd.DataFrame(columns).to_excel(tmp_path / "emosenticnet.xlsx", index=False)
    assert read_lexicon(tmp_path / "emosenticnet.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,emotion\n", "gives no word an emotion"),
        ("Joy,Fear\n0,1\n", "no word column"),
        ("word\nhappy\n", "no emotion column"),
        ("word,emotion,score\na,joy,0.5\nb,joy,0.1\nc,joy,high\n", "Row 4 .* no number from 0 to 1 under score"),
        (EMOSENTICNET + "odd,0,0,x,0,0,0\n", "Row 4 .* neither 0 nor 1 under Joy"),
    ],
)
def test_faults_are_named(content, message, tmp_path):
    (tmp_path / "lexicon.csv").write_text(content)
    with pytest.raises(EmoLabelError, match=message):
        read_lexicon(tmp_path / "lexicon.csv")


def test_the_papers_join_and_its_seeds(tmp_path):
    files = [tmp_path / "emosenticnet.csv", tmp_path / "emolex.txt"]
    files[0].write_text("Concepts,Disgust,Joy,Sad,Fear\nsterile,1,0,1,1\nclash,0,1,0,0\nrot,1,0,1,0\npal,0,1,0,0\n")
    files[1].write_text("sterile\tsadness\t1\nsterile\tnegative\t1\nclash\tanger\t1\npal\ttrust\t1\n")
    ekman = get_scheme("ekman")
    seeds = dict(zip(ekman.names, words_by_label(ekman, files, seeds_only=True), strict=True))
    assert {name: words for name, words in seeds.items() if words} == {"joy": ["pal"], "sadness": ["sterile"]}
    assert words_by_label(ekman, files)[ekman.names.index("sadness")] == ["rot", "sterile"]


def test_a_wheel_label_takes_its_petals_words(tmp_path):
    (tmp_path / "lexicon.csv").write_text(PLAIN)
    assert words_by_label(scheme_from_labels(["ecstasy", "😢 Sad"]), tmp_path / "lexicon.csv") == [
        ["null"],
        ["sterile"],
    ]


def test_a_lexicon_for_other_labels_is_refused(tmp_path):
    (tmp_path / "lexicon.csv").write_text(PLAIN)
    with pytest.raises(EmoLabelError, match="include none of the labels"):
        words_by_label(scheme_from_labels(["hot", "cold"]), tmp_path / "lexicon.csv")


def test_the_default_lexicon_seeds_all_eight_petals():
    assert all(len(words) >= 10 for words in words_by_label(get_scheme("plutchik"), seeds_only=True)[:8])


lexicons = st.dictionaries(st.sampled_from("abcd"), st.frozensets(st.sampled_from("xyz"), min_size=1))


@given(st.lists(lexicons, min_size=1, max_size=3))
def test_joining_ignores_order_and_never_adds_an_emotion(given_lexicons):
    joined = join_lexicons(given_lexicons)
    assert joined == join_lexicons(given_lexicons[::-1])
    assert all(joined[word] <= each[word] for each in given_lexicons for word in each.keys() & joined.keys())
