import pytest

from emolabel_backend.settings import Credentials


@pytest.fixture
def client(start):
    return start(credentials=Credentials("user", "secret")).client


def test_nothing_under_the_guests_path_asks_for_the_password(client):
    for path in ("", "x", "study-1/join/", "study-1/join/2", "study-1/2/3", "study-1/2/3/answer", "static/../x"):
        for response in (client.get(f"/guest/{path}"), client.post(f"/guest/{path}")):
            assert (response.status_code, response.mimetype) == (404, "text/html")
    assert client.get("/guest/static/page.js").status_code == 200
    assert client.get("/manager/study-1").status_code == 401
