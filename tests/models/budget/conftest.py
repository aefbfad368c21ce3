import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_project import CODES, coded_sentences


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("EMOLABEL_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tickets():
    """960 texts that a model can learn, with their right answer in `truth`, and a machine's in `llm`."""
    table = pd.DataFrame(coded_sentences(960), columns=["text", "truth"])
    table["truth"] = table["truth"].map(dict(zip(CODES, ["anger", "joy", "fear"] * 2, strict=True)))
    table["llm"] = table["truth"].mask(np.arange(960) % 50 == 0, "joy")
    return table.assign(ticket_id=table.index + 100, opened=[f"{13 + n % 9}/{1 + n % 3}/2026 9:30" for n in range(960)])


@pytest.fixture
def answer(tickets):
    """What a person makes of a list from `next`."""
    truth = tickets.set_index(tickets["ticket_id"].astype(str))["truth"]
    return lambda asked, who="Ana": asked.assign(annotator=who, label=asked["item"].astype(str).map(truth))
