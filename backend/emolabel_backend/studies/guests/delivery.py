"""Bringing each guest's answer to Label Studio exactly once.

An answer leaves the outbox only when the project is seen to hold its receipt, and nothing is imported before the
project has been read. So a kill or an outage at any moment neither loses nor doubles one.
"""

from emolabel_backend.label_studio.gateway import Gateway, Project
from emolabel_backend.label_studio.mirror import project_uid
from emolabel_backend.label_studio.rows import read_rows
from emolabel_backend.label_studio.sync import sync_project
from emolabel_backend.studies.guests.tables import Tables
from emolabel_backend.studies.imports import SentImport
from emolabel_config.question import Question

# Few enough that Label Studio's database is not locked for long, and that a busy one is done before we give up.
_ANSWERS_AN_IMPORT = 150


def deliver(tables: Tables, gateway: Gateway, project: Project, question: Question) -> None:
    """Clear the outbox of what has arrived, and import some more. Only one caller at a time may do this."""
    store = tables.store
    if sent := tables.sent.get(store, ""):
        sent.wait(gateway, project.id, lambda: gateway.annotation_count(project.id))
    count = sync_project(store, gateway, project, {})
    rows = read_rows(store, project_uid(project.id, project.created_at), question, ["receipt"])
    held = (rows if "receipt" in rows else rows.assign(receipt="")).drop_duplicates("task_id")
    # An import that was given up for lost can arrive after its repeat.
    if twins := held["task_id"][held["receipt"].duplicated() & (held["receipt"] != "")].tolist():
        gateway.delete_tasks(project.id, twins)
        count = sync_project(store, gateway, project, {})
    arrived = store.keys(tables.outbox.name).intersection(held["receipt"].tolist())
    store.write([*map(tables.outbox.drop, arrived), tables.sent.drop("")])
    waiting = sorted(tables.outbox.read(store).values(), key=lambda each: str(each["data"]["answered_at"]))
    if answers := waiting[:_ANSWERS_AN_IMPORT]:
        store.write([tables.sent.put("", SentImport.of(count, len(answers), slowest_rate=6))])
        gateway.import_tasks(project.id, answers)
