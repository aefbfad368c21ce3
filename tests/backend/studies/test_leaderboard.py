import io
import re
from dataclasses import replace
from datetime import UTC, datetime
from random import Random
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated_project import CODES
from emolabel_backend.settings import Credentials
from emolabel_backend.studies.downloads import make_download
from emolabel_backend.studies.leaderboard import Identities
from emolabel_backend.studies.standings import ROUND, Tally, next_standings
from emolabel_models import find_consensus

NAMES = ["ann@example.com", "bo@example.com", "cy@example.com", "spam@example.com"]


class Study:
    """Four annotators with 100 tasks each, every fifth a seed."""

    def __init__(self, served, coded, sentences):
        self.served, self.sentences = served, sentences
        self.team = {name: replace(coded, id=number) for number, name in enumerate(NAMES, start=1)}
        self.seeds = {f"item-{number}": sentences[number - 1][1] for number in range(1, 101, 5)}
        self.links = served.register(self.team, seeds=self.seeds, tasks=100, frozen=True, name="<b>Pilot</b>")["links"]
        self.rows = []

    def answer(self, name, numbers, accuracy=1.0):
        random = Random(f"{name}{numbers}")
        for number in numbers:
            text, label = self.sentences[number - 1]
            label = label if random.random() < accuracy else random.choice(CODES)
            self.served.deliver(self.team[name].annotated(number, text, label))
            self.rows.append((f"item-{number}", name, label))
        self.served.review()

    def panel(self, name):
        response = self.served.client.get(self.links[name]["panel"] + "?item=any")
        assert response.mimetype == "image/svg+xml"
        return " ".join(" ".join(ElementTree.fromstring(response.text).itertext()).split())


@pytest.fixture
def study(served, coded, sentences):
    return Study(served, coded, sentences)


@pytest.fixture
def busy_study(study):
    for name, accuracy, count in zip(NAMES, (1, 0.9, 0.8, 0), (50, 50, 50, 100), strict=True):
        study.answer(name, range(1, count + 1), accuracy)
    return study


def test_live_scores_and_earned_seeds_are_the_offline_ones(busy_study, served, coded):
    offline = find_consensus(
        pd.DataFrame(busy_study.rows, columns=["item", "annotator", "label"]), seeds=busy_study.seeds
    )
    status = served.status(coded)
    live = {each.annotator: each.score for each in served.study(status.group).progress.annotators}
    assert live == pytest.approx(offline.ranks.annotators.set_index("annotator")["score"].to_dict(), abs=1e-3)
    assert status.earned_seeds == len(offline.new_seeds) > 0
    assert (
        len(served.client.get(f"/manager/{status.group}/earned-seeds.csv").text.splitlines()) == status.earned_seeds + 1
    )


def test_levels_reward_good_work_and_not_volume(busy_study):
    assert "Level 1" not in busy_study.panel("ann@example.com")
    assert "Rank 1 of 4" in busy_study.panel("ann@example.com")
    assert all(words in busy_study.panel("spam@example.com") for words in ("100 of 100", "Rank 4 of 4", "Level 1"))


def test_one_answer_on_a_seed_moves_only_the_progress(busy_study):
    before = busy_study.panel("ann@example.com")
    busy_study.answer("ann@example.com", [51], accuracy=0)
    assert "item-51" in busy_study.seeds
    assert busy_study.panel("ann@example.com") == before.replace("50 of 100", "51 of 100")
    busy_study.answer("ann@example.com", range(52, 61), accuracy=0)
    assert "Your last 10 answers ▼" in busy_study.panel("ann@example.com")


@given(st.lists(st.tuples(st.integers(-2, 12), st.integers(0, 50)), max_size=60), st.integers(0, 150))
def test_a_published_score_covers_a_whole_round_or_no_new_answer_or_ends_the_work(steps, tasks):
    standings, answers, others = {}, 0, 0
    for own, more in steps:
        answers, others = min(max(0, answers + own), tasks), others + more
        tallies = {"me": Tally(answers, 0, tasks - answers, 0, 0.5, 0.4, False)}
        tallies["others"] = Tally(others, 0, None, 0, 0.5, 0.4, False)
        earlier = standings["me"].checkpoints if standings else ()
        standings = next_standings(standings, tallies, datetime.now(UTC))
        covered = answers - (earlier[-1].answers if earlier else 0)
        assert standings["me"].checkpoints == earlier or covered >= ROUND or covered == 0 or answers == tasks


def test_someone_who_skips_one_task_gets_their_final_standing(served, coded, sentences):
    team = {name: replace(coded, id=number) for number, name in enumerate(NAMES[:3], start=1)}
    links = served.register(team, tasks=15, frozen=True)["links"]
    for name, project in team.items():
        served.label(project, [*sentences[:14], (sentences[14][0], None if name == NAMES[0] else sentences[14][1])])
        served.review()
    page = served.client.get(links[NAMES[0]]["page"]).text
    assert "unrated" not in page
    assert "<dt>Rank</dt><dd>1<" in page


def test_the_leaderboard_shows_no_count_of_anyone_elses(study, served):
    for name, count in zip(NAMES, (37, 43, 59, 71), strict=True):
        study.answer(name, range(1, count + 1))
    page = served.client.get(study.links[NAMES[0]]["page"]).text
    words = re.sub(r"(?s)<style>.*?</style>|<[^>]*>|\d\d:\d\d", " ", page).split()
    assert {"37", "43", "59", "71"} & set(words) == {"37"}


def test_pages_say_when_label_studio_was_last_heard(busy_study, served, coded):
    manager = served.client.get(f"/manager/{served.status(coded).group}").text
    board = served.client.get(busy_study.links[NAMES[0]]["page"]).text
    assert all("Last heard from Label Studio on" in page and "Nothing checks" in page for page in (manager, board))
    assert ("LABEL_STUDIO_API_KEY" in manager, "LABEL_STUDIO_API_KEY" in board) == (True, False)


def test_the_leaderboard_has_pseudonyms_and_nothing_of_items_or_other_links(busy_study, served):
    page = served.client.get(busy_study.links["bo@example.com"]["page"]).text
    assert all(links["pseudonym"] in page for links in busy_study.links.values())
    assert not any(secret in page for secret in ("example.com", "item-", "class ", "/board/", "/panel/", "<b>Pilot"))


def test_links_need_no_password_and_open_only_their_own_door(study, start):
    client = start(credentials=Credentials("user", "password")).client
    links = study.links["ann@example.com"]
    assert [client.get(links[kind]).status_code for kind in ("panel", "page")] == [200, 200]
    guesses = links["panel"].replace("panel", "board"), links["page"][:-1] + "é", "/board/other/" + "0" * 32
    assert {client.get(guess).status_code for guess in guesses} == {404}


def test_the_managers_page_has_names_history_and_the_report(busy_study, served, coded):
    group = served.status(coded).group
    assert f"manager/{group}" in served.client.get("/").text
    page = served.client.get(f"/manager/{group}").text
    assert all(words in page for words in ("spam@example.com", "&lt;b&gt;Pilot"))
    assert "history" in served.client.get(f"/manager/{group}/model").text
    assert "Krippendorff" in served.client.get(f"/manager/{group}/report").text


def test_the_report_to_share_and_its_key_have_the_same_pseudonyms(busy_study, served, coded, monkeypatch, tmp_path):
    def download(what):
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / what))  # As on another backend's machine.
        return make_download(served.backend.store, None, served.status(coded).group, "Pilot", what).content

    page, key = download("report-to-share").decode(), pd.read_csv(io.BytesIO(download("pseudonym-key")))
    assert "spam@example.com" in set(key["annotator"]) and "@example.com" not in page
    assert all(pseudonym in page for pseudonym in key["pseudonym"])


def test_the_pages_work_before_any_answer(study, served, coded):
    group = served.status(coded).group
    assert "0 of 100 Score – Rank –" in study.panel("ann@example.com")
    paths = [
        study.links["ann@example.com"]["page"],
        *(f"/manager/{group}{end}" for end in ("", "/report", "/earned-seeds.csv")),
    ]
    assert {served.client.get(path).status_code for path in paths} == {200}


def test_pseudonyms_never_repeat(served):
    pseudonyms = Identities(served.backend.store, "group").pseudonyms(map(str, range(600)))
    assert len(set(pseudonyms.values())) == 600
