"""Which runs pair: whether two scorings may be ranked, and what else differs between them."""

import datetime
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typer_app.language_modes import mode_name
from typer_app.settings import CompareSettings
from typer_app.store.catalog import Scoring
from typer_app.verdicts.selection import arguments
from typer_app.wording import capitalized, counted

Aspect = Literal["test set", "normalizer", "language mode", "custom vocabulary"]

_UNDISCLOSED = {"undisclosed", "unknown", "latest", "n/a", "?"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(?P<exponent>e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class RunPair:
    baseline: Scoring
    candidate: Scoring


@dataclass(frozen=True)
class Reason:
    """Why two runs are not comparable."""

    summary: str  # a clause, such as "the test sets differ"
    detail: str = ""
    remedy: str = ""  # for the publisher: it ends with a command

    @property
    def cause(self) -> str:
        return f"{capitalized(self.summary)}{self.detail}."

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".rstrip()


def differing(one: Scoring, other: Scoring) -> list[Aspect]:
    """What must be the same in two runs before their rates say anything of the systems."""
    same: dict[Aspect, bool] = {
        "test set": one.sample == other.sample,
        "normalizer": one.method == other.method,
        "language mode": one.language_mode == other.language_mode,
        "custom vocabulary": one.custom_vocabulary == other.custom_vocabulary,
    }
    return [aspect for aspect, is_same in same.items() if not is_same]


def days_apart(one: Scoring, other: Scoring) -> int:
    return abs((one.date - other.date).days)


def is_undisclosed(scoring: Scoring) -> bool:
    """Tell whether the version's name fails to say which model ran."""
    return scoring.version.lower() in _UNDISCLOSED


def is_vocabulary_effect(baseline: Scoring, candidate: Scoring) -> bool:
    """A custom vocabulary is set only against the same version without it."""
    has_only_one = baseline.custom_vocabulary is None and candidate.custom_vocabulary is not None
    return baseline.run == candidate.run and has_only_one


def reasons_against(
    baseline: Scoring, candidate: Scoring, settings: CompareSettings
) -> list[Reason]:
    aspects = differing(baseline, candidate)
    if is_vocabulary_effect(baseline, candidate):
        aspects.remove("custom vocabulary")
    reasons = [_EXPLAINED[aspect](baseline, candidate) for aspect in aspects]
    days = days_apart(baseline, candidate)
    if baseline.system != candidate.system and days > settings.same_period_days:
        older = min(baseline, candidate, key=lambda each: each.date)
        summary = f"the systems were measured {days} days apart, more than the "
        summary += f"{settings.same_period_days} that count as one period"
        remedy = f"Run {older.run} again and add it with: scorecard ingest"
        reasons.append(Reason(summary, remedy=remedy))
    return reasons + [
        _other_condition(baseline, candidate, name)
        for name in settings.must_match
        if not _is_same_value(_declared(baseline, name), _declared(candidate, name))
    ]


def undeclared(scorings: Sequence[Scoring], settings: CompareSettings) -> list[str]:
    """List the conditions that must match but that none of these runs declares."""
    return [
        name
        for name in settings.must_match
        if all(_declared(scoring, name) is None for scoring in scorings)
    ]


def _declared(scoring: Scoring, name: str) -> str | None:
    """Find a condition's value, whether it was typed as learning_rate or as Learning-Rate."""

    def plain(key: str) -> str:
        return re.sub(r"[\s_-]+", "_", key.strip().lower())

    values = {plain(key): value.strip() for key, value in scoring.conditions.items()}
    return values.get(plain(name))


def _is_same_value(one: str | None, other: str | None) -> bool:
    """Take 1e-4 for 0.0001, but not 3.10 for 3.1, since those may be versions."""
    first, second = (_NUMBER.fullmatch(value or "") for value in (one, other))
    if first and second and (first["exponent"] or second["exponent"]):
        return float(first[0]) == float(second[0])
    return one == other


def _other_condition(baseline: Scoring, candidate: Scoring, name: str) -> Reason:
    before, after = _declared(baseline, name), _declared(candidate, name)
    odd, value = (baseline, after) if before is None else (candidate, before)
    command = f"{_ingest_again(odd, candidate)} --condition {shlex.quote(f'{name}={value}')}"
    return Reason(
        f"the condition {name} must match and does not",
        f": {before or 'not declared'} and {after or 'not declared'}",
        f"Measure both one way, or take {name} out of compare.must_match: {command}",
    )


def _other_sample(baseline: Scoring, candidate: Scoring) -> Reason:
    before, after = (f"{each.test_set} revision {each.revision}" for each in (baseline, candidate))
    command = _ingest_again(baseline, candidate)
    if baseline.test_set == candidate.test_set:
        command = _on_latest_revision(min(baseline, candidate, key=lambda each: each.revision))
    remedy = f"Measure both on one: {command}"
    return Reason("the test sets differ", f": {before} and {after}", remedy)


def _other_method(baseline: Scoring, candidate: Scoring) -> Reason:
    before, after = (
        f"{each.normalizer} ({each.signature}, {each.aligner}, by {each.slice_by} language)"
        for each in (baseline, candidate)
    )
    remedy = f"Score both one way: {_rescore_command(baseline, candidate)}"
    return Reason("the normalizer signatures differ", f": {before} and {after}", remedy)


def _other_mode(baseline: Scoring, candidate: Scoring) -> Reason:
    before, after = (
        mode_name(run.language_mode, run.language_mode_stated) for run in (baseline, candidate)
    )
    command = f"{_ingest_again(baseline, candidate)} --language-mode {candidate.language_mode}"
    remedy = f"Measure both one way: {command}"
    return Reason("the language modes differ", f": {before} and {after}", remedy)


def _other_vocabulary(baseline: Scoring, candidate: Scoring) -> Reason:
    before, after = (each.custom_vocabulary or "none" for each in (baseline, candidate))
    tuned = candidate if candidate.custom_vocabulary else baseline
    run, name = shlex.quote(tuned.run), shlex.quote(tuned.custom_vocabulary or "")
    remedy = "Set one against its own raw system: "
    remedy += f"scorecard compare {run} {run} --custom-vocabulary {name}"
    return Reason("the custom vocabularies differ", f": {before} and {after}", remedy)


_EXPLAINED = {
    "test set": _other_sample,
    "normalizer": _other_method,
    "language mode": _other_mode,
    "custom vocabulary": _other_vocabulary,
}


def _ingest_again(baseline: Scoring, candidate: Scoring) -> str:
    words = ["scorecard", "ingest", "FILE", "--system", baseline.system]
    return shlex.join([*words, "--version", baseline.version, "--test-set", candidate.test_set])


def _on_latest_revision(older: Scoring) -> str:
    """The output of another day is entered as a new run, so that its own scorecard stays."""
    words = ["scorecard", "ingest", "FILE", "--system", older.system, "--version", older.version]
    words += ["--test-set", older.test_set, "--language-mode", older.language_mode]
    words += ["--custom-vocabulary", older.custom_vocabulary] if older.custom_vocabulary else []
    words += ["--column", "reference=-"] + ["--replace"] * (older.date == datetime.date.today())
    return shlex.join(words)


def _rescore_command(baseline: Scoring, candidate: Scoring) -> str:
    if candidate.scored_by:
        return "scorecard rescore --normalizer standard --primary"
    command = f"scorecard rescore {arguments(baseline)} --normalizer "
    command += f"{shlex.quote(candidate.normalizer)} --aligner {candidate.aligner}"
    return command + " --optional-words" * candidate.optional_words


def confounders(baseline: Scoring, candidate: Scoring) -> list[str]:
    return differing_conditions(baseline, candidate) + gaps(baseline, candidate)


def differing_conditions(baseline: Scoring, candidate: Scoring) -> list[str]:
    before, after = baseline.conditions, candidate.conditions
    return [
        f"{key}: {before.get(key, 'not declared')} → {after.get(key, 'not declared')}"
        for key in sorted(before | after)
        if not _is_same_value(before.get(key), after.get(key))
    ]


def gaps(*scorings: Scoring | None) -> list[str]:
    """List missing hypotheses and failed requests, which say nothing of the recognizer."""
    runs = {scoring.run_id: scoring for scoring in scorings if scoring}.values()
    missing = [
        f"{run.run} has no transcript for {counted(run.missing, 'utterance')}, "
        + ("left out of the figures" if run.skips_missing else "scored as all deleted")
        for run in runs
        if run.missing
    ]
    return missing + [
        f"{run.run} has {counted(run.failed, 'failed request')}, scored as all deleted"
        for run in runs
        if run.failed
    ]
