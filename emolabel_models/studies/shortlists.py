"""The shortlists of a study's items, made once and kept, so that everyone under a setup sees the same."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Ranking
from emolabel_models.rankers import Examples, Ranker, fit_ranker, needs_labels, rank_texts
from emolabel_models.rankers.own_words import COLUMN_MARK, CONTEXT_MARK
from emolabel_models.studies.keys import item_key
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Plan
from emolabel_models.studies.study_file import StudyFile

Shortlists = dict[str, dict[str, dict[str, float]]]
"""By setup and item, each label on the shortlist with its score, best first."""

_FOLDS = 5
_SCORE_DIGITS = 4


def check_setups(study: StudyFile) -> None:
    """Refuse, before anything is made, a setup that could not rank.

    Args:
        study: The study's settings.
    """
    for setup in study.ranker_setups:
        if needs_labels(setup) and not study.train:
            raise EmoLabelError(
                f"train: the {setup} setup learns from labelled texts. "
                "Add a line such as `train: labelled.csv`, for a file with columns text and label."
            )
    study.training_labels()


class Shortlister:
    """Ranks the planned items that have no shortlist yet. Making one fits the rankers that this takes.

    Args:
        study: The study's settings.
        material: Its texts.
        plan: Who labels what.
        known: The shortlists that were made before.
    """

    def __init__(self, study: StudyFile, material: Material, plan: Plan, known: Shortlists) -> None:
        keys = sorted(plan.items("work"))
        words: dict[str, str] = dict(zip(keys, material.items["text"].loc[keys].tolist(), strict=True))
        self._inputs = material.ranker_texts(material.items.index.tolist() if study.ranker_setups else [])
        self._due: list[tuple[str, Ranker, set[str]]] = []
        for setup in study.ranker_setups:
            if texts := {key: words[key] for key in keys if key not in known.get(setup, {})}:
                rankers = _fitted_rankers(study, setup, texts, [self._inputs[key] for key in material.texts])
                self._due += [(setup, ranker, set(own)) for ranker, own in rankers]

    def rank(self, keys: Sequence[str]) -> Shortlists:
        """New shortlists for those of the keys that lack one, under every setup and even if blind."""
        found: Shortlists = {}
        for setup, ranker, due in self._due:
            if own := [key for key in keys if key in due]:
                rankings = rank_texts(ranker, [self._inputs[key] for key in own])
                found.setdefault(setup, {}).update(zip(own, map(_kept, rankings), strict=True))
                due.difference_update(own)
        return found


def add_shortlists(known: Shortlists, new: Shortlists) -> None:
    """Keep more shortlists.

    Args:
        known: Those kept so far. It is changed in place.
        new: Those to add.
    """
    for setup, found in new.items():
        known.setdefault(setup, {}).update(found)


def as_ranking(shortlist: Mapping[str, float]) -> Ranking:
    """A kept shortlist as a ranker would give it.

    Args:
        shortlist: Each label with its score, best first.
    """
    return Ranking(tuple(shortlist), tuple(shortlist.values()), len(shortlist))


def _kept(ranking: Ranking | None) -> dict[str, float]:
    if ranking is None:
        return {}
    return {label: round(ranking.scores[ranking.labels.index(label)], _SCORE_DIGITS) for label in ranking.shortlist}


def _fitted_rankers(
    study: StudyFile, setup: str, texts: Mapping[str, str], corpus: list[str]
) -> Iterator[tuple[Ranker, list[str]]]:
    """Rankers, each with the keys that it is to rank.

    No text is ranked by a model that learned its label: that would put the gold label on the screen.
    """
    spec = study.ranker_spec(setup)
    if spec.is_saved:
        yield fit_ranker(spec, study.asked.scheme), list(texts)
        return
    examples = Examples.collect(study.asked.scheme, [])
    learns = needs_labels(setup) or not any(map(needs_labels, study.ranker_setups))
    if learns and (labelled := study.training_labels()):
        examples = labelled.examples(context=bool(spec.column))
    words = {key: item_key(text) for key, text in texts.items()}
    example_words = [item_key(text.partition(COLUMN_MARK)[0].partition(CONTEXT_MARK)[0]) for text in examples.texts]
    shared = sorted(set(example_words).intersection(words.values()))
    folds = _FOLDS if 2 * len(shared) > len(set(example_words)) else 1
    fold_of = {each: place % folds for place, each in enumerate(shared)}
    for fold in range(folds):
        if own := [key for key in texts if fold_of.get(words[key], 0) == fold]:
            kept = np.array([fold_of.get(each) != fold for each in example_words], bool)
            yield fit_ranker(spec, study.asked.scheme, examples.select(kept), corpus), own
