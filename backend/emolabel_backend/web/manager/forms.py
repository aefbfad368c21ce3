"""What the forms share. Each turns what was typed into an order, and leaves every rule to the Study service."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, ClassVar, Self

from flask import request
from flask_wtf import FlaskForm
from flask_wtf.file import FileField, FileSize
from werkzeug import Response
from werkzeug.datastructures import MultiDict
from wtforms import (
    HiddenField,
)

from emolabel_backend.state.interface import Store
from emolabel_backend.studies.orders import ATTACHMENTS, ORDERS, RESULTS, Attachment, Order, attached, id_of, place
from emolabel_backend.web.manager.links import see
from emolabel_backend.web.manager.wording import key_and_message
from emolabel_config.errors import EmoLabelError

MAX_UPLOAD_BYTES = 100_000_000
REFUSED = HTTPStatus.UNPROCESSABLE_ENTITY

_TOO_LARGE = f"The file is over {MAX_UPLOAD_BYTES // 10**6} MB. Split it, and add the other parts later."
NUMERIC = {"inputmode": "numeric", "class": "short"}


def upload_field(label: str, description: str) -> FileField:
    limit = {"data-most-bytes": MAX_UPLOAD_BYTES, "data-too-large": _TOO_LARGE}
    return FileField(label, [FileSize(MAX_UPLOAD_BYTES, message=_TOO_LARGE)], description=description, render_kw=limit)


class OrderForm(FlaskForm):  # type: ignore[misc]
    """A field has the name of its key in the study file. An upload `x` is remembered in the hidden field `kept_x`."""

    class Meta:
        csrf = False  # The blueprint has checked it.

    fields_of_phrases: ClassVar[Mapping[str, str]] = {}
    """Where a message that names no key belongs, by something that it says."""

    @classmethod
    def shown(cls, store: Store, **defaults: Any) -> Self:
        """As it was sent, or as it was when it placed the order that the address names, or else new."""
        order_id = request.args.get("order", "")
        if request.method == "POST" or not (order := ORDERS.get(store, order_id)):
            return cls(data=defaults)
        form = cls(formdata=MultiDict(order.typed), data=defaults)
        if (result := RESULTS.get(store, order_id)) and result.problem:
            form.refuse(result.problem, store)
        return form

    def refuse(self, problem: str, store: Store) -> None:
        """Show a message at the field that it is about, or else above them all."""
        key, message = key_and_message(problem)
        files = {upload.name: name for name, upload in self.uploads(store).items() if name in self}
        phrases = {**self.fields_of_phrases, **files}
        name = self.field_of(key) or next((field for phrase, field in phrases.items() if phrase in problem), "")
        if name in self:
            self[name].errors = [*self[name].errors, message]
        else:
            self.form_errors.append(message)

    def field_of(self, key: str) -> str:
        return key

    def keep_uploads(self, store: Store) -> None:
        """Store the files that were sent, so that a mistake elsewhere in the form does not lose them."""
        from emolabel_backend.studies.uploads import describe_upload

        for field in self:
            if isinstance(field, FileField) and field.data and not field.errors:
                content = field.data.read()
                upload_id = id_of(request.form.get("occasion", ""), field.name, field.data.filename, content)
                try:
                    store.write(attached(upload_id, describe_upload(field.data.filename, content), content))
                    self[f"kept_{field.name}"].data = upload_id
                except EmoLabelError as error:
                    field.errors = [str(error)]

    def upload_ids(self) -> dict[str, str]:
        kept = (field for field in self if field.name.startswith("kept_") and field.data)
        return {field.name.removeprefix("kept_"): field.data for field in kept}

    def uploads(self, store: Store) -> dict[str, Attachment]:
        return {name: found for name, each in self.upload_ids().items() if (found := ATTACHMENTS.get(store, each))}

    def is_accepted(self, store: Store) -> bool:
        if not self.is_submitted():
            return False
        self.validate()
        for name in request.form.getlist("remove"):
            if f"kept_{name}" in self:
                self[f"kept_{name}"].data = ""
        self.keep_uploads(store)
        return not self.errors

    def send(self, store: Store, order: Order, title: str, *, is_preview: bool = True) -> Response:
        """Place the order, by default as a dry run, and go on to its page."""
        typed = {field.name: request.form.getlist(field.name) for field in self}
        typed |= {field.name: [field.data or ""] for field in self if field.name.startswith("kept_")}
        origin = {"form": request.path, "typed": typed, "title": title, "is_preview": is_preview}
        order = order.model_copy(update=origin | {"uploads": self.upload_ids()})
        return see("order", order_id=place(store, order, request.form.get("occasion", "")))


class TextsForm(OrderForm):
    texts = upload_field(
        "Your texts",
        f"CSV, TSV, Excel, JSON Lines, or one text a line. Up to {MAX_UPLOAD_BYTES // 10**6} MB.",
    )
    kept_texts = HiddenField()

    def is_accepted(self, store: Store) -> bool:
        if super().is_accepted(store) and not self.kept_texts.data:
            self.texts.errors = ["Choose a file."]
        return self.is_submitted() and not self.errors


def lines_of(text: str | None) -> list[str]:
    return [line.strip() for line in (text or "").splitlines() if line.strip()]
