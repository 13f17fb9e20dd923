import pytest

from typer_app.speakers import canonical_speaker, counted_speaker, names_nobody


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ann", "ann"), ("Ann Lee", " ANN\u00a0 LEE "), ("Aïcha", "AI\u0308CHA"), ("Weiß", "WEISS")],
)
def test_case_spacing_and_the_encoding_of_accents_make_no_other_person(one, other):
    assert canonical_speaker(one) == canonical_speaker(other)


def test_other_letters_and_digits_make_another_person():
    labels = ["Ann", "Anne", "Änn", "01", "1"]
    assert len(set(map(canonical_speaker, labels))) == len(labels)


def test_a_placeholder_names_nobody_but_a_name_that_resembles_one_does():
    assert all(map(names_nobody, ["N/A", "n/a ", "NA", "NaN", "nan", "Unknown", "-", " "]))
    assert not any(map(names_nobody, ["Nan", "Na", "Ann", "0"]))


def test_a_person_is_counted_once_however_a_spreadsheet_wrote_the_label():
    labels = ["1", "01", "1.0", "10", "1.5", "Ann Lee", "ann_lee", "ann-lee", "Annlee"]
    assert len(set(map(counted_speaker, labels))) == 5
    assert all(map(names_nobody, ["(none)", "[unknown]", "TBD"]))
