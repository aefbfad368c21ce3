"""The launcher makes Label Studio's tables without replaying its migrations. Later releases must find no difference."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing

from emolabel_backend.demo.servers import find_label_studio, running_label_studio

QUIET = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
# Their row ids and times depend on the order of the work.
ROWS = {
    "django_migrations": "SELECT app, name FROM django_migrations",
    "django_content_type": "SELECT app_label, model FROM django_content_type",
    "auth_permission": "SELECT app_label, model, codename, name FROM auth_permission "
    "JOIN django_content_type AS type ON type.id = content_type_id",
}
# SQLite's counters, and the log of the jobs that converted data, of which there was none.
NOT_COMPARED = ("sqlite_sequence", "core_asyncmigrationstatus")


def contents(folder):
    """Every table's columns, constraints and rows, and every index. Django names columns, so their order is free."""
    found = {}
    with closing(sqlite3.connect(folder / "label_studio.sqlite3")) as database:
        for kind, name, sql in database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL"):
            if kind != "table":
                found[name] = sql
                continue
            definitions = re.split(r', (?=CONSTRAINT|"\w+" \w)', sql.partition("(")[2].removesuffix(")"))
            rows = [] if name in NOT_COMPARED else database.execute(ROWS.get(name, f'SELECT * FROM "{name}"'))
            found[name] = (sorted(definitions), sorted(rows))
    return found


def test_the_database_equals_the_one_that_label_studio_makes(tmp_path):
    own_way = {"LABEL_STUDIO_BASE_DATA_DIR": str(tmp_path / "own")} | QUIET
    # This command migrates, prints the version and ends.
    subprocess.run([find_label_studio(), "version"], env=os.environ | own_way, check=True, capture_output=True)
    with running_label_studio(tmp_path / "quick") as server:
        assert "Initializing database" not in server.log.read_text()
    expected = contents(tmp_path / "own")
    assert len(expected["django_migrations"][1]) > 200
    assert contents(tmp_path / "quick") == expected
