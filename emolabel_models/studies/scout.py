"""Where an adaptive study asks next: `emolabel next`, run over and over on a corpus too large to read each time."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, islice

from emolabel_models.budget.guesses import Guesses, guess_answers
from emolabel_models.budget.needs import find_needs
from emolabel_models.budget.picks import UNANSWERED, Pick, most_useful, pick_new
from emolabel_models.rankers import RankerSpec
from emolabel_models.studies.dealer import Dealer, Stock
from emolabel_models.studies.long_table import Pulled
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Plan
from emolabel_models.studies.spending import Outlook
from emolabel_models.studies.study_file import StudyFile
from emolabel_models.votes.reader import read_votes
from emolabel_models.votes.votes import Votes

# Each reading takes a fresh part of the corpus, and keeps the best tenth of it.
_TEXTS_A_READING, _PICKS_A_READING = 4000, 400
# The model is fitted again when the votes have grown by this share, and by this many.
_GROWTH, _FEWEST_NEW_VOTES = 0.25, 30


@dataclass
class Scout:
    """Keeps the model's guesses between one look at the votes and the next."""

    study: StudyFile
    material: Material
    stock: Stock
    spec: RankerSpec
    _guesses: Guesses | None = None
    _new: list[Pick] = field(default_factory=list)
    _votes_read: int = 0

    def look(self, pulled: Pulled, plan: Plan) -> tuple[dict[str, int], Outlook]:
        """The items that need an answer, as a `Dealer` takes them, and how the study stands."""
        table, held = pulled.votes(by_key=True), plan.labels_held()
        votes = read_votes(table, scheme=pulled.scheme) if len(table) else None
        self._new = [pick for pick in self._new if pick.item not in held]
        if self._should_read(len(table), held):
            self._read(votes, held)
        needs = find_needs(votes, self._guesses) if votes else None
        work = pulled.work()
        given = Counter(chain.from_iterable(work.labelled.get(hand.name, ()) for hand in plan.stage("work")))
        # Should the picks run out before the next reading, any unlabelled text goes before a small doubt.
        new = [*self._new, *(Pick(key, UNANSWERED) for key in self._untouched(held, 0, _PICKS_A_READING))]
        picks = most_useful(needs, new, len(table) + len(new))
        wanted = {pick.item: given[pick.item] + 1 for pick in picks if pick.item not in plan.votes}

        dealer, outlook = Dealer(self.stock, plan.stage("work"), wanted), Outlook()
        seen = [set(hand.items) for hand in dealer.hands.values() if hand.annotator not in plan.departed]
        outlook.has_work = any(map(dealer.has_text_for, [set()] if self.study.places else seen))
        if needs and any(is_text := [key not in plan.extra_seeds for key in needs.votes.items]):
            outlook.settled = int(needs.settled[is_text].sum())
            outlook.accuracy = float(needs.confidence[is_text].mean()) if needs.calibrated else None
        return wanted, outlook

    def _untouched(self, held: Counter[str], start: int, count: int) -> list[str]:
        order, place = self.stock.texts, start % len(self.stock.texts)
        keys = chain(islice(order, place, None), islice(order, place))
        return list(islice((key for key in keys if key not in held and key not in self.stock.sampled), count))

    def _should_read(self, votes: int, held: Counter[str]) -> bool:
        if not self.study.asked.takes_predictions:
            return False
        has_grown = votes - self._votes_read >= max(_GROWTH * self._votes_read, _FEWEST_NEW_VOTES)
        is_running_out = len(self._new) < _PICKS_A_READING // 4 and len(self.stock.texts) - len(held) > _PICKS_A_READING
        return self._guesses is None or has_grown or (is_running_out and votes > self._votes_read)

    def _read(self, votes: Votes | None, held: Counter[str]) -> None:
        pool = self._untouched(held, len(held) * (_TEXTS_A_READING // _PICKS_A_READING), _TEXTS_A_READING)
        # Texts that are still in a queue are read too, as they will have an answer before the next reading.
        texts = self.material.ranker_texts(sorted(self.stock.keys.intersection([*held, *pool, *self.stock.sampled])))
        self._guesses = guesses = guess_answers(texts, votes, self.study.asked.scheme, self.spec)
        among = Guesses(pool, guesses.labels, guesses.chances[guesses.rows(pool)], guesses.kind)
        self._new, self._votes_read = pick_new(among, texts, votes, _PICKS_A_READING), len(votes or ())
