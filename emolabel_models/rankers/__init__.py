"""Rankers: models that order a scheme's labels for a text.

- Which labels should an annotator see? `fit_ranker` with a `RankerSpec`, then `rank_texts`.
- Several emotions or intensities? The same, with the spec's `answer`.
- How often is an emotion left off the list? `emotion_misses`.
- How long must the list be to hold the right label 95% of the time? A spec's `coverage`.
- How do I keep a trained ranker? `save_ranker` and `load_ranker`, or `pack_ranker` and `unpack_ranker`.
- Are two rankers the same? `ranker_identity`.
"""

from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.catalogue import RANKER_NAMES, is_ranker_name, needs_labels, ranker_class
from emolabel_models.rankers.conformal import can_cover, fit_with_coverage, labels_needed
from emolabel_models.rankers.examples import Examples
from emolabel_models.rankers.model_file import load_ranker, pack_ranker, ranker_identity, save_ranker, unpack_ranker
from emolabel_models.rankers.own_words import with_cells, with_context
from emolabel_models.rankers.shortlists import Misses, best_first, emotion_misses, rank_texts
from emolabel_models.rankers.spec import RankerSpec, fit_ranker, make_ranker

__all__ = [
    "RANKER_NAMES",
    "Examples",
    "Misses",
    "Ranker",
    "RankerSpec",
    "best_first",
    "can_cover",
    "emotion_misses",
    "fit_ranker",
    "fit_with_coverage",
    "is_ranker_name",
    "labels_needed",
    "load_ranker",
    "make_ranker",
    "needs_labels",
    "pack_ranker",
    "rank_texts",
    "ranker_class",
    "ranker_identity",
    "save_ranker",
    "unpack_ranker",
    "with_cells",
    "with_context",
]
