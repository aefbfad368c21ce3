"""From what a user chose to a fitted ranker: `RankerSpec` says which, and `fit_ranker` makes it."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator

from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import Kind, as_kind, as_levels
from emolabel_config.question import Question
from emolabel_config.schemes import DEFAULT_SCHEME, SchemeLike, as_scheme
from emolabel_models.phrases import option
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.catalogue import RANKER_NAMES, is_ranker_name, ranker_class, split_name
from emolabel_models.rankers.conformal import fit_with_coverage, labels_needed
from emolabel_models.rankers.examples import Examples
from emolabel_models.rankers.model_file import load_ranker
from emolabel_models.rankers.multilabel import MultilabelRanker, base_of, check_predictable, for_answer, highest_level


def _name_or_folder(model: str | Path) -> str:
    if is_ranker_name(model):
        return ":".join(filter(None, split_name(str(model))))
    # Path("./default") prints as "default", which would be taken for the ranker's name.
    return f"./{model}" if is_ranker_name(str(model)) else str(model)


def _source(source: str | Path | None) -> str | None:
    return str(source) if source else None


def _files(files: str | Path | Sequence[str | Path] | None) -> tuple[str, ...]:
    return tuple(map(str, [files] if isinstance(files, str | Path) else files or ()))


def _level_values(levels: object) -> tuple[int, ...]:
    return tuple(level.value for level in as_levels(levels)) if levels else ()


def _options_of(model: str | Path) -> list[str]:
    options = ranker_class(str(model))().get_params() if is_ranker_name(model) else ()
    return [name for name in options if name != "column"]


class RankerSpec(BaseModel, frozen=True, extra="forbid"):
    """All that chooses a ranker. A ranker ignores the options that it does not take.

    Args:
        model: A ranker's name, or the folder of a trained one. "column:NAME" ranks by a column of labels from
            elsewhere, and "default+column:NAME" by the text too.
        answer: The kind of answer to predict: "one", "several" or "intensities".
        levels: For intensities: the levels, in any form that `as_levels` takes. By default, 0 to 3.
        coverage: The share of shortlists that are to hold the right label. The fit then keeps held-out scores.
        encoder: For `default`: a sentence-transformers model's name or folder.
        lexicon: For the rankers that count emotion words: a lexicon's file, or several to join.
        vectors: For `pre-we`: a file of word vectors, the name of one of gensim's sets, or "corpus".
        tune: For the SVMs: choose `kernel`, `C` and `gamma` by a search.
        kernel: For the SVMs: "linear" or "rbf".
        C: For the SVMs: the cost of a mistake in training.
        gamma: For the SVMs: how narrow the RBF kernel is.
    """

    model: Annotated[str, BeforeValidator(_name_or_folder)] = "default"
    answer: Annotated[Kind, BeforeValidator(as_kind)] = "one"
    levels: Annotated[tuple[int, ...], BeforeValidator(_level_values)] = ()
    coverage: float | None = None
    encoder: Annotated[str | None, BeforeValidator(_source)] = None
    lexicon: Annotated[tuple[str, ...], BeforeValidator(_files)] = ()
    vectors: Annotated[str | None, BeforeValidator(_source)] = None
    tune: bool = False
    kernel: str | None = None
    C: float | None = None
    gamma: float | None = None

    @classmethod
    def for_question(cls, question: Question, **options: object) -> Self:
        """The spec of a ranker that predicts the kind of answer that is asked for.

        Args:
            question: What is asked.
            **options: Any other of the spec's fields.
        """
        return cls.model_validate(options | {"answer": question.kind, "levels": question.levels})

    @property
    def key(self) -> str:
        """A short name for this choice. Options at their defaults are left out, so a new option changes no key.

        >>> RankerSpec().key == RankerSpec(model="Default", tune=False).key != RankerSpec(tune=True).key
        True
        """
        chosen = sorted(self.model_dump(exclude_defaults=True).items())
        return hashlib.sha256(repr(chosen).encode()).hexdigest()[:8]

    @property
    def highest(self) -> int:
        """The highest level. It is 1 unless the answer is intensities."""
        return highest_level(self.answer, self.levels)

    @property
    def is_saved(self) -> bool:
        """Whether `model` is a trained ranker's folder."""
        return not is_ranker_name(self.model)

    @property
    def column(self) -> str:
        """The column whose cells this ranker needs beside the texts, or a blank."""
        return split_name(full_name(make_ranker(self.model)) if self.is_saved else self.model)[1]

    @property
    def adapts_to_texts(self) -> bool:
        """Whether the unlabelled `texts` of `fit_ranker` change this ranker."""
        return not self.is_saved and make_ranker(self.model, **self.options).adapts_to_texts

    @property
    def options(self) -> dict[str, Any]:
        """The options that were given and that this ranker takes. A trained one takes none."""
        taken = _options_of(self.model)
        return {name: value for name, value in self.model_dump(exclude_defaults=True).items() if name in taken}


def full_name(ranker: Ranker) -> str:
    """What `--model` takes for a `ranker` like this one.

    >>> full_name(make_ranker("Column: GPT")), full_name(make_ranker("mlp"))
    ('column:GPT', 'mlp')
    """
    return ":".join(filter(None, [ranker.name, base_of(ranker).get_params().get("column")]))


def checked_specs(
    models: Sequence[str | Path],
    coverage: float | None,
    options: dict[str, Any],
    answer: str | None = "one",
    levels: object = None,
) -> list[RankerSpec]:
    """A spec for each model that a user named. An option that none of them takes is a mistake.

    Args:
        models: Rankers' names, or trained ones' folders.
        coverage: As in `RankerSpec`.
        options: Its rankers' options. None and False count as not given.
        answer: As in `RankerSpec`. None stands for "one", or for the first trained ranker's own.
        levels: Likewise.
    """
    given = {name: value for name, value in options.items() if value}
    taken = {name for model in models for name in _options_of(model)}
    if unused := [name for name in given if name not in taken]:
        raise EmoLabelError(
            f"There is no {unused[0]} option for {' or '.join(map(str, models))}. "
            "Leave it out, or choose an untrained ranker that takes it."
        )
    saved = (make_ranker(model) for model in models if not is_ranker_name(model) and answer != "one")
    trained = next((ranker for ranker in saved if isinstance(ranker, MultilabelRanker)), None)
    kind, values = as_kind(answer or (trained.answer if trained else "one")), _level_values(levels)
    check_predictable(kind)
    if values and kind != "intensities":
        raise EmoLabelError(
            f"Only intensities have levels. Add {option('answer', 'intensities')}, or leave out {option('levels')}."
        )
    if values and values[0]:
        raise EmoLabelError(f"The lowest level is 0, which means absent, not {values[0]}.")
    values = values or ((0, trained.highest) if trained else ())
    return [
        RankerSpec(model=_name_or_folder(model), answer=kind, levels=values, coverage=coverage, **given)
        for model in models
    ]


def fit_ranker(
    spec: RankerSpec,
    scheme: SchemeLike | None,
    examples: Examples | None = None,
    texts: Iterable[object] = (),
    quick: bool = False,
) -> Ranker:
    """Make the ranker that a spec names, and fit it. The order of the examples and texts makes no difference.

    Args:
        spec: Which ranker. A trained one is loaded as it is, and takes no examples.
        scheme: The labels to rank. None stands for `ekman`, or for a trained ranker's own.
        examples: Labelled texts to learn from.
        texts: Unlabelled texts like those to be ranked, to adapt to.
        quick: As for `MultilabelRanker`.

    >>> fit_ranker(RankerSpec(), "ekman").predict(["Thank you, I love it!"]).tolist()
    ['joy']
    """
    if spec.coverage is not None:
        labels_needed(spec.coverage)
    ranker = for_answer(make_ranker(spec.model, scheme, **spec.options), spec.answer, spec.levels)
    if spec.is_saved:
        if examples:
            raise EmoLabelError(
                f"{spec.model} is already trained. "
                f"To add labels, train {option('model', full_name(ranker))} on the old and the new together."
            )
        return ranker
    ranker.offer(quick=quick)
    corpus = Examples.collect(ranker.scheme, texts)
    examples = examples.in_order() + corpus if examples else corpus
    return ranker.fit_examples(examples) if spec.coverage is None else fit_with_coverage(ranker, examples)


def make_ranker(model: str | Path = "default", scheme: SchemeLike | None = None, **options: object) -> Ranker:
    """A new scikit-learn estimator by name, or a trained one from its folder.

    Args:
        model: A ranker's name, or a folder that `save_ranker` wrote.
        scheme: The labels to rank. By default `ekman`, or a trained ranker's own.
        **options: The ranker's options, as `RankerSpec` lists them. None and False count as not given.

    >>> make_ranker("frequencies").fit(["Hooray"], ["joy"]).predict(["Anything"]).tolist()
    ['joy']
    """
    (spec,) = checked_specs([model], None, options)
    if is_ranker_name(model):
        ranker = ranker_class(spec.model)(as_scheme(DEFAULT_SCHEME if scheme is None else scheme), **spec.options)
        return ranker.offer(column=spec.column)
    if not Path(model).is_dir():
        raise EmoLabelError(
            f'"{model}" is neither a ranker ({", ".join(RANKER_NAMES)}, column:NAME, default+column:NAME) '
            "nor a folder written by emolabel train."
        )
    return load_ranker(model, None if scheme is None else as_scheme(scheme))
