"""Figures and messages as the pages say them. The Study service words its own for commands and study files."""

import re
from datetime import UTC, datetime, timedelta

_IN_PAGE_WORDS = {
    r"Run `emolabel connect [^`]*`\.": "Press Connect to mend that.",
    r"To renew it, run `emolabel create` on its study file": "To renew it, use Repair in its study",
    r"(?:Use )?emolabel adjudicate": "Use Adjudicate",
    r"emolabel redeal --from(?: \S+@\S*\w)?": "Replace someone",
    r"emolabel redeal --(?:short|disputed)": "Buy more labels",
    r"Add an annotator to the study file and run emolabel create": "Use Add people",
    r"Add someone to the study file first": "Name someone to take their place",
    r"Run emolabel create \S+\.yaml": "Use Repair",
    r"emolabel create makes": "Repair makes",
    r"set `(gold|id)_column: none` in the study file": r"choose None as the \1 column",
    r"add `gold_column: [^`]*`": "choose it as the gold column",
    r"(text|id|gold|context)_column in the study file": r"the \1 column",
    r"remove its line from the study file": "leave the file out",
    r"Add a line `annotators: \.\.\.`, as emolabel init shows": "Name someone, or give guests some places",
    r"Add a line such as `budget: 3000`, in answers": "Give a number of answers, such as 3000",
    r" emolabel status lists the people\.": "",
    r"annotators lists": "the study has",
    r"Name others in training_texts": "Upload practice texts",
    r"Remove setups, and any latin-square": "Choose another design",
    r", as in \[default, no-pre\]": "",
    r"Name one with --question, or [^}]*\}": "Name one under Question",
    r", (?:which min_score= leaves out|unless you use keep_contacts=)": "",
    r"\ba latin-square\b": "a Latin square",
}
_KEY = re.compile(r"(?:study\.yaml(?:, line \d+)?: )?(?:([a-z_]+): )?(?:([a-z_]+): )?(.*)", re.DOTALL)
_UNITS = ((timedelta(days=1), "day"), (timedelta(hours=1), "hour"), (timedelta(minutes=1), "minute"))


def key_and_message(message: str) -> tuple[str, str]:
    """The innermost key of the study file that a message is about, or "", and the rest of it for a page.

    >>> key_and_message("study.yaml, line 3: guests: places: write a whole number.")
    ('places', 'Write a whole number.')
    """
    outer, inner, rest = found.groups() if (found := _KEY.fullmatch(message)) else ("", "", message)
    for pattern, words in _IN_PAGE_WORDS.items():
        rest = re.sub(pattern, words, rest)
    # A message may begin with the name of a file or a person, which must stay as it is.
    return inner or outer or "", rest[0].upper() + rest[1:] if outer and re.match(r"[a-z]+\s", rest) else rest


def plain(message: str) -> str:
    """
    >>> plain("Flagged and still being dealt work: bo@example.com. emolabel redeal --from ends that.")
    'Flagged and still being dealt work: bo@example.com. Replace someone ends that.'
    """
    return key_and_message(message)[1]


def span(length: timedelta | float) -> str:
    """A length of time, or so many hours of work, which are never counted in days.

    >>> span(timedelta(hours=75)), span(75.0), span(0.001)
    ('3 days', '75 hours', '1 minute')
    """
    units = _UNITS if isinstance(length, timedelta) else _UNITS[1:]
    length = length if isinstance(length, timedelta) else timedelta(hours=length)
    unit, name = next((each for each in units if length >= 2 * each[0]), units[-1])
    number = max(round(length / unit), 1)
    return f"{number:,} {name}{'s' * (number != 1)}"


def ago(moment: datetime) -> str:
    past = datetime.now(UTC) - moment
    return "just now" if past < timedelta(minutes=1) else f"{span(past)} ago"


FILTERS = (plain, span, ago)
