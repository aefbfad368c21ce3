"""A study that the backend deals by itself, and that commands carry on."""

from contextlib import closing

import pandas as pd
import pytest

from emolabel_backend.demo.servers import running_backend
from emolabel_backend.state.sqlite import SqliteStore
from emolabel_backend.studies.deals import close_study, create_study
from emolabel_backend.studies.hosted import STUDY_FILE, Hosted, for_download, read_files, study_text
from emolabel_backend.studies.record import LEDGERS


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosting")
    with running_backend(folder) as server, closing(SqliteStore(next(folder.rglob("*.sqlite3")).parent)) as store:
        yield server.url, store


def stored_name(store, study):
    return next(name for name, ledger in LEDGERS.read(store).items() if ledger.name == study.settings["name"])


def texts(study, count):
    return pd.DataFrame(study.rows(count)).to_csv(index=False).encode()


def download(store, study):
    for name, content in for_download(read_files(store, stored_name(store, study))).items():
        study.path.with_name(name).write_bytes(content)


def test_a_command_never_undoes_what_the_backend_changed(study, people, gateway, backend, texts_in):
    url, store = backend
    study.write(people[:1], texts=study.rows(3), setups=["no-pre"], backend=url)
    (project,) = study.create()
    hosted = Hosted(store, gateway, stored_name(store, study), {"texts.csv": texts(study, 5)})
    assert create_study(hosted, dry_run=True).projects[0].added == 2
    assert read_files(store, hosted.name)["texts.csv"] == texts(study, 3)
    create_study(hosted)

    assert "changed in the browser" in study.run("create")["notes"][0]
    assert len(texts_in(project)) == 5
    study.write(texts=study.rows(4))
    assert "would undo that" in study.emolabel("create", study.path).err
    assert len(texts_in(project)) == 5

    download(store, study)
    study.path.with_name("texts.csv").write_bytes(texts(study, 6))
    assert study.run("create")["notes"] == []
    assert len(texts_in(project)) == 6
    assert read_files(store, hosted.name)["texts.csv"] == texts(study, 6)


def test_a_study_begun_in_the_backend_is_pulled_by_command_and_closed(study, people, gateway, backend, texts_in):
    url, store = backend
    entries = study.settings | {"texts": "t.csv", "annotators": [people[0].email], "setups": "no-pre", "backend": url}
    new = Hosted(store, gateway, files={STUDY_FILE: study_text(entries), "t.csv": texts(study, 4)})
    project = vars(create_study(new).projects[0])
    assert create_study(new).projects[0].id == project["id"]
    people[0].label(project, 1)

    download(store, study)
    assert study.pull()["origin"].tolist() == ["shh"]
    hosted = Hosted(store, gateway, stored_name(store, study))
    assert close_study(hosted, dry_run=True).projects[0].withdrawn == 3
    assert len(texts_in(project)) == 4
    close_study(hosted)
    assert "is closed" in study.run("create")["notes"][-1]
    assert "is closed" in study.emolabel("redeal", study.path, "--short").err
    assert len(texts_in(project)) == len(study.pull()) == 1
