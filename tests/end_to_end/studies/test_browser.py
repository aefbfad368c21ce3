"""A manager who has only a browser and a mouse."""

import re
import secrets
import zipfile

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import free_port, running_backend

PATIENCE = 90_000


class Manager:
    def __init__(self, page, url, folder):
        self.page, self.url, self.folder, self.name = page, url, folder, f"Pilot {secrets.token_hex(3)}"
        self.script_errors = []
        page.on("pageerror", lambda error: self.script_errors.append(error))

    def click(self, *names):
        for name in names:
            kinds = (self.page.locator("main").get_by_role(role, name=name, exact=True) for role in ("button", "link"))
            next(kinds).or_(next(kinds)).first.click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def choose(self, *titles):
        for title in titles:
            self.page.locator("main").get_by_text(title, exact=True).click()

    def upload(self, label, rows):
        pd.DataFrame(rows).to_csv(path := self.folder / f"{label}.csv", index=False)
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_label(label, exact=True).click()
        chooser.value.set_files(path)

    def begin(self, rows, people):
        self.page.goto(f"{self.url}/studies/new")
        self.upload("Your texts", rows)
        self.click("Continue")
        self.fill("Name", self.name)
        self.fill("Annotators", "\n".join(person.email for person in people))

    def change(self, title, fill=lambda: None):
        self.click("Manage", title)
        fill()
        self.click("Preview")
        self.sees("what this will do")
        preview = self.page.inner_text("main")
        self.click(title, "Go to the study")
        return preview

    def download(self, button):
        self.click("Downloads", button)
        with self.page.expect_download() as started:
            self.click("Download")
        started.value.save_as(path := self.folder / started.value.suggested_filename)
        return path

    def sees(self, words):
        expect(self.page.locator("main")).to_contain_text(words, timeout=PATIENCE)

    def project_of(self, person):
        link = self.page.get_by_role("row").filter(has_text=person.email).get_by_role("link", name="Tasks")
        return {"id": int(re.search(r"projects/(\d+)", link.get_attribute("href"))[1])}

    def looks_right(self):
        for width, scheme in ((390, "dark"), (1280, "light")):
            self.page.set_viewport_size({"width": width, "height": 800})
            self.page.emulate_media(color_scheme=scheme)
            found = Axe().run(self.page)
            assert not found.violations_count, found.generate_report()
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def manager(new_page, dealer_url, tmp_path):
    visitor = Manager(new_page(permissions=["clipboard-read", "clipboard-write"]), dealer_url, tmp_path)
    yield visitor
    assert not visitor.script_errors


def test_from_upload_to_download(manager, study, people, gateway, texts_in):
    page, (ann, bo, leaver, newcomer), rows = manager.page, people, study.rows(6)
    manager.begin(rows, [ann, bo, leaver])
    page.get_by_label("Gold label").select_option("label")
    manager.upload("Seeds", study.rows(2, 50))
    manager.fill("People for each text", "4")
    manager.click("Preview")
    expect(page.get_by_label("People for each text")).to_have_accessible_description(
        re.compile("4 labels need 4 people"), timeout=PATIENCE
    )
    manager.looks_right()
    manager.fill("People for each text", "2")
    manager.click("Preview")
    expect(page.frame_locator("iframe").get_by_text(rows[0]["text"])).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_role("row").filter(has_text=ann.email)).to_contain_text(re.compile(r"com\s*6\s*2"))
    manager.looks_right()
    page.get_by_role("button", name="Start the study").dblclick()
    manager.click("Go to the study")
    manager.sees("0 of 18 answers")
    assert len(list(gateway.projects(manager.name))) == 3

    manager.click(f"Copy the links of {ann.email}")
    assert gateway.labelling_url(manager.project_of(ann)["id"]) in page.evaluate("navigator.clipboard.readText()")
    before = len(texts_in(left := manager.project_of(leaver)))
    preview = manager.change(
        "Replace someone",
        lambda: (
            page.get_by_label("Who leaves").select_option(leaver.email),
            manager.fill("Who takes their place", newcomer.email),
        ),
    )
    assert f"To withdraw: {before}" in preview
    assert not texts_in(left)
    assert "will have 8 texts" in manager.change("Add texts", lambda: manager.upload("Your texts", study.rows(3, 5)))

    def work(person, choose=None):
        project = manager.project_of(person)
        return len(person.label(project, len(texts_in(project)), choose))

    done = work(ann) + work(bo, lambda text: "joy")
    theirs = manager.project_of(newcomer)
    newcomer.label(theirs, 1)
    (stray, *_) = (task for task in gateway.tasks(theirs["id"]) if not task["annotations"])
    ann.gateway.request("POST", f"/api/tasks/{stray['id']}/annotations/", json={"result": ann.answer("fear")})
    manager.sees(f"{done + 2} of ")  # With no reload.
    manager.sees("Agreement so far")
    manager.looks_right()
    page.get_by_role("listitem").filter(has_text="wrong account (1)").get_by_role("link").click()
    manager.sees(stray["data"]["text"])
    manager.looks_right()

    assert "Tasks to add" in manager.change("Adjudicate", lambda: manager.fill("Who decides", ann.email))
    manager.sees("Disputes")
    assert "cannot be opened again" in manager.change("Close the study")
    assert len(texts_in(theirs)) == 2
    manager.click("Model")
    manager.looks_right()
    manager.click("Downloads")
    manager.looks_right()

    annotations = pd.read_csv(manager.download("Annotations as CSV"), keep_default_na=False)
    assert (len(annotations), set(annotations["origin"])) == (done + 2, {"shh", ""})
    assert "Krippendorff" in manager.download("Prepare the report").read_text()
    release = zipfile.ZipFile(manager.download("Prepare the release"))
    assert any(name.endswith("/train.csv") for name in release.namelist())
    assert not any(ann.email.encode() in release.read(name) for name in release.namelist())
    data_set = pd.read_excel(manager.download("Data set as Excel"), engine="calamine")
    zipfile.ZipFile(manager.download("Prepare the study file")).extractall(study.path.parent)
    assert study.pull().equals(annotations)
    study.run("consensus", "-o", offline := manager.folder / "offline.csv")
    assert pd.read_csv(offline)[["item", "label"]].equals(data_set[["item", "label"]])


def test_guests_on_a_budget(manager, new_page, study, people):
    page = manager.page
    manager.begin(study.rows(12), people[:1])
    manager.choose("On a budget", "Give them private links", "Invite guests, such as a crowd from Prolific")
    manager.fill("Budget", "6")
    manager.fill("Places for guests", "2")
    manager.fill("Consent text", "We keep <your> answers.")
    manager.click("Preview")
    manager.sees(re.compile(r"Each of 2 guests\s*about 2"))
    manager.click("Start the study", "Go to the study", "Copy the join link")
    join_url, guest = page.evaluate("navigator.clipboard.readText()"), new_page()
    guest.goto(f"{join_url}?PROLIFIC_PID=5f3c0ffee5f3c0ffee5f3c0f")
    expect(guest.get_by_text("We keep <your> answers.")).to_be_visible()
    for name in ("I agree", "Start"):
        guest.get_by_role("button", name=name).click()
    for _ in range(2):
        expect(text := guest.locator("#text")).not_to_be_empty(timeout=PATIENCE)
        shown = text.inner_text()
        guest.get_by_role("button", name="neutral").click()
        expect(guest.get_by_text(shown)).to_be_hidden(timeout=PATIENCE)
    manager.sees(re.compile(r"Budget spent\s*2\s*of 6 answers"))
    manager.click("Guests", "Copy the ids to approve")
    assert page.evaluate("navigator.clipboard.readText()") == "5f3c0ffee5f3c0ffee5f3c0f\n"
    manager.looks_right()
    assert pd.read_csv(manager.download("Payments as CSV"))["answers"].tolist() == [2]

    assert "budget becomes 20" in manager.change("Buy more labels", lambda: manager.fill("New budget", "20"))
    manager.change("Change the places", lambda: manager.fill("Places for guests", "3"))
    manager.sees("of 20 answers")
    manager.sees("1, for 3 places")
    private = page.get_by_role("link", name="Private link").get_attribute("href")
    manager.click("Manage", "Revoke a link", "Revoke it", "Go to the study", "Copy the join link")
    links = join_url, page.evaluate("navigator.clipboard.readText()"), private
    assert [guest.goto(link).status for link in links] == [404, 200, 200]
    assert "get their completion code" in manager.change("Close the study")
    assert "join link" not in page.inner_text("main")


def test_a_study_begun_by_a_command_is_carried_on_by_keyboard(manager, study, people, texts_in):
    study.write(people[:1], texts=study.rows(4), labels_per_text=1, backend=manager.url)
    page = manager.page
    page.goto(study.run("create")["manager_page"])
    manager.sees("0 of 4 answers")

    def press_on(name):
        target = page.locator("main :is(a, button)", has_text=name).first
        target.wait_for()
        wait_for(lambda: page.keyboard.press("Tab") or target.evaluate("each => each === document.activeElement"))
        page.keyboard.press("Enter")

    press_on("Add people")
    page.get_by_label("Their e-mail addresses").press_sequentially(people[1].email)
    for name in ("Preview", "Add people", "Go to the study"):
        press_on(name)
    assert len(texts_in(manager.project_of(people[1]))) == 2
    assert [each["left"] for each in study.run("status")["annotators"]] == [2, 2]


def test_a_start_that_is_killed_is_finished_after_a_restart(new_page, label_studio, study, people, gateway, tmp_path):
    port, token = free_port(), {"LABEL_STUDIO_URL": label_studio.url, "LABEL_STUDIO_API_KEY": label_studio.token}
    with running_backend(tmp_path / "state", port, token) as backend:
        manager = Manager(new_page(), backend.url, tmp_path)
        manager.begin(study.rows(30), people[:3])
        manager.click("Preview", "Start the study")
        manager.page.wait_for_load_state()
        wait_for(lambda: list(gateway.projects(manager.name)))
        backend.process.kill()
        expect(manager.page.get_by_text("The backend does not answer")).to_be_visible()
    with running_backend(tmp_path / "state", port, token):
        manager.click("Go to the study")
        manager.sees("0 of 90 answers")
    assert [gateway.counts(project.id).tasks for project in gateway.projects(manager.name)] == [30] * 3


def test_connecting_a_project(manager, gateway, people):
    config = '<View><Text name="text" value="$text"/><Choices name="emotion" toName="text">{}</Choices></View>'
    project = gateway.create_project(manager.name, config.format('<Choice value="joy"/><Choice value="fear"/>'))
    gateway.import_tasks(project.id, [{"data": {"text": "What wonderful news, I am so happy"}}])
    people[0].label({"id": project.id}, 1)
    manager.page.goto(f"{manager.url}/projects")
    manager.click(manager.name)
    manager.sees("has no backend. Press Connect")
    manager.looks_right()
    manager.click("Connect", "Follow it")
    manager.sees(people[0].email)
    manager.page.goto(f"{manager.url}/projects/{project.id}")
    manager.sees("gets predictions from")
