"""Sixty guests, some careless and some who leave, while the backend is killed and Label Studio is cut off."""

import re
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

import httpx
import pytest

from benchmarks.simulated_guest import SimulatedGuest
from benchmarks.waiting import wait_for
from emolabel_backend.demo.servers import HOST, free_port, running_backend

from .conftest import SENTENCES, Person

PLACES, TEXTS, ANSWERS = 60, 270, 20
CARELESS, LEAVING = range(6), range(6, 12)


class Line:
    """Carries the backend's calls to Label Studio. It can be cut, or lose the reply to the next import."""

    def __init__(self, url):
        self.far, self.listener = (HOST, urlsplit(url).port), socket.create_server((HOST, 0))
        self.url = f"http://{HOST}:{self.listener.getsockname()[1]}"
        self.is_cut, self.on_import = False, None
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.create_connection(self.far)
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with source, suppress(OSError):
            while (data := source.recv(65536)) and not self.is_cut:
                if b'"task_count"' in data and (act := self.on_import):
                    self.on_import = None
                    act()
                    break
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def line(label_studio):
    made = Line(label_studio.url)
    with made.listener:
        yield made


def take_part(number, link, transport):
    random, guest = Random(number), SimulatedGuest(httpx.Client(transport=transport, timeout=30))

    def choose(text):
        is_careless = number in CARELESS and guest.state["step"] == "work"
        return {random.choice([*SENTENCES]) if is_careless else Person.truth(text): 1}

    guest.open(f"{link}?PROLIFIC_PID=w{number}&SESSION_ID=s{number}")
    while not (number in LEAVING and len(guest.answers) == 3) and guest.reach_a_text(lambda: time.sleep(0.7)):
        time.sleep(random.uniform(0, 0.8))
        if guest.state["step"] == "work" and random.random() < 0.05 and guest.state["done"] < ANSWERS - 1:
            task = guest.state["tasks"][0]
            guest.answer(lambda text: {"disgust": 1}, seconds=777)
            guest.send("undo", item=task["item"])
            if guest.state.get("tasks", [])[:1] != [task]:  # The backend was away for longer than undo lasts.
                continue
        guest.answer(choose, seconds=random.uniform(3, 9))
    return guest


def test_every_answer_reaches_label_studio_once(study, label_studio, gateway, line, tmp_path):
    port, token = free_port(), {"LABEL_STUDIO_URL": line.url, "LABEL_STUDIO_API_KEY": label_studio.token}
    guests = {"places": PLACES, "answers": ANSWERS}

    def backend():
        return running_backend(tmp_path / "backend", port, token)

    with httpx.HTTPTransport() as transport, ThreadPoolExecutor(PLACES) as pool:
        with backend() as server:
            study.write(texts=study.rows(TEXTS), seeds=study.rows(15, 900), seeds_per_person=6, guests=guests)
            study.write(backend=server.url)
            created = study.run("create")
            crowd = [pool.submit(take_part, number, created["join_url"], transport) for number in range(PLACES)]
            line.on_import = server.process.kill  # Label Studio has stored it, and the backend never hears so.
            server.process.wait(60)
        line.is_cut = True
        with backend() as server:
            time.sleep(5)
            server.process.kill()
        line.is_cut, line.on_import = False, lambda: None
        with backend():
            crowd = [each.result() for each in crowd]
            study.write(guests=guests | {"idle_minutes": 0.001})
            study.create()
            wait_for(lambda: not any(person["left"] for person in study.run("status")["annotators"]), 60)
            study.write(guests=guests)
            study.create()
            for number in range(PLACES, PLACES + len(LEAVING)):
                crowd.append(pool.submit(take_part, number, created["join_url"], transport))
            crowd[PLACES:] = [each.result() for each in crowd[PLACES:]]

            given = {
                (f"w{n}", text, *answer) for n, guest in enumerate(crowd) for text, answer in guest.answers.items()
            }
            (project,), practice = created["projects"], 5 * sum("/join/" not in guest.address for guest in crowd)
            wait_for(lambda: gateway.annotation_count(project["id"]) >= len(given) + practice)
            table, status = study.pull(), study.run("status")
            standing = crowd[20].request("GET", f"{crowd[20].address}/standing").text

    stored = Counter((task["data"]["guest"], task["data"]["text"]) for task in gateway.tasks(project["id"]))
    assert (len(stored), {*stored.values()}) == (len(given) + practice, {1})
    assert sorted(zip(table["annotator"], table["text"], table["label"], strict=True)) == sorted(given)
    assert table["item"][table["seed"] == ""].value_counts().to_dict() == {f"row-{n}": 3 for n in range(TEXTS)}
    assert line.on_import is None

    found = {int(each["id"][1:]): each for each in status["guests"]}
    assert {number for number in found if found[number]["state"] == "left"} == {*LEAVING}
    assert {number for number in found if found[number]["recommendation"] != "approve"} <= {*CARELESS, *LEAVING}
    assert sum(bool(found[number]["flags"]) for number in CARELESS) > len(CARELESS) / 2
    assert all(found[number]["code"] == crowd[number].code for number in found)
    assert re.fullmatch(r"Score \d+ · Rank \d+ of \d+ · Level \d \w+", standing)
    assert status["model"]["labels"] > 0
