import pytest

from emolabel_models.encoders import load_model


@pytest.mark.parametrize(
    "text",
    [
        "I never thought that he would come back.",
        "omggg sooo happyyy rn",
        "Zelenskyy meets Erdoğan in Ankara",
        "Tsunami hits Sulawesi, Indonesia",
        "Pure Schadenfreude, with a side of déjà vu",
        "@xqz_12 @brrtk https://example.com/zzqx/wvk 😢",
        "whatever ¯\\_(ツ)_/¯",
        "42",
        "Ragani Vasant, Manley Ragmala c 1610 #MughalMonday @museum",
        "Reading Das Kapital again",
    ],
)
def test_english_passes(text):
    assert load_model().guard.is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ich bin heute so traurig.",
        "Das Essen ist sehr lecker.",
        "No me gusta nada esto.",
        "Je ne veux plus jamais te voir.",
        "Olen todella iloinen tänään.",
        "Jestem dzisiaj bardzo zły.",
        "Saya sangat marah sekali.",
        "Мне страшно",
        "我今天很开心",
        "أنا حزين",
    ],
)
def test_other_languages_are_noticed(text):
    assert not load_model().guard.is_english(text)


def test_a_repeated_word_does_not_make_an_english_text_foreign():
    assert load_model().guard.is_english("Turn it all a-r-o-o-o-o-o-o-o-o-u-n-d")
