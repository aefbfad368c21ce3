"""The job that carries out what managers order in the browser, with the calls that the commands make."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from emolabel_backend.backend import Backend
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.label_studio.linked_texts import own_gateway
from emolabel_backend.label_studio.mirror import project_uid
from emolabel_backend.logs import log_failure
from emolabel_backend.models.groups import ExtraParams, Recipe, first_ranker
from emolabel_backend.state.interface import Change, StoreUnavailableError
from emolabel_backend.state.marks import CHANGED, mark
from emolabel_backend.studies import orders
from emolabel_backend.studies.connect import connect_project
from emolabel_backend.studies.orders import ATTACHMENTS, ORDERS, RESULTS, STEPS, Attachment, Order, Result, Step
from emolabel_config.errors import EmoLabelError
from emolabel_models.rankers import rank_texts, with_context

if TYPE_CHECKING:
    from emolabel_backend.studies.session import Voice

_SWEEP = "sweep"
_SWEEP_SECONDS = 600
_STEP_SECONDS = 0.5


class OrderJob:
    """One of these publishes and another makes previews and downloads, which so need not wait for a long import.

    The Study service is imported where it is called, as it brings pandas, which a backend at rest can do without.
    """

    def __init__(self, backend: Backend, *, publishes: bool) -> None:
        self.name = "publish" if publishes else "prepare"
        self._directory, self._store, self._publishes = backend.directory, backend.store, publishes
        self._sweep_at = time.monotonic()

    def due(self) -> list[str]:
        waiting = orders.waiting_orders(self._store).items()
        own = [each for each, order in waiting if self._publishes != (order.is_preview or order.call == "download")]
        return own + [_SWEEP] * (not self._publishes and time.monotonic() >= self._sweep_at)

    def run(self, subject: str) -> None:
        store = self._store
        if subject == _SWEEP:
            self._sweep_at = time.monotonic() + _SWEEP_SECONDS
            if changes := orders.expired(store):
                store.write(changes)
                store.erase_traces()
        elif order := ORDERS.get(store, subject):
            changes = []
            try:
                result, changes = self._carry_out(subject, order)
            except StoreUnavailableError:
                raise
            except EmoLabelError as error:
                result = Result(problem=str(error))
            except Exception as error:
                log_failure(f"The order to {order.call}", error)
                result = Result(problem="The backend failed. Its log says where.")
            store.write([*changes, STEPS.drop(subject), RESULTS.put(subject, result)])

    def _carry_out(self, order_id: str, order: Order) -> tuple[Result, list[Change]]:
        from emolabel_backend.studies.downloads import make_download
        from emolabel_backend.studies.session import Voice

        voice = Voice(progress=lambda description: self._progress(order_id, description))
        if order.call == "download":
            made = make_download(self._store, own_gateway(), order.study or "", **order.arguments, voice=voice)
            outcome = {"name": made.name, "bytes": len(made.content), "notes": made.notes, "contacts": made.contacts}
            return Result(outcome=outcome), orders.attached(order_id, Attachment(name=made.name), made.content)
        if order.call == "revoke":
            return self._revoke(order.study or "", **order.arguments)
        gateway = own_gateway() or Gateway.from_environment()
        if order.call == "connect":
            return _connect(gateway, voice, **order.arguments), []
        spent = set() if order.is_preview else set(order.uploads.values())
        return self._deal(gateway, order, voice), orders.dropped(spent)

    def _revoke(self, name: str, person: str) -> tuple[Result, list[Change]]:
        """The dashboard is renewed with the result, so that no page offers the dead link."""
        from emolabel_backend.studies.dashboard_figures import dashboard_changes
        from emolabel_backend.studies.guests.links import revoke_join_link, revoke_link
        from emolabel_backend.studies.study import Study

        if person:
            revoke_link(self._store, name, person)
        else:
            revoke_join_link(self._store, name)
        # A review that is under way may yet store the old link. The mark brings another.
        return Result(), [*dashboard_changes(Study(self._store, name)), mark(CHANGED, name)]

    def _deal(self, gateway: Gateway, order: Order, voice: Voice) -> Result:
        from emolabel_backend.studies import deals
        from emolabel_backend.studies.hosted import STUDY_FILE, Hosted, read_files
        from emolabel_backend.studies.uploads import changed_files

        calls: dict[str, Callable[..., deals.Outcome]] = {
            "create": deals.create_study,
            "redeal": deals.redeal_study,
            "adjudicate": deals.adjudicate_study,
            "close": deals.close_study,
        }
        with voice.progress("Reading the files"):
            files = changed_files(self._store, order)
        if order.study is None:
            # After a restart the study is there already, with these very texts.
            for name, roster in self._directory.current().rosters.items():
                own = {file: content for file, content in files.items() if file != STUDY_FILE}
                is_own = not order.is_preview and own.items() <= read_files(self._store, name).items()
                if roster.name == order.entries["name"] and not is_own:
                    raise EmoLabelError("name: there is a study of that name already. Choose another.")
        study = Hosted(self._store, gateway, order.study, files)
        outcome = calls[order.call](study, **order.arguments, dry_run=order.is_preview, voice=voice)
        more = self._first_look(order, outcome.columns) if order.study is None and order.is_preview else {}
        return Result(outcome=asdict(outcome) | more, study=(outcome.manager_page or "").split("/")[-1])

    def _first_look(self, order: Order, columns: dict[str, str | None]) -> dict[str, Any]:
        """A new study's people, and its first texts, each with its context and the shortlist that it would get."""
        from emolabel_backend.studies.uploads import checked_settings

        settings = checked_settings(order.entries, order.uploads)
        upload = ATTACHMENTS.get(self._store, order.uploads["texts"])
        rows = upload.sample if upload else []
        cells = [[row.get(columns[role] or "", "") for role in ("text", "context")] for row in rows]
        shown = [(text, context) for text, context in cells if text.strip()]
        rankings: list[Any] = [None] * len(shown)
        if settings.ranker_setups:
            options = ExtraParams(model=settings.ranker_setups[0]).applied_to(self._directory.current().options)
            recipe = Recipe(settings.asked, options)
            ranker = first_ranker(recipe.spec_without_labels, settings.asked.scheme)
            rankings = rank_texts(ranker, [with_context(*each) for each in shown], top=recipe.usual_length)
        screen = [(*each, ranking.shortlist if ranking else ()) for each, ranking in zip(shown, rankings, strict=True)]
        return {"annotators": settings.annotators, "screen": screen}

    @contextmanager
    def _progress(self, order_id: str, description: str) -> Iterator[Callable[..., None]]:
        step, stored_at = Step(description=description), 0.0

        def advance(steps: int = 1, total: int | None = None) -> None:
            nonlocal stored_at
            step.done, step.total = step.done + steps, total or step.total
            if total or time.monotonic() > stored_at + _STEP_SECONDS:
                stored_at = time.monotonic()
                self._store.write([STEPS.put(order_id, step)])

        advance(0)
        yield advance
        self._store.write([STEPS.put(order_id, Step(description="Working"))])


def _connect(gateway: Gateway, voice: Voice, project_id: int, backend_url: str, question: str | None) -> Result:
    with voice.progress("Connecting") as advance:
        done = connect_project(gateway, project_id, backend_url, {"question": question}, advance)
    project = gateway.project(project_id)
    outcome = {
        "name": project.title,
        "annotations": done.annotations,
        "notes": [*filter(None, [done.to_do]), *done.notes],
    }
    return Result(outcome=outcome, study=project_uid(project.id, project.created_at))
