import random
import re
from pathlib import Path

import pytest
from text.number_support import are_the_same, rules_of
from unicode_rbnf import RbnfEngine

from typer_app.text.leniency import Leniency

SAME = """
en | 130/85 | one thirty over eighty five
en | 130/85 | 130 over 85
en | 24/7 | twenty four seven
en | 7/10 | seven out of ten
en | 10-12 | ten to twelve
en | 2-3 days | two, three days
en | 5-10% | five to ten percent
en | $5-10 | five to ten dollars
en | 5-10mg | five to ten milligrams
en | 1.5-2.5 | one point five to two point five
en | 10:30 | ten thirty
en | 10:30 | half past ten
en | 09:05 | nine oh five
en | 09:05 | 9:05
en | 12:45 | a quarter to one
en | 7:00 | seven o'clock
en | 10:30am | ten thirty a.m.
en | 10.30 pm | ten thirty pm
en | 10:30-11:00 | ten thirty to eleven
en | 3:1 | three to one
en | 1/2 | a half
en | ¾ | three quarters
en | 2/3 | two thirds
en | 1/8 | an eighth
en | 1½ | one and a half
en | 2.5 | two and a half
en | $2M | two million dollars
en | $2M | $2,000,000
en | $2M | $2 million
en | £1.5bn | one and a half billion pounds
en | 50k | fifty thousand
en | <4 | less than four
en | ≥65% | at least sixty five percent
en | 5550104477 | 555-010-4477
en | 555-1234 | 5551234
en | 07700 900123 | 0770 090 0123
en | 5550104477 | five five five oh one oh forty four seventy seven
de | 3. | dritten
de | 21. | einundzwanzigster
de | 2. | zweitem
de | 9:30 | halb zehn
de | 24½ | vierundzwanzigeinhalb
de | 2/3 | zwei Drittel
fr | 2e | seconde
fr | 10:15 | dix heures et quart
fr | 10:30 | 10h30
fr | 0612345678 | zéro six douze trente-quatre cinquante-six soixante-dix-huit
fr | 2 M€ | deux millions euros
es | 8:45 | nueve menos cuarto
ja | 1/3 | 三分の一
zh | 3:30 | 三点半
"""
DIFFERENT = """
en | 130/85 | 130-85
en | 1/2 | 1-2
en | 1/2 | one two
en | 2 1/2 tablets | two half tablets
en | 2 1/2 | 2 half
en | 1/2 | one to two
en | 1/2 | one second
en | 1-2 | one over two
en | 5-3 | 5 -3
en | 20-1 | twenty one
en | 20:01 | twenty one
en | 10:30 | ten to thirty
en | 10:30 | half past eleven
en | 10:30 | 1030
en | 10:45 | quarter to ten
en | 10:30 am | ten thirty pm
en | 10.3 | ten thirty
en | <4 | more than four
en | <4 | four
en | ≤4 | less than four
en | 5 m | five million
en | 5m | 5000000
en | $2M | two billion dollars
en | $2M | two million euros
en | 48 21 | 4821
en | 1990-1995 | 19901995
en | $1234567 | $123 4567
en | 5550201 | five five five oh twenty one
en | 555010 4477 | 555-010-4478
fr | 22e | vingt seconde
fr | 0612346010 | zéro six douze trente-quatre soixante-dix
de | 3. | vierten
de | 10:30 | halb zehn
"""


def rows(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(("language", "one", "other"), rows(SAME))
def test_another_way_to_write_a_number_is_forgiven(language, one, other):
    assert are_the_same(language, one, other)


@pytest.mark.parametrize(("language", "one", "other"), rows(DIFFERENT))
def test_another_number_is_an_error(language, one, other):
    assert not are_the_same(language, one, other)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "$2M", "two million dollars"),
        ("en", "10:30", "half past ten"),
        ("en", "5550104477", "555-010-4477"),
        ("de", "3.", "dritten"),
    ],
)
def test_the_first_version_of_lenient_forgives_none_of_this(language, one, other):
    assert are_the_same(language, one, other, "lenient")
    assert not are_the_same(language, one, other, "lenient@1")


def test_a_changed_value_or_sign_is_never_forgiven():
    rng, engine = random.Random(24), RbnfEngine.for_language("en")
    forms = [
        ("{}-{}", "{} to {}"),
        ("{}/{}", "{} over {}"),
        ("<{} or {}", "less than {} or {}"),
        (">{} or {}", "more than {} or {}"),
        ("-{} or {}", "minus {} or {}"),
        ("{} or {}", "{} or {}"),
        ("${}M or {}", "{} million dollars or {}"),
        ("${}B or {}", "{} billion dollars or {}"),
    ]
    for _ in range(150):
        (written, spoken), (other_written, other_spoken) = rng.sample(forms, 2)
        values = [rng.randint(1, 140), rng.randint(1, 99)]
        changed = values.copy()
        changed[rng.randrange(2)] += rng.choice([1, 10, 100])
        words, changed_words = (
            [engine.format_number(n).text for n in v] for v in (values, changed)
        )
        figures = written.format(*values)
        assert are_the_same("en", figures, spoken.format(*words)), figures
        for wrong in (
            spoken.format(*changed_words),
            other_spoken.format(*words),
            other_written.format(*values),
        ):
            assert not are_the_same("en", figures, wrong), (figures, wrong)


def test_a_long_number_is_the_same_only_with_the_same_digits():
    rng = random.Random(25)
    for _ in range(100):
        digits = "".join(rng.choices("0123456789", k=10))
        at = rng.randrange(10)
        changed = digits[:at] + str((int(digits[at]) + rng.randint(1, 9)) % 10) + digits[at + 1 :]
        first, second = sorted(rng.sample(range(1, 10), 2))
        for other in (digits, changed, digits[:-1], digits[::-1]):
            grouped = f"{other[:first]} {other[first:second]} {other[second:]}"
            assert are_the_same("en", digits, grouped) == (other == digits), (digits, grouped)


def test_a_lone_number_is_forgiven_as_among_others():
    rng, leniency = random.Random(26), Leniency(rules_of("en").choices, "en")
    forms = [("21", "twenty one"), ("5", "five"), ("$3", "three dollars"), ("1/2", "a half")]
    forms += [(word, word) for word in ("twenty", "million", "dollars", "xq", "xq", "xz", "7")]
    forms += [("xq", "xz"), ("6", "five")]
    shortcuts = 0
    for _ in range(400):
        sides = zip(*rng.choices(forms, k=4), strict=True)
        ref, hyp = (tuple(" ".join(side).split()) for side in sides)
        if parts := leniency._lone_numbers(ref, hyp):
            shortcuts += 1
            assert parts == leniency._best_matches(ref, hyp), (ref, hyp)
    assert shortcuts > 50


def test_the_examples_of_the_manual_hold():
    page = (Path(__file__).parents[2] / "docs" / "numbers.md").read_text("utf-8")
    examples = re.findall(r"^\| [^|`]+" + r" \| `([^`]+)`" * 4, page, re.MULTILINE)
    assert len(examples) > 10
    for language, written, same, different in examples:
        assert are_the_same(language, written, same), written
        assert not are_the_same(language, written, different), written
