"""From what a user names with `--model` to a ranker."""

from pathlib import Path

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import DEFAULT_SCHEME, SchemeLike, as_scheme, get_scheme
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.catalogue import RANKER_NAMES, is_ranker_name, ranker_class
from emolabel_models.rankers.saving import load_ranker


def make_ranker(model: str | Path = "default", scheme: SchemeLike | None = None, **options: object) -> Ranker:
    """A new ranker by name, or a trained one from the folder that `save_ranker` wrote.

    The scheme defaults to `ekman`, or to a saved model's own. Options that are None or False
    count as not given. For a name from an untrusted source use `ranker_class(name)(scheme)`.

    >>> make_ranker("frequencies").fit(["Hooray"], ["joy"]).predict(["Anything"]).tolist()
    ['joy']
    """
    scheme = None if scheme is None else as_scheme(scheme)
    given = {option: value for option, value in options.items() if value}
    if is_ranker_name(model):
        return ranker_class(str(model))(scheme or get_scheme(DEFAULT_SCHEME)).set_params(**given)
    if not Path(model).is_dir():
        raise EmoLabelError(
            f'"{model}" is neither a ranker ({", ".join(RANKER_NAMES)}) nor a folder written by emolabel train.'
        )
    if given:
        raise EmoLabelError(
            f"{model} is already trained, so {' and '.join(given)} cannot be set. Leave that out, or train a new model."
        )
    return load_ranker(model, scheme)
