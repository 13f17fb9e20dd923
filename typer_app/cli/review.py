"""Commands that check and correct a test set's references."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.document import Blocks, Grid
from typer_app.cli.options import argument, option
from typer_app.report.section import Paragraph
from typer_app.wording import Metric, counted, joined, percent

if TYPE_CHECKING:
    from typer_app.intake.revising import Revised, RevisedRun

TestSet = Annotated[str, option("NAME", "The test set. Its latest revision is used.")]


def review(
    context: typer.Context,
    test_set: TestSet,
    output: Annotated[Path, option("SHEET", "The .csv file to write.", "--output", "-o")],
    as_json: o.Json = False,
) -> None:
    """Write the references that most systems contradict to a sheet, to be checked by ear."""
    with console.opened(context) as workspace:
        result = workspace.review(test_set=test_set, output=output)
    if as_json:
        return console.print_json(result)
    console.say(
        f"Wrote {counted(result.suspects, 'suspect reference')} of {result.utterances:,} to "
        f"{output}, the largest disagreements first."
    )
    if result.suspects:
        console.say(
            "Listen to each. Type the right text under corrected, or yes under exclude, or leave "
            "the row as it is. Copying the systems' text without listening flatters them."
        )
        console.suggest(context, shlex.join(["revise", str(output), "--test-set", test_set]))


def revise(
    context: typer.Context,
    sheet: Annotated[Path, argument("SHEET", "With the columns id, corrected and exclude.")],
    test_set: TestSet,
    encoding: o.Encoding = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Make a new revision from a sheet of corrections, and score every stored run on it."""
    with console.opened(context) as workspace:
        result = workspace.revise(sheet, test_set=test_set, encoding=encoding)
    console.remark(result.notes)
    console.report(result, _receipt(result), as_json, markdown)
    if result.runs:
        console.suggest(context, "build")


def _receipt(result: Revised) -> Blocks:
    if not (result.corrected or result.excluded):
        yield Paragraph(
            f"The sheet changes nothing in revision {result.revision} of {result.test_set}, so no "
            "new revision was made."
        )
        return
    scored = [counted(len(result.runs), "run")]
    if result.transcribers:
        scored.append(counted(len(result.transcribers), "second transcription"))
    yield Paragraph(
        f"Made revision {result.revision} of {result.test_set}, with "
        f"{counted(len(result.corrected), 'reference')} corrected and "
        f"{counted(len(result.excluded), 'utterance')} excluded, and scored "
        f"{joined(scored)} on it.",
        tone="lead",
    )
    if result.runs:
        yield Grid(["Run", "Date", "Metric", "Before", "Now"], [*map(_rates, result.runs)], "lll")
    yield Paragraph("The earlier revision and its scorecards stay as they are.", tone="aside")


def _rates(run: RevisedRun) -> list[str]:
    now, metric = run.after, run.after["primary_metric"] or "wer"
    name = f"{now['system']}@{now['version']}"
    name += ", language detected" * (now["language_mode"] == "detected")
    name += f", vocabulary {now['custom_vocabulary']}" * bool(now["custom_vocabulary"])
    rates = (
        percent(each["micro_cer" if metric == "cer" else "micro_wer"]) for each in (run.before, now)
    )
    return [name, str(now["date"]), Metric.of(metric).label, *rates]
