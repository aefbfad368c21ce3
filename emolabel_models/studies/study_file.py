"""The study file: what a project manager may say in it, and what it means."""

import os
import re
import unicodedata
from collections import Counter
from functools import cached_property
from importlib.resources import files
from itertools import chain
from pathlib import Path
from string import Template
from typing import Annotated, Literal, Self

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationInfo, model_validator

from emolabel_config.kinds import Kind, Level, Scale, as_kind, as_levels, as_scales
from emolabel_config.question import Question
from emolabel_config.schemes import DEFAULT_SCHEME, Scheme, get_scheme, scheme_from_labels
from emolabel_config.words import words_for
from emolabel_models.files import note_input
from emolabel_models.rankers import RANKER_NAMES, RankerSpec, is_ranker_name
from emolabel_models.rankers.catalogue import split_name
from emolabel_models.rankers.labelled import Labelled, read_labelled
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.guests import Guests
from emolabel_models.studies.settings_text import parse_settings, read_settings

NO_COLUMN = "none"
MAX_ANNOTATORS = 500
DEFAULT_LABELS_PER_TEXT = 3
DEFAULT_BLIND = 0.1
DEFAULT_SAMPLE = 0.2
EXPERTS = 2

Design = Literal["overlap", "adaptive", "latin-square", "seeds"]

_DEFAULT_SETUPS = {
    "overlap": ("default",),
    "adaptive": ("default",),
    "latin-square": ("default", "pre-we", NO_SHORTLIST),
    "seeds": (NO_SHORTLIST,),
}
_PATH_KEYS = ("texts", "train", "lexicon", "vectors", "encoder", "setups", "seeds", "training_texts")
_KEYS_OF_ONE_DESIGN = {"labels_per_text": "overlap", "blind": "overlap", "budget": "adaptive", "sample": "adaptive"}


def checked_address(value: str) -> str:
    """An account's address, as Label Studio keeps it.

    Args:
        value: The address as someone typed or pasted it.

    >>> checked_address("Ann Lee <Ann@Example.com>")
    'ann@example.com'
    """
    match = re.fullmatch(r"(?:[^<>@]*<)?([^\s<>@,;]+@[^\s<>@,;]+)>?", value.strip())
    if not match:
        raise ValueError(f"{value!r} is no e-mail address. Give the one that they log in with.")
    return match[1].lower()


def _listed(value: object) -> object:
    return [part.strip() for part in re.split("[,;]", value) if part.strip()] if isinstance(value, str) else value


def _addresses(value: object) -> object:
    """Lines with no dashes, or no space after them, reach us as one string."""
    entries = [value] if isinstance(value, str) else value
    if not (isinstance(entries, list) and all(isinstance(entry, str) for entry in entries)):
        return value
    parts = re.sub(r"(@[^\s@]+)\s", r"\1,", ",".join(entries)).replace(";", ",").split(",")
    return [address for part in parts if (address := part.strip(" -"))]


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise ValueError(f"{repeated[0]} is listed twice. Keep one.")
    return values


def _composed(name: str) -> str:
    """Systems differ in how they store an accent, and the name is what identifies a study."""
    return unicodedata.normalize("NFC", name)


def _hyphenated(value: object) -> object:
    return re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else value


def _beside_study_file(path: Path, info: ValidationInfo) -> Path:
    found = _folder(info) / os.path.expanduser(path)  # noqa: PTH111 (pathlib raises on an unknown ~name)
    if not found.exists():
        raise ValueError(f"there is no file {found}. Paths start from the study file's folder.")
    return found


def _name_or_folder(value: str, info: ValidationInfo) -> str:
    return str(folder) if (folder := _folder(info) / value).is_dir() else value


def _folder(info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", "."))


def _setup(value: str, info: ValidationInfo) -> str:
    if (named := split_name(value))[1]:
        return ":".join(named)
    name = str(_hyphenated(value))
    if name == NO_SHORTLIST or is_ranker_name(name):
        return name
    if not (_folder(info) / value).is_dir():
        raise ValueError(
            f"{value!r} is no setup. Use {NO_SHORTLIST}, a ranker ({', '.join(RANKER_NAMES)}, column:NAME) "
            "or a folder written by emolabel train."
        )
    return value


def _share(value: object, info: ValidationInfo) -> float:
    text = str(value).strip().lower().replace(",", ".")
    if text in ("no", "false", "off", NO_COLUMN):
        return 0.0
    if text in ("yes", "true", "on"):
        return DEFAULT_SAMPLE if info.field_name == "sample" else DEFAULT_BLIND
    number = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+)\s*(%?)", text)
    share = float(number[1]) / (100 if number[2] else 1) if number else -1
    if not 0 <= share <= 1:
        raise ValueError("write a share from 0 to 1, such as 0.1, or a percentage, such as 10%.")
    return share


def _answers(value: object) -> object:
    number = re.fullmatch(r"(\d+|\d{1,3}(?:[,. '\u202f]\d{3})+)(?: answers)?", str(value).strip())
    if not number:
        raise ValueError("write the number of answers that you can pay for, such as 3000.")
    return re.sub(r"\D", "", number[1])


def _scheme(value: object) -> Scheme:
    match _listed(value):
        case Scheme() as scheme:
            return scheme
        case [str(name)]:
            return get_scheme(str(_hyphenated(name)))
        case list(names) if all(isinstance(name, str) for name in names):
            return scheme_from_labels(names)
        case list(lines) if all(isinstance(line, str | dict) for line in lines):  # Descriptions, with dashes.
            pairs = (line.items() if isinstance(line, dict) else [(line, "")] for line in lines)
            return _scheme(dict(chain.from_iterable(pairs)))
        case dict(described) if all(isinstance(text, str) for text in described.values()):
            return scheme_from_labels(described, described)
    raise ValueError("give a scheme's name, a list of labels, or indented lines of `label: description`.")


def _scales(value: object, info: ValidationInfo) -> tuple[Scale, ...]:
    return as_scales(value, info.data.get("levels", ()))


def _words(own: dict[str, str]) -> dict[str, str]:
    words_for("one", own)
    return own


def _web_address(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]\S*", value):
        raise ValueError(
            "give the address that emolabel serve prints, with its http://, such as http://127.0.0.1:9090."
        )
    return value.rstrip("/")


Address = Annotated[str, AfterValidator(checked_address)]
File = Annotated[Path, AfterValidator(_beside_study_file)]
Setup = Annotated[str, AfterValidator(_setup)]


class StudyFile(BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    """One study file, checked. `template.yaml` explains each key."""

    name: Annotated[str, Field(min_length=1, max_length=80), AfterValidator(_composed)]
    texts: File
    annotators: Annotated[
        tuple[Address, ...],
        BeforeValidator(_addresses),
        Field(max_length=MAX_ANNOTATORS),
        AfterValidator(_distinct),
    ] = ()
    guests: Guests | None = None
    scheme: Annotated[Scheme, BeforeValidator(_scheme)] = get_scheme(DEFAULT_SCHEME)
    answer: Annotated[Kind, BeforeValidator(as_kind)] = "one"
    levels: Annotated[tuple[Level, ...], BeforeValidator(as_levels)] = ()
    scales: Annotated[object, AfterValidator(_scales)] = None
    neutral: str | None = None
    question: str | None = None
    words: Annotated[dict[str, str], AfterValidator(_words)] = {}
    design: Annotated[Design, BeforeValidator(_hyphenated)] = "overlap"
    setups: Annotated[tuple[Setup, ...], BeforeValidator(_listed), AfterValidator(_distinct)] = ()
    train: File | None = None
    lexicon: Annotated[tuple[File, ...], BeforeValidator(_listed)] = ()
    vectors: File | None = None
    encoder: Annotated[str, AfterValidator(_name_or_folder)] | None = None
    labels_per_text: Annotated[int, Field(ge=1, le=10**9)] | None = None
    blind: Annotated[float, BeforeValidator(_share)] = DEFAULT_BLIND
    budget: Annotated[int, Field(ge=1, le=10**9), BeforeValidator(_answers)] | None = None
    sample: Annotated[float, BeforeValidator(_share)] = DEFAULT_SAMPLE
    seeds: File | None = None
    seeds_per_person: Annotated[int, Field(ge=1, le=10**9)] | None = None
    training_rounds: Annotated[int, Field(ge=0, le=20)] = 0
    training_texts: File | None = None
    text_column: str | None = None
    id_column: str | None = None
    gold_column: str | None = None
    context_column: str | None = None
    instructions: str = ""
    adjudicator: Address | None = None
    backend: Annotated[str, AfterValidator(_web_address)] | None = None
    folder: Path = Field(default=Path(), exclude=True)

    @cached_property
    def asked(self) -> Question:
        """What the annotators are asked. Its scheme is the one in effect."""
        scheme = self.scheme
        if self.neutral:
            described = {label.name: label.description for label in scheme.labels}
            scheme = scheme_from_labels(scheme.names, described, self.neutral)
        return Question.for_scheme(
            scheme if self.answer != "ratings" or "scheme" in self.model_fields_set else None,
            kind=self.answer,
            levels=self.levels or None,
            scales=self.scales,
            words=self.words | ({"question": self.question} if self.question else {}),
        )

    @cached_property
    def chosen_setups(self) -> tuple[str, ...]:
        """The file's setups, or the design's own."""
        return self.setups or (_DEFAULT_SETUPS[self.design] if self.answer != "ratings" else (NO_SHORTLIST,))

    @property
    def ranker_setups(self) -> tuple[str, ...]:
        return tuple(setup for setup in self.chosen_setups if setup != NO_SHORTLIST)

    @cached_property
    def ranker_columns(self) -> list[str]:
        """The columns of labels from elsewhere that the setups rank by."""
        return [column for setup in self.ranker_setups if (column := self.ranker_spec(setup).column)]

    @property
    def ranker_options(self) -> dict[str, object]:
        return {"lexicon": self.lexicon, "vectors": self.vectors, "encoder": self.encoder}

    def ranker_spec(self, setup: str) -> RankerSpec:
        """The ranker of a setup, which is a name or a folder."""
        model = setup if is_ranker_name(setup) else str(self.folder.absolute() / setup)
        return RankerSpec.for_question(self.asked, model=model, **self.ranker_options)

    def training_labels(self) -> Labelled | None:
        """What the `train` file holds, if a ranker is to learn from one."""
        if not (self.train and self.asked.takes_predictions):
            return None
        spec = self.ranker_spec("default")
        return read_labelled(self.train, self.asked.scheme, second=True, spec=spec, read=self.ranker_columns)

    @property
    def files(self) -> list[Path]:
        """Every file that the study reads."""
        named = (self.texts, self.train, self.seeds, self.training_texts, self.vectors, *self.lexicon)
        return [path for path in named if path]

    @property
    def has_context(self) -> bool:
        return (self.context_column or NO_COLUMN).lower() != NO_COLUMN

    @property
    def is_live(self) -> bool:
        """Whether the backend ranks while people work. A Latin square must stay as it was dealt."""
        # A column's cell would have to be in each task, where an annotator could find a blind item's.
        if not self.is_on_demand and any(split_name(setup)[1] for setup in self.setups):
            return False
        return self.backend is not None and self.design in ("overlap", "adaptive") and bool(self.ranker_setups)

    @property
    def is_on_demand(self) -> bool:
        """Whether the backend deals while people work."""
        return self.design == "adaptive" or self.guests is not None

    @property
    def has_private_links(self) -> bool:
        """Whether the named annotators label on the backend's own page."""
        return bool(self.guests and self.guests.private_links)

    @property
    def places(self) -> int:
        """How many guests may join."""
        return self.guests.places if self.guests else 0

    @model_validator(mode="before")
    @classmethod
    def _guests_qualify(cls, given: object) -> object:
        if isinstance(given, dict) and given.get("guests") and given.get("training_texts"):
            return {"training_rounds": 1} | given
        return given

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if not (self.annotators or self.places):
            raise ValueError("annotators: nobody is listed. Add a line `annotators: ...`, as emolabel init shows.")
        if self.guests and self.design not in ("overlap", "adaptive"):
            raise ValueError(f"guests: a {self.design} study must know its people beforehand. Use overlap or adaptive.")
        if self.design == "adaptive" and not self.budget:
            raise ValueError("budget: an adaptive study needs one. Add a line such as `budget: 3000`, in answers.")
        if self.design == "adaptive" and not self.sample:
            raise ValueError("sample: agreement and the stopping rule rest on it, so give a share above 0.")
        if self.is_on_demand and not self.backend:
            raise ValueError(
                f"backend: {'a study with guests' if self.guests else 'an adaptive study'} is dealt by one. "
                "Start emolabel serve, and add a line such as `backend: http://127.0.0.1:9090`."
            )
        return self

    @model_validator(mode="after")
    def _fits_design(self) -> Self:
        if not self.asked.takes_predictions and (self.ranker_setups or self.design == "latin-square"):
            raise ValueError(
                "setups: ratings have no shortlist to show or compare. Remove setups, and any latin-square."
            )
        for key, design in _KEYS_OF_ONE_DESIGN.items():
            if key in self.model_fields_set and self.design != design and getattr(self, key):
                raise ValueError(f"{key}: only the {design} design has it. Remove the line.")
        if self.design == "latin-square" and len(self.chosen_setups) < 2:
            raise ValueError(f"setups: a latin-square compares two or more, as in [default, {NO_SHORTLIST}].")
        if self.design in ("overlap", "adaptive") and len(self.chosen_setups) > 1:
            raise ValueError(f"setups: the {self.design} design has one. To compare them, add `design: latin-square`.")
        if self.design == "seeds":
            if len(self.annotators) < EXPERTS:
                raise ValueError("annotators: the seeds design needs two experts. Add another.")
            if self.ranker_setups:
                raise ValueError("setups: experts who make seeds see no shortlist. Remove the line.")
        if (self.is_live or self.is_on_demand) and (
            own := [key for key, value in self.ranker_options.items() if value]
        ):
            raise ValueError(f"{own[0]}: with a backend, the backend ranks, with its own. Remove the line.")
        if self.is_live and not is_ranker_name(self.chosen_setups[0]):
            raise ValueError("setups: a backend cannot load a folder from here. Name a ranker, with `train:`.")
        return self


def read_study(path: Path) -> StudyFile:
    """Read and check a study file. A mistake raises `EmoLabelError`, naming its key.

    Args:
        path: The study file. The paths in it start from its folder.
    """
    study = read_settings(path, StudyFile, path_keys=_PATH_KEYS)
    note_input(*study.files, *(study.folder / name for name in (*study.setups, study.encoder) if name))
    return study


def read_entries(path: Path) -> dict[str, object]:
    """A study file's keys, with their values as text, lists and mappings. They are not checked."""
    return parse_settings(path, StudyFile, _PATH_KEYS)[0]


def study_template(name: str, texts: str) -> str:
    """A study file to start from, with every key explained.

    Args:
        name: The study's name.
        texts: The path of its texts.

    >>> yaml.safe_load(study_template("no: 1", "sentences.csv"))["name"]
    'no: 1'
    """
    template = Template(files(__package__).joinpath("template.yaml").read_text(encoding="utf-8"))
    return template.substitute(name=_scalar(name), texts=_scalar(texts))


def _scalar(value: str) -> str:
    in_list: str = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10_000)
    return in_list.strip()[1:-1]
