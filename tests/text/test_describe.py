from typing import get_args

from typer_app.report.normalizer_text import _sentence, seven_answers
from typer_app.text.describe import _TOPICS, trace
from typer_app.text.settings import Choices

SAMPLES = [
    ("en", "Okay, pay 12,500 now"),
    ("ary", "أَنَا هنا"),
    ("zh", "我明天去"),
]


def by_topic(*arguments):
    return {answer.topic: answer for answer in seven_answers(*arguments)}


def test_trace_shows_what_each_step_changed(normalizer):
    rules = normalizer().rules("en")
    stages = trace(rules, " Pay  [noise] ١٢,500 <inaudible>!")
    assert dict(stages)["tags"] == "Pay ١٢,500 [inaudible] !"
    assert dict(stages)["number grouping"] == "pay 12500 [inaudible] !"
    assert stages[-1][1] == "pay 12500 [inaudible]"


def test_each_answer_has_an_example_from_the_samples(normalizer):
    house = normalizer(languages={"ary": "darija"}, variants=[["ok", "okay"]])
    answers = by_topic(house, ["en", "ary", "zh"], SAMPLES)
    paid = ("Okay, pay 12,500 now", "okay pay 12500 now")
    assert {topic: (answer.before, answer.after) for topic, answer in answers.items()} == {
        "Unicode form": paid,
        "Scoring unit": ("Okay, pay", "o k a y ␣ p a y"),
        "Tones and diacritics": ("أَنَا هنا", "انا هنا"),
        "Punctuation": paid,
        "Whitespace": ("我明天去", "我 明 天 去"),
        "Digits and symbols": paid,
        "Accepted variants": ("okay", "okay / ok"),
    }


def test_answers_name_the_languages_that_differ(normalizer):
    answers = by_topic(normalizer(languages={"ary": "darija"}), ["en", "fr", "ary"], [])
    tones = answers["Tones and diacritics"].answer
    assert tones.startswith("English, French: They are kept")
    assert "Darija: The declared marks are removed" in tones
    assert "Darija" not in answers["Punctuation"].answer


def test_without_samples_there_are_answers_but_no_examples(normalizer):
    answers = seven_answers(normalizer("none"), [], [])
    assert [(answer.before, answer.after) for answer in answers] == [(None, None)] * 7
    assert "CER is a stand-in" in answers[1].answer
    assert "Punctuation is kept" in answers[3].answer


def test_the_answers_state_what_each_version_and_lenient_do(normalizer):
    phrases = {
        "Unicode form": ["Thai am", "Traditional and Simplified"],
        "Scoring unit": ["mixed error rate"],
        "Tones and diacritics": ["ё and е"],
        "Whitespace": ["dictionary", "fused"],
        "Digits and symbols": ["by value"],
        "Accepted variants": ["<|en|>"],
    }
    old, lenient = (by_topic(normalizer(name), ["en"], []) for name in ("standard@1", "lenient"))
    for topic, expected in phrases.items():
        for phrase in expected:
            assert phrase in lenient[topic].answer
            assert phrase not in old[topic].answer
    assert "twelve differ" not in lenient["Digits and symbols"].answer


def test_a_latin_word_stands_between_any_two_arabic_letters(normalizer):
    """Otherwise they form one run from right to left, and the replacement reads backwards."""
    answer = by_topic(normalizer("darija"), ["ary"], [])["Accepted variants"].answer
    assert "from أ to ا, from إ to ا" in answer


def test_every_value_of_every_choice_has_its_sentence():
    variations = [
        Choices.model_construct(**{name: value})
        for name, field in Choices.model_fields.items()
        for value in ((True, False) if field.annotation is bool else get_args(field.annotation))
        if isinstance(value, str | bool)
    ]
    assert len(variations) > 30
    for choices in variations:
        for topic in _TOPICS:
            assert all(
                _sentence(statement).endswith(".") for statement in topic.statements(choices)
            )
