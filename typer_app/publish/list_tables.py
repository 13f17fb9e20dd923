"""The tables that list scorecards and spot checks, with links to their pages."""

from collections import defaultdict
from dataclasses import replace

from typer_app import wording
from typer_app.messages import Text, message, sentences
from typer_app.publish.html_text import Element, PageLink
from typer_app.report import columns, coverage, gate_sentences, run_labels
from typer_app.report.section import Cell, Column, Record, Table, Tag, Term
from typer_app.store.query import QueryResult
from typer_app.verdicts.gate_status import GateStatus


def runs(result: QueryResult) -> Table:
    """List scorecards. Their metric is named in the heads if they share one, else in each cell."""
    metrics = {row["metric"]["label"] for row in result.rows}
    normalizers = defaultdict(set)
    for row in result.rows:
        normalizers[row["test_set"]].add(row["normalizer"])
    pooled, average = message("Overall rate"), message("Language average")
    if len(metrics) == 1:
        pooled, average = (wording.with_commas([head, *metrics]) for head in (pooled, average))

    def rate(row: Record, scope: str) -> Cell:
        metric = row["metric"]["label"] if len(metrics) > 1 else ""
        column = f"{scope}_{row['primary_metric'] or 'wer'}"
        if lack := coverage.lack(row):
            return Cell(wording.NOTHING, lack if scope == "micro" else "")
        return rate_cell(row, column, is_main=scope == "micro", metric=metric)

    rates = [Column(pooled, lambda row: rate(row, "micro"), "number")]
    if any((row["languages"] or 0) > 1 for row in result.rows):  # else it is the same figure
        rates.append(Column(average, lambda row: rate(row, "macro"), "number"))
    return Table(
        message("Scorecards"),
        result,
        [
            Column(message("Scorecard"), _scorecard, "name"),
            Column(message("Test set"), lambda row: _test_set(row, normalizers[row["test_set"]])),
            *rates,
            columns.text(message("Release gate"), _gate),
            _DATE,
        ],
    )


def spot_checks(result: QueryResult) -> Table:
    name = columns.name(message("Spot check"), _version_link)
    calls = columns.count(message("Calls"), "calls")
    return Table(message("Spot checks"), result, [name, _DATE, *INTACT, calls])


def gate_tag(status: GateStatus) -> Tag | Element:
    """Show the gate's outcome, or that it has to be run again and why."""
    if lapse := gate_sentences.lapse(status):
        attributes = {"class": "sc-tag sc-undecided", "title": lapse}
        return Element("span", message("Run the gate again"), attributes)
    if status.outcome:
        return columns.outcome_tag(status.outcome)
    return Tag("none", message("Not run"))


def rate_cell(row: Record, column: str, *, is_main: bool = True, metric: str = "") -> Cell:
    """Give a rate with its interval under it, or with the words that it has none."""
    rate, interval = row[column], None
    if rate is not None:
        interval = wording.interval(row[f"{column}_low"], row[f"{column}_high"])
    return Cell(wording.percent(rate), wording.with_commas([interval, metric]), rate, is_main)


def step_cell(row: Record, column: str, verdict: str | None) -> Cell:
    """Give a version's rate, marked if it is clearly better or worse than the one before."""
    cell = rate_cell(row, column, is_main=False)
    if verdict not in ("better", "worse"):
        return cell
    return replace(cell, words=sentences(Tag(verdict, wording.VERDICT_LABELS[verdict]), cell.words))


def _version_link(row: Record) -> Text:
    name = run_labels.version_name(row["system"], row["version"])
    return sentences(PageLink(row["address"], name))


def _scorecard(row: Record) -> Cell:
    return Cell(
        _version_link(row), run_labels.stated_setup(row), warnings=run_labels.untranscribed(row)
    )


def _test_set(row: Record, normalizers: set[str]) -> Cell:
    """Name a run's test set, and its normalizer where the list has several for that test set."""
    name = row["test_set"]
    if row["revision"] > 1 or row["overtaken"]:
        name = run_labels.test_set_revision(name, row["revision"])
    rules = message(
        "{term:scoring rules} “{name}”", term=Term("normalizer"), name=row["normalizer"]
    )
    return Cell(name, rules if len(normalizers) > 1 else "", warnings=run_labels.outdated(row))


def _gate(row: Record) -> Text:
    if row["overtaken"] and row["overtaken"].successor:
        words = message("See revision {number}", number=row["overtaken"].successor.revision)
        return sentences(PageLink(row["successor_address"], words))
    return sentences(gate_tag(row["standing"]))


def _date(row: Record) -> Text:
    return sentences(Element("span", sentences(row["date"]), {"class": "sc-date"}))


_DATE = columns.text(message("Date"), _date)
INTACT = [
    Column(message("Share intact"), lambda row: rate_cell(row, "intact_rate"), "number"),
    columns.count(message("Intact"), "intact"),
    columns.count(message("Elements"), "elements"),
]
