"""What `review` and `revise` say that they have done."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from typer_app.languages import language_name
from typer_app.messages import message, plural
from typer_app.report import columns, coverage
from typer_app.report.listing import run_name
from typer_app.report.section import Block, Paragraph, Record, Table
from typer_app.wording import Metric, joined, with_commas

if TYPE_CHECKING:
    from typer_app.intake.review_sheet import WrittenSheet
    from typer_app.intake.revising import RevisedRun, RevisionOutcome


def of_sheet(written: WrittenSheet) -> Iterator[Paragraph]:
    """Say where the sheet is, and how to fill it in."""
    yield Paragraph(
        plural(
            "Wrote {count} suspect reference of {utterances} to {sheet}, the largest "
            "disagreements first.",
            "Wrote {count} suspect references of {utterances} to {sheet}, the largest "
            "disagreements first.",
            written.suspects,
            utterances=written.utterances,
            sheet=str(written.sheet),
        )
    )
    if written.left_out:
        yield Paragraph(
            message(
                "No reference in {languages} is listed. Every system makes many errors there, so "
                "a shared error says little about the reference.",
                languages=joined([language_name(tag) for tag in written.left_out]),
            )
        )
    if written.suspects:
        yield Paragraph(
            message(
                "Listen to each. Type the right text under corrected, or yes under exclude, or "
                "leave the row as it is. Copying the systems' text without listening flatters them."
            )
        )


def of_revision(revised: RevisionOutcome) -> Iterator[Block]:
    """Say what the new revision changes, and give each run's rate before and now."""
    names = {"revision": revised.revision, "test_set": revised.test_set}
    if not (revised.corrected or revised.excluded):
        yield Paragraph(
            message(
                "The sheet changes nothing in revision {revision} of {test_set}, so no new "
                "revision was made.",
                **names,
            )
        )
        return
    scored = [plural("{count} run", "{count} runs", len(revised.runs))]
    if count := len(revised.transcribers):
        scored.append(
            plural("{count} second transcription", "{count} second transcriptions", count)
        )
    made = message(
        "Made revision {revision} of {test_set}, with {references} corrected and {utterances} "
        "excluded, and scored {runs} on it.",
        references=plural("{count} reference", "{count} references", len(revised.corrected)),
        utterances=plural("{count} utterance", "{count} utterances", len(revised.excluded)),
        runs=joined(scored),
        **names,
    )
    yield Paragraph(made, tone="lead")
    yield Table.of_rows(
        message("Rates before and after the revision"),
        map(_rates, revised.runs),
        [
            columns.name(message("Run"), "run"),
            columns.text(message("Date"), "date"),
            columns.text(message("Metric"), "metric"),
            columns.share(message("Before"), "before", 1),
            columns.share(message("Now"), "now", 1),
        ],
    )
    yield Paragraph(
        message("The earlier revision and its scorecards stay as they are."), tone="aside"
    )


def _rates(run: RevisedRun) -> Record:
    before: Record = run.before
    now: Record = run.after
    labels = [run_name(now)]
    if now["language_mode"] == "detected":
        labels.append(message("language detected"))
    if now["custom_vocabulary"]:
        labels.append(message("vocabulary {name}", name=now["custom_vocabulary"]))
    metric = Metric.of(now["primary_metric"])
    return {
        "run": with_commas([*labels, coverage.lack(now)]),
        "date": now["date"],
        "metric": metric.label,
        "before": None if coverage.lack(before) else before[f"micro_{metric.column}"],
        "now": None if coverage.lack(now) else now[f"micro_{metric.column}"],
    }
