"""The rows of the views that a scorecard is made of. docs/views.md explains the columns.

They are dicts, because the Python interface and --json give them out as such.
"""

from typing import Literal, NotRequired, TypedDict

Metric = Literal["wer", "cer"]


class Measured(TypedDict):
    """The columns that run_scores and language_scores share."""

    primary_metric: Metric
    utterances: int
    speakers: int | None
    clusters: int
    interval_unit: str
    words: int
    errors: int
    deletions: int
    chars: int
    char_errors: int
    inaudible: int
    top_utterance_error_share: float | None
    top_utterance_char_error_share: float | None
    warnings: list[str]
    errors_as_written: int | None
    other_script_share: float | None


class Totals(Measured):
    """A row of run_scores. Each rate has its interval beside it, as in micro_wer_low."""

    languages: int
    micro_wer: float | None
    micro_wer_low: float | None
    micro_cer: float | None
    macro_wer: float | None
    macro_wer_low: float | None
    macro_cer: float | None
    micro_wer_as_written: float | None
    micro_cer_as_written: float | None
    traffic_mix: str | None  # JSON
    languages_without_output: NotRequired[list[str]]  # which the scorecard adds


class LanguageScores(Measured):
    """A row of language_scores, with what the scorecard adds from `has_output` on."""

    language: str
    language_name: str
    script: str
    word_unit: str
    word_share: float | None
    macro_share: float | None
    char_share: float | None
    macro_cer_share: float | None
    rate: float | None
    rate_low: float | None
    rate_high: float | None
    rate_as_written: float | None
    wer: float | None
    cer: float | None
    has_output: NotRequired[bool]  # if not, its rates only say that every word is missing
    floor: NotRequired[float | None]
    floor_low: NotRequired[float | None]
    floor_high: NotRequired[float | None]
    top_utterance: NotRequired[str | None]  # the id of one that causes most of the errors
    # With its share, where added or dropped words dominate.
    leading_cause: NotRequired[tuple[str, float] | None]
    notes: NotRequired[list[str]]


class ElementCounts(TypedDict):
    """A row of element_totals. No type stands for all types."""

    element_type: str | None
    elements: int
    intact: int
    intact_rate: float | None
    intact_rate_low: float | None
    intact_rate_high: float | None
    unspoken: int


class SoundScores(TypedDict):
    """A row of sound_scores."""

    language: str
    tone_letters: int | None
    tone_accuracy: float | None
    phonemes: int | None
    per: float | None
