"""Starting a study: its texts, then its settings."""

from http import HTTPStatus
from pathlib import PurePath

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from emolabel_backend.backend import Backend
from emolabel_backend.studies.orders import ATTACHMENTS, Order
from emolabel_backend.web.manager.forms import REFUSED, TextsForm
from emolabel_backend.web.manager.links import own_address, see
from emolabel_backend.web.manager.study_form import StudyForm

GONE = "This page has expired. Uploads, previews and downloads are kept for a day, or until they are used."


def add_start_pages(routes: Blueprint, backend: Backend) -> None:
    store = backend.store

    @routes.route("/studies/new", methods=["GET", "POST"])
    def new_study() -> ResponseReturnValue:
        form = TextsForm()
        if form.is_accepted(store):
            return see("settings", upload_id=form.kept_texts.data)
        return render_template("manager/upload.html", form=form), REFUSED if form.errors else HTTPStatus.OK

    @routes.route("/studies/new/<upload_id>", methods=["GET", "POST"])
    def settings(upload_id: str) -> ResponseReturnValue:
        if not ((texts := ATTACHMENTS.get(store, upload_id)) and texts.sample):
            abort(HTTPStatus.NOT_FOUND, GONE)
        taken = {f"{role}_column": column or "none" for role, column in texts.columns.items()}
        form = StudyForm.shown(store, name=PurePath(texts.name).stem, **taken)
        form.kept_texts.data = upload_id
        form.offer_columns(texts)
        if form.is_submitted():
            from emolabel_backend.studies.uploads import checked_settings, faults_of

            form.is_accepted(store)
            entries = form.entries(texts) | {"backend": own_address()}
            try:
                entries["name"] = checked_settings(entries, form.upload_ids()).name
            except ValidationError as error:
                for fault in faults_of(error):
                    form.refuse(fault, store)
            if not form.errors:
                return form.send(store, Order(call="create", entries=entries), "Start the study")
        page = render_template("manager/settings.html", form=form, texts=texts, uploads=form.uploads(store))
        return page, REFUSED if form.errors else HTTPStatus.OK
