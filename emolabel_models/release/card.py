"""The data set card: Hugging Face's README.md, with all that we know filled in and the rest marked as gaps."""

import re
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from emolabel_models.agreement.summary import measure_agreement
from emolabel_models.effects.summary import measure_effects
from emolabel_models.files import whole_characters
from emolabel_models.phrases import counted
from emolabel_models.release.contents import Contents
from emolabel_models.release.near_copies import SIMILARITY
from emolabel_models.release.privacy import Masks
from emolabel_models.release.splits import SPLITS
from emolabel_models.report.analyses import Analyses
from emolabel_models.report.publication import methods_paragraph
from emolabel_models.studies.keys import fingerprint
from emolabel_models.tables.delimited import guard
from emolabel_models.votes.cells import map_cells

CARD = "README.md"
GAP = "**[More Information Needed]**"

_MARKUP = re.compile(r"[\\`*<|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:\[]|&(?=\w+;|#)")
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M")
_TASKS = {"one": "multi-class-classification", "several": "multi-label-classification"}


def render_card(
    title: str, items: pd.DataFrame, answers: pd.DataFrame | None, contents: Contents, masks: Masks, masked: int
) -> str:
    """The card of a release.

    Args:
        title: The corpus' name.
        items: The rows of all splits.
        answers: Those of answers.csv.
        contents: What they were made from.
        masks: What takes names and contacts out of the manager's own words.
        masked: How many items have something masked.
    """
    votes, consensus, analyses = contents.cast, contents.consensus, None
    if votes and consensus:
        if "setup" in votes.source:  # A setup may be named for its model's folder.
            setups = map_cells(votes.source["setup"], lambda name: masks.prose(re.split(r"[/\\]", name)[-1], CARD))
            votes = replace(votes, source=votes.source.assign(setup=setups))
        effects, votes = measure_effects(votes), votes.without_training()
        analyses = Analyses(votes, measure_agreement(votes, pairs=2), consensus, effects)
    environment = Environment(
        loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        counted=counted, cell=lambda text: _escaped(" ".join(str(text).split())), escaped=_escaped
    )
    environment.filters["own"] = partial(masks.prose, where=CARD)
    title, kind = masks.prose(title, CARD), votes.kind if votes else "one"
    body = environment.get_template("card.md").render(
        **vars(contents) | {"items": items},
        title=title,
        kind=kind,
        votes=votes,
        names=contents.names,
        labels=contents.labels,
        asked=contents.study and contents.study.asked,
        analyses=analyses,
        methods=analyses and methods_paragraph(analyses),
        answers=answers,
        spread=_spread(items, contents),
        deciders=items["decided_by"].value_counts().to_dict(),
        guarded=sum(guard(text) != text for text in items.get("text", ())),
        masked=masked,
        similarity=f"{SIMILARITY:.0%}",
        version=version("emolabel"),
        GAP=GAP,
    )
    header = yaml.safe_dump(_metadata(title, kind, items, answers), sort_keys=False, allow_unicode=True)
    text = whole_characters(f"---\n# license: fill this in, as in cc-by-4.0\n{header}---\n\n{body}\n")
    return text + _seal(text)


def is_untouched(card: Path) -> bool:
    """Whether this is a card of ours that nobody has edited."""
    *lines, last = card.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True) or [""]
    return last == _seal("".join(lines))


def _seal(text: str) -> str:
    return f"<!-- x{fingerprint(*text.splitlines())} tells EmoLabel whether this card was edited. -->\n"


def _escaped(text: str) -> str:
    """Users' words stay words: no markup, link or HTML."""
    return _MARKUP.sub(r"\\\g<0>", text)


def _spread(items: pd.DataFrame, contents: Contents) -> pd.DataFrame:
    """By split, the number of items, and then each label's number of items or each scale's mean."""
    split, votes = items["split"].astype(pd.CategoricalDtype(list(SPLITS))), contents.votes
    if votes and votes.kind == "ratings":
        rows = items[list(contents.names)].astype(float).groupby(split, observed=False).mean()
        rows = rows.map(lambda mean: "" if pd.isna(mean) else f"{mean:.2f}").add_suffix(" (mean)")
    else:
        has = items[list(contents.names)].gt(0) if contents.names else pd.get_dummies(items["label"])
        rows = has.groupby(split, observed=False).sum().map("{:,}".format)
    return pd.concat([split.value_counts(sort=False).map("{:,}".format).rename("All items"), rows], axis=1).T


def _metadata(title: str, kind: str, items: pd.DataFrame, answers: pd.DataFrame | None) -> dict[str, object]:
    files = {"validation" if split == "dev" else split: split for split in SPLITS if (items["split"] == split).any()}
    parts = {"default": (items.drop(columns="split"), files)}
    if answers is not None:
        parts["answers"] = answers, {"train": "answers"}
    return {
        "pretty_name": title,
        "task_categories": ["text-classification"],
        "task_ids": [_TASKS.get(kind, "text-scoring")],
        "tags": ["emotion"],
        "size_categories": [_SIZES[min(max(len(str(len(items))) - 3, 0), len(_SIZES) - 1)]],
        "configs": [
            {
                "config_name": name,
                "data_files": [{"split": split, "path": f"{file}.csv"} for split, file in paths.items()],
                # Or the id 007 would be the number 7, and the text "NA" a gap.
                "features": [{"name": column, "dtype": _type(table[column])} for column in table],
                "keep_default_na": False,
                "na_values": [""],
            }
            for name, (table, paths) in parts.items()
        ],
    }


def _type(column: pd.Series) -> str:
    if column.dtype.kind == "i" and not column.hasnans:
        return "int64"
    return {"i": "float64", "f": "float64", "b": "bool"}.get(column.dtype.kind, "string")
