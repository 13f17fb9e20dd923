"""What a store holds, as `list` and `rescore` show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns, coverage, shipping
from typer_app.report.language_modes import mode_name
from typer_app.report.section import Block, Bullets, Cell, Column, Heading, Paragraph, Record, Table
from typer_app.store.catalog import RunSummary, Transcriber
from typer_app.store.queries.spot_checks import SpotCheckTotal
from typer_app.store.shipments import InUse
from typer_app.wording import NOTHING, percent, with_commas

# Two scorings that share all of these can be told apart only by their signatures.
_NAMING = itemgetter(
    "system", "version", "date", "test_set", "language_mode", "custom_vocabulary", "normalizer"
)
_GATE_OUTCOMES = {
    "pass": message("pass"),
    "fail": message("fail"),
    "undecided": message("undecided"),
}


def contents(
    runs: Sequence[RunSummary],
    spot_checks: Sequence[SpotCheckTotal],
    transcribers: Sequence[Transcriber],
    in_use: Sequence[InUse],
) -> Iterator[Block]:
    """Show the runs, spot checks, second transcriptions and versions in use."""
    yield run_table(runs) if runs else Paragraph(message("No run is stored."))
    notices = {row["test_set"]: row["notice"] for row in runs if row["notice"]}
    yield Bullets(
        [
            message("{test_set}: {notice}", test_set=test_set, notice=notice)
            for test_set, notice in notices.items()
        ]
    )
    if spot_checks:
        yield Heading(message("Spot checks (not error rates)"))
        yield Bullets([_on_spot_check(check) for check in spot_checks])
    if transcribers:
        yield Heading(message("Second transcriptions"))
        yield Bullets([message("{transcriber}, on {test_set}", **row) for row in transcribers])
    yield from shipping.in_use(in_use)


def run_table(rows: Sequence[RunSummary]) -> Table:
    """Make a table with a row for each scoring."""
    namesakes = Counter(map(_NAMING, rows))
    marks_primary = not all(row["is_primary"] for row in rows)

    def conditions(row: Record) -> Text:
        scoring = row["normalizer"]
        if namesakes[_NAMING(row)] > 1:
            scoring = sentences(scoring, row["signature"])
        if marks_primary and row["is_primary"]:
            scoring = message("{scoring} (primary)", scoring=scoring)
        labels = [mode_name(row["language_mode"], row["language_mode_stated"]), scoring]
        if row["custom_vocabulary"]:
            labels.append(message("vocabulary {name}", name=row["custom_vocabulary"]))
        return with_commas(labels)

    return Table.of_rows(
        message("Runs"),
        rows,
        [
            columns.name(message("Run"), run_name),
            columns.text(message("Date"), "date"),
            columns.text(message("Test set"), _test_set),
            columns.text(message("Conditions"), conditions),
            _primary_rate(message("Micro WER"), "micro"),
            _primary_rate(message("Macro WER"), "macro"),
            columns.text(message("Gate"), _gate),
        ],
    )


def run_name(row: Record) -> str:
    return f"{row['system']}@{row['version']}"


def _on_spot_check(check: SpotCheckTotal) -> Text:
    intact = plural(
        "{run}, {date}: {intact} of {count} element intact.",
        "{run}, {date}: {intact} of {count} elements intact.",
        check["elements"],
        run=run_name(check),
        date=check["date"],
        intact=check["intact"],
    )
    return sentences(intact, check["notice"])


def _test_set(row: Record) -> Text:
    if row["revision"] == 1:
        return sentences(row["test_set"])
    return message("{name} (revision {revision})", name=row["test_set"], revision=row["revision"])


def _primary_rate(heading: Text, average: str) -> Column:
    """Make a column of WER, which gives and marks the CER of a run that is judged in characters."""

    def cell(row: Record) -> Cell:
        if lack := coverage.lack(row):
            return Cell(NOTHING, lack if average == "micro" else "")
        if row["primary_metric"] == "cer":
            return Cell(message("{rate} CER", rate=percent(row[f"{average}_cer"])))
        return Cell(percent(row[f"{average}_wer"]))

    return Column(heading, cell, "number")


def _gate(row: Record) -> Text | None:
    if row["gate_lapsed"] and row["is_primary"]:
        return message("run it again")
    return _GATE_OUTCOMES.get(row["gate"])
