"""Tell a saved response that holds no transcript: an error, an unfinished job or a receipt."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from typer_app.readers.error_text import has_error_form
from typer_app.readers.files import File
from typer_app.readers.headers import header_key
from typer_app.readers.tables.header_names import TEXT_HEADERS

_ERROR = re.compile(r"(?:err|errors?|failure|exception)(?:msg|message|code|reason|detail)?")
_GATEWAY_ERROR = {"message", "detail"}
_STATUS = re.compile(r"\w*status(?:code)?|state|code")
_NOT_DONE = re.compile(
    r"[45]\d\d|error|fail(?:ed|ure)|rejected|expired|deleted|cancell?ed|timeout|timedout"
    r"|queued|waiting|pending|notstarted|submitted|processing|running|inprogress"
)
_WRAPPER = re.compile(r"\w*job|response|results?|data|body|payload|properties|operation")
_JOB_IDS = {"id", "requestid", "jobid", "transcriptionid", "name"}
_RECEIPT = {*_JOB_IDS, "resulturl", "message", "metadata"}
_WORDS = {"content", "display", "displaytext", "word", "fulltranscript", "value"}


class FailedJobError(Exception):
    """Raised by a reader that finds only failures where the words should be."""


def is_failed_job(response: Any) -> bool:
    """Tell whether a service gave an error, a status or a job's id in place of a transcript."""
    if not isinstance(response, dict):
        return False
    keys = set(map(header_key, response))
    if keys & _JOB_IDS and keys <= _RECEIPT:
        return True
    fields = list(_job_fields(response))
    has_stopped = any(_STATUS.fullmatch(key) and is_not_done(value) for key, value in fields)
    errors = [value for key, value in fields if _ERROR.fullmatch(key)]
    if len(fields) == 1 and fields[0][0] in _GATEWAY_ERROR:
        errors.append(fields[0][1])
    # A table's `error` may be a rate, or be about some of its rows.
    has_rows = any(_are_rows(value) and value not in errors for _, value in fields)
    has_error = not has_rows and any(not _is_figure(error) for error in errors)
    return (has_stopped or has_error) and not _has_words(response)


def is_not_done(status: Any) -> bool:
    return isinstance(status, str | int) and bool(_NOT_DONE.fullmatch(header_key(str(status))))


def is_failed_download(file: File) -> bool:
    """Tell whether a `.json` file holds nothing, or a server's error that is not JSON."""
    if file.suffix != ".json":
        return False
    opening = "\n".join(file.head).strip()
    if opening.startswith(("{", "[")):
        return False
    return not opening or bool(pl.select(has_error_form(pl.lit(opening))).item())


def _job_fields(response: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the filled fields of the job itself, however it is wrapped, and not of its rows."""
    for name, value in response.items():
        key = header_key(name)
        is_wrapper = _WRAPPER.fullmatch(key) or len(response) == 1
        is_error = _ERROR.fullmatch(key) or key in _GATEWAY_ERROR
        if isinstance(value, dict) and is_wrapper and not is_error:
            yield from _job_fields(value)
        elif value:
            yield key, value


def _are_rows(value: Any) -> bool:
    return isinstance(value, list) and isinstance(value[0], dict)


def _is_figure(value: Any) -> bool:
    return re.fullmatch(r"\d{1,2}|\d*\.\d+%?|\d+%", str(value)) is not None


def _has_words(value: Any, key: str = "") -> bool:
    if _ERROR.fullmatch(key) or key in (*_GATEWAY_ERROR, "requestparams"):
        return False
    if isinstance(value, dict):
        return any(_has_words(item, header_key(name)) for name, item in value.items())
    if isinstance(value, list):
        return any(_has_words(item, key) for item in value)
    is_text = key in _WORDS or TEXT_HEADERS.count([key]) > 0
    return is_text and isinstance(value, str) and bool(value.strip())
