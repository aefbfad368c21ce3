from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_models.rankers import RankerSpec, fit_ranker, make_ranker, rank_texts, with_context
from emolabel_models.rankers.own_words import MAX_CHARACTERS, own_words

CASES = pd.read_csv(Path(__file__).parents[2] / "fixtures" / "texts-as-they-come.csv")
OWN = "Not again!"
FILLER = "The report covers the period from January to June. "


@pytest.mark.parametrize(("form", "text", "expected"), CASES.to_numpy(), ids=CASES["form"])
def test_each_form_gives_the_plain_texts_emotion(form, text, expected):
    assert rank_texts(make_ranker(), [text])[0].shortlist[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        f"<div>{OWN}</div><script>thanks()</script><p style='display:none'>Lovely offers</p><!-- note -->",
        f'<div>{OWN}</div><div class="gmail_quote">On Monday Sam wrote:<blockquote>Thanks!</blockquote></div>',
        f"<p>{OWN}</p><p>On 2 March, Sam wrote:</p><blockquote>Thanks!</blockquote>",
        "<P>Not\n <B>again</B>&#33;",
        f"{OWN}\r\n\r\nOn Mon, 2 Mar 2026 at 10:01, Sam <sam@example.com>\r\nwrote:\r\n> Thanks!\r\n>\r\n>> Hello",
        f"{OWN}\n\nAm 02.03.2026 um 10:01 schrieb Sam:\n> Danke!",
        f"{OWN}\n-----Original Message-----\nThanks!",
        f"{OWN}\n\nFrom: Sam\nSent: Monday\n\nThanks!",
        f"{OWN}\n-- \nSam, Happiness Officer",
        f"> Thanks!\n\n{OWN}",
        f"On 2 March, Sam wrote:\n> Thanks!\n\n{OWN}",
    ],
)
def test_only_the_writers_visible_words_are_read(text):
    assert own_words(text) == OWN


@pytest.mark.parametrize(
    "text",
    [
        "I <3 you <sigh>",
        "if a<b and c>d",
        "So cross\n>:(",
        "> be me\n> lose my keys",
        "On 3 May my father wrote:\nI am proud of you. I cried all night.",
        "From: the bottom of my heart\nthank you",
    ],
)
def test_what_only_looks_like_markup_or_mail_is_kept(text):
    assert own_words(text) == text


@given(st.lists(st.text("abc<>&;'\"#é😢", min_size=1), min_size=1))
def test_a_text_in_html_is_read_as_that_text(words):
    text = "x " + " ".join(words)
    assert own_words(f"<html><body><p>{escape(text)}</p></body></html>") == text


@pytest.mark.parametrize("part", ["<div>", "<blockquote>a", "On 1 wrote\n", "On 1 ", "> \n", "\n", "a", ". "])
def test_a_huge_text_is_cut(part):
    assert len(own_words(part * 100_000)) <= MAX_CHARACTERS


@pytest.mark.parametrize(("before", "after"), [(400, 0), (0, 400), (200, 200)])
def test_the_emotional_passage_decides_wherever_it_stands(before, after):
    passage, ranker = "I am terrified that someone has got into my account.", make_ranker()
    long, plain = ranker.label_scores([f"{FILLER * before}{passage} {FILLER * after}", passage])
    np.testing.assert_array_equal(long, plain)


def test_a_long_text_without_full_stops_is_read_to_its_end():
    text = FILLER.replace(".", "") * 50 + "and I am so furious, I hate you all, you idiots"
    assert rank_texts(make_ranker(), [text])[0].shortlist[0] == "anger"


def test_other_rankers_read_the_same_words():
    ranker = make_ranker("naive-bayes").fit(["<p>good</p>", "bad\n> good good"], ["joy", "anger"])
    forms = ["good", "<style>bad</style><p>good</p>", with_context("good", "bad bad")]
    assert len(np.unique(ranker.label_scores(forms), axis=0)) == 1
    assert set(ranker.vocabulary_) == {"good", "bad"}


@pytest.mark.parametrize("answer", ["one", "several"])
def test_the_context_tips_a_text_that_says_little(answer):
    ranker, reply = fit_ranker(RankerSpec(answer=answer), "ekman"), "I heard about that."
    contexts = ["My mother died last night.", "We won the cup, hooray!"]
    sad, glad = ranker.label_scores([with_context(reply, each) for each in contexts])
    sadness, joy = map(ranker.scheme.names.index, ("sadness", "joy"))
    assert sad[sadness] > glad[sadness]
    assert sad[joy] < glad[joy]


def test_the_text_outweighs_its_context():
    assert make_ranker().predict([with_context("I am so scared.", "What a wonderful day!")]).tolist() == ["fear"]


def test_a_missing_context_or_text_changes_nothing():
    assert [with_context("Hi", each) for each in (None, " ", float("nan"))] == ["Hi"] * 3
    assert [with_context(each, "Hi") for each in (None, " ")] == [None, " "]
