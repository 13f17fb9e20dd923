"""Whether two scorings may be ranked, and what else differs between them."""

import datetime
import shlex

from typer_app.store.catalog import Scoring
from typer_app.verdicts.selection import arguments
from typer_app.wording import counted


def is_vocabulary_effect(baseline: Scoring, candidate: Scoring) -> bool:
    """A custom vocabulary is set only against the same version without it."""
    has_only_one = baseline.custom_vocabulary is None and candidate.custom_vocabulary is not None
    return baseline.run == candidate.run and has_only_one


def reasons_against(baseline: Scoring, candidate: Scoring, same_period_days: int) -> list[str]:
    """Each reason ends with what would mend it."""
    reasons = []
    again = f"scorecard ingest FILE --system {shlex.quote(baseline.system)} --version "
    again += f"{shlex.quote(baseline.version)} --test-set {shlex.quote(candidate.test_set)}"
    samples = [f"{each.test_set} revision {each.revision}" for each in (baseline, candidate)]
    if samples[0] != samples[1]:
        command = again
        if baseline.test_set == candidate.test_set:
            command = _on_latest_revision(min(baseline, candidate, key=lambda each: each.revision))
        reasons.append(
            f"The test sets differ: {samples[0]} and {samples[1]}. Measure both on one: {command}"
        )
    if (baseline.signature, baseline.slice_by) != (candidate.signature, candidate.slice_by):
        methods = [
            f"{each.normalizer} ({each.signature}, {each.aligner}, by {each.slice_by} language)"
            for each in (baseline, candidate)
        ]
        reasons.append(
            f"The normalizer signatures differ: {methods[0]} and {methods[1]}. "
            f"Score both one way: {_rescore_command(baseline, candidate)}"
        )
    if baseline.language_mode != candidate.language_mode:
        reasons.append(
            f"The language modes differ: {baseline.language_mode} and {candidate.language_mode}. "
            f"Measure both one way: {again} --language-mode {candidate.language_mode}"
        )
    vocabularies = [each.custom_vocabulary or "none" for each in (baseline, candidate)]
    differs = baseline.custom_vocabulary != candidate.custom_vocabulary
    if differs and not is_vocabulary_effect(baseline, candidate):
        tuned = candidate if candidate.custom_vocabulary else baseline
        run, name = shlex.quote(tuned.run), shlex.quote(tuned.custom_vocabulary or "")
        reasons.append(
            f"The custom vocabularies differ: {vocabularies[0]} and {vocabularies[1]}. Set one "
            f"against its own raw system: scorecard compare {run} {run} --custom-vocabulary {name}"
        )
    days = abs((candidate.date - baseline.date).days)
    if baseline.system != candidate.system and days > same_period_days:
        older = min(baseline, candidate, key=lambda each: each.date)
        reasons.append(
            f"The systems were measured {days} days apart, more than the {same_period_days} that "
            f"count as one period. Run {older.run} again and add it with: scorecard ingest"
        )
    return reasons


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
    before, after = baseline.conditions, candidate.conditions
    found = [
        f"{key}: {before.get(key, 'not declared')} → {after.get(key, 'not declared')}"
        for key in sorted(before | after)
        if before.get(key) != after.get(key)
    ]
    return found + gaps(baseline, candidate)


def gaps(*scorings: Scoring | None) -> list[str]:
    """Missing hypotheses move a rate without saying anything of the recognizer."""
    return [
        f"{each.run} has no transcript for {counted(each.missing, 'utterance')}, "
        + ("left out of the figures" if each.skips_missing else "scored as all deleted")
        for each in {each.run_id: each for each in scorings if each}.values()
        if each.missing
    ]
