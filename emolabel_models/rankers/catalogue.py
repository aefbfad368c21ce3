"""Rankers by name, as `--model` takes them."""

import re
from pathlib import Path
from pkgutil import resolve_name

from emolabel_config.errors import EmoLabelError
from emolabel_models.rankers.base import Ranker

# Named, not imported, so that using one ranker never loads the libraries of another.
_CLASSES = {
    "default": "default:DefaultRanker",
    "large": "default.large:LargeRanker",
    "pre-we": "pre_we:PreWeRanker",
    "pre-we-ultradense": "pre_we:UltradenseRanker",
    "pre-we-vsm": "pre_we:VsmRanker",
    "pre-ml": "svm:UnigramRanker",
    "count-word-emo": "svm:CountWordEmoRanker",
    "emo-lexicon": "svm:EmoLexiconRanker",
    "naive-bayes": "supervised:NaiveBayesRanker",
    "mlp": "supervised:PerceptronRanker",
    "frequencies": "supervised:FrequencyRanker",
}
RANKER_NAMES = tuple(_CLASSES)
# These are named with a colon and the heading of a column of labels.
_WITH_COLUMN = {"column": "column:ColumnRanker", "default+column": "column:CombinedRanker"}


def split_name(model: str) -> tuple[str, str]:
    """A ranker's name as its kind and the column that it reads, which is blank for most.

    Args:
        model: What `--model` was given.

    >>> split_name("Default + column: GPT label"), split_name("column:llm+default"), split_name(" MLP")
    (('default+column', 'GPT label'), ('default+column', 'llm'), ('mlp', ''))
    """
    if found := re.fullmatch(r"(?i)\s*(default *\+ *)?column *:\s*(\S.*?)( *\+ *default)?\s*", model):
        return "default+column" if found[1] or found[3] else "column", found[2]
    return model.strip().lower(), ""


def ranker_class(name: str) -> type[Ranker]:
    """The class of that name. It never looks at the disk, so the name may come from anyone.

    Args:
        name: One of `RANKER_NAMES`, in any letter case.

    >>> ranker_class("frequencies").__name__
    'FrequencyRanker'
    """
    location = (_CLASSES | _WITH_COLUMN).get(split_name(name)[0])
    if location is None:
        raise EmoLabelError(f'There is no ranker "{name}". Use one of: {", ".join(RANKER_NAMES)}.')
    found: type[Ranker] = resolve_name(f"{__package__}.{location}")
    return found


def is_ranker_name(model: str | Path) -> bool:
    """Whether this names a ranker. If not, it can only be a saved model's folder.

    Args:
        model: What `--model` was given.
    """
    return isinstance(model, str) and (model.strip().lower() in _CLASSES or bool(split_name(model)[1]))


def needs_labels(model: str | Path) -> bool:
    """Whether a ranker is useless until it is given labels. A saved model never is.

    Args:
        model: A ranker's name, or a saved model's folder.
    """
    return is_ranker_name(model) and ranker_class(str(model)).needs_labels
