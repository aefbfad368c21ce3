"""Changing a study, and taking its results away."""

import threading
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice

from emolabel_backend.backend import Backend
from emolabel_backend.models.status import title_of
from emolabel_backend.state.marks import CHANGED, marks_of
from emolabel_backend.studies.orders import Order, place
from emolabel_backend.studies.record import FILES, own_table
from emolabel_backend.web.manager import action_forms as forms
from emolabel_backend.web.manager.follow import group_named, heading_of
from emolabel_backend.web.manager.forms import REFUSED
from emolabel_backend.web.manager.links import see

_ACTIONS: dict[str, type[forms.ActionForm]] = {
    "add-texts": forms.AddTexts,
    "add-people": forms.AddPeople,
    "replace": forms.Replace,
    "more-labels": forms.MoreLabels,
    "adjudicate": forms.Adjudicate,
    "places": forms.Places,
    "revoke": forms.Revoke,
    "repair": forms.Repair,
    "close": forms.Close,
}
_FOR_GUESTS = ("places", "revoke")
_DOWNLOADS = {
    "annotations": ("Annotations", "Every answer, with who gave it, what was shown and how long it took."),
    "data-set": ("Data set", "One label for each text, with its confidence."),
    "report": ("Report", "Every analysis on one page, with the verdict first."),
    "report-to-share": ("Report to share", "The same, with pseudonyms in place of the annotators' names."),
    "release": ("Release", "A corpus to publish: splits, answers under pseudonyms, and a data set card."),
    "pseudonym-key": (
        "Key to the pseudonyms",
        "Who is who in the release and the report to share. Keep it to yourself.",
    ),
    "earned-seeds": ("Earned seeds", "Texts that trusted annotators agree on, to use as seeds in the next study."),
    "payments": ("Payments", "Each guest's answers, minutes and flags, with a recommendation."),
    "study": ("Study file", "With its texts, to carry on from the command line."),
}
_TABLES = ("annotations", "data-set", "earned-seeds", "payments")
_SUFFIXES = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}


def add_action_pages(routes: Blueprint, backend: Backend) -> None:
    store = backend.store

    def has_files(name: str) -> bool:
        return bool(store.count(own_table(name, FILES)))

    def offered(name: str, heading: dict[str, Any]) -> dict[str, type[forms.ActionForm]]:
        if not has_files(name):
            return {}
        if heading["is_closed"]:
            return {"adjudicate": forms.Adjudicate}
        actions, board = dict(_ACTIONS), heading["board"]
        if board and board.progress["spending"]:
            actions["more-labels"] = forms.RaiseBudget
        return actions if board and board.crowd else {key: actions[key] for key in actions if key not in _FOR_GUESTS}

    @routes.get("/manager/<name>/change")
    def actions(name: str) -> str:
        heading = heading_of(backend, group_named(backend, name))
        return render_template("manager/actions.html", **heading, actions=offered(name, heading))

    @routes.route("/manager/<name>/change/<action>", methods=["GET", "POST"])
    def action(name: str, action: str) -> ResponseReturnValue:
        group = group_named(backend, name)
        heading, who = heading_of(backend, group), request.args.get("who")
        if (kind := offered(name, heading).get(action)) is None or group.roster is None:
            abort(HTTPStatus.NOT_FOUND, "This change cannot be made to this study.")
        spending, crowd = (board.progress["spending"], board.crowd) if (board := heading["board"]) else (None, None)
        now = {"budget": spending and spending["budget"], "places": crowd and crowd.places}
        form = kind.shown(store, leaving=who, person=who, **now)
        if crowd and isinstance(form, forms.Revoke):
            form.person.choices = [SelectChoice("", "The join link")] * bool(crowd.join_url) + [
                *map(SelectChoice, crowd.links)
            ]
        if isinstance(form, forms.Replace):
            staying = (each for each in group.roster.annotators if each not in group.roster.departed)
            form.leaving.choices = [SelectChoice(each) for each in staying if "@" in each]
        if form.is_accepted(store):
            order = form.order().model_copy(update={"study": name})
            return form.send(store, order, form.title, is_preview=form.has_preview)
        page = render_template("manager/action.html", **heading, form=form, uploads=form.uploads(store))
        return page, REFUSED if form.errors else HTTPStatus.OK

    def order_download(name: str, what: str, suffix: str, occasion: str) -> str:
        arguments = {"title": title_of(store, group_named(backend, name)), "what": what, "suffix": suffix}
        order = Order(call="download", study=name, arguments=arguments, title=_DOWNLOADS[what][0])
        return place(store, order, occasion)

    @routes.route("/manager/<name>/downloads", methods=["GET", "POST"])
    def downloads(name: str) -> ResponseReturnValue:
        heading = heading_of(backend, group_named(backend, name))
        has = {"study": has_files(name), "payments": heading["has_guests"]}
        offers = {what: each for what, each in _DOWNLOADS.items() if has.get(what, True)}
        if request.method == "POST":
            what, suffix = request.form.get("what", ""), request.form.get("suffix", "csv")
            if what not in offers or suffix not in _SUFFIXES:
                abort(HTTPStatus.NOT_FOUND, "There is no such download.")
            return see("order", order_id=order_download(name, what, suffix, request.form.get("occasion", "")))
        return render_template("manager/downloads.html", **heading, offers=offers, tables=_TABLES, suffixes=_SUFFIXES)

    @routes.get("/manager/<name>/report", defaults={"what": "report"})
    @routes.get("/manager/<name>/earned-seeds.csv", defaults={"what": "earned-seeds"})
    def current(name: str, what: str) -> ResponseReturnValue:
        """A browser is shown the progress, and a script waits for the file."""
        group = group_named(backend, name)
        state = marks_of(CHANGED, store, group.names) + group.model_key
        if "text/html" in request.accept_mimetypes.values():
            return see("order", order_id=order_download(name, what, "csv", state), open=1)
        with one_at_a_time:
            return Response(made_now(name, what, state), mimetype="text/html" if what == "report" else "text/csv")

    # A large study takes seconds, so a script that asks again must not start many, nor work out what has not changed.
    one_at_a_time = threading.Lock()

    @lru_cache(maxsize=4)
    def made_now(name: str, what: str, _state: str) -> bytes:
        from emolabel_backend.studies.downloads import make_download
        from emolabel_models.votes.builder import NoVotesError

        try:
            return make_download(store, None, name, title_of(store, group_named(backend, name)), what).content
        except NoVotesError as error:
            return str(error).encode()
