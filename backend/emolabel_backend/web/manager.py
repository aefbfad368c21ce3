"""The manager's pages: every model, and for each its annotators, its history and the live report."""

import tempfile
import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flask import Blueprint, Response, render_template

from emolabel_backend.backend import Backend
from emolabel_backend.models.status import model_status, staleness, title_of
from emolabel_backend.state.marks import CHANGED, marks_of
from emolabel_backend.studies.leaderboard import Identities, leaderboard
from emolabel_backend.studies.standings import ROUND
from emolabel_backend.web.api import known_group

if TYPE_CHECKING:
    from emolabel_backend.studies.study import Study


def manager_routes(backend: Backend) -> Blueprint:
    routes = Blueprint("manager", __name__)
    store, directory = backend.store, backend.directory
    # A large study takes seconds, so reloading a page must not start many, nor work out again what has not changed.
    one_at_a_time = threading.Lock()

    def study(name: str, *, brief: bool = False) -> Study:
        # It brings pandas, which a backend at rest can do without.
        from emolabel_backend.studies.study import Study

        return Study(store, known_group(backend, name).name, brief=brief)

    def state_of(name: str) -> str:
        group = known_group(backend, name)
        return marks_of(CHANGED, store, group.names) + group.model_key

    @routes.get("/")
    def overview() -> str:
        groups = directory.current().groups.values()
        return render_template("overview.html", statuses=[model_status(directory, each) for each in groups])

    @routes.get("/manager/<name>")
    def page(name: str) -> str:
        group = known_group(backend, name)
        with one_at_a_time:
            live = figures(name)
        players = {player.annotator: player for player in leaderboard(store, group)}
        return render_template(
            "manager.html",
            **live,
            status=model_status(directory, group),
            stale=staleness(directory, group, backend.settings.catch_up_seconds),
            players=players,
            links=Identities(store, name).links(players, ".."),
            round_size=ROUND,
        )

    def figures(name: str) -> dict[str, Any]:
        """What `emolabel status` shows, best annotator first."""
        found = study(name, brief=True)
        departed = found.roster.departed if found.roster else []
        people = sorted(
            found.progress.annotators,
            key=lambda person: (person.annotator in departed, person.score is None, -(person.score or 0)),
        )
        return {
            "progress": found.progress,
            "people": [(person, found.player(person.annotator)) for person in people],
            "notes": found.summary.notes,
            "seed_count": len(found.labels.seeds),
        }

    @routes.get("/manager/<name>/report")
    def report(name: str) -> str:
        with one_at_a_time:
            return rendered_report(name, state_of(name))

    @lru_cache(maxsize=4)
    def rendered_report(name: str, _state: str) -> str:
        return study(name).report(title_of(store, known_group(backend, name))) or render_template("no_report.html")

    @routes.get("/manager/<name>/earned-seeds.csv")
    def earned_seeds(name: str) -> Response:
        import pandas as pd

        from emolabel_models.tables import write_table

        with one_at_a_time, tempfile.TemporaryDirectory() as folder:
            consensus, path = study(name).consensus, Path(folder, "earned-seeds.csv")
            write_table(consensus.new_seeds if consensus else pd.DataFrame(columns=["item", "label"]), path)
            return Response(path.read_bytes(), mimetype="text/csv")

    return routes
