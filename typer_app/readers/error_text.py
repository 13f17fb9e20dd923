"""Tell the text of a service's error, saved in place of a transcript, from speech.

The text often differs in every row, so it is known by its form. People also speak of errors, so a
text of that form is still speech if its reference says much the same.
"""

from collections.abc import Sequence
from itertools import combinations

import polars as pl
from rapidfuzz import fuzz, utils

# What a reader gives as the text of a response that it knows to be an error.
FAILED_RESPONSE = "[failed request]"

_TROUBLE = "error|erreur|fehler|erro|errore|ошибка|خطأ|错误|exception|failed|failure|timeout|échec"
_STATUS = r"[45][0-9]{2}"
_LOG_TIME = r"(?:\[?[0-9]{4}-[0-9-]{5}[ T][0-9:.,Z+]+\]?[ -]*)?"
# Forms that only a program writes.
_PRINTED_OPENINGS = (
    r"[\W_]*(?:[A-Z]+[ _]){0,2}(?:ERROR|ERR|FAILED|FAILURE|EXCEPTION|TIMEOUT|FATAL)"
    rf"(?:_[A-Z_]|\s*[:|]|\W+{_STATUS}\b)",
    r"(?:[A-Z]+_)+(?:ERROR|FAILED|FAILURE|TIMEOUT)\b",
    rf"(?i)[\[<(](?:\w+[ _]){{0,2}}(?:{_TROUBLE}|timed out|errno|winerror)"
    r"(?:[ :_-][^\]>)]*)?[\]>)]\s*$",
    r"(?i)[\[<](?:error|errno [0-9-]+|winerror [0-9]+)[\]>]",
    r"\W*(?:\w+\.)*[A-Z][A-Za-z0-9]+(?:Error|Exception|Timeout)\b",  # the class of an exception
    r"(?:\w+\.)+(?:errors?|exceptions?)\.\w+|HTTPS?ConnectionPool\(|<_\w+RpcError",
    r"Traceback \(most recent call last\)|An error occurred \(\w+\)|rpc error: |curl: \([0-9]+\)",
    # JSON, or a printed dictionary, with an error that is not null or empty.
    r"""(?is)b?["'\[]*\s*\{.*?["'](?:errors?|err_?(?:msg|code)|error_?(?:message|code))\\?["']"""
    r"""\s*:\s*(?:\[?\s*\{\s*\\?["']|\[?\\?["'][^"'\\]|true|[1-9])""",
    rf"""(?is)\{{.*["'](?:status_?code|status|code)["']\s*:\s*["']?(?:{_STATUS}|error|failed)\b""",
    rf"(?is)<Response \[{_STATUS}|<(?:!doctype|html|\?xml).*(?:\b{_STATUS}\b|error)",
    rf"(?i)(?:HTTP/[0-9.]+|status_?code\s*[:=])\s*{_STATUS}\b",
    rf"(?:{_STATUS}\W+|StatusCode\.)?(?:RESOURCE_EXHAUSTED|DEADLINE_EXCEEDED|INVALID_ARGUMENT"
    r"|PERMISSION_DENIED|ECONN[A-Z]+|ETIMEDOUT|(?:rate_limit|invalid|insufficient|server)_[a-z]+)",
    r"Command ['\"\[].*(?:returned non-zero exit status|timed out after|died with)",
    r"'\w+' object (?:has no attribute|is not)|Expecting (?:value|property name).*: line [0-9]",
    rf"{_STATUS} (?:UNAVAILABLE|INTERNAL|UNAUTHENTICATED)[.:]",
)
# Whatever its form, a short text is an error if it has a sign of trouble and a request's id or key.
_ID_OR_KEY = r"req_[0-9A-Za-z]|[Rr]equest[_-]?I[Dd]|request[_-]id|(?-u:\b)sk[-_]\S{8}|api_?key="
# So is one that holds a whole key, which nobody says.
_KEY = (
    r"(?-u:\b)(?:(?:sk|gsk|hf|xi)[-_]|AIza|AKIA)[0-9A-Za-z_-]{16}"
    r"|(?:Bearer|Authorization: \S+) [A-Za-z._-]*[0-9][0-9A-Za-z._-]{12}"
)
_SIGN_OF_TROUBLE = (
    rf"(?i){_TROUBLE}|timed out|invalid|incorrect|denied|unauthori[sz]ed|exceeded|{_STATUS}"
)
_LONGEST_ERROR = 2_000  # bytes
_HTTP_REASONS = (
    "bad request|unauthori[sz]ed|payment required|forbidden|not found|request time-?out"
    "|(?:payload|request entity) too large|unsupported media type|unprocessable"
    "|(?:client|server|internal) error|resource has been exhausted"
)
_STOCK_PHRASES = (
    "too many requests|internal (?:server )?error|bad gateway|gateway time-?out"
    "|service (?:is )?(?:temporarily |currently )?unavailable"
    "|(?:the )?(?:request|read|connection|operation|read operation) timed out"
    "|(?:rate[ -]limit|quota|deadline|max retries) (?:exceeded|reached)"
    "|you exceeded your current quota|(?:invalid|incorrect|missing) api[ -]key|api key not valid"
    "|(?:transcription|request|recognition|authentication|upload) (?:has )?failed"
    "|(?:failed to|unable to|could not) (?:transcribe|decode audio|process audio)"
    "|error (?:transcribing|during transcription|processing (?:audio|file))"
    "|an? (?:unexpected |unknown |internal )?error (?:has )?occurred|the server had an error"
    "|the model is overloaded|connection (?:error|refused|aborted|reset by peer)"
    "|cuda (?:out of memory|error)|socket hang up|fetch failed|server disconnected"
    "|timeout of [0-9]+ ?ms|something went wrong(?:[.!,]|$)|illegal header value"
    "|upstream connect error|une erreur (?:est survenue|s.est produite)"
)
# Forms that a person could also say.
_WORDED_OPENINGS = (
    rf"(?:\w+ ){{0,2}}error(?: code)?\s*(?:[:：]|\W*{_STATUS}\b)",
    rf"(?:{_TROUBLE}|http|status(?: code)?)\s*(?:[:：]\s*|\W*){_STATUS}\b",
    rf"(?:{_TROUBLE})\s*(?:[:：(\[]|- |after [0-9])",
    rf"(?:{_STATUS}\W+)?(?:{_STOCK_PHRASES})\b",
    rf"{_STATUS}\W+(?:{_HTTP_REASONS})\b",
)


def _opening(start: str, forms: Sequence[str]) -> str:
    """Join the forms into one pattern. With ASCII word boundaries it is many times as fast."""
    pattern = f"^{start}(?:{'|'.join(f'(?:{form})' for form in forms)})"
    return pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", r"(?-u:\w)")


_PRINTED = _opening(rf"\s*{_LOG_TIME}", _PRINTED_OPENINGS)
_WORDED = _opening(r"(?i)\W*", _WORDED_OPENINGS)
_ONE_WORD = rf"(?i)^\W*(?:{_TROUBLE}|timed out)\W*$"

# A text in no known form is an error if it has one of these, and comes back for other references.
_PROGRAMMERS_WORDS = (
    *("error", "exception", "failed", "timeout", "timed out", "invalid", "expired", "exceeded"),
    *("unauthorized", "denied", "unavailable", "unsupported", "insufficient", "exit status"),
    *("too short", "too long", "too large", "currently loading", "out of memory"),
)
_FEWEST_RETURNS = 3
_VARYING_PART = r"\S*[0-9/\\]\S*"  # a number, an id or a path

_ALIKE = 60  # percent of characters in common; unrelated sentences have about 40
_OPENING_WORDS = 4
_SHORTEST_TELLING_WORD = 4  # letters; shorter words are in any sentence
_LEEWAY = 8  # words that a system may have dropped before its first
_LONGEST_LABEL = 40  # characters


def may_be_error(text: pl.Expr) -> pl.Expr:
    """Test whether `failed_requests` could take each text for an error."""
    return has_error_form(text) | _has_programmers_word(text)


def _has_programmers_word(text: pl.Expr) -> pl.Expr:
    return text.str.contains_any([*_PROGRAMMERS_WORDS], ascii_case_insensitive=True)


def has_error_form(text: pl.Expr) -> pl.Expr:
    """Test whether each text has the form of an error, whatever was said."""
    return is_printed_error(text) | text.str.contains(_WORDED) | text.str.contains(_ONE_WORD)


def is_printed_error(text: pl.Expr) -> pl.Expr:
    """Test whether each text is an error in a form that only a program writes."""
    is_short = text.str.len_bytes() < _LONGEST_ERROR
    with_id = pl.when(text.str.contains(f"{_ID_OR_KEY}|{_KEY}"), is_short).then(text)
    is_telling = with_id.str.contains(f"{_KEY}|{_SIGN_OF_TROUBLE}").fill_null(False)
    return text.str.contains(_PRINTED) | is_telling


def is_error_message(label: pl.Expr) -> pl.Expr:
    """Test whether each label is a whole error, and no category such as "connection error"."""
    is_long = label.str.len_chars() > _LONGEST_LABEL
    is_printed = is_printed_error(label) & label.str.contains(r"\S\s+\S")
    return is_printed | (is_long & label.str.contains(_WORDED))


def failed_requests(hypotheses: pl.Series, references: pl.Series) -> pl.Series:
    """Tell for each hypothesis whether it is a service's error and not a transcript."""
    text = pl.col("hypothesis")
    texts = {"hypothesis": hypotheses, "reference": references.fill_null("")}
    rows = pl.DataFrame(texts).with_row_index()
    suspects = rows.filter(has_error_form(text)).with_columns(is_printed=is_printed_error(text))
    failed = [
        index
        for index, hypothesis, reference, is_printed in suspects.iter_rows()
        if hypothesis == FAILED_RESPONSE or not _was_said(hypothesis, reference, is_printed)
    ]
    failed = sorted({*failed, *_recurring(rows)})
    return pl.repeat(False, len(hypotheses), eager=True).scatter(failed, True).alias("failed")


def _recurring(rows: pl.DataFrame) -> list[int]:
    """Find the errors in no known form: one sentence, whatever was said, apart from its numbers."""
    text = pl.col("hypothesis")
    is_recurring = pl.col("reference").n_unique().over("form") >= _FEWEST_RETURNS
    suspects = (
        rows.filter(_has_programmers_word(text), text.str.len_bytes() < _LONGEST_ERROR)
        .with_columns(form=text.str.replace_all(_VARYING_PART, ""))
        .filter(is_recurring)
    )
    is_unlike = [
        _is_unlike(hypothesis, reference)
        for hypothesis, reference in suspects.select("hypothesis", "reference").iter_rows()
    ]
    # A sentence that somebody did say may be misheard in the place of others.
    unlike = suspects.with_columns(is_unlike=pl.Series(is_unlike, dtype=pl.Boolean))
    return unlike.filter(pl.col("is_unlike").all().over("form"))["index"].to_list()


def _is_unlike(hypothesis: str, reference: str) -> bool:
    hyp, ref = utils.default_process(hypothesis), utils.default_process(reference)
    return max(fuzz.ratio(hyp, ref), fuzz.token_set_ratio(hyp, ref)) < _ALIKE


def _was_said(hypothesis: str, reference: str, is_printed: bool) -> bool:
    """Tell whether a text in the form of an error is close enough to its reference to be speech."""
    hyp, ref = (utils.default_process(text).split() for text in (hypothesis, reference))
    starts_alike = hyp[:2] == ref[:2] or (is_printed and hyp[:1] == ref[:1])
    if starts_alike or fuzz.ratio(" ".join(hyp), " ".join(ref)) >= _ALIKE:
        return True
    if is_printed:
        return False
    if len(hyp) == 1 and len(ref) == 1 and ref[0].isascii():
        return True  # one word may be misheard as any other
    opening = {word for word in hyp[:_OPENING_WORDS] if len(word) >= _SHORTEST_TELLING_WORD}
    said = ref[: _OPENING_WORDS + _LEEWAY]
    # "Timeout" may have been "time out", and "HTTP" may have been spelled.
    fused = {"".join(said[start:end]) for start, end in combinations(range(len(said) + 1), 2)}
    return not opening.isdisjoint(fused)
