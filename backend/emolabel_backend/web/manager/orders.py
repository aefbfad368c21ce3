"""An order's page: its progress, then its preview with the button that confirms it, or its result."""

import io
from collections import Counter, defaultdict
from http import HTTPStatus
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue

from emolabel_backend.backend import Backend
from emolabel_backend.studies.orders import (
    ATTACHMENTS,
    CONTENTS,
    ORDERS,
    RESULTS,
    STEPS,
    Order,
    confirm,
    confirmation_of,
)
from emolabel_backend.web.manager.follow import heading_of
from emolabel_backend.web.manager.links import link, see
from emolabel_backend.web.manager.start import GONE

_FIGURES = ("tasks", "blind", "seeds", "added", "withdrawn")


def add_order_pages(routes: Blueprint, backend: Backend) -> None:
    store = backend.store

    def placed(order_id: str) -> Order:
        return ORDERS.get(store, order_id) or abort(HTTPStatus.NOT_FOUND, GONE)

    @routes.get("/orders/<order_id>")
    def order(order_id: str) -> ResponseReturnValue:
        order, result = placed(order_id), RESULTS.get(store, order_id)
        if store.get(ORDERS.name, confirmation_of(order_id)):
            return see("order", order_id=confirmation_of(order_id))
        form = f"{link('studies')}{order.form[1:]}?order={order_id}"
        if result and result.problem and order.is_preview:
            return redirect(form, HTTPStatus.SEE_OTHER)
        if result and not result.problem and order.call == "download" and "open" in request.args:
            return see("file", order_id=order_id, open=1)
        group = backend.directory.current().groups.get(order.study or "")
        if result is None or result.problem:
            template = "progress"
        else:
            template = order.call if order.call in ("download", "connect", "revoke") else "outcome"
        return render_template(
            f"manager/{template}.html",
            **heading_of(backend, group) if group else {},
            order_id=order_id,
            order=order,
            result=result,
            step=STEPS.get(store, order_id),
            loads=_loads(result.outcome.get("projects", [])) if result else {},
            form_link=form,
            needs_worker=bool(backend.settings.redis_url),
        )

    @routes.post("/orders/<order_id>")
    def carry_on(order_id: str) -> ResponseReturnValue:
        """Confirm a preview, or try again what has failed."""
        order, result = placed(order_id), RESULTS.get(store, order_id)
        if result and result.problem:
            store.write([RESULTS.drop(order_id)])
        elif result and order.is_preview:
            order_id = confirm(store, order_id, order)
        return see("order", order_id=order_id)

    @routes.get("/orders/<order_id>/file")
    def file(order_id: str) -> ResponseReturnValue:
        attachment, content = ATTACHMENTS.get(store, order_id), store.get(CONTENTS, order_id)
        if placed(order_id).call != "download" or attachment is None or content is None:
            abort(HTTPStatus.NOT_FOUND, GONE)
        return send_file(io.BytesIO(content), download_name=attachment.name, as_attachment="open" not in request.args)

    @routes.get("/orders/<order_id>/screen")
    def screen(order_id: str) -> ResponseReturnValue:
        from emolabel_backend.studies.uploads import checked_settings
        from emolabel_backend.web.guest_page import PreviewText, preview_page

        order, result = placed(order_id), RESULTS.get(store, order_id)
        if not (result and result.outcome.get("screen")):
            abort(HTTPStatus.NOT_FOUND, GONE)
        texts = [PreviewText(*each) for each in result.outcome["screen"]]
        settings = checked_settings(order.entries, order.uploads)
        return preview_page(settings.asked, texts, settings.instructions)


def _loads(projects: list[dict[str, Any]]) -> dict[str, Counter[str]]:
    """By person, the sums over their projects."""
    loads: dict[str, Counter[str]] = defaultdict(Counter)
    for project in projects:
        loads[project["annotator"]].update({figure: project[figure] for figure in _FIGURES})
    return loads
