import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.budget import by_consensus, by_next, in_turns, replayed
from benchmarks.consensus_accuracy import majority_accuracy
from benchmarks.crowds import Crowd, Panel
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import get_scheme
from emolabel_models import choose_next, find_consensus, read_votes
from emolabel_models.budget.guesses import guess_answers
from emolabel_models.budget.needs import find_needs
from emolabel_models.encoders import load_model
from emolabel_models.rankers import RankerSpec


def test_two_answers_an_item_do_as_well_as_a_majority_of_three():
    crowd = Crowd(items=600, annotators=12, labels=7, accuracy=(0.6, 0.95), bias=0.3)
    replays = [in_turns(*crowd.sample(seed)[:2], seed, with_texts=False) for seed in range(2)]
    ours = np.mean([replayed(each, by_next, by_consensus)[-1] for each in replays])
    assert ours > np.mean([majority_accuracy(each.votes.query("turn < 3"), each.truth) for each in replays]) - 0.005


def test_ties_and_spammers_come_first_and_seeds_never():
    labels = ["joy", "fear", "anger"]
    rows = [(n, who, labels[n % 3]) for n in range(40) for who in ("Ana", "Bo")]
    rows += [(n, "Spam", labels[n * 7 // 3 % 3]) for n in range(40)]
    rows += [("tie", "Ana", "joy"), ("tie", "Bo", "fear"), ("spam", "Spam", "joy"), ("one", "Ana", "joy")]
    votes = pd.DataFrame([*rows, ("seed", "Spam", "joy")], columns=["item", "annotator", "label"])
    found = choose_next(votes, seeds={"seed": "fear"}).items.set_index("item")
    reasons = {"tie": "tied votes", "spam": "only low-scoring annotators answered"}
    assert found["reason"].head(2).to_dict() == reasons
    assert found.loc["tie", "answered"] == "Ana, Bo"
    assert len(found) == 43


def test_the_model_doubts_a_lone_answer_that_the_text_belies(tickets):
    votes = tickets.head(120).assign(annotator="Ana", label=tickets["truth"])[["text", "annotator", "label"]]
    votes.loc[7, "label"] = "joy" if votes.loc[7, "label"] != "joy" else "fear"
    first = choose_next(votes, count=1).items.iloc[0]
    assert (first["text"], first["reason"]) == (votes.loc[7, "text"], "the model expects another answer")


def test_no_text_is_guessed_by_a_fit_that_saw_it_or_its_copy():
    texts = {str(n): f"word{n // 2} word{n // 2}" for n in range(400)}
    labels = np.random.default_rng(0).choice(["joy", "fear"], 200).repeat(2)
    votes = read_votes(pd.DataFrame({"item": list(texts), "annotator": "Ana", "label": labels}))
    guesses = guess_answers(texts, votes, get_scheme("ekman"), RankerSpec(model="naive-bayes"))
    assert np.mean(np.take(guesses.labels, guesses.chances.argmax(axis=1)) == labels) < 0.62


def test_new_texts_are_varied_and_favour_the_rare_label(tickets):
    rare = tickets["truth"] == "fear"
    corpus = pd.concat([tickets[~rare], tickets[rare].head(30), tickets[rare].head(30)], ignore_index=True)
    votes = pd.concat([tickets[~rare].head(60), tickets[rare].head(1)]).assign(annotator="Ana")
    picked = choose_next(votes[["text", "annotator", "truth"]], corpus["text"], count=20, label="truth").items
    new = picked[picked["answered"] == ""] if "answered" in picked else picked
    assert new["text"].is_unique
    assert not new["text"].isin(votes["text"]).any()
    assert new["text"].isin(tickets["text"][rare]).sum() >= 6  # One text in eleven is.
    assert "may hold fear, which is rare" in set(new["reason"])


@pytest.mark.parametrize("kind", ["intensities", "ratings"])
def test_levels_that_differ_most_are_asked_first(kind, tickets):
    votes = Panel(items=40, votes_per_item=2, kind=kind).sample(0)[0]
    votes.iloc[10, 2:], votes.iloc[11, 2:] = 0, 3
    texts = tickets.head(50).assign(ticket_id=[f"item{n}" for n in range(50)])
    found = choose_next(votes, texts, count=11).items
    assert found.loc[0, ["item", "reason"]].tolist() == ["item5", "the levels differ"]
    assert set(found["item"][1:]) >= {f"item{n}" for n in range(40, 47)}


ANSWERS = st.sampled_from(["joy", "fear", "joy|fear", "neutral"])


@given(st.dictionaries(st.tuples(st.integers(0, 8), st.sampled_from("ABC")), ANSWERS, min_size=1))
def test_any_votes_give_each_item_once_and_a_confidence(rows):
    votes = pd.DataFrame([(*key, label) for key, label in rows.items()], columns=["item", "annotator", "label"])
    found = choose_next(votes, item="item")
    assert sorted(found.items["item"]) == sorted(set(votes["item"]))
    assert ((found.needs.confidence >= 0) & (found.needs.confidence <= 1)).all()


def test_the_sample_alone_calibrates_the_estimated_accuracy():
    votes, truth, _ = Crowd(items=3000, annotators=6, labels=5, votes_per_item=2, accuracy=(0.8, 0.85)).sample(1)
    first, in_sample = ~votes["item"].duplicated(), votes.index < 800
    # A second answer was asked for just where the first was wrong, so most pairs disagree.
    was_wrong = votes["item"].isin(votes["item"][first & (votes["label"] != votes["item"].map(truth))])
    votes = votes.assign(sampled=in_sample)[first | in_sample | was_wrong]
    needs, unmarked = (find_needs(read_votes(each)) for each in (votes, votes.drop(columns="sampled")))
    alone = find_consensus(votes).items["votes"] == 1
    assert (needs.calibrated, unmarked.calibrated) == (True, False)
    assert needs.confidence[alone].mean() == pytest.approx(0.825, abs=0.04)
    assert unmarked.confidence[alone].mean() < 0.7


def test_a_draw_is_fair_and_goes_on_where_the_last_ended(tickets, answer):
    drawn = choose_next(None, tickets, count=400, random=True).items
    assert list(drawn) == ["item", "reason", "sampled", "text"]
    assert abs(drawn["item"].astype(int).mean() - 580) < 30
    more = choose_next(answer(drawn.head(100)), tickets[::-1], count=300, random=True).items
    assert more["item"].tolist() == drawn["item"][100:].tolist()


def test_a_second_run_encodes_nothing(tickets, monkeypatch, tmp_path):
    encoder, encoded = load_model().encoder, []
    encoder.forget()
    first = choose_next(None, tickets.head(50)).items
    encoder.forget()
    monkeypatch.setattr(encoder, "_embed", encoded.append)
    assert choose_next(None, tickets.head(50)).items.equals(first)
    assert not encoded
    assert b"felt" not in (tmp_path / "cache/vectors.sqlite3").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"random": True}, "whole corpus"),
        ({"count": 0}, "at least 1"),
        ({"texts": ["Hello"]}, "None of the voted items"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(EmoLabelError, match=message):
        choose_next(pd.DataFrame({"item": [1, 2], "annotator": "Ana", "label": "joy"}), **options)


def test_a_frames_ids_keep_their_type_so_that_the_list_merges_back():
    texts = pd.DataFrame({"id": [7, 8, 8, 9], "text": ["I am glad.", "I am afraid.", "I am afraid.", ""]})
    drawn = choose_next(None, texts, count=5, random=True).items
    assert sorted(drawn.merge(texts, left_on="item", right_on="id")["id"]) == [7, 8, 8]
    votes = pd.DataFrame({"id": [7, 8], "Ana": ["joy", "fear"], "Bo": ["joy", "anger"]})
    assert choose_next(votes, count=1).items["item"].tolist() == [8]
