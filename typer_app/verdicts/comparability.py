"""Which runs pair: whether two scorings may be ranked, and what else differs between them."""

import datetime
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from typer_app.settings import CompareSettings
from typer_app.store.catalog import Scoring
from typer_app.verdicts.note import Note
from typer_app.verdicts.selection import arguments

Aspect = Literal["test_set", "normalizer", "language_mode", "custom_vocabulary"]

_UNDISCLOSED = {"undisclosed", "unknown", "latest", "n/a", "?"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(?P<exponent>e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class RunPair:
    """Two scorings side by side. A difference is always the candidate minus the baseline."""

    baseline: Scoring
    candidate: Scoring


@dataclass(frozen=True)
class Reason:
    """Why two runs are not comparable. It is plain JSON data, so a gate decision can store it.

    The values `baseline` and `candidate` are what differs, and `command` is what puts it right.
    """

    code: Aspect | Literal["period", "condition", "nothing_shared"]
    values: dict[str, Any] = field(default_factory=dict)


def differing(one: Scoring, other: Scoring) -> list[Aspect]:
    """List what differs, of all that must be the same before two rates can be compared."""
    same: dict[Aspect, bool] = {
        "test_set": one.sample == other.sample,
        "normalizer": one.method == other.method,
        "language_mode": one.language_mode == other.language_mode,
        "custom_vocabulary": one.custom_vocabulary == other.custom_vocabulary,
    }
    return [aspect for aspect, is_same in same.items() if not is_same]


def days_apart(one: Scoring, other: Scoring) -> int:
    return abs((one.date - other.date).days)


def is_undisclosed(scoring: Scoring) -> bool:
    """Tell whether the version's name fails to say which model ran."""
    return scoring.version.lower() in _UNDISCLOSED


def is_vocabulary_effect(baseline: Scoring, candidate: Scoring) -> bool:
    """Tell whether the candidate is the baseline's own version with a custom vocabulary added."""
    has_only_one = baseline.custom_vocabulary is None and candidate.custom_vocabulary is not None
    return baseline.run == candidate.run and has_only_one


def reasons_against(
    baseline: Scoring, candidate: Scoring, settings: CompareSettings
) -> list[Reason]:
    """List every reason why two runs are not comparable. Comparable runs have none."""
    aspects = differing(baseline, candidate)
    if is_vocabulary_effect(baseline, candidate):
        aspects.remove("custom_vocabulary")
    reasons = [_REASON_FOR[aspect](baseline, candidate) for aspect in aspects]
    days, period = days_apart(baseline, candidate), settings.same_period_days
    if baseline.system != candidate.system and days > period:
        older = min(baseline, candidate, key=lambda scoring: scoring.date)
        values = {"days": days, "period": period, "run": older.run, "command": "scorecard ingest"}
        reasons.append(Reason("period", values))
    return reasons + [
        _other_condition(baseline, candidate, name)
        for name in settings.must_match
        if not is_same_value(declared_value(baseline, name), declared_value(candidate, name))
    ]


def undeclared(scorings: Sequence[Scoring], settings: CompareSettings) -> list[str]:
    """List the conditions that must match but that none of these runs declares."""
    return [
        name
        for name in settings.must_match
        if all(declared_value(scoring, name) is None for scoring in scorings)
    ]


def declared_value(scoring: Scoring, name: str) -> str | None:
    """Find a condition's value, whether it was typed as learning_rate or as Learning-Rate."""
    values = {condition_key(key): value.strip() for key, value in scoring.conditions.items()}
    return values.get(condition_key(name))


def condition_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def is_same_value(one: str | None, other: str | None) -> bool:
    """Take 1e-4 for 0.0001, but not 3.10 for 3.1, since those may be versions."""
    first, second = (_NUMBER.fullmatch(value or "") for value in (one, other))
    if first and second and (first["exponent"] or second["exponent"]):
        return float(first[0]) == float(second[0])
    return one == other


def _other_condition(baseline: Scoring, candidate: Scoring, name: str) -> Reason:
    before, after = declared_value(baseline, name), declared_value(candidate, name)
    to_redo, value = (baseline, after) if before is None else (candidate, before)
    condition = shlex.quote(f"{name}={value}")
    command = f"{_ingest_command(to_redo, candidate.test_set)} --condition {condition}"
    return Reason(
        "condition", {"name": name, "baseline": before, "candidate": after, "command": command}
    )


def _other_sample(baseline: Scoring, candidate: Scoring) -> Reason:
    if baseline.test_set == candidate.test_set:
        older = min(baseline, candidate, key=lambda scoring: scoring.revision)
        command = _latest_revision_command(older)
    else:
        command = _ingest_command(baseline, candidate.test_set)
    sides = _sides(baseline, candidate, "test_set", "revision")
    return Reason("test_set", sides | {"command": command})


def _other_method(baseline: Scoring, candidate: Scoring) -> Reason:
    sides = _sides(baseline, candidate, "normalizer", "signature", "aligner", "slice_by")
    return Reason("normalizer", sides | {"command": _rescore_command(baseline, candidate)})


def _other_mode(baseline: Scoring, candidate: Scoring) -> Reason:
    sides = _sides(baseline, candidate, "language_mode", "language_mode_stated")
    ingest = _ingest_command(baseline, candidate.test_set)
    command = f"{ingest} --language-mode {candidate.language_mode}"
    return Reason("language_mode", sides | {"command": command})


def _other_vocabulary(baseline: Scoring, candidate: Scoring) -> Reason:
    tuned = candidate if candidate.custom_vocabulary else baseline
    run, name = shlex.quote(tuned.run), shlex.quote(tuned.custom_vocabulary or "")
    command = f"scorecard compare {run} {run} --custom-vocabulary {name}"
    sides = _sides(baseline, candidate, "custom_vocabulary")
    return Reason("custom_vocabulary", sides | {"command": command})


_REASON_FOR = {
    "test_set": _other_sample,
    "normalizer": _other_method,
    "language_mode": _other_mode,
    "custom_vocabulary": _other_vocabulary,
}


def _sides(baseline: Scoring, candidate: Scoring, *fields: str) -> dict[str, Any]:
    """Pick these fields of both scorings, as a reason's values."""
    return {
        "baseline": {name: getattr(baseline, name) for name in fields},
        "candidate": {name: getattr(candidate, name) for name in fields},
    }


def _ingest_command(scoring: Scoring, test_set: str) -> str:
    words = ["scorecard", "ingest", "FILE", "--system", scoring.system]
    return shlex.join([*words, "--version", scoring.version, "--test-set", test_set])


def _latest_revision_command(older: Scoring) -> str:
    """Give the command that scores a run's output against its test set's latest references."""
    options = ["--language-mode", older.language_mode]
    if older.custom_vocabulary:
        options += ["--custom-vocabulary", older.custom_vocabulary]
    options += ["--column", "reference=-"]
    # The output of another day is entered as a new run, so that its own scorecard stays.
    if older.date == datetime.date.today():
        options.append("--replace")
    return f"{_ingest_command(older, older.test_set)} {shlex.join(options)}"


def _rescore_command(baseline: Scoring, candidate: Scoring) -> str:
    if candidate.scored_by:
        return "scorecard rescore --normalizer standard --primary"
    options = ["--normalizer", candidate.normalizer, "--aligner", candidate.aligner]
    if candidate.optional_words:
        options.append("--optional-words")
    return f"scorecard rescore {arguments(baseline)} {shlex.join(options)}"


def confounders(baseline: Scoring, candidate: Scoring) -> list[Note]:
    """List what may move a difference, but does not forbid the comparison."""
    return differing_conditions(baseline, candidate) + lacking_transcripts(baseline, candidate)


def differing_conditions(baseline: Scoring, candidate: Scoring) -> list[Note]:
    """List the declared conditions that differ. A side that does not declare one has None."""
    before, after = baseline.conditions, candidate.conditions
    return [
        Note("condition", {"name": key, "baseline": before.get(key), "candidate": after.get(key)})
        for key in sorted(before | after)
        if not is_same_value(before.get(key), after.get(key))
    ]


def lacking_transcripts(baseline: Scoring, candidate: Scoring) -> list[Note]:
    """List missing hypotheses and failed requests, which say nothing of the recognizer."""
    runs = {scoring.run_id: scoring for scoring in (baseline, candidate)}.values()
    missing = [
        Note("skipped" if run.skips_missing else "missing", {"run": run.run, "count": run.missing})
        for run in runs
        if run.missing
    ]
    failed = [Note("failed", {"run": run.run, "count": run.failed}) for run in runs if run.failed]
    return missing + failed
