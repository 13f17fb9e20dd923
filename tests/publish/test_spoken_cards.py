"""Cards said in pairs and larger groups. The numbers are test numbers with a valid checksum."""

import re

import pytest

from typer_app.publish.card_numbers import digits_of, most_digits, number_words, numbers_in
from typer_app.publish.masking import Mask

FRENCH = (
    "quarante-cinq|trente-deux|zéro un|cinquante et un|"
    "douze|quatre-vingt-trois|zéro trois|soixante-six"
)
DARIJA = "خمسة وربعين|تنين و تلاتين|زيرو واحد|واحد وخمسين|طناش|تلاتة وتمانين|صفر تلاتة|ستة وستين"
ARABIZI = (
    "khmsa w rb3in|tnin o tlatin|ziro wa7d|wa7d w khmsin|"
    "tnach|tlata w tmanin|sifr tlata|stta w sttin"
)
CARD = "4532015112830366"
SAID = [
    ("en", CARD, "forty five|thirty two|oh one|fifty-one|twelve|eighty three|zero three|sixty six"),
    (
        "en",
        "6011000990139424",
        "sixty|eleven|double zero|oh nine|ninety|thirteen|ninety four|twenty four",
    ),
    ("fr", CARD, FRENCH),
    (
        "fr",
        "6011000990139424",
        (
            "six mille onze|zéro zéro zéro neuf|quatre-vingt-dix|"
            "treize|quatre-vingt-quatorze|vingt-quatre"
        ),
    ),
    (
        "fr",
        "378282246310005",
        (
            "trente-sept|quatre-vingt-deux|quatre-vingt-deux|"
            "vingt-quatre|soixante-trois|dix mille cinq"
        ),
    ),
    (
        "es",
        CARD,
        (
            "cuarenta y cinco|treinta y dos|cero uno|cincuenta y uno|"
            "doce|ochenta y tres|cero tres|sesenta y seis"
        ),
    ),
    *((tag, CARD, said) for tag in ("ary", "ar", "und") for said in (DARIJA, ARABIZI, FRENCH)),
    ("ary", CARD, "|".join(DARIJA.split("|")[:4] + FRENCH.split("|")[4:])),
    (
        "bm",
        CARD,
        (
            "bi naani ni duuru|bi saba ni fila|fu kelen|bi duuru ni kelen|"
            "tan ni fila|bi seegin ni saba|fu saba|bi wɔɔrɔ ni wɔɔrɔ"
        ),
    ),
]


@pytest.mark.parametrize("pause", [" ", ", mm, "])
@pytest.mark.parametrize(("language", "digits", "groups"), SAID)
def test_a_card_said_in_groups_is_read_and_masked(language, digits, groups, pause):
    words, text = number_words([language]), f"visa {groups.replace('|', pause)} merci"
    shown = Mask(words).apply({"reference": text})["reference"]
    assert set(re.findall(r"\w+", shown)) - {"mm"} == {"visa", "merci"}
    assert digits_of(numbers_in(text, words)) == digits
    assert sum(most_digits(token, words) for token in text.split()) >= len(digits)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "fr",
            "le zéro six quatre-vingt-douze quatre-vingt-treize soixante-dix-sept quatre-vingt-un",
        ),
        ("ary", "النمرة زيرو ستة خمسة وربعين تنين وتلاتين طناش ستة وستين"),
        ("ary", "3afak bghit tlata w tmanin drhm f 3chra d sba7"),
    ],
)
def test_a_phone_number_or_a_price_stays(language, text):
    assert Mask(number_words([language])).apply({"reference": text}) == {"reference": text}
