"""The link that lets guests join, each person's own link, and revoking either."""

import hmac

from emolabel_backend.state.interface import Change, Store
from emolabel_backend.studies.guests.door import door_of
from emolabel_backend.studies.guests.tables import Guest, Tables, new_secret
from emolabel_backend.studies.record import secret_of
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.study_file import StudyFile

_ID_DIGITS = 16


def guest_id(store: Store, name: str, person: str) -> str:
    """What stands for a worker's id or an address in links, which must not show it."""
    return hmac.new(secret_of(store, name), f"guest/{person.lower()}".encode(), "sha256").hexdigest()[:_ID_DIGITS]


def own_path(name: str, own_id: str, secret: str) -> str:
    return f"/guest/{name}/{own_id}/{secret}"


def join_secret(store: Store, name: str) -> str:
    return store.setdefault(Tables(store, name).join_secret, "", new_secret().encode()).decode()


def join_url(store: Store, name: str, settings: StudyFile | None = None) -> str | None:
    """The one link for a crowd, or None if the study has no places. `settings` spare reading the study's files."""
    settings = settings or _settings(store, name)
    return f"{_root(settings)}/guest/{name}/join/{join_secret(store, name)}" if settings and settings.places else None


def private_links(store: Store, name: str, settings: StudyFile | None = None) -> dict[str, str]:
    """By person, the link that is theirs alone: for named annotators who label on the page, and for each guest."""
    if not ((settings := settings or _settings(store, name)) and settings.guests):
        return {}
    tables = Tables(store, name)
    for person in settings.annotators if settings.has_private_links else ():
        entry = Guest(name=person, source="annotator", is_away=True).model_dump_json().encode()
        store.setdefault(tables.guests.name, guest_id(store, name, person), entry)
    return {
        guest.name: _root(settings) + own_path(name, own_id, guest.secret)
        for own_id, guest in tables.guests.read(store).items()
        if not guest.is_revoked
    }


def revoke_join_link(store: Store, name: str) -> None:
    """Nobody can join by the old link. Those who have joined carry on by their own."""
    if not join_url(store, name):
        raise EmoLabelError("This study has no join link, as it has no places for guests.")
    store.write([Change(Tables(store, name).join_secret, "", new_secret().encode())])


def revoke_link(store: Store, name: str, person: str) -> str:
    """Shut a guest out, which frees their place and tasks, or give a named annotator a new link. Returns their name."""
    tables = Tables(store, name)
    ids = {guest.name.lower(): own_id for own_id, guest in tables.guests.read(store).items()}
    if not (own_id := ids.get(person.strip().lower())):
        raise EmoLabelError(f"{person} has no link in this study. emolabel status lists the people.")
    with tables.changing(own_id) as (guest, _):
        guest.secret, guest.stand_ins, guest.is_revoked = new_secret(), [], guest.source != "annotator"
    return guest.name


def _settings(store: Store, name: str) -> StudyFile | None:
    return door.study.settings if (door := door_of(store, name)) else None


def _root(settings: StudyFile) -> str:
    return ((settings.guests and settings.guests.url) or settings.backend or "").rstrip("/")
