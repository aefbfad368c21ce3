"""What a label's name means to the model."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from emolabel_config.emotions import emotions, known_emotion, label_key
from emolabel_config.schemes import Label
from emolabel_models.encoders.plain_text import plain_text

NEUTRAL = "neutral"
OTHER = "other"
_PLACEHOLDERS = {"label", "class", "category", "cat", "type", "group", "cluster", "option", "emotion", "code"}


@dataclass(frozen=True)
class Entry:
    """One emotion in meanings.toml, which explains the fields."""

    feelings: Sequence[str]
    like: Sequence[str] = ()
    within: Sequence[str] = ()
    wordings: Sequence[str] = ()


@dataclass(frozen=True)
class Meaning:
    """A label's emotion if it is a known one, and sentences that say what the label stands for.

    A name such as "class 3" has neither, so only labelled texts can give it a meaning.
    """

    emotion: str | None
    sentences: tuple[str, ...]


@cache
def entries() -> dict[str, Entry]:
    table = tomllib.loads(files(__package__).joinpath("meanings.toml").read_text(encoding="utf-8"))
    return {emotion: Entry(**fields) for emotion, fields in table.items()}


def listed_feelings() -> set[str]:
    return {feeling for entry in entries().values() for feeling in entry.feelings}


def meanings_of(labels: Sequence[Label]) -> tuple[Meaning, ...]:
    """Read each label's name, and its description if the user wrote one.

    Args:
        labels: All of a scheme's labels.

    >>> sad, hungry, code = meanings_of([Label("😢 Sad"), Label("Very_hungry"), Label("class 3")])
    >>> sad.emotion, hungry.sentences, code.sentences
    ('sadness', ('I feel very hungry.', 'very hungry'), ())

    Where several names mean one emotion, each is read as it is worded, which tells them apart.

    >>> [meaning.emotion for meaning in meanings_of([Label("annoyance"), Label("frustrated")])]
    ['annoyance', None]
    """
    phrases = [" ".join(re.findall(r"[^\W\d_]+", label_key(label.name))) for label in labels]
    named = [
        _emotion_by_wording().get(phrase) or known_emotion(label.name)
        for phrase, label in zip(phrases, labels, strict=True)
    ]
    return tuple(
        _meaning(label, phrase, emotion if named.count(emotion) == 1 or emotion in (phrase, NEUTRAL) else None)
        for label, phrase, emotion in zip(labels, phrases, named, strict=True)
    )


def _meaning(label: Label, phrase: str, emotion: str | None) -> Meaning:
    stock = any(label.description == known["description"] for known in emotions().values())
    described = (label.description,) if label.description and not stock else ()
    if emotion in entries():
        return Meaning(emotion, (*map(feeling_sentence, entries()[emotion].feelings), *described))
    if any(word not in _PLACEHOLDERS and (len(word) > 2 or not word.isascii()) for word in phrase.split()):
        return Meaning(None, (feeling_sentence(phrase), phrase, *described))
    emoji = plain_text(label.name).strip("()")
    return Meaning(None, (emoji, *described) if emoji not in label.name else described)


def feeling_sentence(feeling: str) -> str:
    return f"I feel {feeling}."


def owner(trained_label: str, available: Collection[str | None]) -> str | None:
    """The available emotion that takes a label of GoEmotions or XED.

    Args:
        trained_label: A label of GoEmotions or XED.
        available: The emotions that the scheme's labels stand for.

    >>> owner("admiration", ["joy", "fear"]), owner("admiration", ["joy", "trust"])
    ('joy', 'trust')
    """
    choices = (trained_label, *entries()[trained_label].within, OTHER)
    return next((emotion for emotion in choices if emotion in available), None)


@cache
def _emotion_by_wording() -> dict[str, str]:
    return {wording: name for name, entry in entries().items() for wording in (name, *entry.wordings)}
