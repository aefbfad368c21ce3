"""How do I publish this? `write_release` makes a folder of splits, each rater's answers and a data set card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.display import Shown, records
from emolabel_models.files import FilePath, check_output, protected_inputs, replacing
from emolabel_models.phrases import counted, option
from emolabel_models.release.card import CARD, is_untouched, render_card
from emolabel_models.release.contents import Contents, gather
from emolabel_models.release.model_labels import MODEL
from emolabel_models.release.near_copies import bare, families, near_copies
from emolabel_models.release.privacy import Masks
from emolabel_models.release.splits import DEFAULT_SPLIT, SPLITS, assign_splits, find_strata, read_shares
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.study_file import StudyFile
from emolabel_models.tables import write_table
from emolabel_models.votes.cells import named, totals
from emolabel_models.votes.reader import ReadingOptions, Source
from emolabel_models.votes.references import Reference

_FILES = (CARD, *(f"{split}.csv" for split in SPLITS), "answers.csv")
_FAMILY = "family of near copies"


@dataclass(frozen=True, eq=False, repr=False)
class Release(Shown):
    """What `write_release` wrote. Read `contacts` before you share the folder.

    `items` has the rows of all three splits, with their `split` and the `source_item` that each was in your votes.
    `contacts` lists each address, phone number, link, account and timestamp that was found. `key` has each
    annotator's pseudonym. `notes` tell what else you should know. Only the folder is meant to be shared.
    """

    folder: Path
    items: pd.DataFrame
    contacts: pd.DataFrame
    key: pd.DataFrame
    notes: list[str]

    @property
    def sizes(self) -> dict[str, int]:
        """The number of items in each split."""
        return {split: int((self.items["split"] == split).sum()) for split in SPLITS}

    def sentences(self) -> list[str]:
        sizes = ", ".join(f"{size:,} in {split}" for split, size in self.sizes.items())
        gaps = f"Before you share the folder, fill in the gaps in {CARD}, such as the licence."
        return [f"Released {counted(len(self.items), 'item')}: {sizes}.", *self.notes, gaps]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"What may identify someone": self.contacts}

    def to_dict(self) -> dict[str, object]:
        """What the command prints as JSON."""
        return {"folder": self.folder, **self.sizes, "contacts": records(self.contacts), "notes": self.notes}


@protected_inputs()
def write_release(
    source: Source,
    folder: FilePath,
    *,
    split: str | Sequence[float] = DEFAULT_SPLIT,
    columns: str | Sequence[str] = (),
    keep_contacts: bool = False,
    key: FilePath | None = None,
    study: StudyFile | None = None,
    title: str | None = None,
    seeds: Reference | None = None,
    scheme: SchemeLike | None = None,
    **reading: Unpack[ReadingOptions],
) -> Release:
    """Write a corpus that can be published: train.csv, dev.csv, test.csv, answers.csv and a data set card.

    The splits are stratified and the same on each run, and near copies of a text share one. Raters get pseudonyms,
    and addresses, phone numbers, links, accounts and timestamps are masked.

    Args:
        source: A file, a DataFrame, the result of `read_votes`, or a list of files and frames. A table with `label`
            and `decided_by`, as `emolabel label` writes it, adds a model's labels, which go to train.
        folder: Where to write. It must be new or empty, or hold an earlier release.
        split: The percentages of train, dev and test, among the items that people labelled.
        columns: Your own columns to include. They must describe the items.
        keep_contacts: Leave the texts and your columns as they are. What was found in them is still listed.
        key: A file outside the folder for the key to the pseudonyms. Those that it already holds stand.
        study: The study's settings, from which the card takes its design and instructions.
        title: The corpus' name. By default the study's, or else the folder's.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.
    """
    folder, shares = Path(folder), read_shares(split)
    _check_folder(folder, key)
    contents = gather(source, columns, key, study, seeds=seeds, scheme=scheme, **reading)
    masks, items = Masks(contents.people, contents.labels), contents.items
    ids = items["item"].tolist()
    masked = {
        name: [masks.text(cell, item) for cell, item in zip(items[name].tolist(), ids, strict=True)]
        for name in items.columns.intersection(["text", *contents.own_columns])
    }
    with_contacts = len({item for item, _, _ in masks.found})
    items = _with_splits(items if keep_contacts else items.assign(**masked), masked.get("text"), contents, shares)
    renamed = not items["item"].is_unique or masks.telling_id(ids) is not None
    items["source_item"] = items["item"]
    if renamed:
        items["item"] = [f"item-{number:0{len(str(len(items)))}}" for number in range(1, len(items) + 1)]

    answers, public = contents.answers(items), items.drop(columns=["source_item", _FAMILY])
    title = title or (study.name if study else folder.resolve().name)
    card = render_card(title, public, answers, contents, masks, masked=0 if keep_contacts else with_contacts)
    _write(folder, card, public, answers)
    notes = [*_notes(items, contents, shares), *_privacy_notes(with_contacts, keep_contacts, renamed)]
    if key and renamed:
        id_key = Path(key).with_name(f"{folder.resolve().name}-item-key.csv")
        write_table(items[["item", "source_item"]], id_key)
        notes.append(f"Your own ids are in {id_key}. Keep it to yourself.")
    contacts = pd.DataFrame(masks.found, columns=["item", "kind", "found"])
    return Release(folder, items.drop(columns=_FAMILY).reset_index(drop=True), contacts, contents.key, notes)


def _check_folder(folder: Path, key: FilePath | None) -> None:
    """All that is in the folder will be shared, and nothing of the user's may be lost."""
    if folder.exists() and not folder.is_dir():
        raise EmoLabelError(f"{folder} is a file, and a release is a folder. Name a new one.")
    if key and Path(key).resolve().is_relative_to(folder.resolve()):
        raise EmoLabelError(f"The key to the pseudonyms would be shared with {folder}. Put it outside that folder.")
    found = sorted(path.name for path in folder.glob("[!.]*") if not path.name.upper().startswith("LICEN"))
    if others := [name for name in found if name not in _FILES or CARD not in found]:
        raise EmoLabelError(f"{folder} holds {others[0]}, which is no part of a release. Name a new folder.")
    if found and not is_untouched(folder / CARD):
        raise EmoLabelError(f"{folder / CARD} has your own words in it, which would be lost. Name a new folder.")
    for name in _FILES:
        check_output(folder / name, later=True)


def _with_splits(
    items: pd.DataFrame, texts: list[str] | None, contents: Contents, shares: Sequence[float]
) -> pd.DataFrame:
    """The items with their `split` and `_FAMILY`, in an order that depends on neither the source's nor the work's."""
    plain, place = list(map(bare, texts)) if texts else [""] * len(items), np.arange(len(items))
    links = [near_copies(plain)]
    if contents.has_parts:  # The turns of a dialogue, or the spans of a text.
        whole = pd.Series(place).groupby(items["item"].str.partition("#")[0]).transform("first")
        links.append((place, whole.to_numpy()))
    items = items.assign(**{_FAMILY: families(len(items), *links)})
    items = items.iloc[np.argsort(list(map(fingerprint, plain, items["item"].tolist(), strict=True)))]
    family, by_people = items[_FAMILY].to_numpy(), (items["decided_by"] != MODEL).to_numpy()
    only_train, people = (totals(family, ~by_people) > 0)[family], items[by_people]
    split = np.zeros(len(items), dtype=np.intp)
    strata = find_strata(people["label"], people[list(contents.names)])
    split[by_people] = assign_splits(strata, family[by_people], only_train[by_people], shares)
    return items.assign(split=named(split, SPLITS))


def _write(folder: Path, card: str, items: pd.DataFrame, answers: pd.DataFrame | None) -> None:
    # The card goes first. It marks the folder as a release, so one that was cut short can be made again.
    with replacing(folder / CARD) as draft:
        draft.write_text(card, encoding="utf-8", newline="")
    for split in SPLITS:
        write_table(items[items["split"] == split].drop(columns="split"), folder / f"{split}.csv")
    if answers is None:
        (folder / "answers.csv").unlink(missing_ok=True)
    else:
        write_table(answers, folder / "answers.csv")


def _notes(items: pd.DataFrame, contents: Contents, shares: Sequence[float]) -> Iterator[str]:
    if contents.consensus:
        yield str(contents.consensus.tally)
    yield from (f"Left out: {count:,} {what}." for what, count in contents.left_out.items())
    if "text" not in items:
        yield "The votes have no texts, so near copies cannot be found. Give a file of item and text beside them."
    by_model, sizes = items["decided_by"] == MODEL, items[_FAMILY].value_counts()
    if sizes.iloc[0] > 1:
        yield f"{sizes[sizes > 1].sum():,} items share a split with their near copies, {sizes.iloc[0]:,} at most."
    if by_model.any():
        held = (~by_model & items[_FAMILY].isin(items[_FAMILY][by_model])).sum()
        yield f"Train has all that a model labelled: {counted(by_model.sum(), 'item')}."
        if held:
            yield f"For being near copies of those, it also has {counted(held, 'item')} that people labelled."
    if empty := [
        split for split, share in zip(SPLITS, shares, strict=True) if share and split not in set(items["split"])
    ]:
        yield f"Too few different texts have people's labels to fill {' and '.join(empty)}."


def _privacy_notes(with_contacts: int, kept: bool, renamed: bool) -> Iterator[str]:
    if with_contacts:
        fate = (
            "They are in the folder as they were"
            if kept
            else f"Those are masked, unless you use {option('keep_contacts')}"
        )
        yield f"What looks like an address, a phone number or the like is in {counted(with_contacts, 'item')}. {fate}."
    if renamed:
        yield "The items have new ids, as yours repeat or could identify someone."
