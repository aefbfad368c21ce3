from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_models.release.near_copies import bare, families, near_copies


def family_of(texts):
    return families(len(texts), near_copies(list(map(bare, texts))))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I am so happy today", "i am SO happy today!!! 😀"),
        ("Das Café war schön", "das cafe war schon."),
        ("My parcel never arrived and nobody answers my calls", "My parcel never arrived and nobody answers my mails"),
        ("My parcel never arrived and nobody answers", "RT: My parcel never arived and nobody answers"),
        ("Order 48213 is three weeks late, where is it?", "Order 77902 is three weeks late, where is it?"),
        ("我的包裹一直没有到而且没有人接我的电话", "我的包裹一直没有到并且没有人接我的电话"),
        (":-)", " :-) "),
    ],
)
def test_near_copies_are_one_family(one, other):
    found = family_of([one, "Мне очень грустно сегодня", other, "I am so angry with you", ":-("])
    assert found[0] == found[2] and len(set(found)) == 4


def test_it_finds_what_comparing_every_pair_finds():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghijklmnop"), 5)) for _ in range(500)]
    texts = []
    for sentence in random.choice(words, (150, 12)):
        texts.append(" ".join(sentence))
        sentence[random.choice(12, random.integers(1, 8))] = random.choice(words)
        texts.append("dear team " + " ".join(sentence))
    runs = [{f" {text} "[start : start + 4] for start in range(len(text) - 1)} for text in texts]
    pairs = np.array(list(combinations(range(len(texts)), 2)))
    shared = np.array([len(runs[a] & runs[b]) / len(runs[a] | runs[b]) for a, b in pairs])
    together = np.equal(*family_of(texts)[pairs].T)
    assert (shared > 0.7).sum() > 15 and together[shared > 0.7].all() and not together[shared < 0.45].any()


def test_one_template_makes_no_more_pairs_than_a_multiple_of_its_texts():
    ones, _ = near_copies([f"thank you for contacting our support team about order {n}" for n in range(3000)])
    assert len(ones) < 70 * 3000


@given(st.lists(st.text(max_size=8), max_size=12), st.randoms())
def test_families_do_not_depend_on_the_order_and_blanks_have_none(texts, random):
    order = random.sample(range(2 * len(texts)), 2 * len(texts))
    found, shuffled = family_of(texts * 2), family_of([(texts * 2)[place] for place in order])
    assert (np.equal.outer(found[order], found[order]) == np.equal.outer(shuffled, shuffled)).all()
    assert (found[: len(texts)] == found[len(texts) :]).tolist() == [bool(text.strip()) for text in texts]
