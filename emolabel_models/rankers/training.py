# STUB
from pathlib import Path

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.rankers import Ranker, is_ranker_name, make_ranker
from emolabel_models.rankers.labelled import train as train


def ranker_to_train(model: str | Path, scheme: SchemeLike | None, **options: object) -> Ranker:
    """To be deleted: `fit_ranker` refuses this itself."""
    if not is_ranker_name(model):
        raise EmoLabelError(f"{model} is already trained. To add labels, train on the old and the new together.")
    return make_ranker(model, scheme, **options)
