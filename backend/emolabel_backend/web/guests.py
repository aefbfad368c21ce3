"""What guests reach: every path under /guest/."""

from flask import Blueprint

from emolabel_backend.backend import Backend


def guest_routes(backend: Backend) -> Blueprint:
    return Blueprint("guests", __name__, "static/guests", "/static", url_prefix="/guest")
