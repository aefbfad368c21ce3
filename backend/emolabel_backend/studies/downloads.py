"""The files that a manager takes away, each as its command would write it."""

import io
import zipfile
from collections.abc import Hashable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from emolabel_backend.label_studio.connection import LabelStudioError
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.state.interface import Store
from emolabel_backend.studies.hosted import Hosted, bare_name, files_version, for_download, read_files, unpacked
from emolabel_backend.studies.payments import payments, people_table
from emolabel_backend.studies.pull import pull_study
from emolabel_backend.studies.session import SILENT, Voice
from emolabel_backend.studies.study import Study
from emolabel_models import read_votes, render_report, write_release
from emolabel_models.report.pseudonyms import with_pseudonyms
from emolabel_models.studies.study_file import read_study
from emolabel_models.tables import write_table
from emolabel_models.votes.builder import NoVotesError

_CONTACTS_SHOWN = 200


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes
    notes: list[str] = field(default_factory=list)
    """What to know before it is passed on."""
    contacts: list[dict[Hashable, str]] = field(default_factory=list)


def make_download(
    store: Store, gateway: Gateway | None, name: str, title: str, what: str, suffix: str = "csv", voice: Voice = SILENT
) -> Download:
    """One file of the study or project that is stored under `name`.

    With a `gateway`, a study whose files the backend has is first compared with Label Studio, and its tables get the
    user's own columns.
    """
    stem = f"{bare_name(title)}-{what}"
    if what == "study":
        return Download(f"{stem}.zip", _zipped(for_download(read_files(store, name))))
    study, warnings = Study(store, name), []
    if gateway and files_version(store, name):
        try:
            study.pulled = pull_study(Hosted(store, gateway, name), voice)[0]
        except LabelStudioError as error:
            warnings.append(f"{error} This is made from the backend's copy, without your own columns.")
    if what == "annotations":
        return Download(f"{stem}.{suffix}", _written(study.pulled.table(), suffix), warnings + study.pulled.notes)
    if what == "payments":
        return Download(f"{stem}.{suffix}", _written(people_table(payments(study)), suffix), warnings)
    if what == "earned-seeds":
        seeds = study.consensus.new_seeds if study.consensus else pd.DataFrame(columns=["item", "label"])
        return Download(f"{stem}.{suffix}", _written(seeds, suffix), warnings)
    with voice.progress("Working it out"):
        if study.consensus is None:
            raise NoVotesError("Nobody has answered yet. This can be made from the first answer on.")
        if what == "data-set":
            notes = warnings + study.consensus.findings()
            return Download(f"{stem}.{suffix}", _written(study.consensus.items, suffix), notes)
        if what == "release":
            return _release(study, title, stem, warnings)
        if what == "pseudonym-key":
            key = with_pseudonyms(read_votes(study.annotations())).key
            return Download(f"{stem}.{suffix}", _written(key, suffix), ["Keep it to yourself."])
        page = render_report(study.annotations(), title=title, pseudonyms=what != "report")
        return Download(f"{stem}.html", page.encode(), warnings)


def _release(study: Study, title: str, stem: str, warnings: list[str]) -> Download:
    with ExitStack() as stack:
        files, folder = read_files(study.store, study.name), Path(stack.enter_context(TemporaryDirectory()))
        settings = read_study(stack.enter_context(unpacked(files))) if files else None
        made = write_release(study.annotations(), folder, study=settings, title=title)
        content = _zipped({f"{stem}/{path.name}": path.read_bytes() for path in sorted(folder.iterdir())})
    contacts = made.contacts.head(_CONTACTS_SHOWN).to_dict("records")
    return Download(f"{stem}.zip", content, warnings + made.sentences(), contacts)


def _written(table: pd.DataFrame, suffix: str) -> bytes:
    with TemporaryDirectory() as folder:
        write_table(table, path := Path(folder, f"table.{suffix}"))
        return path.read_bytes()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
