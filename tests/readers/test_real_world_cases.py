"""Model-written samples of what vendors, subtitle tools and evaluation scripts save."""

import json
from pathlib import Path

import jiwer
import polars as pl
import pytest
from readers.reader_support import pair
from support import add, one

from typer_app.errors import ScorecardError
from typer_app.readers.error_text import FAILED_RESPONSE

CASES = Path(__file__).parent / "real_world_cases"
# These need more than their words to be read.
INGESTED = ("assemblyai-error-with-spellings", "deepgram-callback-receipt", "failed-aws-job")


def arguments(name):
    case = json.loads((CASES / name / "case.json").read_text("utf-8"))
    source, *words = case["args"]
    options = {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)}
    if "reference" in options:
        options["reference"] = CASES / name / options["reference"]
    options["columns"] = dict([options.pop("column").split("=")] if "column" in options else [])
    return case, CASES / name / source, options


def words(texts):
    plain = pl.Series(texts, dtype=pl.String).fill_null("").replace(FAILED_RESPONSE, "")
    plain = plain.str.to_lowercase().str.replace_all(r"\[\w+\]|[.,:?]", "")
    return plain.str.replace_all(r"[\p{Han}\p{Hiragana}]", " $0 ").to_list()


@pytest.mark.parametrize("name", sorted({case.name for case in CASES.iterdir()} - {*INGESTED}))
def test_the_words_that_are_read_give_the_right_count(name):
    case, source, options = arguments(name)
    paired = pair(source, options.get("reference"), columns=options["columns"])
    said, heard = (words(paired.source.frame[role]) for role in ("reference", "hypothesis"))
    if paired.recordings is not None:
        said, heard = " ".join(said), words(paired.recordings["hypothesis"])
    counts = jiwer.process_words(said, heard)
    assert counts.substitutions + counts.deletions + counts.insertions == case["errors"]
    assert counts.substitutions + counts.deletions + counts.hits == case["words"]


@pytest.mark.parametrize("name", INGESTED)
def test_a_failed_job_is_deleted_skipped_or_refused_as_asked(workspace, name):
    case, source, options = arguments(name)
    if case.get("refuse"):
        with pytest.raises(ScorecardError, match="no hypothesis"):
            add(workspace, source, **options)
        return
    result = add(workspace, source, **options)
    assert (result.failed + result.missing, result.empty) == (1, 0)
    expected = {"errors": case["errors"], "words": case["words"]}
    assert one(workspace, "select errors, words from run_scores") == expected
