"""How many speakers, calls and hours it takes to settle a gap in each language."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typer_app.errors import ScorecardError
from typer_app.languages import NOT_STATED, canonical_language, language_name
from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL
from typer_app.store.queries.pilot import PilotLanguage
from typer_app.verdicts import sample_size
from typer_app.verdicts.pilot import Pilot
from typer_app.verdicts.settling import rows_tested

DEFAULT_RATE = 0.2
DEFAULT_MINUTES = 4.0
DEFAULT_EFFORT = 6.0
WORDS_PER_MINUTE = 130
FEWEST_SPEAKERS = 10  # fewer do not stand for a population, however large the gap is
_SPREAD_PER_RATE = 0.25  # without counting noise; docs/evidence.md sets it against real systems
_CALLS_FOR_A_FLOOR = 5
_WORDS_FOR_A_FLOOR = 2000
_SMALLEST_GAP = 0.0001

Basis = Literal["pilot", "stated", "assumed", "one_run", "no_labels", "few_speakers", "no_contrast"]


@dataclass(frozen=True)
class Assumptions:
    """What the user states. A field that is None comes from the pilot, or has its default."""

    rate: float | None = None
    spread: float | None = None
    minutes: float | None = None
    effort: float | None = None
    floor: float | None = None


@dataclass(frozen=True)
class LanguagePlan:
    """The sample that one language needs."""

    language: str
    """The language's tag, or `und` if none was named."""
    language_name: str
    """Its name."""
    metric: str
    """The rate that the gap is in: wer, cer or per."""
    speakers: int
    """The speakers that it takes, counting those of the pilot."""
    calls: int
    """The calls that hold them."""
    calls_twice: int
    """How many of those calls a second person transcribes too, which gives the floor."""
    audio_hours: float
    """The length of the calls."""
    transcription_hours: float
    """The work of transcribing them, with the calls that are done twice."""
    floor: float | None
    """How far human transcribers disagree, if that was stated or measured in the pilot."""
    below_floor: bool
    """Whether the gap is smaller than the floor, so that no sample names a winner."""
    rate: float
    """The error rate that the plan goes by."""
    spread: float
    """The standard deviation of the gap from one speaker to the next."""
    basis: Basis
    """Where the spread comes from: `pilot`, `stated` or `assumed`. It is also assumed where a pilot
    has `one_run`, `no_labels` for speakers, too `few_speakers`, or `no_contrast` between runs."""
    minutes_per_call: float
    """The length of a call that the plan goes by."""
    pilot_speakers: int
    """The speakers that the pilot has already."""
    script: str | None
    """The script of the pilot's references, as its ISO 15924 code."""


@dataclass(frozen=True)
class SamplePlan:
    gap: float
    effort: float
    languages: list[LanguagePlan]
    pilot: Pilot | None


@dataclass(frozen=True)
class _Speaker:
    """What an average speaker brings to the sample."""

    calls: float
    words: float
    minutes: float


def plan_sample(
    gap: float, languages: Sequence[str], stated: Assumptions, pilot: Pilot | None = None
) -> SamplePlan:
    """Plan for the languages that are named, or else for all of the pilot's."""
    _check(gap, stated)
    piloted = {row.language: row for row in pilot.languages} if pilot else {}
    named = (canonical_language(tag) for tags in languages for tag in tags.split(","))
    tags = list(dict.fromkeys(named)) or list(piloted) or [NOT_STATED]
    tests, effort = rows_tested(len({*tags, *piloted})), stated.effort or DEFAULT_EFFORT
    rows = [piloted.get(tag) for tag in tags]
    _check_all_used(stated, rows)
    is_paired = pilot is not None and len(pilot.runs) > 1
    plans = [
        _language_plan(tag, row, gap, stated, tests, effort, is_paired=is_paired)
        for tag, row in zip(tags, rows, strict=True)
    ]
    return SamplePlan(gap, effort, plans, pilot)


def _language_plan(
    tag: str,
    row: PilotLanguage | None,
    gap: float,
    stated: Assumptions,
    tests: int,
    effort: float,
    *,
    is_paired: bool,
) -> LanguagePlan:
    basis, speaker = _basis(row, stated, is_paired=is_paired), _average_speaker(row, stated)
    rate = row.rate if row and row.rate is not None else stated.rate or DEFAULT_RATE
    uncertainty, evenness = 1.0, 1.0
    if row and row.spread and basis == "pilot":
        spread, evenness = row.spread, min((row.df + 1) / row.clusters, 1)
        # A small pilot often shows too small a spread. This keeps the chance at four in five.
        uncertainty = math.sqrt(1 + 2 / row.df)
    else:
        spread = stated.spread or math.sqrt((_SPREAD_PER_RATE * rate) ** 2 + rate / speaker.words)
    # The tests never take a difference to be surer than the count of the errors that make it.
    planned_spread = max(spread * uncertainty, math.sqrt(gap / speaker.words))
    needed = sample_size.speakers_needed(
        planned_spread, gap, chance=sample_size.FOUR_IN_FIVE, tests=tests, evenness=evenness
    )
    speakers = max(math.ceil(needed), FEWEST_SPEAKERS)
    calls = math.ceil(round(speakers * speaker.calls, 6))
    for_a_floor = math.ceil(_WORDS_FOR_A_FLOOR / speaker.words * speaker.calls)
    calls_twice = min(max(_CALLS_FOR_A_FLOOR, for_a_floor), calls)
    minutes_per_call = speaker.minutes / speaker.calls
    floor = row.floor if row and stated.floor is None else stated.floor
    return LanguagePlan(
        language=tag,
        language_name=row.language_name if row else language_name(tag),
        metric=row.metric if row else "wer",
        speakers=speakers,
        calls=calls,
        calls_twice=calls_twice,
        audio_hours=calls * minutes_per_call / 60,
        transcription_hours=(calls + calls_twice) * minutes_per_call / 60 * effort,
        floor=floor,
        below_floor=floor is not None and gap < floor,
        rate=rate,
        spread=spread,
        basis=basis,
        minutes_per_call=minutes_per_call,
        pilot_speakers=row.clusters if row and _has_speakers(row) else 0,
        script=row.script if row else None,
    )


def _has_speakers(row: PilotLanguage) -> bool:
    """Tell whether a pilot's clusters stand for people. Blocks and lone utterances do not."""
    return row.interval_unit not in ("block", "utterance")


def _basis(row: PilotLanguage | None, stated: Assumptions, *, is_paired: bool) -> Basis:
    if stated.spread:
        return "stated"
    if row is None:
        return "assumed"
    if not _has_speakers(row):
        return "no_labels"
    if not is_paired:
        return "one_run"
    if row.spread:
        return "pilot"
    return "few_speakers" if row.clusters < FEWEST_FOR_AN_INTERVAL else "no_contrast"


def _average_speaker(row: PilotLanguage | None, stated: Assumptions) -> _Speaker:
    if row is None or not _has_speakers(row):
        minutes = stated.minutes or DEFAULT_MINUTES
        return _Speaker(calls=1, words=minutes * WORDS_PER_MINUTE, minutes=minutes)
    minutes = row.seconds / 60 if row.seconds else row.words / WORDS_PER_MINUTE
    return _Speaker(*(amount / row.clusters for amount in (row.calls, row.words, minutes)))


def _check(gap: float, stated: Assumptions) -> None:
    """Refuse a figure that is out of range, which is most often a percentage."""
    fractions = {"gap": gap, "rate": stated.rate, "spread": stated.spread, "floor": stated.floor}
    for name, value in fractions.items():
        if value is not None and not _SMALLEST_GAP <= value < 1:
            raise ScorecardError(
                f"--{name} {value:g} is not a fraction from {_SMALLEST_GAP:g} to below 1.",
                f"For 2 points, or 2%, write --{name} 0.02.",
            )
    for name, value in {"minutes": stated.minutes, "effort": stated.effort}.items():
        if value is not None and not 0.01 <= value <= 1000:
            raise ScorecardError(
                f"--{name} {value:g} is not a number from 0.01 to 1000.",
                "--minutes is the length of a call, and --effort the hours of work for an hour "
                "of audio.",
            )


def _check_all_used(stated: Assumptions, rows: Sequence[PilotLanguage | None]) -> None:
    """Refuse an assumption that would change nothing, since the pilot has measured it."""
    if stated.rate and all(rows):
        raise ScorecardError("The pilot gives each language's error rate.", "Leave out --rate.")
    if stated.minutes and all(row and _has_speakers(row) for row in rows):
        raise ScorecardError(
            "The pilot gives the length of a call, and its spread holds only for that length.",
            "Leave out --minutes, or plan without the pilot.",
        )
