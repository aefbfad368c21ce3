from benchmarks.simulated_project import CODES

HAPPY = "I am so happy today!"


def first_labels(backend, project, *cells):
    request = project.predict(*[HAPPY] * len(cells))
    for task, cell in zip(request["tasks"], cells, strict=True):
        task["data"] |= {"GPT label": cell} if cell else {}
    results = backend.post("/predict", request)["results"]
    return [next((entry["value"]["choices"][0] for entry in each["result"]), None) for each in results]


def test_a_field_of_the_tasks_is_served_as_the_ranker(start, ekman):
    backend = start(model="column:gpt_label")
    assert first_labels(backend, ekman, "Fear", ["anger"], None) == ["fear", "anger", None]


def test_peoples_answers_teach_what_the_field_means(served, coded):
    served.version(coded, {"model": "column:GPT label"})
    for number in range(1, 121):
        event = coded.annotated(number, f"Text {number}", CODES[number % 2])
        event["task"]["data"]["GPT label"] = ["even", "odd"][number % 2]
        served.deliver(event)
    served.review()
    assert first_labels(served, coded, "odd", "even") == [CODES[1], CODES[0]]
