import ast
import copy
import inspect
import re
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.metrics import confusion_matrix

import emolabel_models as emo
from emolabel_config.errors import EmoLabelError

ROOT = Path(__file__).parents[2]
LABELS = np.array(["anger", "fear", "joy"])
ANSWERS = {
    "one": lambda level: {"label": LABELS[level]},
    "several": lambda level: {"label": np.array(["anger", "anger|fear", "joy"])[level]},
    "intensities": lambda level: {"anger": level, "fear": 2 - level},
    "ratings": lambda level: {"valence": level + 3, "arousal": 7 - level},
}


def crowd(kind="one"):
    """Sixty items and five people, of whom the last calls most fear anger."""
    random = np.random.default_rng(0)
    item, person = np.divmod(np.arange(300), 5)
    level = np.where(random.random(300) < 0.8, item % 3, random.integers(3, size=300))
    level[(person == 4) & (level == 1) & (item < 50)] = 0
    return pd.DataFrame({"item": item + 100, "annotator": person + 1, **ANSWERS[kind](level)})


@pytest.mark.parametrize("kind", ["one", "several", "intensities"])
@pytest.mark.parametrize("method", ["biases", "trust", "majority"])
def test_probabilities_stand_behind_the_labels(kind, method):
    found = emo.find_consensus(crowd(kind), method=method, min_confidence=0.5, seeds={100: "fear"})
    chances, items = found.probabilities, found.items.set_index("item")
    assert chances.index.equals(items.index) and chances.stack().between(0, 1 + 1e-9).all()
    if kind == "one":
        assert chances.idxmax(axis=1).tolist() == items["label"].tolist()
        assert chances.max(axis=1).to_numpy() == pytest.approx(items["confidence"], abs=1e-6)
        assert chances.sum(axis=1).to_numpy() == pytest.approx(1)
    if kind == "several":
        assert (chances > 0.5).astype(int).equals(items[list(chances)])


def test_ratings_point_to_their_means_for_probabilities():
    with pytest.raises(EmoLabelError, match="_mean"):
        _ = emo.find_consensus(crowd("ratings")).probabilities


def test_a_majority_counts_every_vote_alike_even_a_spammers():
    table = crowd().assign(label=lambda votes: votes["label"].mask(votes["annotator"] < 3, "joy"))
    found = emo.find_consensus(table, method="majority")
    shares = pd.crosstab(table["item"], table["label"], normalize="index")
    assert found.probabilities.to_numpy() == pytest.approx(shares.to_numpy(), abs=1e-6)
    assert (found.items["label"] != emo.find_consensus(table).items["label"]).any()


def test_a_majority_of_levels_is_their_plain_mean():
    table = crowd("ratings").assign(valence=lambda votes: votes["valence"] + 3 * (votes["annotator"] == 1))
    found = emo.find_consensus(table, method="majority").items
    assert found["valence"].tolist() == np.floor(table.groupby("item")["valence"].mean() + 0.5).tolist()


def test_a_confusion_matrix_shows_what_one_person_confuses():
    table = crowd()
    believed = table.merge(emo.find_consensus(table).items, on="item", suffixes=("", "_believed"))
    matrices = emo.rank_annotators(table).confusion
    for person, own in believed.groupby("annotator"):
        assert (matrices.loc[person].to_numpy() == confusion_matrix(own["label_believed"], own["label"])).all()
    assert matrices.loc[5].loc["fear", "anger"] > 10 > 3 * matrices.loc[1].loc["fear", "anger"]


@pytest.mark.parametrize(("kind", "name"), [("several", "fear"), ("intensities", "fear"), ("ratings", "valence")])
def test_other_kinds_have_a_confusion_matrix_for_each_emotion_or_scale(kind, name):
    matrix = emo.rank_annotators(crowd(kind)).confusion.loc[1, name]
    assert list(matrix.index) == list(matrix.columns) and matrix.to_numpy().sum() == 60 and np.trace(matrix) > 45


@pytest.mark.parametrize(
    "typed",
    [
        lambda ids: ids,
        lambda ids: ids.astype(float),
        lambda ids: ids.astype("Int32"),
        lambda ids: ids.astype("category"),
        lambda ids: "0" + ids.astype(str),
        lambda ids: ids + 2**60,
        lambda ids: pd.to_datetime(ids, unit="D"),
    ],
)
def test_ids_keep_their_type_so_that_results_merge_back(typed):
    table = crowd()
    table = table.assign(
        item=typed(table["item"]), annotator=typed(table["annotator"]), year=1900 + table["item"], gold="joy"
    )
    for source in (table, emo.read_annotations(table), emo.read_votes(table)):
        items, ranks, agreement = (
            emo.find_consensus(source).items,
            emo.rank_annotators(source),
            emo.measure_agreement(source),
        )
        assert items["item"].dtype == table["item"].dtype and len(table.merge(items, on=["item", "year"])) == 300
        assert len(table.merge(ranks.annotators, on="annotator")) == 300
        assert len(table.merge(ranks.annotations, on=["item", "annotator"])) == 300
        assert len(table.merge(agreement.against_gold, on="annotator")) == 300
        assert agreement.pairs["annotator_1"].isin(table["annotator"]).all()


def test_a_wide_frames_index_gives_the_ids_and_a_files_ids_are_text(tmp_path):
    wide = crowd().pivot(index="item", columns="annotator", values="label").add_prefix("a").rename_axis(None)
    assert emo.find_consensus(wide).probabilities.index.tolist() == wide.index.tolist()
    crowd().to_json(tmp_path / "votes.jsonl", orient="records", lines=True)
    assert emo.find_consensus(tmp_path / "votes.jsonl").items["item"][0] == "100"


def test_an_estimate_is_a_number():
    alpha = emo.krippendorff_alpha(crowd())
    assert 0.3 < alpha < 0.9 and alpha == alpha.value == pytest.approx(alpha) and alpha - alpha.low > 0
    assert f"{alpha:.1%}" == f"{alpha.value:.1%}" and "95% interval" in f"{alpha}"
    assert copy.deepcopy(alpha).high == alpha.high and pd.Series([alpha, alpha]).dtype == float
    undefined = emo.krippendorff_alpha(crowd().drop_duplicates("item"))
    assert np.isnan(undefined) and not undefined > 0 and undefined.value is None


def test_the_version_is_the_distributions():
    assert emo.__version__ == version("emolabel")


@pytest.mark.parametrize(
    "analyse",
    [emo.measure_agreement, emo.krippendorff_alpha, emo.fleiss_kappa, emo.rank_annotators, emo.find_consensus],
)
def test_every_analysis_takes_the_reading_options_and_its_errors_name_them(analyse):
    table = crowd().rename(columns={"item": "ticket", "annotator": "agent", "label": "mood"})
    assert repr(analyse(table, item="ticket", annotator="agent", label="mood")) == repr(analyse(crowd()))
    with pytest.raises(EmoLabelError, match='Name it with item="COLUMN"'):
        analyse(table, annotator="agent", label="mood")


def test_a_command_still_names_its_option(emolabel, tmp_path):
    crowd().rename(columns={"item": "ticket"}).to_csv(tmp_path / "votes.csv", index=False)
    assert "--item COLUMN" in emolabel("agreement", tmp_path / "votes.csv").err


def test_no_message_of_the_library_has_a_flag_written_into_it():
    """`phrases.option` words it for Python or for a command. After `emolabel`, a flag is part of a command to run."""
    found = []
    for path in (ROOT / "emolabel_models").rglob("*.py"):
        source = path.read_text()
        nodes, lines = list(ast.walk(ast.parse(source))), source.splitlines()
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings and "in_command" not in lines[node.lineno - 1]:
                found += re.findall(r".* --[a-z].*", re.sub("emolabel .*", "", str(node.value)))
    assert found == []


@pytest.mark.parametrize("name", emo.__all__)
def test_help_explains_each_argument_and_names_each_table(name):
    public = getattr(emo, name)
    if inspect.isclass(public):
        tables = [field.name for field in fields(public) if field.type is pd.DataFrame and name != "Votes"]
        assert [table for table in tables if not re.search(f"`{table}`| {table}:", public.__doc__)] == []
    else:
        assert [each for each in inspect.signature(public).parameters if f"{each}:" not in public.__doc__] == []


def test_the_example_notebook_runs_and_stores_no_output(tmp_path, monkeypatch):
    for name in ("TMPDIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "analysis.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.output_type != "execute_result"] == []
    assert sum("<svg" in output.data.get("text/html", "") for output in outputs) == 3
    assert "Likely spammers: Ed." in str(outputs)
