import json
from pathlib import Path

import pandas as pd


def export(answers):
    """What Label Studio exports once it has imported a list from `next`, and someone has labelled it."""
    return [
        {
            "id": number,
            "data": {name: row[name] for name in ("item", "reason", "sampled", "text")},
            "annotations": [
                {
                    "id": number,
                    "completed_by": 1,
                    "result": [
                        {"from_name": "e", "to_name": "t", "type": "choices", "value": {"choices": [row["label"]]}}
                    ],
                }
            ],
        }
        for number, row in enumerate(answers.to_dict("records"), start=1)
    ]


def test_a_team_goes_from_its_file_to_its_chart(emolabel, tickets, answer):
    def run(*arguments):
        outcome = emolabel(*arguments, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    tickets.drop(columns="truth").to_csv("tickets.csv", index=False)
    run("next", "--texts", "tickets.csv", "--random", "--count", 250, "-o", "sample.csv")
    Path("export.json").write_text(json.dumps(export(answer(pd.read_csv("sample.csv")))))
    model, votes = ("--model", "default+column:llm"), ("--votes", "export.json", "--votes", "round.xlsx")
    assert (
        run("next", "export.json", "--texts", "tickets.csv", "--count", 30, "-o", "round.xlsx", *model)["items"] == 30
    )
    answer(pd.read_excel("round.xlsx", engine="calamine"), "Bo").to_excel("round.xlsx", index=False)

    assert run("label", "tickets.csv", *votes, "-o", "labelled.csv", *model)["sampled"] == 250
    labelled = pd.read_csv("labelled.csv")
    assert labelled["decided_by"].value_counts()["model"] > 600
    assert (labelled["label"] == tickets["truth"])[labelled["label"].notna()].mean() > 0.98

    run("shares", "tickets.csv", *votes, "--by", "opened", "-o", "shares.csv", "--model", "column:llm")
    assert list(pd.read_csv("shares.csv")) == ["opened", "label", "share", "low", "high", "texts", "sampled"]
    assert Path("shares.png").read_bytes().startswith(b"\x89PNG")

    refused = emolabel("shares", "tickets.csv", "--votes", "round.xlsx")
    assert refused.code == 1
    assert "emolabel next --random" in refused.err
    assert emolabel("label", "tickets.csv", *votes, "-o", "tickets.csv").code == 1
