"""/metrics, in Prometheus' format."""

import time
from collections.abc import Iterator

from flask import Flask, Response, g, request
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from emolabel_backend.backend import Backend
from emolabel_backend.models.status import REVIEWS, Review
from emolabel_backend.state.interface import StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, combined

# Among them Label Studio's time limits: 1, 3 and 100 seconds.
_BUCKETS = (0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 3, 10, 100)


class Metrics:
    def __init__(self, app: Flask, backend: Backend) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_StoredState(backend))
        self._durations = Histogram(
            "emolabel_request_seconds",
            "Time to answer.",
            ["route", "status"],
            buckets=_BUCKETS,
            registry=registry,
        )
        app.before_request(self._start)
        app.after_request(self._finish)
        app.add_url_rule("/metrics", "metrics", self._exposition)

    def _start(self) -> None:
        g.started = time.perf_counter()

    def _finish(self, response: Response) -> Response:
        # The rule, not the path, which can hold someone's link.
        route = request.url_rule.rule if request.url_rule else "unknown"
        self._durations.labels(route, response.status_code).observe(time.perf_counter() - g.started)
        return response

    def _exposition(self) -> Response:
        return Response(generate_latest(self._registry), content_type=CONTENT_TYPE_LATEST)


class _StoredState(Collector):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        try:
            gauges = list(self._group_gauges())
        except StoreUnavailableError:
            gauges = []
        is_up = bool(gauges) and self._backend.store.healthy
        yield GaugeMetricFamily("emolabel_store_up", "Whether the store answers, and its last write held.", value=is_up)
        yield CounterMetricFamily("emolabel_predictions", "Tasks answered.", value=self._backend.service.tasks_answered)
        yield from gauges

    def _group_gauges(self) -> Iterator[Metric]:
        store = self._backend.store
        marks, reviews = CHANGED.read(store), REVIEWS.read(store)
        gauges = [
            GaugeMetricFamily(f"emolabel_{name}", meaning, labels=["group"])
            for name, meaning in (
                ("annotations", "Annotations counted by the last review."),
                ("model_version", "The number of the version that is served."),
                ("review_pending", "Whether stored changes await a review."),
                ("review_failed", "Whether the last review failed."),
            )
        ]
        for name, group in self._backend.directory.current().groups.items():
            review = reviews.get(group.model_key, Review())
            pending = review.changes != combined(marks, group.names)
            values = review.annotations, group.served.number, pending, bool(review.problem)
            for gauge, value in zip(gauges, values, strict=True):
                gauge.add_metric([name], value)
        yield from gauges
