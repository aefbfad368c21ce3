import pytest


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give either one study file or --project"),
        (["study.yaml", "--project", "3"], "Give either one study file or --project"),
        (["study.yaml", "-o", "sentences.csv"], "is also an input"),
        (["study.yaml", "-o", "out.csv", "--seeds-out", "out.csv"], "have the same name"),
    ],
)
def test_what_is_refused_before_any_request(emolabel, tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LABEL_STUDIO_URL", raising=False)
    (tmp_path / "sentences.csv").write_text("text\nHello\n")
    emolabel("init")
    outcome = emolabel("pull", *arguments)
    assert outcome.code == 1
    assert said in outcome.err
