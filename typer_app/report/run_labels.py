"""How the site names a run: in the titles of pages, in lists and in the feed."""

from collections.abc import Mapping
from typing import Any

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import coverage
from typer_app.report.labels import language_label
from typer_app.report.spot_checks import SpotCheck
from typer_app.store.catalog import Scoring
from typer_app.wording import with_commas

Run = Mapping[str, Any]  # a row of a list, with a scoring's fields
MODES = {"forced": message("told the language"), "detected": message("not told the language")}


def setup(run: Scoring | Run) -> Text:
    """Say how a run was made: its language mode, and its custom vocabulary if it has one."""
    fields = vars(run) if isinstance(run, Scoring) else run
    mode = MODES[fields["language_mode"]]
    if not fields["language_mode_stated"]:
        mode = message("language mode not stated")
    return with_commas([mode, _vocabulary(fields["custom_vocabulary"])])


def stated_setup(run: Scoring | Run) -> Text:
    """Say what somebody stated about how a run was made, which may be nothing."""
    fields = vars(run) if isinstance(run, Scoring) else run
    mode = MODES[fields["language_mode"]] if fields["language_mode_stated"] else None
    return with_commas([mode, _vocabulary(fields["custom_vocabulary"])])


def _vocabulary(name: str | None) -> Text | None:
    return message("vocabulary {name}", name=name) if name else None


def version_name(system: str, version: str) -> str:
    return f"{system} {version}"


def revision(number: int) -> Text:
    return message("revision {number}", number=number)


def normalizer(name: str) -> Text:
    return message("{name} normalizer", name=name)


def test_set_revision(test_set: str, number: int) -> Text:
    return message("{test_set} revision {number}", test_set=test_set, number=number)


def on_test_set(scoring: Scoring) -> Text:
    """Name a run by its version, its test set and its date."""
    name = version_name(scoring.system, scoring.version)
    return _on(name, scoring.test_set, scoring.date)


def _on(name: str, test_set: str, date: object) -> Text:
    return message("{version} on {test_set}, {date}", version=name, test_set=test_set, date=date)


def scorecard_title(scoring: Scoring) -> Text:
    later_revision = revision(scoring.revision) if scoring.revision > 1 else None
    return with_commas([on_test_set(scoring), later_revision])


def language_title(scoring: Scoring, row: Mapping[str, Any]) -> Text:
    return subpage_title(scoring, language_label(row["language"], row["language_name"]))


def subpage_title(scoring: Scoring, subject: str) -> Text:
    """Title a page below a scorecard, whose subject is a language or a call."""
    name = version_name(scoring.system, scoring.version)
    return message("{subject}: {version}, {date}", subject=subject, version=name, date=scoring.date)


def spot_check_title(check: SpotCheck | Run) -> Text:
    fields = vars(check) if isinstance(check, SpotCheck) else check
    name = version_name(fields["system"], fields["version"])
    return message("Spot check of {version}, {date}", version=name, date=fields["date"])


def feed_title(run: Run) -> Text:
    """Title a run's entry in the feed, with whatever tells it from the version's other runs."""
    test_set = run["test_set"]
    if run["revision"] > 1:
        test_set = test_set_revision(test_set, run["revision"])
    name = _on(version_name(run["system"], run["version"]), test_set, run["date"])
    return with_commas([name, stated_setup(run)])


def untranscribed(run: Run) -> list[Text]:
    """Warn of the utterances for which a run has no transcript."""
    if coverage.lack(run):  # there is no rate that they would count in
        return []
    warnings = []
    if run["missing"] and run["skips_missing"]:
        warnings.append(
            plural(
                "{count} utterance not transcribed, left out",
                "{count} utterances not transcribed, left out",
                run["missing"],
            )
        )
    elif run["missing"]:
        warnings.append(
            plural(
                "{count} utterance not transcribed, counted as wrong",
                "{count} utterances not transcribed, counted as wrong",
                run["missing"],
            )
        )
    if run["failed"]:
        warnings.append(
            plural(
                "{count} failed request, counted as wrong",
                "{count} failed requests, counted as wrong",
                run["failed"],
            )
        )
    return warnings


def outdated(run: Run) -> list[Text]:
    """Warn that a run's test set has been revised since."""
    if not run["overtaken"]:
        return []
    number = run["overtaken"].revision
    return [message("Outdated: the test set is now at revision {number}", number=number)]


def with_semicolons(labels: list[object]) -> Text:
    """List labels that may hold commas themselves."""
    return sentences(*labels, separator=message("; "))
