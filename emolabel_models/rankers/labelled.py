"""Files of labelled texts: `read_labelled` reads one, and `train` is the function behind `emolabel train`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isnan
from pathlib import Path

import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import DEFAULT_SCHEME, Scheme, SchemeLike, as_scheme, scheme_from_labels
from emolabel_models.phrases import in_command, listed, option
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.emotion_columns import answers_by_row, emotion_columns
from emolabel_models.rankers.examples import Examples, answer_in, clean_texts, spell_answer
from emolabel_models.rankers.model_file import save_ranker
from emolabel_models.rankers.multilabel import PRESENT, with_neutral
from emolabel_models.rankers.own_words import with_cells, with_context
from emolabel_models.rankers.spec import RankerSpec, checked_specs, fit_ranker, make_ranker
from emolabel_models.tables import TEXT_COLUMNS, find_column, read_table, read_texts
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import map_cells

Table = str | Path | pd.DataFrame

_LABEL_COLUMNS = ("label", "labels", "emotion", "gold", "gold label", "class", "category")
_ROWS_SHOWN, _LABELS_SHOWN, _CHARACTERS_SHOWN = 8, 10, 40
# Any will do: the held-out scores that a fit keeps for one coverage serve all.
_COVERAGE = 0.95


@dataclass(frozen=True)
class Labelled:
    """For each text its answer, spelt with the scheme's labels, or None."""

    scheme: Scheme
    texts: list[str]
    labels: list[str | None]
    in_context: list[str]
    """The texts joined with their `context` column, if there is one, and with the cells that rankers read."""

    def examples(self, *, context: bool = False) -> Examples:
        return Examples.collect(self.scheme, self.in_context if context else self.texts, self.labels)

    @property
    def set_aside(self) -> int:
        """How many rows lack a text or a label."""
        return sum(not (text and label) for text, label in zip(self.texts, self.labels, strict=True))


def train(
    labelled: Table,
    output: str | Path | None = None,
    *,
    model: str | Path = "default",
    scheme: SchemeLike | None = None,
    answer: str | None = None,
    levels: object = None,
    text_column: str | None = None,
    label_column: str | None = None,
    **options: object,
) -> Ranker:
    """Fit a ranker on labelled texts. It comes ready for `coverage=`.

    Args:
        labelled: A file or a DataFrame. Rows without a label only show what the corpus is like.
        output: A folder to save the ranker in.
        model: A ranker's name.
        scheme: The labels to rank. By default `ekman`, or the emotions that have a column each.
        answer: What to predict: "one" (the default), "several" or "intensities".
        levels: The levels of intensities, such as "0-4". By default, 0 to 3.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column, likewise.
        **options: The ranker's options, as `RankerSpec` lists them.
    """
    (spec,) = checked_specs([model], _COVERAGE, options, answer, levels)
    if output is not None and Path(output).is_file():
        raise EmoLabelError(f"{output} is a file. Name a folder to save the model in.")
    rows = read_labelled(labelled, scheme, text_column, label_column, spec=spec)
    ranker = fit_ranker(spec, rows.scheme, rows.examples(context=True))
    if output is not None:
        save_ranker(ranker, output)
    return ranker


def read_labelled(
    source: Table,
    scheme: SchemeLike | None,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    second: bool = False,
    spec: RankerSpec | None = None,
    read: Sequence[str] = (),
) -> Labelled:
    """Read texts and their answers, such as `emolabel consensus` writes. A label outside the scheme is an error.

    The answers are in one column, as in "fear|joy" or "fear=2|joy=1", or in a column for each emotion.

    Args:
        source: A file or a DataFrame.
        scheme: The labels that may occur. None stands for `ekman`, or for the emotions that have a column each.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column, likewise.
        second: `text_column` was named for another file, so this one may call its column text all the same.
        spec: What the answers are for. They must then suit its kind of answer and its levels.
        read: The columns that other rankers than the spec's read. No such column is taken for the answers.
    """
    read = [name for name in (*read, spec.column if spec else "") if name]
    texts = (text_column, *["text"] * second) if text_column else TEXT_COLUMNS
    labels = (label_column,) if label_column else _LABEL_COLUMNS
    table = source if isinstance(source, pd.DataFrame) else read_table(source, (*texts, *labels))
    name = table.attrs.get("source", "The table")
    if {"annotations", "data"} <= set(table.columns):
        raise EmoLabelError(
            f"{name} is a Label Studio export. Make labelled texts of it with emolabel consensus FILE -o OUT.csv."
        )
    text_heading = find_column(table, texts[0], texts[1:], option("text_column"))
    machines = [heading for name in read if (heading := column_named(table, [name]))]
    if label_column and column_named(table, [label_column]) in machines:
        raise EmoLabelError(f"{label_column} cannot be both a ranker and the right answer. Name people's labels.")
    people = table.drop(columns=machines)
    kind = spec.answer if spec else None
    chosen = make_ranker(spec.model, scheme).scheme if spec and spec.is_saved else scheme and as_scheme(scheme)
    columns = emotion_columns([each for each in people.columns if each != text_heading], chosen or None)
    if columns and not label_column and (kind not in (None, "one") or not column_named(people, labels)):
        chosen = chosen or with_neutral(scheme_from_labels(columns.values()))
        own = {heading: label for heading, label in columns.items() if label in chosen.names}
        if own and kind != "one":  # Each emotion is rated by itself, so the others can be left out.
            columns = own | {heading: label for heading, label in columns.items() if Answer(label).is_neutral}
        answers = answers_by_row(table, columns, chosen)
    else:
        chosen = chosen or as_scheme(DEFAULT_SCHEME)
        cells = clean_texts(table[find_column(people, labels[0], labels[1:], option("label_column"))])
        answers = list(map({cell: answer_in(cell, chosen) for cell in set(cells)}.get, cells))
        if kind == "intensities":
            _check_has_levels(cells, answers, chosen, name)
    each_label = pd.Series([list(answer or ()) for answer in answers], table.index, object).explode().dropna()
    in_scheme(
        each_label,
        chosen,
        name,
        f"Correct them, or name your labels with {option('scheme')}{' or --labels' * in_command.get()}.",
    )
    spelt: dict[Answer | None, str] = {
        answer: spell_answer(_suited(answer, spec, name)) for answer in dict.fromkeys(answers) if answer is not None
    }
    if kind == "one" and not chosen.neutral:
        spelt.pop(Answer(), None)
    plain = clean_texts(table[text_heading])
    labelled = Labelled(
        chosen, plain, list(map(spelt.get, answers)), ranker_inputs(plain, table, text_heading, read, not second)
    )
    if labelled.set_aside == len(table):
        raise EmoLabelError(f"{name} has no row with both a text and a label. Fill in some labels.")
    return labelled


def table_of_texts(texts: Table | Sequence[str], column: str | None) -> tuple[pd.DataFrame, str]:
    """`texts` in any form that a user gives them, as a table, and the heading of their `column`."""
    if isinstance(texts, str | Path):
        return read_texts(texts, column, option("text_column"))
    if isinstance(texts, pd.DataFrame):
        return texts, find_column(texts, column or "text", () if column else TEXT_COLUMNS, option("text_column"))
    return pd.DataFrame({"text": texts}), "text"


def ranker_inputs(
    texts: list[str], table: pd.DataFrame, text_column: str, columns: Iterable[str] = (), required: bool = True
) -> list[str]:
    """Texts as rankers take them: each with its cell of any `context` column, and of the columns that rankers read.

    Args:
        texts: One for each row of the table.
        table: The user's.
        text_column: Where the texts are from.
        columns: Each ranker's `RankerSpec.column`.
        required: Whether it is an error to lack one of those.
    """
    if context := column_named([each for each in table.columns if each != text_column], ["context"]):
        texts = list(map(with_context, texts, clean_texts(table[context]), strict=True))
    for name in dict.fromkeys(filter(None, columns)):
        if heading := find_column(table, name, option="column:NAME", required=required):
            cells = map_cells(table[heading], str).tolist()
            texts = [with_cells(text, {name: cell}) for text, cell in zip(texts, cells, strict=True)]
    return texts


def _check_has_levels(cells: list[str], answers: list[Answer | None], scheme: Scheme, source: str) -> None:
    for cell, answer in zip(cells, answers, strict=True):
        if "=" not in cell and answer and scheme.neutral not in answer:
            raise EmoLabelError(
                f'{source} has "{cell[:_CHARACTERS_SHOWN]}" with no intensity. Give each emotion a column of levels, '
                f"write labels as in anger=2|fear=1, or use {option('answer', 'several')}."
            )


def _suited(answer: Answer, spec: RankerSpec | None, source: str) -> Answer:
    if spec and spec.answer != "intensities":
        return Answer({name: level if isnan(level) else 1 for name, level in answer.items() if not level < PRESENT})
    if spec and (beyond := [name for name, level in answer.items() if level > spec.highest]):
        raise EmoLabelError(
            f"{source} rates {beyond[0]} {answer[beyond[0]]:g}, and the highest level is {spec.highest}. "
            f"Name your levels, as in {option('levels', '0-5')}."
        )
    return answer


def in_scheme(wordings: pd.Series[str], scheme: Scheme, source: str, fix: str) -> pd.Series[str]:
    """Labels in the scheme's own spelling, and "" for a blank. Any other is an error that lists its rows.

    Args:
        wordings: One label in each cell, indexed by its row in the file.
        scheme: The labels that may occur.
        source: What the error calls the file.
        fix: The error's last sentence.
    """
    names = {wording: scheme.find(wording) if wording.strip() else "" for wording in wordings.unique()}
    if not (outside := [wording for wording, name in names.items() if name is None]):
        return wordings.map(names)

    def with_rows(wording: str) -> str:
        rows = wordings.index[wordings == wording]
        return f'"{wording[:_CHARACTERS_SHOWN]}" in row{"s" * (len(rows) > 1)} {listed(rows, _ROWS_SHOWN)}'

    faults = [with_rows(wording) for wording in outside[:_LABELS_SHOWN]]
    if len(outside) > _LABELS_SHOWN:
        faults.append(f"{len(outside) - _LABELS_SHOWN:,} other labels")
    raise EmoLabelError(
        f"{source} has labels outside the {scheme.name} scheme ({', '.join(scheme.names)}): {'; '.join(faults)}. {fix}"
    )
