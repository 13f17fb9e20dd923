"""Other people's files, from ingest to the views, against the figures that their makers give."""

import re

import polars as pl
import pytest
from support import settings

from typer_app import ScorecardError

pytestmark = pytest.mark.slow

MALAY = {"2.5": "malay/gemini-2.5-flash.jsonl", "3.6": "malay/gemini-3.6-flash.jsonl"}
ALI, ALAA = "mgb3/text_noverlap.Ali", "mgb3/text_noverlap.Alaa"
MGB3_SYSTEM = "mgb3/hyp_chainTDNN_MGB2.QCRI"


@pytest.fixture
def ingest(workspace, public_data):
    def run(source, reference=None, **options):
        identity = {"system": "asr", "version": "1", "test_set": "public", "date": "2026-01-01"}
        references = [public_data / reference] if reference else []
        return workspace.ingest(public_data / source, reference=references, **identity | options)

    return run


def errors_and_words(result):
    return result.scorecard.total["errors"], result.scorecard.total["words"]


def operations(result):
    """Correct, substituted, deleted and inserted."""
    total = result.scorecard.total
    wrong = total["substitutions"], total["deletions"], total["insertions"]
    return total["words"] - wrong[0] - wrong[1], *wrong


def by_language(result):
    return {row["language"]: row for row in result.scorecard.languages}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("fleurs-12/whisper-1.jsonl", (6098, 41958)),
        ("fleurs-12/gpt-4o-transcribe.jsonl", (4289, 41958)),
        ("fleurs-12/gemini-2.5-pro.jsonl", (6467, 41958)),
        ("fleurs-12/gemini-3.1-flash-lite.jsonl", (10482, 41958)),
        ("nemo/whisper-small.en.jsonl", (596, 3226)),
        ("nemo/whisper-tiny.en.jsonl", (669, 3226)),
    ],
)
def test_counts_without_normalizing(ingest, source, expected):
    assert errors_and_words(ingest(source, normalizer="none")) == expected


def test_standard_is_near_the_rates_published_for_fleurs(ingest):
    rows = by_language(ingest("fleurs-12/gpt-4o-transcribe.jsonl", normalizer="standard"))
    published = {"es": 1.53, "fr": 3.55, "ko": 12.31, "ja": 2.96, "th": 5.55}
    ours = {tag: 100 * rows[tag][rows[tag]["primary_metric"]] for tag in published}
    assert ours == pytest.approx(published, abs=0.4)
    assert {tag for tag in rows if rows[tag]["primary_metric"] == "cer"} == {"ja", "th", "zh"}


def test_the_runaway_chinese_utterance_is_pointed_out(ingest):
    result = ingest("fleurs-12/gemini-2.5-pro.jsonl")
    assert by_language(result)["zh"]["top_utterance"] == "zh_0192"


def test_mgb3_gives_the_known_floor(ingest, workspace, public_data):
    assert errors_and_words(ingest(MGB3_SYSTEM, ALI, normalizer="none")) == (22522, 34752)
    (floor,) = workspace.agreement(public_data / ALAA, test_set="public", transcriber="Alaa").floors
    assert (floor["errors"], floor["words"], floor["utterances"]) == (8166, 34440, 1985)


def test_mgb3_is_recognised_as_buckwalter(ingest):
    with pytest.raises(ScorecardError, match="looks like Buckwalter"):
        ingest(MGB3_SYSTEM, ALI, dry_run=True)


def test_a_custom_normalizer_gives_the_published_disagreement(ingest, workspace, public_data):
    (workspace.folder / "scorecard.toml").write_text(
        '[normalizers.qcri]\nextends = "none"\n'
        'character_map = { ">" = "A", "<" = "A", "|" = "A", p = "h", Y = "y" }'
    )
    files = public_data.glob("mgb3/*_*.*")
    in_all_five = set.intersection(*(set(re.findall(r"(?m)^\S+", f.read_text())) for f in files))
    ingest(ALAA, ALI, normalizer="qcri")
    ingest("mgb3/text_noverlap.Mohamed", "mgb3/text_noverlap.Omar", normalizer="qcri", test_set="z")
    rows = workspace.sql("from utterance_scores").filter(pl.col("utterance_id").is_in(in_all_five))
    ali, omar = rows.group_by("test_set").agg(pl.sum("errors", "words")).sort("test_set").rows()
    assert (ali[1:], omar[1]) == ((5792, 32983), 2565)


@pytest.mark.parametrize(("version", "expected"), [("2.5", (1275, 14091)), ("3.6", (2115, 14092))])
def test_malay_as_its_makers_normalized_it(ingest, version, expected):
    columns = {"reference": "reference_normalized_final", "hypothesis": "prediction_normalized"}
    assert errors_and_words(ingest(MALAY[version], columns=columns, normalizer="none")) == expected


def test_the_newer_malay_version_is_worse_and_fails_the_gate(ingest, workspace):
    rule = '[[gate.protect]]\nlanguage = "Malay"\nmax_regression = 0.01'
    (workspace.folder / "scorecard.toml").write_text(rule)
    for version, source in MALAY.items():
        ingest(source, version=version, language="ms")
    assert workspace.compare("asr@2.5", "asr@3.6").overall.verdict == "worse"
    assert workspace.gate("asr@3.6").outcome == "fail"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("sclite/base/test1.sgml", (1263, 131, 12, 26)),
        ("sclite/base/test1.prf", (1263, 131, 12, 26)),
        ("sclite/base/test3.pra", (1013, 540, 226, 171)),
        ("kaldi/mono.per_utt", (2232, 4, 0, 7)),
        ("kaldi/tri1.per_utt", (2230, 3, 3, 1)),
        ("fstalign/twenty.hyp.sbs", (6, 1, 1, 1)),
    ],
)
def test_imported_alignments_give_their_own_totals(ingest, source, expected):
    assert operations(ingest(source)) == expected


def test_a_report_on_characters_gives_no_word_error_rate(ingest):
    total = ingest("sclite/base/test15_b.pra").scorecard.total
    assert (total["micro_wer"], total["micro_cer"]) == (None, pytest.approx(24 / 49))


@pytest.mark.parametrize(
    ("source", "reference", "published"),
    [
        ("sclite/csrnab.hyp", "sclite/csrnab.ref", (1263, 131, 12, 26)),
        ("sclite/lvc_hyp.ctm", "sclite/lvc_ref.stm", (1013, 540, 226, 171)),
    ],
)
def test_the_sclite_aligner_gives_nists_counts(ingest, source, reference, published):
    assert operations(ingest(source, reference, aligner="sclite", normalizer="sclite")) == published


def test_earnings_21_is_near_the_published_rates_and_in_their_order(workspace, ingest):
    as_rev_scores = 'tags = []\ninaudible_tags = []\nhyphens = "keep"'
    settings(workspace, f'[scoring]\nnormalizer = "rev"\n[normalizers.rev]\n{as_rev_scores}')
    cards = [
        ingest(f"earnings21/{name}", "earnings21/references", system=name, language="en").scorecard
        for name in ("google", "microsoft", "rev-espnet")
    ]
    rates = [100 * card.total["micro_wer"] for card in cards]
    assert rates == pytest.approx([18.5, 16.2, 12.7], abs=0.4)
    assert rates == sorted(rates, reverse=True)
    assert {card.languages[0]["interval_unit"] for card in cards} == {"speaker"}
    assert len({card.elements[0]["elements"] for card in cards}) == 1
