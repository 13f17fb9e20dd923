"""Other people's files, against the counts that their makers publish."""

import re

import pytest
from readers.reader_support import column, pair, read_one, totals


def test_every_pra_sums_to_its_raw(public_data):
    reports = sorted(public_data.glob("sclite/base/*.pra"))
    assert reports
    for report in reports:
        raw = report.with_suffix(".raw").read_text()
        stated = re.search(r"\| Sum *\|.*?\|" + r" *(\d+)" * 4, raw)
        assert totals(read_one(report)) == tuple(map(int, stated.groups())), report.name


def test_lvc_words_fall_where_sclite_put_them(public_data):
    paired = pair(public_data / "sclite/lvc_hyp.ctm", public_data / "sclite/lvc_ref.stm")
    theirs = column(read_one(public_data / "sclite/base/test3.pra"), "hypothesis")
    both = zip(column(paired.source, "hypothesis"), theirs, strict=True)
    plain = [(ours.lower(), sclites) for ours, sclites in both if "{" not in ours]
    assert len(plain) > 50
    assert all(ours == sclites for ours, sclites in plain)


def test_earnings_calls_are_whole_and_their_elements_in_place(public_data):
    calls = pair(public_data / "earnings21/google", public_data / "earnings21/references").source
    assert calls.frame["hypothesis"].count() == 11
    for call in calls.frame.iter_rows(named=True):
        assert len({turn["speaker"] for turn in call["turns"]}) > 1
        for element in call["elements"]:
            span = call["reference"][element["start"] : element["end"]]
            assert span.count("{") == span.count("}")
            assert all(word in span for word in element["text"].split())
            assert "{" in span or re.sub(r"[,.?…;:-]", "", span) == re.sub(
                r"[,.?…;:-]", "", element["text"]
            )


def test_files_without_hypotheses_serve_as_references(public_data):
    lhotse = read_one(public_data / "lhotse/supervisions.jsonl.gz", "reference")
    assert (lhotse.format, lhotse.frame["duration"][0]) == ("lhotse", 10.885)
    path = public_data / "bambara/griots_r1.tsv"
    bambara = read_one(path, "reference", columns={"reference": "3"})
    assert column(bambara, "reference") == [
        line.split("\t")[2] for line in path.read_text().rstrip("\n").split("\n")
    ]


@pytest.mark.slow
def test_medical_folders_pair_as_they_are_named(public_data):
    medical = public_data / "medical"
    system = medical / "systems" / "openai-whisper-1"
    whole = pair(system, medical / "references")
    assert (whole.source.frame["hypothesis"].count(), whole.extra) == (55, [])
    by_speaker = pair(system, medical / "textgrids")
    assert (by_speaker.recordings.height, len(by_speaker.extra)) == (3, 52)
    assert by_speaker.source.frame["speaker"].n_unique() == 6
