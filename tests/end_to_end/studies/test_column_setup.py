import pytest


@pytest.mark.parametrize("design", [{"blind": 0.5}, {"design": "adaptive", "budget": 30, "sample": 0.3}])
def test_a_column_gives_the_shortlists_and_a_blind_task_does_not_hold_it(design, study, people, dealer_url):
    rows = [row | {"LLM": "Disgusted"} for row in study.rows(12)]
    study.write(people[:1], texts=rows, setups=["column:llm"], backend=dealer_url, **design)
    (project,) = study.create()
    tasks = people[0].label(project)
    firsts = [
        [each["result"][0]["value"]["choices"] for each in task["predictions"] if each["result"]] for task in tasks
    ]
    assert {str(first) for first in firsts} == {"[]", "[['disgust']]"}
    assert not any("Disgusted" in str(task) for task, first in zip(tasks, firsts, strict=True) if not first)
    assert set(study.pull()["annotator"]) == {people[0].email}
