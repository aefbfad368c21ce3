from collections import Counter
from random import Random

import pytest

from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.dealer import SKIPS_TO_GIVE_UP, Dealer, Stock, draw_sample
from emolabel_models.studies.plan import Work
from emolabel_models.studies.queues import AHEAD, IDLE_SECONDS, Queues

ADAPTIVE = {"design": "adaptive", "budget": 100, "backend": "http://127.0.0.1:9090"}
GUESTS = {"guests": {"places": 5}, "backend": "http://127.0.0.1:9090"}


def keys(count, letter="t"):
    return tuple(f"{letter}{number}" for number in range(count))


def adaptive_stock(texts, budget, **more):
    return Stock(keys(texts), budget=budget, sample=0.2, sampled=draw_sample(keys(texts), 0.2, budget), **more)


class Team:
    """People who work through their queues. The dealer is made anew from the hands each time, as the backend's is."""

    def __init__(self, stock, people, seed=0):
        self.stock, self.random, self.work, self.now, self.answered_at = stock, Random(seed), Work(), 1e6, {}
        self.hands = {person: Dealer(stock).hand(person, "default") for person in people}
        self.wanted, self.shown = {}, []
        self.top_up()

    def top_up(self, after=1, **options):
        self.now += after
        hands = list(self.hands.values())
        self.dealer = Dealer(self.stock, hands, self.wanted, self.random)
        Queues(self.dealer, hands, self.work, self.answered_at, self.now).top_up(**options)

    def queue(self, person):
        return self.work.waiting(self.hands[person])

    def label(self, person, count=1, skips=0.0):
        name = self.hands[person].name
        for key in self.queue(person)[:count]:
            done = self.work.skipped if self.random.random() < skips else self.work.labelled
            done.setdefault(name, set()).add(key)
            self.work.seen_by.setdefault(key, set()).add(person)
            self.answered_at[name] = self.now
            self.shown.append((person, key))
        self.top_up()

    def finish(self, people, skips=0.0):
        for _ in range(3):
            while working := [person for person in people if self.queue(person)]:
                self.label(self.random.choice(working), self.random.randint(1, 8), skips)
            self.top_up(after=IDLE_SECONDS)

    @property
    def answers(self):
        return Counter(key for done in self.work.labelled.values() for key in done)


@pytest.mark.parametrize("seed", range(15))
def test_the_whole_budget_is_spent_and_no_more_whoever_stops(seed):
    random = Random(seed)
    people, budget = keys(random.randint(2, 6), "p"), random.randint(5, 400)
    team = Team(adaptive_stock(1000, budget, seeds=frozenset(keys(8, "s"))), people, seed)
    for person in people:
        team.label(person, random.randint(0, len(team.queue(person)) // 2), skips=0.1)
    team.finish(people[: random.randint(1, len(people))], skips=0.1)
    assert team.answers.total() == budget
    assert len(set(team.shown)) == len(team.shown)


@pytest.mark.parametrize("seed", range(15))
def test_every_text_gets_its_labels_whoever_stops(seed):
    random = Random(seed)
    labels, texts = random.randint(1, 3), keys(random.randint(1, 150))
    people = keys(labels + random.randint(0, 3), "p")
    team = Team(Stock(texts, labels_per_text=labels), people, seed)
    team.finish(people[: random.randint(labels, len(people))])
    assert team.answers == dict.fromkeys(texts, labels)


def test_nobody_runs_dry_while_another_holds_the_last_of_the_budget():
    team = Team(adaptive_stock(1000, 100), "ab")
    assert [len(team.queue(person)) for person in "ab"] == [AHEAD, AHEAD]
    for _ in range(96):
        assert team.queue("a")
        team.label("a")
    assert len(team.queue("b")) == 3


def test_tasks_do_not_move_back_and_forth_between_people_who_are_away():
    team = Team(adaptive_stock(1000, 2), "abc")
    for _ in range(8):
        team.top_up(after=IDLE_SECONDS)
    team.top_up(after=IDLE_SECONDS)
    assert not team.dealer.changed


def test_someone_who_is_away_gives_way_to_guests():
    team = Team(Stock(keys(20)), "a")
    team.top_up(with_guests=True)
    assert not team.dealer.has_work_for()
    team.top_up(after=IDLE_SECONDS, with_guests=True)
    assert len(team.dealer.deal(team.dealer.hand("guest", "default", on_page=True), 30)) == 19


def test_an_answer_to_a_task_that_was_taken_back_counts_and_the_budget_holds():
    team = Team(adaptive_stock(1000, 60), "ab")
    late = team.queue("a")[-1]
    team.dealer.take_back(team.hands["a"], [late])
    team.dealer.deal(team.hands["b"], 1)
    team.work.labelled[team.hands["a"].name] = {late}
    team.top_up()
    assert late in team.hands["a"].items
    assert team.dealer.committed == 60


def test_the_sample_is_a_fifth_blind_and_partly_shared_whatever_is_wanted():
    team = Team(adaptive_stock(5000, 1000), "abcd")
    team.wanted = dict.fromkeys(keys(300), 4)
    team.finish("abcd")
    sampled = Counter(key for hand in team.hands.values() for key in hand.sampled.intersection(hand.items))
    assert sampled == team.stock.sampled
    assert tuple(team.stock.sampled) == keys(len(sampled))
    assert sampled.total() in (200, 201, 202)
    assert 20 < Counter(sampled.values())[3] < 50
    assert all(hand.blind == hand.sampled for hand in team.hands.values())


def test_someone_who_may_have_seen_a_shortlist_is_no_part_of_the_sample():
    hand = (dealer := Dealer(Stock(keys(1)))).hand("a", "default")
    dealer.take_back(hand, dealer.deal(hand, 1))
    assert Dealer(adaptive_stock(1, 100), [hand]).deal(hand, 1) == ["t0"]
    assert hand.sampled == hand.blind == set()


def test_what_is_wanted_comes_first_and_only_as_often_as_it_is_wanted():
    dealer = Dealer(Stock(keys(9)), wanted={"t7": 2, "gone": 1, "t5": 1})
    assert [dealer.deal(dealer.hand(person, "default"), 2) for person in "abc"] == [
        ["t7", "t5"],
        ["t7", "t0"],
        ["t1", "t2"],
    ]


def test_a_text_that_several_have_skipped_is_given_up():
    dealer = Dealer(Stock(keys(1), budget=1))
    for person in range(SKIPS_TO_GIVE_UP):
        hand = dealer.hand(str(person), "default")
        dealer.skip(hand, dealer.deal(hand, 1))
        assert hand.skipped == {"t0"}
    assert not dealer.has_work_for()


def test_seeds_are_mixed_in_and_as_often_blind_as_texts():
    seeds = frozenset(keys(500, "s"))
    dealer = Dealer(adaptive_stock(5000, 3000, seeds=seeds), random=Random(0))
    hands = [dealer.hand(person, "default") for person in "abc"]
    for hand in hands * 50:
        dealer.deal(hand, 20)
    mixed_in = [(key in hand.blind, key in hand.sampled) for hand in hands for key in hand.items if key in seeds]
    assert len(mixed_in) == pytest.approx(300, abs=15)
    assert sum(blind for blind, _ in mixed_in) / len(mixed_in) == pytest.approx(0.2, abs=0.07)
    assert not any(sampled for _, sampled in mixed_in)


def test_a_short_stint_has_its_seeds_but_none_that_were_seen_or_on_their_own():
    stock = Stock(keys(600), frozenset(keys(9, "s")), seeds_per_person=4)
    dealer = Dealer(stock, random=Random(0))
    for person in keys(20, "p"):
        hand = dealer.hand(person, "default")
        for _ in range(6):
            dealer.deal(hand, 5, length=30, seen=["s0"])
        assert len(stock.seeds.intersection(hand.items)) == 4
        assert "s0" not in hand.items
    dealer.deal(dealer.hand("all the rest", "default"), 1000)
    assert dealer.deal(dealer.hand("late", "default"), 4, length=4) == []


def test_an_adaptive_plan_deals_a_few_dozen_and_keeps_training_apart(make_plan):
    plan, _ = make_plan(texts=500, training_rounds=1, **ADAPTIVE | {"budget": "3,000"})
    assert [len(hand.items) for hand in plan.stage("work")] == [AHEAD] * 3
    assert (plan.budget, plan.texts) == (3000, 479)
    assert plan.items("training").isdisjoint({*plan.items("work"), *plan.sample})


def test_the_sample_grows_with_the_budget_and_takes_in_new_texts(make_plan):
    plan, _ = make_plan(texts=400, **ADAPTIVE | {"budget": 300})
    raised, notes = make_plan(texts=400, earlier=plan, **ADAPTIVE | {"budget": 600})
    assert list(raised.sample)[: len(plan.sample)] == list(plan.sample) != list(raised.sample)
    assert notes == []
    assert make_plan(texts=400, earlier=raised, **ADAPTIVE)[0].sample == raised.sample
    grown, notes = make_plan(texts=1600, earlier=raised, **ADAPTIVE | {"budget": 600})
    assert 0.1 < len(grown.sample.keys() & raised.sample.keys()) / len(grown.sample) < 0.4
    assert "no longer marked as sampled" in notes[0]


def test_a_plan_for_guests_needs_no_named_people(make_plan, seed_rows):
    plan, _ = make_plan(people=None, training_texts=seed_rows(14), **GUESTS)
    assert (plan.annotators, plan.labels_per_text) == ([], 3)
    assert [batch.name for batch in plan.in_working_order()] == ["guests 1 guests"]
    assert [(len(batch.items), batch.on_page) for batch in plan.stage("training")] == [(14, True)]
    with pytest.raises(EmoLabelError, match="guests: it was set"):
        make_plan(earlier=plan, training_texts=seed_rows(14), training_rounds=1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (ADAPTIVE | {"budget": None}, "budget: an adaptive study needs one"),
        (ADAPTIVE | {"budget": "$300"}, "number of answers"),
        (ADAPTIVE | {"sample": 0}, "sample: agreement"),
        (ADAPTIVE | {"backend": None}, "backend: an adaptive study is dealt by one"),
        (ADAPTIVE | {"labels_per_text": 2}, "only the overlap design"),
        (ADAPTIVE | {"setups": ["default", "no-pre"]}, "the adaptive design has one"),
        ({"budget": 100}, "only the adaptive design"),
        (GUESTS | {"design": "latin-square"}, "must know its people"),
        (GUESTS | {"labels_per_text": 9}, "has room for 8"),
        ({"people": None}, "annotators: nobody is listed"),
    ],
)
def test_settings_that_cannot_be_dealt_are_refused(make_plan, settings, message):
    with pytest.raises(EmoLabelError, match=message):
        make_plan(**settings)
