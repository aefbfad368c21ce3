"""A folder that holds a store, and that one command at a time may use."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import orjson
from pydantic import ValidationError

from emolabel_backend.label_studio.mirror import ADDRESSES, SYNCS, Annotation, Mirror, Sync, Task
from emolabel_backend.models.groups import FROZEN
from emolabel_backend.state.interface import Change, Store
from emolabel_backend.state.opening import FORMAT_VERSION, stored_format
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies.record import Ledger, Record, discard_plan
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.keys import fingerprint
from emolabel_models.studies.plan import Plan
from emolabel_models.studies.study_file import StudyFile


def study_folder(settings: StudyFile) -> Path:
    """Named after the study, so that the study file itself can be renamed."""
    stem = re.sub(r"[^\w-]+", "-", settings.name.lower())[:50]
    # Two names must not share a folder, whatever characters and case a file system allows.
    mark = "" if stem == settings.name else f"-{fingerprint(settings.name)[:6]}"
    return settings.folder / f"{stem}{mark}.emolabel"


@contextmanager
def waiting_for(store: Store, name: str, holder: str, tell: Callable[[str], None]) -> Iterator[None]:
    """Hold a lock. If it is taken, say who the `holder` may be."""
    with store.lock(name) as is_held:
        if is_held:
            yield
            return
    tell(f"Waiting for {holder}.")
    with store.lock(name, wait=True):
        yield


@contextmanager
def open_folder(path: Path, tell: Callable[[str], None]) -> Iterator[SqliteStore]:
    """The folder's store, made if it is new, locked, and in today's format."""
    holder = f"another emolabel command that is using {path}"
    with closing(SqliteStore(path)) as store, waiting_for(store, "folder", holder, tell):
        stored_format(store, str(path))
        if (path / "ledger.json").exists() or (path / "raw").exists():
            try:
                _from_format_1(path, store)
            except orjson.JSONDecodeError, ValidationError, KeyError, TypeError:
                raise EmoLabelError(f"A JSON file in {path} is damaged. Restore the folder from a backup.") from None
        yield store


def _from_format_1(path: Path, store: Store) -> None:
    """Format 1 was a JSON file for each thing. They go only once the store has them all, so this can run twice."""

    def content(file: Path) -> Any:
        return orjson.loads(file.read_bytes())["content"]

    path.chmod(0o700)
    for file in (path / "raw").glob("project-*.json"):
        store.write(_raw_copy(Mirror(file.stem.removeprefix("project-")), content(file)))
    if (path / "ledger.json").exists() and (path / "plan.json").exists():
        plan = Plan.model_validate(content(path / "plan.json"))
        record = Record(store, plan, Ledger(name=plan.name, **content(path / "ledger.json")))
        for made in record.ledger.projects.values():
            made.model_version = FROZEN if record.ledger.has_backend else "emolabel"
        discard_plan(store, record.name)
        for file in (path / "shortlists").glob("[!.]*.json"):
            record.add_shortlists(content(file))
        record.save()
    (path / "ledger.json").unlink(missing_ok=True)
    if (path / "plan.json").exists():
        # An older release reads this, and says that it is too old.
        (path / "plan.json").write_bytes(orjson.dumps({"format": FORMAT_VERSION}))
    for folder in ("shortlists", "raw"):
        shutil.rmtree(path / folder, ignore_errors=True)


def _raw_copy(mirror: Mirror, copy: dict[str, Any]) -> list[Change]:
    def records(tasks: list[dict[str, Any]]) -> dict[str, bytes]:
        pairs = ((Task(**task), Annotation(**each)) for task in tasks for each in task["annotations"])
        return dict(mirror.record(*pair) for pair in pairs)

    def ids(tasks: list[dict[str, Any]]) -> set[int]:
        return {annotation["id"] for task in tasks for annotation in task["annotations"]}

    return [
        *mirror.add(records(copy["replaced"]) | records(copy["tasks"])),
        *mirror.delete("annotation", ids(copy["replaced"]) - ids(copy["tasks"])),
        ADDRESSES.put(mirror.uid, copy["accounts"]),
        SYNCS.put(mirror.uid, Sync(complete_until=copy["complete_until"])),
    ]
