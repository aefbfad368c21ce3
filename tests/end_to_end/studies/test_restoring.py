"""A study that is dealt on demand, after the backend has lost its state."""

import pandas as pd

from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import free_port, running_backend
from emolabel_backend.studies.deals import close_study

from .test_guests import PROLIFIC, arrive, work  # noqa: F401


def test_what_was_done_since_the_copy_counts_once(study, label_studio, people, gateway, arrive, tmp_path):  # noqa: F811
    port, token = free_port(), {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}
    with running_backend(tmp_path / "lost", port, token) as backend:
        guests = {"places": 3, "answers": 6, "code": "PAY"}
        study.write(
            people[:1], texts=study.rows(150), design="adaptive", budget=150, backend=backend.url, guests=guests
        )
        created = study.run("create")
        link, (own, shared) = created["join_url"], created["projects"]
        early = work(arrive(link + PROLIFIC), 1)
        study.pull()
        work(early, 3), work(arrive(f"{link}?workerId=done")), work(arrive(f"{link}?workerId=halfway"), 3)
        people[0].label(own, 12)
        # The last answer of those at work is still held for undo, and is lost.
        wait_for(lambda: gateway.annotation_count(shared["id"]) == 3 + 6 + 2)
        wait_for(lambda: gateway.counts(own["id"]).tasks > own["tasks"])
    with running_backend(tmp_path / "new", port, token):
        study.run("create")
        early.open(early.address)
        halfway = arrive(f"{link}?workerId=halfway")
        assert [work(early).code, work(halfway).code] == ["PAY", "PAY"]
        table = study.pull()
        assert table["annotator"].value_counts().to_dict() == {
            people[0].email: 12,
            "5f3a9c": 6,
            "done": 6,
            "halfway": 6,
        }
        assert not table.duplicated(["annotator", "item"]).any()
        study.run("status", "-o", pay := tmp_path / "pay.csv")
        assert pd.read_csv(pay)[["id", "answers", "source"]].sort_values("id").to_numpy().tolist() == [
            ["5f3a9c", 6, "prolific"],
            ["done", 6, "unknown"],
            ["halfway", 6, "mturk"],
        ]
        close_study(study.path)
        assert gateway.counts(own["id"]).tasks == 12
