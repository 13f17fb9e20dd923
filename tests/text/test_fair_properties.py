"""Seeded sentences, written freely on both sides, with or without one change of meaning."""

import random
from pathlib import Path

import polars as pl
import pytest
from text.text_support import aligned

from typer_app.text.resolve import resolve_normalizer

pytestmark = pytest.mark.slow

FAIR, STANDARD = (resolve_normalizer(name, {}, Path()) for name in ("fair", "standard"))


def groups(text):
    return [group.split("|") for group in text.split("; ")]


# In each language: the ways to write some words, its hesitations, and things that all differ in
# number, sign or negation, each with the ways to write it.
LANGUAGES = {
    "en": (
        groups("ok|okay; colour|color; alright|all right; e-mail|email; dose; was; today"),
        ["um", "uh", "er", "mm"],
        groups(
            "15|fifteen; 50|fifty; -15|minus fifteen; 1.5|one point five; 15%|fifteen percent; "
            "$15|fifteen dollars; <15; >15; 115|one hundred fifteen; 1/5; 1-5; 15 mm; "
            "51|fifty-one; "
            "able; not able; notable; unable; can; can't; cannot|can not; asymptomatic; "
            "a symptomatic; symptomatic; uh-huh; uh-uh; no; now here; nowhere"
        ),
    ),
    "fr": (
        groups("clé|clef; cœur|coeur; l'eau|l' eau; dose; hier"),
        ["euh", "hum"],
        groups(
            "80|quatre-vingts; 24|vingt-quatre; -24|moins vingt-quatre; 2,4|deux virgule quatre; "
            "24 %|vingt-quatre pour cent; on a; on n'a; possible; impossible; pas possible"
        ),
    ),
    "de": (
        groups("dass|daß; sodass|so dass; Foto|Photo; heute; war"),
        ["äh", "ähm"],
        groups(
            "21|einundzwanzig; 12|zwölf; -12|minus zwölf; 1,2|eins Komma zwei; kein Fieber; "
            "ein Fieber; nicht; klar; unklar"
        ),
    ),
    "ar": (
        groups("ذَهَبَ|ذهب; إلى|الى; المدرسة|المدرسه; الولد"),
        ["ااا", "ممم"],
        groups("3|ثلاثة|٣; 30|ثلاثون; -3; 3%; أعرف|اعرف; لا أعرف; ما أعرف; ولا|و لا"),
    ),
    "ko": (
        groups("할 수|할수; 학교에; 갑니다"),
        ["음", "어"],
        groups("15; 1 5; -15; 50; 15%; 된다; 안 된다|안된다; 못 된다; 있다; 없다"),
    ),
}


def pairs(language, *, differ):
    words, hesitations, meanings = LANGUAGES[language]
    rng = random.Random(language)

    def written(before, meaning, after):
        def freely(parts):
            # A hesitation opens a part, since "mm" after a number is a unit.
            return [
                rng.choice(["", "", rng.choice(hesitations) + " "]) + rng.choice(p) for p in parts
            ]

        middle = [rng.choice(meaning), rng.choice(after[0])]
        return " ".join([*freely(before), *middle, *freely(after[1:])])

    for _ in range(300):
        before, after = (rng.choices(words, k=rng.randint(1, 3)) for _ in range(2))
        one, other = rng.sample(meanings, 2)
        yield written(before, one, after), written(before, other if differ else one, after)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_change_of_number_sign_or_negation_is_forgiven(language):
    changed = list(pairs(language, differ=True))
    errors = aligned(changed, language, FAIR)["errors"]
    assert [pair for pair, count in zip(changed, errors, strict=True) if not count] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_same_sentence_is_forgiven_however_it_is_written(language):
    same = list(pairs(language, differ=False))
    errors = aligned(same, language, FAIR)["errors"]
    assert [pair for pair, count in zip(same, errors, strict=True) if count] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_counts_as_written_are_those_of_standard_and_the_stretches_account_for_the_rest(language):
    changed = list(pairs(language, differ=True))
    fair, standard = (aligned(changed, language, normalizer) for normalizer in (FAIR, STANDARD))
    for column in ("ops", "chars", "char_errors"):
        assert fair[f"{column}_as_written"].to_list() == standard[column].to_list()
    saved = fair["forgiven"].list.eval(pl.element().struct["errors"]).list.sum().fill_null(0)
    assert (fair["errors"] + saved).to_list() == standard["errors"].to_list()
    assert fair["words"].to_list() == standard["words"].to_list()
    assert saved.min() >= 0 < saved.max()
