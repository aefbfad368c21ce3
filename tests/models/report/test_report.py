import html
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import emolabel_models
from benchmarks.crowds import Crowd, Panel
from emolabel_config.schemes import get_scheme
from emolabel_models import measure_agreement, render_report
from emolabel_models.votes.builder import build_votes
from emolabel_models.votes.tally import Tally

MARKUP = '<script>alert("1")</script>'


@pytest.fixture(scope="module")
def study():
    votes, truth, _ = Crowd(items=200, annotators=5, labels=7, votes_per_item=3, accuracy=(0.8, 0.95)).sample(0)
    random, gold = np.random.default_rng(0), truth[votes["item"]].to_numpy()
    return votes.assign(
        text="Text of " + votes["item"],
        setup=random.choice(["default", "no-pre"], len(votes)),
        suggested=truth.where(random.random(200) < 0.6, "joy")[votes["item"]].to_numpy() + "|neutral",
        lead_time=random.lognormal(1.5, 0.4, len(votes)),
        gold=gold,
    )


def test_the_page_opens_with_the_verdict_and_holds_every_part(study):
    page = render_report(study)
    headings = [html.unescape(heading) for heading in re.findall(r"<h[23]>(.*?)</h", page)]
    assert headings[0].startswith("Agreement ")
    assert {
        *("By label", "By setup", "Confusions", "Annotators", "Against gold", "Items on Plutchik's wheel"),
        *("The most disputed items", "Seconds a text", "Time saved", "Anchoring", "What was set aside"),
    } <= set(headings)
    alpha = measure_agreement(study).krippendorff_alpha
    assert f"{alpha.value:.3f} [{alpha.low:.3f}, {alpha.high:.3f}]" in page
    assert f"Overall & 200 & {alpha.value:.3f}" in html.unescape(page)
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|\bnan\b|\bNone\b", page)


def test_users_text_stays_text_in_the_page_and_a_notebook(study):
    columns = ("item", "annotator", "text", "setup", "label", "gold")
    table = study.assign(**{column: study[column] + MARKUP + r"_\x" for column in columns})
    page = render_report(table, title=MARKUP)
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    for analysis in ("measure_agreement", "rank_annotators", "find_consensus", "measure_effects"):
        shown = getattr(emolabel_models, analysis)(table)._repr_html_()
        assert "<table" in shown and "<script" not in shown


def test_pseudonyms_hide_every_name(study):
    wide = study.pivot(index="item", columns="annotator", values="label").reset_index()
    for table in (study, wide):
        assert "person1" in render_report(table)
        page = render_report(table, pseudonyms=True)
        assert not re.search(r"person\d", page)
        assert len(set(re.findall(r"rater-\w+", page))) == 5
    assert "Read as a column for each annotator: rater-" in page


def test_the_whole_wheel_is_drawn_for_its_labels():
    names = get_scheme("plutchik-wheel").names
    page = render_report(pd.DataFrame({"Ana": names, "Bo": names[::-1]}))
    assert "Alpha by wheel distance" in page
    assert all(f">{name}</text>" in page for name in names)


def test_a_crowd_is_cut_to_a_readable_page():
    page = render_report(Crowd(items=2000, annotators=1000, labels=60, unevenness=1).sample(0).votes)
    assert len(page) < 250_000
    assert "The 5 best and the 15 weakest" in page


def test_every_flagged_person_of_a_crowd_has_a_row_with_the_reason():
    votes = Crowd(items=4000, annotators=200, spammers=0.4, accuracy=(0.8, 0.9)).sample(0).votes
    flagged, page = emolabel_models.rank_annotators(votes).flagged, render_report(votes)
    rows = re.findall(r'(?s)<tbody class="flagged">.*?<bdi>(.*?)</bdi>.*?Flagged: \w', page)
    assert len(flagged) > 60 and sorted(rows) == sorted(flagged)


CELLS = {
    "item": st.integers(0, 3),
    "annotator": st.sampled_from("ABC"),
    "label": st.sampled_from(["joy", "fear", "rage", "joy|fear"]),
    "setup": st.sampled_from(["default", "no-pre", "training-1", "adjudication", ""]),
    "suggested": st.sampled_from(["joy|fear", "anger", ""]),
    "lead_time": st.sampled_from([None, 0.2, 5, 9000]),
    "seed": st.sampled_from(["joy", ""]),
}


@given(
    st.lists(st.fixed_dictionaries(CELLS), max_size=12, unique_by=lambda row: (row["item"], row["annotator"])),
    st.sets(st.sampled_from(list(CELLS)[3:])),
)
def test_any_small_table_gives_a_page(rows, dropped):
    table = pd.DataFrame([{"item": 9, "annotator": "A", "label": "joy"}, *rows])
    page = render_report(table.drop(columns=list(dropped), errors="ignore"))
    assert "Votes analysed" in page
    assert not re.search(r"\bnan\b|\binf\b|None", page)


LEVELS = {name: CELLS[name] for name in ("item", "annotator", "setup", "suggested", "lead_time")} | {
    "joy": st.sampled_from([0, 1, 3, None]),
    "votes": st.sampled_from([0, 2, 0.5, None]),
}


@given(
    st.lists(st.fixed_dictionaries(LEVELS), max_size=12, unique_by=lambda row: (row["item"], row["annotator"])),
    st.sets(st.sampled_from(["annotator", "setup", "suggested", "lead_time", "votes"])),
    st.sampled_from(["intensity_", "rating_"]),
    st.sampled_from([{}, {"seeds": {1: "joy=1"}}, {"gold": {0: "joy=2", 1: "joy=0"}}]),
)
def test_any_small_table_of_levels_gives_a_page(rows, dropped, prefix, known):
    table = pd.DataFrame([*({"item": 9, "annotator": name, "joy": 1} for name in "AB"), *rows])
    table = table.drop(columns=list(dropped), errors="ignore")
    table = table.rename(columns={name: prefix + name for name in ("joy", "votes")})
    page = render_report(build_votes(table, None, Tally(len(table), {})), **known)
    assert "Votes analysed" in page
    assert not re.search(r"\bnan\b|\binf\b|None|\brated</", page)


@pytest.mark.parametrize(
    ("kind", "title", "topic"), [("intensities", "Ordinal", "emotion"), ("ratings", "Interval", "scale")]
)
def test_levels_are_reported_by_their_own_coefficients(kind, title, topic):
    votes, truth = Panel(items=100, kind=kind).sample(0)
    page, alpha = html.unescape(render_report(votes, gold=truth.reset_index())), measure_agreement(votes).headline[1]
    assert f"{title.lower()} alpha is {alpha:.2f}" in page
    assert f"{title} alpha was {alpha:.3f}" in page and f"Overall & 100 & {alpha:.3f}" in page
    assert f"<h3>By {topic}</h3>" in page and "Weighted kappa between" in page and ">Offset<" in page
    assert ("Plutchik" in page) == (kind == "intensities")
    assert not re.search("Cohen|Dawid", page)


def test_the_methods_give_what_only_some_data_have():
    table = pd.DataFrame({"Ana": ["rage", "anger", "serenity", "joy"], "Bo": ["rage", "rage", "serenity", "grief"]})
    page = html.unescape(render_report(table))
    assert f"Alpha by wheel distance was {measure_agreement(table).krippendorff_alpha_wheel:.3f}" in page
    assert "Cohen's kappa was 0.385" in page
    assert "reduced by polarity to 3 labels (positive, negative, neutral), of which 2 were used" in render_report(
        emolabel_models.read_votes(table, collapse="polarity")
    )


def test_a_report_is_never_written_over_the_votes(study, tmp_path):
    study.to_csv(path := tmp_path / "votes.csv")
    with pytest.raises(ValueError, match=r"End it in \.html"):
        emolabel_models.write_report(path, path)
    assert len(pd.read_csv(path)) == len(study)
