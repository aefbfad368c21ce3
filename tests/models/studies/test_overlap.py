from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.keys import item_key
from emolabel_models.studies.plan import Work


def holders(plan):
    return Counter(key for batch in plan.stage("work") for key in batch.items)


def work_on(plan, count):
    """Everyone has labelled their first `count` items."""
    work = Work()
    for batch in plan.batches:
        work.labelled[batch.name] = set(batch.items[:count])
        for key in batch.items[:count]:
            work.seen_by.setdefault(key, set()).add(batch.annotator)
            work.texts[key] = "Some text"
    return work


@given(st.integers(1, 120), st.integers(1, 8), st.integers(1, 8))
def test_equal_loads_and_a_tenth_blind(make_plan, texts, people, labels):
    labels = min(labels, people)
    plan, notes = make_plan(texts=texts, people=people, labels_per_text=labels)
    loads = [len(set(batch.items)) for batch in plan.batches]
    assert Counter(holders(plan).values()) == {labels: texts}
    assert sum(loads) == texts * labels
    assert max(loads) - min(loads) <= 1
    assert [len(batch.blind) for batch in plan.batches] == [round(load / 10) for load in loads]
    all_meet = all(set(a.items) & set(b.items) for a, b in combinations(plan.batches, 2))
    assert all_meet == (notes == [])
    assert all_meet or labels == 1 or texts < people * (people - 1)


def test_pairs_share_about_as_much_as_each_other(make_plan):
    plan, _ = make_plan(texts=1500, people=10)
    shared = [len(set(a.items) & set(b.items)) for a, b in combinations(plan.batches, 2)]
    assert min(shared) >= 95
    assert max(shared) <= 105


def test_the_order_of_the_rows_makes_no_difference(make_plan):
    rows = [{"text": f"Sentence {n}"} for n in range(30)]
    assert make_plan(texts=rows, people=5) == make_plan(texts=rows[::-1], people=5)


def test_neither_place_nor_blindness_tells_a_seed(make_plan, seed_rows):
    plan, _ = make_plan(texts=1000, people=10, seeds=seed_rows(100))
    seeds = {item_key(row["text"]) for row in seed_rows(100)}
    places = [place for batch in plan.batches for place, key in enumerate(batch.items) if key in seeds]
    assert len(places) == 1000
    assert all(200 < count < 300 for count in Counter(place // 100 for place in places).values())
    assert 70 < sum(len(batch.blind & seeds) for batch in plan.batches) < 130


def test_seeds_added_later_wait_for_texts_to_hide_among(make_plan, seed_rows):
    first, _ = make_plan()
    plan, notes = make_plan(earlier=first, seeds=seed_rows(5))
    assert plan == first
    assert "seeds wait" in notes[0]
    plan, _ = make_plan(earlier=first, texts=40, seeds=seed_rows(5), seeds_per_person=4)
    assert {len(batch.items) for batch in plan.batches} == {44}


@given(st.integers(1, 60), st.integers(4, 7), st.integers(0, 20))
def test_a_drop_outs_items_go_to_people_who_have_not_seen_them(make_plan, texts, people, done):
    first, _ = make_plan(texts=texts, people=people)
    settings = {"texts": texts, "people": people, "work": work_on(first, done), "leaving": ["p0@example.com"]}
    plan, _ = make_plan(earlier=first, **settings)
    assert plan.batches[0].items == first.batches[0].items[:done]
    assert Counter(holders(plan).values()) == {3: texts}
    for before, after in zip(first.batches[1:], plan.batches[1:], strict=True):
        assert after.items[: len(before.items)] == before.items
        assert len(set(after.items)) == len(after.items)
    assert make_plan(earlier=plan, **settings)[0] == plan


def test_someone_who_labelled_in_the_wrong_project_has_seen_it(make_plan):
    first, _ = make_plan(texts=1, people=3, labels_per_text=1)
    work = Work(seen_by={first.batches[0].items[0]: {"p1@example.com"}})
    plan, _ = make_plan(earlier=first, texts=1, labels_per_text=1, work=work, leaving=["p0@example.com"])
    assert [len(batch.items) for batch in plan.batches] == [0, 0, 1]


def test_what_nobody_can_take_waits_for_a_newcomer(make_plan):
    plan, notes = make_plan(earlier=make_plan()[0], leaving=["p0@example.com"])
    assert "21 texts lack a label" in notes[0]
    plan, notes = make_plan(earlier=plan, people=["p1@example.com", "p2@example.com", "new@example.com"])
    assert set(holders(plan).values()) == {3}
    assert notes == []


def test_a_newcomer_shares_the_work_that_nobody_has_begun(make_plan):
    first, _ = make_plan(texts=100)
    work = work_on(first, 20)
    plan, _ = make_plan(earlier=first, texts=100, people=4, work=work)
    assert [len(work.waiting(batch)) for batch in plan.batches] == [60] * 4
    assert set(holders(plan).values()) == {3}
    assert all(a.items[:21] == b.items[:21] for a, b in zip(first.batches, plan.batches, strict=False))


def test_one_more_label_and_more_labels_for_all(make_plan):
    first, _ = make_plan(people=5)
    key = first.batches[0].items[0]
    assert holders(make_plan(earlier=first, people=5, one_more={key})[0]) - holders(first) == {key: 1}
    assert set(holders(make_plan(earlier=first, people=5, labels_per_text=4)[0]).values()) == {4}


def test_experts_get_the_same_items_in_different_orders(make_plan):
    first, second = make_plan(design="seeds", people=2)[0].batches
    assert first.items != second.items
    assert sorted(first.items) == sorted(second.items)
    assert (first.setup, first.blind) == ("no-pre", set())


def test_an_unlabelled_text_can_be_taken_out(make_plan):
    plan, notes = make_plan(earlier=make_plan()[0], texts=20)
    assert all(batch.withdrawn == {item_key("Sentence 20")} for batch in plan.batches)
    assert "withdrawn" in notes[0]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"scheme": ["anger", "disgust", "fear", "joy", "sadness", "surprise", "neutral", "awe"]}, "scheme: it was"),
        ({"design": "latin-square"}, "design: it was overlap"),
        ({"setups": ["pre-we"]}, r"setups: it was \[default\]"),
        ({"context_column": "label"}, "context_column: it was not set"),
        ({"labels_per_text": 2}, "already dealt to 3"),
        ({"labels_per_text": 4}, "4 labels need 4 people"),
        ({"people": 2}, "redeal --from p2@example.com"),
        ({"texts": 3}, "have changed or lost 15 texts that people have labelled"),
        ({"leaving": ["who@example.com"]}, "is not in this study"),
        ({"leaving": [f"p{n}@example.com" for n in range(3)]}, "nobody would be left"),
    ],
)
def test_a_change_that_would_spoil_work_is_refused(make_plan, change, said):
    first, _ = make_plan()
    with pytest.raises(EmoLabelError, match=said):
        make_plan(earlier=first, work=work_on(first, 10), **change)
