"""Which notes a scorecard gets, decided on records, and the wording of each."""

import datetime
from types import SimpleNamespace

import pytest

from typer_app.report import scorecard_notes as words
from typer_app.verdicts import scorecard_notes as notes
from typer_app.verdicts.note import Note
from typer_app.verdicts.spot_check import advice

NAMES = {"bm": "Bambara", "fr": "French", "zh": "Chinese"}


def codes(given):
    return [note.code for note in given]


def language(tag="fr", **changes):
    row = {"language": tag, "script": "Latn", "primary_metric": "wer", "word_unit": "word"}
    row |= {"warnings": [], "speakers": 8, "clusters": 8, "interval_unit": "speaker"}
    return row | {"has_output": True, "floor": None} | changes


def total(**changes):
    row = {"primary_metric": "wer", "micro_wer": 0.1, "micro_wer_low": 0.08, "macro_wer_low": 0.07}
    return row | {"speakers": 8, "inaudible": 0, "interval_unit": "speaker"} | changes


def scoring(**changes):
    counts = dict.fromkeys(["missing", "empty", "failed", "extra", "withdrawn_utterances"], 0)
    absent = dict.fromkeys(["custom_vocabulary", "scored_by", "amended_on", "skips_missing"])
    return SimpleNamespace(**counts | absent | {"version": "1", "normalizer": "standard"} | changes)


def elements(element_type, count, intact, high=None):
    return {
        "element_type": element_type,
        "elements": count,
        "intact": intact,
        "intact_rate_high": high,
    }


def test_an_ordinary_scoring_gets_no_note():
    assert not notes.on_row(language(rate_low=0.08, rate_high=0.12))
    assert not [*notes.on_references(0, 0, False), *notes.on_provenance(scoring())]
    assert not [*notes.on_coverage(scoring(), total()), *notes.on_units([language()], [])]


def test_a_row_says_why_it_has_no_useful_interval():
    assert codes(notes.on_row(language(clusters=2))) == ["no_interval"]
    assert codes(notes.on_row(language(clusters=3, rate_low=0, rate_high=4))) == [
        "interval_too_wide"
    ]


@pytest.mark.parametrize(("share", "is_named"), [(0.25, True), (0.24, False)])
def test_a_cause_is_named_from_a_quarter_of_the_errors(share, is_named):
    (note,) = notes.on_row(
        language(warnings=["insertions_dominate"], leading_cause=("loop", share))
    )
    assert ("cause" in note.values) is is_named


def test_a_dominant_utterance_is_given_in_the_metric_that_it_dominates_most():
    shares = {"top_utterance_error_share": 0.3, "top_utterance_char_error_share": 0.9}
    row = language(warnings=["utterance_dominates_errors"], top_utterance="u7", **shares)
    assert notes.on_row(row)[0].values == {"metric": "cer", "share": 0.9, "utterance_id": "u7"}
    assert "u7" in words.of_row(row, names_id=True)[0]
    assert "u7" not in words.of_row(row)[0]


def test_only_the_kinds_of_transcript_that_occur_are_counted():
    (note,) = notes.on_coverage(scoring(missing=2, skips_missing=True, extra=1), total())
    assert note == Note("irregular_transcripts", {"skipped": 2, "extra": 1})


def test_nko_needs_its_note_only_without_a_phoneme_rate():
    both = [language(), language("nqo", script="Nkoo", primary_metric="cer")]
    assert codes(notes.on_units(both, [])) == ["nko_without_phonemes", "several_scripts_with_nko"]
    with_map = [{"language": "nqo", "phonemes": 40}]
    assert codes(notes.on_units(both, with_map)) == ["several_scripts_with_nko"]


def test_what_was_not_measured_follows_the_data():
    bare = notes.not_measured(total(speakers=None), [language()], [])
    assert codes(bare) == ["no_floor", "no_names_or_numbers", "no_speakers"]
    floored = language(floor=0.04)
    some = [*notes.not_measured(total(), [floored, language("bm")], [elements("number", 5, 5)])]
    assert (codes(some), some[0].values) == (
        ["no_floor_in_some", "no_names"],
        {"languages": ["bm"]},
    )
    assert not [*notes.not_measured(total(), [floored], [elements("name", 5, 5)])]


@pytest.mark.parametrize(
    ("rate", "intact", "intact_high", "flatters"),
    [
        (0.1, 70, 0.8, True),
        (0.1, 70, 0.95, False),  # the interval allows for fewer losses than errors
        (0.1, 86, 0.88, False),  # 14% is under one and a half times the rate
        (0.01, 92, 0.95, False),  # 8% is too few to matter
        (0.3, 30, 0.4, False),  # nobody takes 30% for a good rate
    ],
)
def test_the_rate_flatters_only_where_clearly_more_elements_are_lost(
    rate, intact, intact_high, flatters
):
    rows = [elements(None, 100, intact, intact_high), elements("name", 100, intact)]
    note = notes.on_lost_elements(total(micro_wer=rate), rows)
    assert (note and note.level) == ("alert" if flatters else None)


@pytest.mark.parametrize(
    ("french", "bambara", "code", "driver"),
    [
        (0.1, 0.5, "average_higher", "bm"),
        (0.5, 0.1, "average_lower", "fr"),
        (0.2, 0.205, "averages_close", None),
    ],
)
def test_the_gap_between_the_averages_is_laid_at_one_language(french, bambara, code, driver):
    rows = [
        language(tag, wer=rate, word_share=share, macro_share=rate / (french + bambara))
        for tag, rate, share in [("fr", french, 0.9), ("bm", bambara, 0.1)]
    ]
    averages = total(micro_wer=0.9 * french + 0.1 * bambara, macro_wer=(french + bambara) / 2)
    note = notes.on_averages(averages, rows)
    assert (note.code, note.values.get("language")) == (code, driver)


def test_a_spot_check_advises_the_ten_calls_that_lost_most():
    misses = [{"call": f"call{number}"} for number in range(12) for _ in range(number + 1)]
    assert advice(misses).values["calls"] == [f"call{number}" for number in range(11, 1, -1)]
    assert advice([]).code == "nothing_lost"


@pytest.mark.parametrize(
    ("code", "values", "expected"),
    [
        ("few_speakers", {"speakers": 1}, "Only 1 speaker:"),
        ("speaker_dominates_words", {"share": 0.6}, "speaker says 60% of the words"),
        ("speaker_dominates_errors", {"share": 0.6}, "speaker has 60% of the errors"),
        ("utterance_dominates_words", {"share": 0.6}, "holds 60% of the words"),
        ("utterance_dominates_errors", {"share": 0.6, "metric": "wer"}, "60% of the errors"),
        ("utterance_dominates_errors", {"share": 0.6, "metric": "cer"}, "of the character errors"),
        ("deletions_dominate", {}, "Most errors are dropped words."),
        ("insertions_dominate", {"share": 0.4, "cause": "loop"}, "40% come from loops."),
        ("no_interval", {"unit": "recording"}, "three recordings"),
        ("interval_too_wide", {"unit": "block", "clusters": 4}, "its 4 blocks differ"),
    ],
)
def test_the_wording_of_a_note_on_a_row(code, values, expected):
    assert expected in words.on_row(Note(code, values))


@pytest.mark.parametrize(
    ("code", "values", "expected"),
    [
        ("several_references", {"utterances": 1200, "not_first": 3}, "1,200 utterances have"),
        ("undisclosed_version", {}, "cannot be reproduced"),
        ("custom_vocabulary", {"vocabulary": "{names}"}, "vocabulary {names} was used"),
        ("imported_alignment", {"tool": "sclite", "normalizer": None}, "other tool's."),
        ("imported_alignment", {"tool": "sclite", "normalizer": "glm"}, "other tool's (glm)."),
        ("amended", {"day": datetime.date(2026, 3, 1), "utterances": 1}, "1 utterance was"),
        ("irregular_transcripts", {"missing": 1, "empty": 2}, "deleted). 2 transcripts are empty."),
        ("irregular_transcripts", {"skipped": 2}, "missing (left out)"),
        ("irregular_transcripts", {"failed": 1, "extra": 1}, "service's error"),
        ("inaudible", {"passages": 2}, "2 passages of the references"),
        ("no_speaker_labels", {"unit": "block"}, "blocks of neighbouring rows"),
        ("no_average_interval", {"unit": "speaker"}, "only one speaker"),
        ("characters_as_words", {"languages": ["zh", "bm"]}, "Chinese and Bambara: in a script"),
        ("mixed_error_rate", {}, "MER is"),
        ("imported_characters", {}, "no word error rate"),
        ("nko_without_phonemes", {}, "stand-in"),
        ("several_scripts", {}, "not a contest."),
        ("several_scripts_with_nko", {}, "and in N'Ko."),
    ],
)
def test_the_wording_of_a_note_on_a_scoring(code, values, expected):
    assert expected in words.on_scoring(Note(code, values), NAMES)
