"""The manager's pages: every model, and for each its annotators, its history and the live report."""

import tempfile
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, render_template

from emolabel_backend.api.status import model_status, title_of
from emolabel_backend.backend import Backend
from emolabel_backend.game.identities import Identities
from emolabel_backend.game.leaderboard import leaderboard
from emolabel_backend.game.standings import ROUND
from emolabel_backend.jobs.reviewing import marks_of
from emolabel_backend.learning.catch_up import ADDRESSES
from emolabel_backend.learning.marks import CHANGED
from emolabel_backend.learning.registration import STUDY_LABELS, StudyLabels
from emolabel_backend.web.api import known_group


def manager_routes(backend: Backend, identities: Identities) -> Blueprint:
    routes = Blueprint("manager", __name__)
    store = backend.store
    # A report takes seconds, so reloading the page must not start many.
    one_at_a_time = threading.Lock()

    def namer(group: str) -> Callable[[str], str]:
        addresses = ADDRESSES.get(store, group) or {}
        return lambda annotator: addresses.get(
            annotator, f"account {annotator}" if annotator.isdecimal() else annotator
        )

    @routes.route("/")
    def overview() -> str:
        groups = backend.directory.current().groups.values()
        return render_template(
            "overview.html", statuses=[model_status(store, backend.rankers, each) for each in groups]
        )

    @routes.route("/manager/<name>")
    def page(name: str) -> str:
        group = known_group(backend, name)
        return render_template(
            "manager.html",
            status=model_status(store, backend.rankers, group),
            players=leaderboard(store, identities, group),
            seed_count=len((STUDY_LABELS.get(store, name) or StudyLabels()).seeds),
            round_size=ROUND,
            name_of=namer(name),
            board_path=lambda annotator: identities.path("board", name, annotator),
        )

    @routes.route("/manager/<name>/report")
    def report(name: str) -> str:
        group = known_group(backend, name)
        with one_at_a_time:
            return rendered_report(name, marks_of(group, CHANGED.read(store)) + group.model_key)

    @lru_cache(maxsize=4)
    def rendered_report(name: str, _state: str) -> str:
        from emolabel_backend.learning.consensus import read_group
        from emolabel_models import render_report

        group = known_group(backend, name)
        work = read_group(store, group)
        if work.votes.empty:
            return render_template("no_report.html")
        votes = work.votes.assign(annotator=work.votes["annotator"].map(namer(name)))
        return render_report(votes, seeds=work.seeds, scheme=work.scheme, title=title_of(store, group))

    @routes.route("/manager/<name>/earned-seeds.csv")
    def earned_seeds(name: str) -> Response:
        import pandas as pd

        from emolabel_backend.learning.consensus import read_group
        from emolabel_models.tables import write_table

        with one_at_a_time, tempfile.TemporaryDirectory() as folder:
            consensus = read_group(store, known_group(backend, name)).consensus
            path = Path(folder, "earned-seeds.csv")
            write_table(pd.DataFrame(columns=["item", "label"]) if consensus is None else consensus.new_seeds, path)
            return Response(path.read_bytes(), mimetype="text/csv")

    return routes
