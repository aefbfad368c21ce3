import re

import pandas as pd


def test_a_study_becomes_a_corpus_with_its_card_and_no_trace_of_its_people(study, people, label_studio, tmp_path):
    instructions = f"Read each text twice. Questions go to {people[0].email}, or see {label_studio.url}/projects."
    study.write(people[:2], texts=study.rows(8), blind=0.25, instructions=instructions)
    for project, person in zip(study.create(), people[:2], strict=True):
        person.label(project, 7)
        person.label(project, 1, choose=(lambda text: None) if person is people[0] else None)
    folder = tmp_path / "corpus"
    sizes = study.run("release", "-o", folder)
    files = {path.name: path.read_text() for path in folder.iterdir()}
    assert sizes["train"] + sizes["dev"] + sizes["test"] == 8 and len(files) == 5
    accounts = "|".join(person.email.partition("@")[0] for person in people)
    assert re.findall(rf"@|://|127\.0|\d\d:\d\d|shh|{accounts}", "".join(files.values())) == []
    for part in (
        "> Read each text twice.",
        "overlap design",
        "1 row: skipped or empty",
        "suggestions were on screen",
        "| Krippendorff's alpha | 1.000",
    ):
        assert part in files["README.md"]

    answers = pd.read_csv(folder / "answers.csv").merge(
        pd.read_csv(tmp_path / "pseudonym-key.csv"), left_on="rater", right_on="pseudonym"
    )
    columns = ["item", "annotator", "label"]
    assert sorted(answers[columns].to_numpy().tolist()) == sorted(study.pull()[columns].to_numpy().tolist())
    (tmp_path / "pseudonym-key.csv").unlink()
    study.run("release", "-o", folder)
    assert {path.name: path.read_text() for path in folder.iterdir()} == files
