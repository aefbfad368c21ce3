"""What could identify someone: finding it in texts, instructions and ids, and masking it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from emolabel_config.emotions import label_key

KINDS = {
    "LINK": "link",
    "EMAIL": "e-mail address",
    "ACCOUNT": "account",
    "TIME": "timestamp",
    "PHONE": "phone number",
}
"""By the word that takes its place."""

# Latin letters only, since Chinese and Japanese put no space around an address.
_LETTER = "0-9a-zà-öø-ɏ"
_DOT, _HOST = r"(?:\.| ?[(\[]dot[)\]] ?)", rf"[{_LETTER}-]{{1,63}}"
_BARE_SITE = r"(?<![a-z0-9@.-])(?:[a-z0-9-]{1,63}\.){1,8}(?-i:com|org|net|edu|gov|io|co|ly|me|gle?|be|de|fr|uk|eu|app)"
_DATE = r"(?<![\d./-])(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d)"
_AREA_CODE = r"\(\+?\d{1,5}\)"
_PATTERNS = {
    "LINK": rf"(?:(?<![a-z])(?:[a-z]{{2,8}}://|www\.)|{_BARE_SITE}(?::\d+)?/)[!#-;=?-~]*[a-z0-9_/=]",
    "EMAIL": rf"(?<![{_LETTER}])[{_LETTER}][{_LETTER}._%+'-]{{0,63}}(?:[@＠]| ?[(\[]at[)\]] ?)"
    rf"(?:{_HOST}{_DOT}){{1,8}}[a-z]{{2,24}}",
    "ACCOUNT": rf"(?<![{_LETTER}@])@[a-z_][a-z0-9_]+(?:\.[a-z0-9_]+)*",
    "TIME": rf"{_DATE}(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?",
    "DATE": rf"{_DATE}(?![./-]?\d)",  # It stays, and is matched so that it is no part of a phone number.
    "PHONE": rf"(?<![0-9a-z$€£#])(?<!\d[.,/-])(?:\+ ?\d|\d|{_AREA_CODE})"
    rf"(?:[ ./–-]{{0,3}}(?:{_AREA_CODE}[ .-]?)?\d){{5,14}}(?![0-9a-z%])",
}
_ANY = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()), re.IGNORECASE)
_WORTH_A_LOOK = re.compile(r"[@＠/]|[wW]\.|at[)\]]|\d\D{0,5}\d\D{0,5}\d")
_AMOUNT = r"[1-9]\d?(?:[ .]\d{3})+|[1-9]\d\d(?:[ .]\d{3})*[ .]000|[1-9]\d*00000|\d+\.\d+"
_OTHER_NUMBERS = re.compile(
    "|".join(
        (
            rf"(?:{_AMOUNT})(?: ?[-–/] ?(?:{_AMOUNT}))?",
            r"(?:\d\d?\.\d\d?\.? )?(?:(?:1[5-9]|20)\d\d[ /–-]*)+",  # Years.
            r"[1-9](?:\D+\d\d?)+|.*[ /]\.\d.*|.*(?:\b\d\b.*){4}",  # Lists and scores.
        )
    )
)
_PLAIN_ID = re.compile(r"[\w.#:-]{1,64}")
_DATE_IN_ID = re.compile(r"(?<!\d)(?:20\d\d([-_.]?)[01]\d\1[0-3]\d(?:\d{4}|\d{6})?|1[4-9]\d{8}(?:\d{3})?)(?!\d)")
_WORD = re.compile(r"[^\W_\u2e80-\ud7af]+|[\u2e80-\ud7af]+")
_SHORTEST_WORKER_ID = 6


@dataclass
class Masks:
    """Replaces what it finds, and keeps a list of that."""

    names: Collection[str]
    """The annotators', as their accounts, addresses or worker ids."""
    labels: Collection[str]
    """These are never taken for a name, though someone may be called Joy."""
    found: list[tuple[str, str, str]] = field(default_factory=list)
    """Where, what kind of thing, and the thing."""

    def text(self, text: str, where: str) -> str:
        """A `text` of the corpus, without contacts and worker ids.

        >>> Masks(["A3K9TQ7ZW"], []).text("Call +44 20 7946 0958 or bo@example.org, A3K9TQ7ZW!", "item 1")
        'Call [PHONE] or [EMAIL], [ACCOUNT]!'
        """

        def masked(match: re.Match[str]) -> str:
            if match.lastgroup == "DATE" or (match.lastgroup == "PHONE" and not _is_phone_number(match[0])):
                return match[0]
            return self._noted(where, str(match.lastgroup), match[0])

        text = _ANY.sub(masked, text) if _WORTH_A_LOOK.search(text) else text
        if self._worker_ids and not self._worker_ids.isdisjoint(_WORD.findall(text.casefold())):
            return _WORD.sub(
                lambda word: (
                    self._noted(where, "ACCOUNT", word[0]) if word[0].casefold() in self._worker_ids else word[0]
                ),
                text,
            )
        return text

    def prose(self, text: str, where: str) -> str:
        """A `text` that the study's manager wrote, also without the annotators' names."""
        text = self.text(text, where)
        # The first part of an address may be a mere word, as in team@ or mark@.
        names = [name for name, whole in self._accounts.items() if name in text and (whole or not name.isalpha())]
        names = [name for name in names if len(name) > (1 if name.istitle() else 2)]
        for name in sorted(names, key=len, reverse=True):
            text = re.sub(
                rf"(?<!\w){re.escape(name)}(?!\w)", lambda found: self._noted(where, "ACCOUNT", found[0]), text
            )
        return text

    def telling_id(self, ids: Iterable[str]) -> str | None:
        """The first of these `ids` that is more than a plain code, or holds a contact, a time or someone's name."""
        words = {word for name in self._accounts for word in _WORD.findall(name.casefold())}
        words = {word for word in words if len(word) >= (2 if word.isalpha() else _SHORTEST_WORKER_ID)}
        for each in ids:
            if not _PLAIN_ID.fullmatch(each) or _DATE_IN_ID.search(each) or _is_phone_number(each.partition("#")[0]):
                return each
            if not words.isdisjoint(_WORD.findall(each.casefold())):
                return each
        return None

    @cached_property
    def _accounts(self) -> dict[str, bool]:
        """Each name or first part of an address, and whether it is a whole name. A bare number names nobody."""
        labels = set(map(label_key, self.labels))
        accounts = {name.partition("@")[0]: "@" not in name for name in self.names}
        return {
            name: whole
            for name, whole in accounts.items()
            if label_key(name) not in labels and name.strip("0123456789")
        }

    @cached_property
    def _worker_ids(self) -> set[str]:
        words = (word for name in self._accounts for word in _WORD.findall(name.casefold()))
        return {
            word for word in words if len(word) >= _SHORTEST_WORKER_ID and not word.isalpha() and not word.isdigit()
        }

    def _noted(self, where: str, kind: str, thing: str) -> str:
        self.found.append((where, KINDS[kind], thing))
        return f"[{kind}]"


def _is_phone_number(number: str) -> bool:
    """Whether digits are likelier a phone number than a date, an amount or a list."""
    if not re.fullmatch(r"[\d ()+./–-]{7,}", number) or _OTHER_NUMBERS.fullmatch(number):
        return False
    digits = sum(map(str.isdigit, number))
    if number.isdigit():
        return 10 <= digits <= 11 or (number[0] == "0" and 9 <= digits <= 14 and number[1:3] != "00")
    return digits >= 8 or bool(re.fullmatch(r"\d{3}-\d{4}", number) and not number.endswith("00"))
