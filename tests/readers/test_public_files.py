"""Other people's files, against the counts that their makers publish."""

import re

import jiwer
import pytest
from readers.reader_support import column, pair, read_one, totals


def errors_and_words(source):
    references, hypotheses = (
        [" ".join(text.split()) for text in column(source, role)]
        for role in ("reference", "hypothesis")
    )
    out = jiwer.process_words(references, hypotheses)
    wrong = out.substitutions + out.deletions
    return wrong + out.insertions, wrong + out.hits


NORMALIZED = {"reference": "reference_normalized_final", "hypothesis": "prediction_normalized"}


@pytest.mark.parametrize(
    ("run", "reference", "columns", "expected"),
    [
        ("fleurs-12/whisper-1.jsonl", None, {}, (6098, 41958)),
        ("mgb3/hyp_chainTDNN_MGB2.QCRI", "mgb3/text_noverlap.Ali", {}, (22522, 34752)),
        ("malay/gemini-2.5-flash.jsonl", None, NORMALIZED, (1275, 14091)),
        ("nemo/whisper-small.en.jsonl", None, {}, (596, 3226)),
    ],
)
def test_texts_give_the_known_counts(public_data, run, reference, columns, expected):
    paired = pair(public_data / run, reference and public_data / reference, columns=columns)
    assert errors_and_words(paired.source) == expected


def test_every_pra_sums_to_its_raw(public_data):
    reports = sorted(public_data.glob("sclite/base/*.pra"))
    assert reports
    for report in reports:
        raw = report.with_suffix(".raw").read_text()
        stated = re.search(r"\| Sum *\|.*?\|" + r" *(\d+)" * 4, raw)
        assert totals(read_one(report)) == tuple(map(int, stated.groups())), report.name


@pytest.mark.parametrize(
    ("name", "unit", "expected"),
    [
        ("sclite/base/test1.sgml", "word", (1263, 131, 12, 26)),
        ("sclite/base/test1.prf", "word", (1263, 131, 12, 26)),
        ("sclite/base/test15_a.pra", "word", (23, 5, 6, 5)),
        ("sclite/base/test15_b.pra", "character", (38, 2, 9, 13)),
        ("kaldi/mono.per_utt", "word", (2232, 4, 0, 7)),
        ("kaldi/tri1.per_utt", "word", (2230, 3, 3, 1)),
        ("fstalign/twenty.hyp.sbs", "word", (6, 1, 1, 1)),
    ],
)
def test_reports_give_their_own_totals(public_data, name, unit, expected):
    source = read_one(public_data / name)
    assert (source.scored_unit, totals(source)) == (unit, expected)


def test_lvc_words_fall_where_sclite_put_them(public_data):
    paired = pair(public_data / "sclite/lvc_hyp.ctm", public_data / "sclite/lvc_ref.stm")
    theirs = column(read_one(public_data / "sclite/base/test3.pra"), "hypothesis")
    both = zip(column(paired.source, "hypothesis"), theirs, strict=True)
    plain = [(ours.lower(), sclites) for ours, sclites in both if "{" not in ours]
    assert len(plain) > 50
    assert all(ours == sclites for ours, sclites in plain)


def test_trn_ids_pair_whatever_their_case(public_data):
    paired = pair(public_data / "sclite/csrnab.hyp", public_data / "sclite/csrnab.ref")
    assert (paired.source.frame["hypothesis"].count(), paired.extra) == (51, [])


def test_earnings_calls_are_whole_and_their_elements_in_place(public_data):
    calls = pair(public_data / "earnings21/google", public_data / "earnings21/references").source
    assert calls.frame["hypothesis"].count() == 11
    for call in calls.frame.iter_rows(named=True):
        assert len({turn["speaker"] for turn in call["turns"]}) > 1
        for element in call["elements"]:
            span = call["reference"][element["start"] : element["end"]]
            assert span.count("{") == span.count("}")
            assert set(element["text"].split()) <= set(span.split())


def test_files_without_hypotheses_serve_as_references(public_data):
    lhotse = read_one(public_data / "lhotse/supervisions.jsonl.gz", "reference")
    assert (lhotse.format, lhotse.frame["duration"][0]) == ("lhotse", 10.885)
    path = public_data / "bambara/griots_r1.tsv"
    bambara = read_one(path, "reference", columns={"reference": "3"})
    assert column(bambara, "reference") == [
        line.split("\t")[2] for line in path.read_text().rstrip("\n").split("\n")
    ]
