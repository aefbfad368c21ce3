"""The script that starts Label Studio or the backend for the demo and the tests.

    python launcher.py PARENT_ID backend|LABEL_STUDIO_VERSION ARGUMENTS...

For Label Studio it runs on that program's own Python, so it imports nothing of ours.
"""
# mypy: disable-error-code="import-not-found"

import gc
import os
import runpy
import signal
import sys
import threading
import time


def end_with(parent: int) -> None:
    """Stop once the parent is gone. If it was killed, a server left behind would hold the port of its next run."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGTERM)


def create_tables() -> None:
    """Give an empty database the tables that Label Studio's migrations end with, and record those as applied.

    Applying them one by one rebuilds the same tables hundreds of times, which is most of a first start. The steps
    that convert data are left out, as there is none. It is one transaction, so a stop leaves the database empty.
    """
    from django.core.management.sql import emit_post_migrate_signal
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    if connection.introspection.table_names():
        return
    executor = MigrationExecutor(connection)
    state = executor.loader.project_state()
    with connection.schema_editor() as editor:
        for model in state.apps.get_models():
            if model._meta.can_migrate(connection) and model._meta.app_label not in state.real_apps:
                editor.create_model(model)
        editor.create_model(executor.recorder.Migration)
        for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes()):
            executor.record_migration(migration)
        executor.check_replacements()
        emit_post_migrate_signal(0, False, connection.alias, apps=state.apps)  # Adds content types and permissions.


def queue_writers() -> None:
    """Have a transaction wait for its turn. By default one that reads and then writes fails while another writes."""
    from django.db import connection

    connection.settings_dict["OPTIONS"].update(transaction_mode="IMMEDIATE", timeout=30)


def start_label_studio(tested_version: str) -> None:
    """Run `label-studio`. Only the release whose tables a test compares gets the quick way to them."""
    import label_studio
    from label_studio import server

    if label_studio.__version__ == tested_version:
        migrate = server._apply_database_migrations

        def prepare() -> None:
            create_tables()
            migrate()
            if os.environ.get("EMOLABEL_QUEUE_WRITERS"):
                queue_writers()
            gc.freeze()
            gc.enable()

        gc.disable()  # Thousands of modules are about to load, and none of that is garbage.
        server._apply_database_migrations = prepare
    server.main()


if __name__ == "__main__":
    parent_id, program = int(sys.argv.pop(1)), sys.argv.pop(1)
    if os.name == "posix":  # On Windows a process's parent id never changes.
        threading.Thread(target=end_with, args=[parent_id], daemon=True).start()
    if program == "backend":
        runpy.run_module("emolabel_scripts", run_name="__main__")
    else:
        start_label_studio(program)
