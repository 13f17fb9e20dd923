"""A service's error is a failed request: counted, never kept, and never in a baseline's favour."""

import json

import polars as pl
import pytest
from support import add, base_tables, one, settings, table, utterance

from typer_app.intake import prepare
from typer_app.intake.failed_requests import erase_stored_error_text
from typer_app.readers.error_text import failed_requests

pytestmark = pytest.mark.slow

SECRET = "zq81secret"
SAID = "I would like to check the balance on my savings account please"
# Model-written, after the forms that common clients print.
ERRORS = [
    "ERROR: 429 Too Many Requests (req_17)",
    "error 429 too many requests req 17",
    "Error code: 401 - {'error': {'message': 'Incorrect API key provided: sk-zq81secret'}}",
    '{"error": {"code": 503, "message": "The model is overloaded."}}',
    '{"err_code": "INVALID_AUTH", "err_msg": "Invalid credentials."}',
    "openai.RateLimitError: Rate limit reached for whisper-1",
    "Rate limit reached for whisper-1 in organization org-17. Please try again in 20s.",
    "HTTPSConnectionPool(host='asr.example', port=443): Read timed out.",
    "An error occurred (ThrottlingException) when calling the StartTranscriptionJob operation",
    'Traceback (most recent call last):\n  File "run.py", line 3',
    "429 Client Error: Too Many Requests for url: https://asr.example/v1?key=17",
    "429 RESOURCE_EXHAUSTED. Quota exceeded",
    "503 Service Unavailable",
    "HTTP 500",
    "<html><head><title>502 Bad Gateway</title></head></html>",
    "<Response [429]>",
    "[Errno 104] Connection reset by peer",
    "[ERROR] could not reach the server",
    "[transcription failed]",
    "2026-03-01 10:00:01,120 ERROR: no answer",
    "Sorry, that key is invalid: sk-zq81secret",
    "API error: quota exhausted",
    "Request timed out.",
    "Erreur : délai dépassé",
    "TRANSCRIPTION_FAILED",
    "Command '['curl', '-F', 'file=@17.wav']' returned non-zero exit status 22.",
    "Illegal header value b'Bearer sk-zq81secret\\n'",
    "Insufficient credits for key sk-proj-zq81secretzq81secret",
    "'NoneType' object has no attribute 'text'",
    "Expecting value: line 1 column 1 (char 0)",
    "CUDA out of memory. Tried to allocate 20.00 MiB",
    "socket hang up",
    "ERROR",
]
SPEECH = [
    ("it says error four oh four", "It says error 404."),
    ("error four oh four", "Error: 404."),
    ("error four two nine", "ERROR: 429"),
    ("four oh four not found", "404 Not Found"),
    ("an error occurred when I paid so I called the bank twice", "An error occurred"),
    ("um the request timed out again", "The request timed out again."),
    ("too many requests come in on Mondays", "Too many requests coming on Monday"),
    ("I get a type error", "I get a TypeError"),
    ("arrow", "Error."),
    ("time out", "TIMEOUT"),
    ("a time out now please", "Timeout."),
    ("h t t p five hundred", "HTTP 500"),
    (SAID, "There was an error on my bill of 429 dollars"),
    (SAID, "ERROR IS HUMAN SAID THE BISHOP"),
    (SAID, "500 dollars"),
    (SAID, "(laughs)"),
]


def recognised(reference, hypothesis):
    return failed_requests(pl.Series([hypothesis]), pl.Series([reference])).item()


@pytest.mark.parametrize("text", ERRORS)
def test_an_error_is_recognised(text):
    assert recognised(SAID, text)


@pytest.mark.parametrize(("reference", "hypothesis"), SPEECH)
def test_speech_about_an_error_is_speech(reference, hypothesis):
    assert not recognised(reference, hypothesis)


def test_no_public_transcript_is_taken_for_an_error(public_data):
    tables = [pl.read_parquet(public_data / "bake-off" / "outputs.parquet")]
    for file in sorted((public_data / "malay").glob("*.jsonl")):
        tables.append(pl.read_ndjson(file).rename({"prediction": "hypothesis"}))
    for rows in tables:
        assert not failed_requests(rows["hypothesis"], rows["reference"]).any()


def test_an_error_in_no_known_form_is_known_by_coming_back():
    said = pl.Series([SAID, "my card was stolen", "where is the nearest branch", "good morning"])
    errors = [f"Audio file clips/{at}.wav is too short. The least is 0.1 s" for at in range(3)]
    assert failed_requests(pl.Series([*errors, "good morning"]), said).to_list() == [1, 1, 1, 0]
    assert not failed_requests(pl.Series(errors[:2]), said[:2]).any()
    assert not failed_requests(pl.Series(["Thank you for watching"] * 4), said).any()


def test_a_sentence_that_somebody_said_is_no_error_however_often_it_comes_back():
    said = pl.Series(["the payment failed", "the parcel sailed", "they paid in full", "hello"])
    assert not failed_requests(pl.Series(["the payment failed"] * 4), said).any()


@pytest.mark.parametrize("is_old", [False, True])
def test_a_column_of_errors_is_erased_whatever_it_says(workspace, monkeypatch, is_old):
    rows = [utterance(5, 0, error_message=None) for _ in range(4)]
    rows[0] |= {"hypothesis": "", "error_message": f"Key {SECRET} may not use this model"}
    rows[1] |= {"hypothesis": "ERROR", "error_message": f"Top up the account {SECRET} first"}
    if is_old:
        ingest_as_an_earlier_release(workspace, monkeypatch, rows)
    result = add(workspace, rows)
    assert (result.failed, result.empty, holds_secret(workspace)) == (1, 1, False)


def calls(errors, failing=()):
    """Forty speakers say twenty words each."""
    rows = [utterance(20, errors, speaker=f"s{at}", language="en") for at in range(40)]
    for at in failing:
        rows[at]["hypothesis"] = (
            f"ERROR: 429 Too Many Requests. <b>Key</b> sk-{SECRET}{at} is over its limit, so wait "
            f"{at} seconds and then send the same request once more (req_{at})"
        )
    return rows


def holds_secret(workspace):
    return SECRET in repr(base_tables(workspace))


def test_errors_of_every_form_are_counted_and_not_kept(workspace):
    rows = [{"reference": SAID, "hypothesis": text} for text in [*ERRORS, "", None, SAID]]
    rows[-3]["detail"] = ERRORS[2]
    result = add(workspace, rows)
    assert (result.missing, result.empty, result.failed) == (1, 1, len(ERRORS))
    assert one(workspace, "select failed, empty, deletions, errors from run_scores") == {
        "failed": len(ERRORS),
        "empty": 1,
        "deletions": 12 * (len(ERRORS) + 2),
        "errors": 12 * (len(ERRORS) + 2),
    }
    assert SECRET not in repr(result)
    assert not holds_secret(workspace)
    assert add(workspace, rows).status == "unchanged"


def ingest_as_an_earlier_release(workspace, monkeypatch, source, **options):
    with monkeypatch.context() as earlier:
        earlier.setattr(prepare, "without_error_text", lambda rows: rows)
        earlier.setattr(prepare, "without_failed_recordings", lambda *frames: frames)
        add(workspace, source, **options)
    assert holds_secret(workspace)
    counts = base_tables(workspace)["counts"]
    with workspace._database.exclusive(), workspace._database.writing() as store:
        erase_stored_error_text(store)
    assert base_tables(workspace)["counts"] == counts


@pytest.mark.parametrize("is_old", [False, True])
def test_a_baseline_with_failures_hides_no_regression(workspace, monkeypatch, is_old):
    settings(workspace, "[[gate.protect]]\nlanguage = 'en'\nmax_regression = 0.01\n")
    baseline = calls(1, failing=range(4))
    if is_old:
        ingest_as_an_earlier_release(workspace, monkeypatch, baseline)
    else:
        add(workspace, baseline)
    assert not holds_secret(workspace)
    again = add(workspace, baseline)
    assert (again.status, again.failed, again.empty) == ("unchanged", 4, 0)
    add(workspace, calls(2), version="2")
    before, after = workspace.sql("select micro_wer from run_scores order by version")["micro_wer"]
    assert after < before
    assert workspace.gate("asr@2").outcome == "fail"


@pytest.mark.parametrize("is_old", [False, True])
def test_an_error_for_a_whole_call_fails_all_its_segments(workspace, monkeypatch, is_old):
    segments = table(
        {"recording": call, "reference": SAID, "start": at, "end": at + 1}
        for call in "ab"
        for at in range(5)
    )
    texts = [f"ERROR: 401 bad key sk-{SECRET} in my account", " ".join([SAID] * 5)]
    whole = pl.DataFrame({"recording": ["a", "b"], "hypothesis": texts})
    if is_old:
        ingest_as_an_earlier_release(workspace, monkeypatch, whole, reference=segments)
    result = add(workspace, whole, reference=segments)
    assert (result.failed, result.status) == (5, "unchanged" if is_old else "stored")
    assert not holds_secret(workspace)


def test_a_saved_response_that_is_an_error_is_a_failed_request(workspace, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "u0.json").write_text(json.dumps({"text": SAID, "segments": []}))
    (folder / "u1.json").write_text(json.dumps({"error": {"message": f"No key {SECRET}"}}))
    result = add(workspace, folder, reference=table([{"reference": SAID}] * 2))
    assert (result.failed, result.missing) == (1, 0)
    assert SECRET not in repr(result)


def test_another_tools_alignment_of_an_error_is_not_kept(workspace, tmp_path):
    (file := tmp_path / "per_utt").write_text(
        f"u1 ref good morning ***\nu1 hyp ERROR: 401 sk-{SECRET}\nu1 op S S I\nu1 #csid 0 2 1 0\n"
        "u2 ref good night\nu2 hyp good night\nu2 op C C\nu2 #csid 2 0 0 0\n"
    )
    assert add(workspace, file).failed == 1
    assert one(workspace, "select deletions, errors from run_scores") == {
        "deletions": 2,
        "errors": 2,
    }
    assert not holds_secret(workspace)
