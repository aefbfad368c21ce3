"""Pseudonyms for annotators, and the manager's key to them.

A pseudonym is a keyed hash of a name. So it does not depend on who else took part, and without the secret nobody can
find it by trying addresses. The secret is the study's own, or for a file the user's.
"""

import base64
import hmac
import re
import secrets
from contextvars import Context
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from filelock import FileLock
from platformdirs import user_data_path

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import FilePath, check_output, replacing
from emolabel_models.phrases import listed
from emolabel_models.tables import read_table, write_table
from emolabel_models.votes.cells import code_names, name_key
from emolabel_models.votes.votes import Votes

_COLUMNS = ["annotator", "pseudonym"]
_ADDRESS = r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+"


class Pseudonymous(NamedTuple):
    votes: Votes
    """With pseudonyms for its annotators, in its notes too. Its `source` still has the names."""
    key: pd.DataFrame
    """Each `annotator` with their `pseudonym`."""


def default_key_file(output: FilePath) -> Path:
    """Beside a report or a release's folder, so that those made in one place share a key."""
    return Path(output).resolve().with_name("pseudonym-key.csv")


def with_pseudonyms(votes: Votes, key_file: FilePath | None = None) -> Pseudonymous:
    """Replace the annotators' names.

    Args:
        votes: Whose names to replace.
        key_file: Where to write the key. The pseudonyms that it already holds stand.
    """
    if votes.anonymous:
        return Pseudonymous(votes, pd.DataFrame(columns=_COLUMNS))
    rows = _read_key(Path(key_file)) if key_file else []
    known, taken = {name_key(name): pseudonym for name, pseudonym in rows}, {pseudonym for _, pseudonym in rows}
    secret = bytes.fromhex(votes.study.get("secret") or _own_secret())
    # Someone whose every row was set aside may still be named in a note.
    names = list(dict.fromkeys([*votes.annotators, *code_names(votes.source["annotator"])[1]]))
    for name in sorted(names):
        if (person := name_key(name)) not in known:
            digests = (hmac.digest(secret, f"{draw}/{person}".encode(errors="replace"), "sha256") for draw in count())
            drawn = (f"rater-{base64.b32encode(digest).decode()[:6].lower()}" for digest in digests)
            known[person] = next(pseudonym for pseudonym in drawn if pseudonym not in taken)
            taken.add(known[person])
            rows.append((name, known[person]))
    key = pd.DataFrame(rows, columns=_COLUMNS)
    if key_file:
        write_table(key, key_file)
    pseudonyms = {name: known[name_key(name)] for name in names}
    tally = votes.tally._replace(notes=tuple(_without_names(note, pseudonyms) for note in votes.tally.notes))
    return Pseudonymous(replace(votes, annotators=[pseudonyms[name] for name in votes.annotators], tally=tally), key)


def _without_names(note: str, pseudonyms: dict[str, str]) -> str:
    # A list cuts a long name short. A small number names nobody, and may be one of the note's own figures.
    spellings = {
        spelling.lower(): pseudonym
        for name, pseudonym in pseudonyms.items()
        for spelling in (name, listed([name]))
        if not re.fullmatch(r"\d{1,4}", name) and spelling.lower() in note.lower()
    }
    # "A" or "an" is a name only where no word follows it.
    names = [
        re.escape(name) + r"(?! (?!and )\w)" * (len(name) < 3) for name in sorted(spellings, key=len, reverse=True)
    ]
    one = rf"(?<![^\W_])(?:{'|'.join([_ADDRESS, *names])})(?![^\W_])"

    def hidden(run: re.Match[str]) -> str:
        """In a new order, since a list in the file's own, or the alphabet's, would tell who is who."""
        found = re.findall(one, run[0], flags=re.IGNORECASE)
        return ", ".join(sorted(spellings.get(name.lower(), "someone") for name in found))

    return re.sub(rf"{one}(?:, {one})*", hidden, note, flags=re.IGNORECASE)


def _read_key(path: Path) -> list[tuple[str, str]]:
    check_output(path)
    if not path.exists():
        return []
    # Read in a context of its own, since a file that counts as an input may not be written.
    table = Context().run(read_table, path, _COLUMNS)
    if list(table.columns) != _COLUMNS or table["pseudonym"].duplicated().any() or (table == "").any(axis=None):
        raise EmoLabelError(
            f"{path} is no key to pseudonyms, which has the columns annotator and pseudonym, with a different "
            "pseudonym in each row. Mend it, or name another file for the key."
        )
    return list(zip(table["annotator"], table["pseudonym"], strict=True))


def _own_secret() -> str:
    path = user_data_path("emolabel", ensure_exists=True) / "pseudonym-secret"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with replacing(path) as draft:
                draft.chmod(0o600)
                draft.write_text(secrets.token_hex(32), encoding="ascii")
    return path.read_text(encoding="ascii")
