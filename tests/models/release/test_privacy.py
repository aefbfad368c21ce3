import pytest

from emolabel_models.release.privacy import Masks

MASKED = {
    "[EMAIL]": ["ana.lópez+x@mail.example.co.uk", "bo [at] example [dot] org", "o'neil@example.com"],
    "[PHONE]": [
        *("+44 20 7946 0958", "(555) 010-4477", "555-0134", "555.010.4477", "5550104477", "+15550104477"),
        *(
            "030/12345678",
            "06 12 34 56 78",
            "+49 (0)30 1234567",
            "13800138000",
            "1-800-555-0199",
            "612 345 678",
            "06.12.34.56.78",
            "0800 / 111 0 111",
        ),
    ],
    "[LINK]": ["https://example.org/a?b=c#d", "www.example.org", "example.com/x1", "http://10.0.0.1:8080/join/a_b"],
    "[ACCOUNT]": ["@ana_99", "A3K9TQ7ZW"],
    "[TIME]": ["2026-03-04T10:11:12.5Z", "04.03.2026 10:11"],
}


@pytest.mark.parametrize(("thing", "mask"), [(thing, mask) for mask, things in MASKED.items() for thing in things])
@pytest.mark.parametrize("sentence", ["Try {}.", "{}", "See ({}), then", "On 2024-03-01 {} (9 to 5)", "请联系{}谢谢"])
def test_contacts_are_masked_and_listed(thing, mask, sentence):
    masks = Masks(["A3K9TQ7ZW"], [])
    assert masks.text(sentence.format(thing), "7") == sentence.format(mask)
    assert [(where, found) for where, _, found in masks.found] == [("7", thing)]


@pytest.mark.parametrize(
    "text",
    [
        *("On 2024-03-01 or 1.3.2024 at 10:30", "From 1999-2004", "It cost 1 000 000 or $1,250,000.50", "3.14159265"),
        *("Order 48213377", "1 2 3 4 5 6 7 8 9", "500-1000 people", "and/or w. him @ home", "10000000000 times"),
        *(
            "Ana was sad",
            "It is over.Be/have",
            "1083424019283746816",
            "He hit .250/.330/.460",
            "0-0-0-10-0-0-01-0",
            "1871-1914",
            "2.000 - 3.000",
            "Part 2 (28.06.2023)",
            "13.000.000 (13 million)",
        ),
    ],
)
def test_dates_amounts_and_words_stay(text):
    assert Masks(["Ana"], []).text(text, "7") == text


def test_instructions_lose_names_but_no_labels_or_common_words():
    masks = Masks(["Ana Ruiz", "Joy", "mark@example.org", "bo.li@example.org", "12", "a"], ["joy"])
    found = masks.prose("Joy: mark a 12 texts, then ask Ana Ruiz or bo.li.", "card")
    assert found == "Joy: mark a 12 texts, then ask [ACCOUNT] or [ACCOUNT]."


@pytest.mark.parametrize(
    "telling",
    ["ana@example.org", "https://example.org/1", "batch_ana_3", "A3K9TQ7ZW-4", "2026-03-04_1", "1772619072", "A text"],
)
def test_ids_that_tell_are_found(telling):
    masks, plain = Masks(["ana@example.org", "A3K9TQ7ZW", "7", "a1"], []), ["7", "por_00001", "12#0", "eew5j0j", "a1"]
    assert masks.telling_id([*plain, "1083424019283746816"]) is None
    assert masks.telling_id([*plain, telling]) == telling
