"""The manager's forms and pages, as far as they need no Label Studio."""

import io
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape
from urllib.parse import urljoin

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated_project import CODES
from emolabel_backend.demo.servers import HOST, free_port
from emolabel_backend.jobs.orders import OrderJob
from emolabel_backend.label_studio.gateway import Gateway
from emolabel_backend.settings import Credentials
from emolabel_backend.studies import orders
from emolabel_backend.studies.dashboard import DASHBOARDS, Activity
from emolabel_backend.studies.hosted import STUDY_FILE, store_files, unpacked
from emolabel_backend.studies.uploads import changed_files, describe_upload
from emolabel_backend.web.manager.forms import MAX_UPLOAD_BYTES
from emolabel_models.studies.material import read_material
from emolabel_models.studies.study_file import read_study

TICKETS = b"id;message;gold;note\n1;I am furious;anger;x\n2;What lovely news;joy;y\n3;It <b>rains</b>;;z\n"
SETTINGS = {
    "name": "Pilot",
    "annotators": "a@example.com\r\nb@example.com",
    "suggest": "y",
    "text_column": "message",
    "id_column": "id",
    "gold_column": "gold",
    "context_column": "none",
}


class Visitor:
    """Sends the forms that a page has, follows where they lead, and lets the jobs run meanwhile."""

    def __init__(self, served):
        self.served, self.client, self.url, self.response = served, served.client, "http://localhost/", None

    def open(self, address):
        self.url = urljoin(self.url, address)
        return self._follow(self.client.get(self.url, headers={"Accept": "text/html"}))

    def send(self, **fields):
        return self._follow(self.client.post(self.url.partition("?")[0], data=self.hidden | fields))

    def upload(self, content=TICKETS, name="tickets.csv"):
        return self.open("/studies/new").send(texts=(io.BytesIO(content), name))

    @property
    def hidden(self):
        found = re.findall(r'<input (?=[^>]*type="hidden")[^>]*?name="(\w+)"[^>]*value="([^"]*)"', self.response.text)
        return dict(found)

    @property
    def errors(self):
        return {name: unescape(each) for name, each in re.findall(r'id="(\w+)-error">(.*?)</p>', self.response.text)}

    @property
    def words(self):
        return " ".join(unescape(re.sub(r"(?s)<(style|svg).*?</\1>|<[^>]*>", " ", self.response.text)).split())

    def _follow(self, response):
        job = OrderJob(self.served.backend, publishes=False)
        for subject in job.due():
            job.run(subject)
        self.response = response
        return self.open(response.location) if response.location else self


@pytest.fixture
def visitor(served, monkeypatch):
    # The preview of a new study calls no server.
    gateway = Gateway(f"http://{HOST}:{free_port()}", "token")
    monkeypatch.setattr("emolabel_backend.jobs.orders.own_gateway", lambda: gateway)
    return Visitor(served)


@pytest.fixture
def pilot(served, coded, sentences):
    """Ann and Bo answer rightly, and Sam always the same."""
    team = {name: replace(coded, id=number) for number, name in enumerate(("ann@x.org", "bo@x.org", "sam@x.org"), 1)}
    page = served.register(team, tasks=60)["manager_page"]
    for name, project in team.items():
        served.label(project, [(text, sentences[0][1] if "sam" in name else label) for text, label in sentences[:45]])
    served.review()
    return page


def test_the_columns_that_were_taken_are_shown(visitor):
    page = visitor.upload().response.text
    assert re.findall(r'<option selected value="(\w+)"', page) == ["message", "id", "gold", "none"]
    assert "It &lt;b&gt;rains" in page


@pytest.mark.parametrize(
    ("name", "content", "settings", "texts"),
    [
        ("lines.txt", b"One, two\nThree\n", {"text_column": "text"}, 2),
        ("Umfrage ü.csv", "Nr,Antwort\n1,Schön\n2,Übel\n3,Na ja\n".encode("utf-16"), {"text_column": "Antwort"}, 3),
        ("study.yaml", b"text\nOne\n", {"text_column": "text"}, 1),
        ("../../up.csv", b"text\n/etc/hostname\n", {"text_column": "text"}, 1),
    ],
)
def test_any_table_gets_a_preview(visitor, name, content, settings, texts):
    visitor.upload(content, name).send(**SETTINGS | {"id_column": "none", "gold_column": "none"} | settings)
    assert f"Texts {texts} Answers {2 * texts} People 2" in visitor.words


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [(b"", "", "Choose a file"), (b"", "empty.csv", "empty.csv is empty"), (b"PK\3\4 no", "a.xlsx", "a.xlsx")],
)
def test_a_bad_upload_is_explained(visitor, content, name, cause):
    assert cause in visitor.upload(content, name).errors["texts"]
    assert "/" not in visitor.errors["texts"]


def test_an_upload_has_a_limit(visitor):
    assert "over 100 MB" in visitor.upload(bytes(MAX_UPLOAD_BYTES + 1)).errors["texts"]
    assert not visitor.served.backend.store.count(orders.CONTENTS)


@pytest.mark.parametrize(
    ("wrong", "field", "cause"),
    [
        ({"name": ""}, "name", "Fill this in"),
        ({"annotators": "a@example.com\nbo"}, "annotators", "'bo' is no e-mail address"),
        ({"annotators": ""}, "annotators", "Name someone"),
        ({"labels_per_text": "many"}, "labels_per_text", "Write a whole number"),
        ({"labels_per_text": "5"}, "labels_per_text", "5 labels need 5 people, and the study has 2"),
        ({"label_set": "own", "own_labels": "calm\nCalm"}, "own_labels", "alm"),
        ({"label_set": "own", "own_labels": "calm: at ease\ntense"}, "gold_column", "choose None as the gold column"),
        ({"id_column": "note", "text_column": "note"}, "id_column", "note"),
        ({"answer": "ratings", "scales": "valence:9-1"}, "scales", "valence"),
        ({"design": "adaptive"}, "budget", "Give a number of answers"),
        ({"places": "lots"}, "places", "Write a whole number"),
        ({"design": "latin-square", "setups": ["/tmp", "no-pre"]}, "setups", "not a valid choice"),
    ],
)
def test_a_mistake_is_explained_at_its_field_and_loses_nothing(visitor, wrong, field, cause):
    seeds = (io.BytesIO(b"text,label\nHooray,joy\n"), "seeds.csv")
    visitor.upload().send(**SETTINGS | {"instructions": "Mind the <tone>."} | wrong, seeds=seeds)
    assert cause in visitor.errors[field]
    assert not re.search("study file|emolabel |`|/tmp/", visitor.errors[field])
    assert all(kept in visitor.words for kept in ("Mind the <tone>.", "seeds.csv is kept"))


def test_a_fault_in_the_seeds_is_shown_at_the_seeds(visitor):
    visitor.upload().send(**SETTINGS, seeds=(io.BytesIO(b"text,label\nHooray,zzz\n"), "known.csv"))
    assert "zzz" in visitor.errors["seeds"]
    assert "Texts 3" in visitor.send(**SETTINGS, remove="seeds").words


def test_a_name_that_is_taken_is_refused(visitor, pilot):
    assert "already" in visitor.upload().send(**SETTINGS).errors["name"]


def test_a_form_cannot_choose_an_address_or_a_path(visitor):
    visitor.upload().send(**SETTINGS, backend="http://elsewhere.example", train="/etc/hostname", kept_seeds="")
    (order,) = orders.ORDERS.read(visitor.served.backend.store).values()
    assert (order.entries["backend"], "train" in order.entries) == ("http://localhost", False)


def test_sending_twice_orders_once(visitor):
    store, form = visitor.served.backend.store, visitor.upload().hidden | SETTINGS
    assert len({visitor.client.post(visitor.url, data=form).location for _ in range(2)}) == 1
    preview = visitor.send(**SETTINGS).url
    confirmations = [visitor.open(preview).hidden for _ in range(2)]
    for each in confirmations:
        visitor.client.post(preview, data=each)
    assert [order.is_preview for order in orders.waiting_orders(store).values()] == [False]
    assert "Waiting for its turn" in visitor.open(preview).words


def test_a_form_needs_its_token_which_outlasts_a_restart(visitor, start):
    form = visitor.open("/studies/new").hidden
    refused = visitor.client.post("/studies/new", data={"texts": (io.BytesIO(TICKETS), "a.csv")})
    assert (refused.status_code, refused.mimetype) == (400, "text/html")
    restarted = start().client
    name = restarted.application.config["SESSION_COOKIE_NAME"]
    restarted.set_cookie(name, visitor.client.get_cookie(name).value)
    assert restarted.post("/studies/new", data=form | {"texts": (io.BytesIO(TICKETS), "a.csv")}).status_code == 303


def test_every_page_of_the_manager_needs_the_password(start):
    client = start(credentials=Credentials("user", "password")).client
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint.startswith("manager.")]
    statuses = {
        client.open(re.sub("<.*?>", "1", rule.rule), method=each).status_code for rule in rules for each in rule.methods
    }
    assert statuses == {401}


@pytest.mark.parametrize(
    "path", ["/nothing", "/manager/none", "/manager/none/report", "/orders/none", "/studies/new/none", "/board/a/b"]
)
def test_a_wrong_link_gets_a_page(served, path):
    response = served.client.get(path)
    assert (response.status_code, response.mimetype) == (404, "text/html")
    assert served.client.get("/api/nothing").is_json


def test_the_page_reads_no_annotation_and_leads_from_a_flag_to_its_answers(visitor, pilot, sentences, monkeypatch):
    monkeypatch.setattr("emolabel_backend.studies.stored_study.read_rows", None)
    assert "Flagged: sam@x.org." in visitor.open(pilot).words
    visitor.open(re.search(r'href="([^"]*)">See the answers', visitor.response.text)[1])
    wrong = [(text, label) for text, label in sentences[:45] if label != sentences[0][1]]
    assert f"differ from the consensus {len(wrong)} " in visitor.words
    assert f"{wrong[0][0]} {sentences[0][1]} {wrong[0][1]}" in visitor.words


def test_the_end_is_the_slowest_persons_or_with_shared_work_the_teams(served, pilot):
    (board,), now = DASHBOARDS.read(served.backend.store).values(), datetime.now(UTC)
    for person, answers in zip(board.people, (30, 5, 0), strict=True):
        person.activity = Activity(answers=answers, since=now - timedelta(days=1) if answers else None)
    assert [person.progress["left"] for person in board.people] == [15] * 3
    assert board.time_left(now) / timedelta(days=1) == pytest.approx(15 / 5)
    board.shares_work = True
    assert board.time_left(now) / timedelta(days=1) == pytest.approx(45 / 35)


def test_rolling_back_twice_from_one_page_rolls_back_once(visitor, pilot, coded):
    newest = visitor.served.status(coded).versions[-1].number
    (version,) = re.findall(r'value="(\d+)">Roll back', visitor.open(f"{pilot}/model").response.text)
    for _ in range(2):
        assert f"Annotators see Version {newest - 1} It is pinned" in visitor.send(version=version).words
    assert f"Annotators see Version {newest} " in visitor.send().words


def test_a_browser_is_led_to_the_report_and_forgetting_removes_it(visitor, pilot):
    assert "Krippendorff" in visitor.open(f"{pilot}/report").words
    assert visitor.client.delete(pilot.replace("manager", "api/models")).status_code == 200
    tables = (orders.CONTENTS, orders.ORDERS.name, DASHBOARDS.name, "evidence")
    assert not any(map(visitor.served.backend.store.count, tables))


def test_forgetting_waits_for_every_job_and_takes_the_preview_that_began_the_study(visitor, coded):
    store = visitor.served.backend.store
    assert "People 2" in visitor.upload().send(**SETTINGS).words
    page = visitor.served.register({"ann@x.org": coded})["manager_page"]
    name, address = page.rpartition("/")[2], page.replace("manager", "api/models")
    order_id = orders.place(store, orders.Order(call="download", study=name), "now")
    for job in (f"guests:{name}", f"delivery:{name}", f"prepare:{order_id}"):
        with store.lock(job):
            assert visitor.client.delete(address).status_code == 409
    assert visitor.client.delete(address).status_code == 200
    assert not any(map(store.count, (orders.CONTENTS, orders.ORDERS.name, orders.RESULTS.name)))


def test_an_agreement_of_exactly_zero_is_shown(visitor, coded, sentences):
    team = {name: replace(coded, id=number) for number, name in enumerate(("ann@x.org", "bo@x.org"), 1)}
    page = visitor.served.register(team)["manager_page"]
    for project, label in zip(team.values(), CODES, strict=False):
        visitor.served.label(project, [(sentences[0][0], CODES[0]), (sentences[1][0], label)])
    visitor.served.review()
    assert re.search("Agreement -?0.00 ", visitor.open(page).words)


def test_old_uploads_go_unless_an_order_waits_for_them(visitor, monkeypatch):
    store = visitor.served.backend.store
    visitor.upload(name="unused.csv").upload().send(**SETTINGS).send()
    monkeypatch.setattr(orders, "KEPT_SECONDS", 0)
    store.write(orders.expired(store))
    assert [each.name for each in orders.ATTACHMENTS.read(store).values()] == ["tickets.csv"]
    assert store.keys(orders.ORDERS.name) == orders.waiting_orders(store).keys() != set()


_TEXTS = st.lists(st.text("aé中 ,;\"'=-@\n", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4)


@given(old=_TEXTS, new=_TEXTS)
def test_added_texts_leave_the_old_ones_as_they_were_and_are_added_once(served, old, new):
    store = served.backend.store

    def file_of(texts, column):
        return pd.DataFrame({column: texts}).to_json(orient="records", lines=True).encode()

    files = {STUDY_FILE: b"{name: a, texts: a.jsonl, annotators: a@x.org}", "a.jsonl": file_of(old, "text")}
    more = file_of(new, "sentence")
    store.write(orders.attached("more", describe_upload("b.jsonl", more), more))
    versions = []
    for _ in range(2):
        store_files(store, "s", files, by_backend=True)
        files |= changed_files(store, orders.Order(call="create", study="s", uploads={"texts": "more"}))
        versions.append(dict(files))
    with unpacked(files) as path:
        texts = read_material(read_study(path)).texts.values()
    assert versions[0] == versions[1]
    assert {" ".join(each.split()) for each in texts} == {" ".join(each.split()) for each in old + new}
    assert next(iter(texts)) == old[0]
