"""What was read and stored, as blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from typer_app.cli import cards
from typer_app.cli.document import Blocks, Grid
from typer_app.language_modes import mode_name
from typer_app.report.section import Bullets, Heading, Paragraph
from typer_app.wording import NOTHING, counted, joined, percent, shortened

if TYPE_CHECKING:
    from typer_app.intake.receipt import Receipt
    from typer_app.report.spot_checks import SpotCheck
    from typer_app.results.ingest import Agreement, Ingested
    from typer_app.results.listing import Listing
    from typer_app.results.normalize import Normalized
    from typer_app.store.catalog import RunSummary

_STATUS = {
    "stored": "Stored {}.",
    "replaced": "Replaced the earlier content with {}.",
    "rescored": "The run was stored already. Added this scoring of its {}.",
    "unchanged": "Nothing changed in the run: these {} were stored already.",
    "dry_run": "Dry run: nothing was stored. It would store {}.",
}
_COUNTS = ("Utterances", "Missing", "Empty", "Failed", "Extra")
_INPUTS_SHOWN = 8
_NAMING = itemgetter(
    *("system", "version", "date", "test_set"),
    *("language_mode", "custom_vocabulary", "normalizer"),
)
_PREVIEW = 60


def warnings(receipt: Receipt) -> Iterator[str]:
    for warning in receipt.warnings:
        yield (
            f"\nWarning: {warning['message']}\n"
            f"  For example, {warning['example_id']}: {warning['example']}\n  {warning['remedy']}"
        )


def ingested(result: Ingested) -> Blocks:
    if result.runs:
        yield from _several(result)
        return
    counts = (
        f"{result.missing:,} missing, {result.empty:,} empty, {result.failed:,} failed, "
        f"{result.extra:,} extra"
    )
    yield _read(result, f"{counted(result.utterances, 'utterance')} (hypotheses: {counts})")
    if result.scorecard:
        yield from cards.brief(result.scorecard)
        yield from map(Paragraph, result.findings)
        yield from cards.footer(result.scorecard)
        return
    yield Heading("The first rows")
    yield Grid(
        list(result.preview[0]),
        [[_cut(value) for value in row.values()] for row in result.preview],
        "lllll",
    )


def _several(result: Ingested) -> Blocks:
    """No rates: whether these runs can be set side by side is for `rank` to say."""

    def name(run: Receipt) -> str:
        notes = ["second transcriber"] * bool(run.is_human)
        notes += ["detected"] * (run.language_mode == "detected")
        notes += [f"vocabulary {run.custom_vocabulary}"] * bool(run.custom_vocabulary)
        return ", ".join([run.run, *notes])

    outcomes = [run.would_be or run.status for run in result.runs]
    yield Bullets([*_inputs(result), *result.notes])
    yield Grid(
        ["Run", "Test set", "Date", "Would be" if result.would_be else "Result", *_COUNTS],
        [
            [name(run), str(run.test_set), str(run.date), outcome]
            + [f"{getattr(run, count.lower()):,}" for count in _COUNTS]
            for run, outcome in zip(result.runs, outcomes, strict=True)
        ],
        "llll",
    )
    tally = joined([f"{count:,} {outcome}" for outcome, count in Counter(outcomes).items()])
    summary = f"{counted(len(outcomes), 'run')}: {tally}."
    if result.would_be:
        summary = f"Dry run: nothing was stored. It would give {summary}"
    yield Paragraph(
        "Nothing changed in the runs. " * (result.status == "unchanged") + summary, tone="lead"
    )


def agreement(result: Agreement) -> Blocks:
    from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL

    done = result.utterances - result.missing
    yield _read(result, f"{done:,} of the test set's {counted(result.utterances, 'utterance')}")
    for _, group in groupby(result.floors, lambda row: row["scoring_id"]):
        rows = list(group)
        yield Heading(f"Disagreement with the reference under {rows[0]['normalizer']}")
        yield Grid(
            ["Language", "Utterances", *cards.MEASURES],
            [[r["language_name"], f"{r['utterances']:,}", *cards.measures(r)] for r in rows],
            "l",
        )
    thin = {r["language_name"] for r in result.floors if r["clusters"] < FEWEST_FOR_AN_INTERVAL}
    if thin:
        yield Paragraph(
            f"Too little was transcribed in {joined(sorted(thin))} for an interval. Comparisons "
            "use that floor all the same, so add more speakers.",
            tone="notice",
        )
    yield Paragraph(
        "The floor pools every second transcription of this test set. A smaller gap between two "
        "systems is not called better or worse."
    )


def spot_check(check: SpotCheck) -> Blocks:
    yield Paragraph(check.notice or "", tone="notice")
    yield Paragraph(check.sentence, tone="lead")
    yield check.type_table
    if check.misses:
        yield Heading("Misses")
        yield check.miss_table
        yield Paragraph(f"Calls worth a full measurement: {joined(check.calls_to_measure)}.")
    if check.overruled:
        yield Paragraph(f"You overruled {counted(check.overruled, 'match', 'matches')}.")
    yield Paragraph(f"Stored as a spot check of {check.date}. {check.caveat}", tone="aside")


def runs(rows: list[RunSummary]) -> Grid:
    def how(row: RunSummary) -> str:
        vocabulary = f", vocabulary {row['custom_vocabulary']}" * bool(row["custom_vocabulary"])
        primary = " (primary)" * (has_others and row["is_primary"])
        namesakes = [other for other in rows if _NAMING(other) == _NAMING(row)]
        signature = f" {row['signature']}" * (len(namesakes) > 1)
        mode = mode_name(row["language_mode"], row["language_mode_stated"])
        return f"{mode}, {row['normalizer']}{signature}{primary}{vocabulary}"

    def rates(row: RunSummary) -> list[str]:
        if row["primary_metric"] == "cer":
            return [f"{percent(row['micro_cer'])} CER", f"{percent(row['macro_cer'])} CER"]
        return [percent(row["micro_wer"]), percent(row["macro_wer"])]

    has_others = not all(row["is_primary"] for row in rows)
    return Grid(
        ["Run", "Date", "Test set", "Conditions", "Micro WER", "Macro WER", "Gate"],
        [
            [
                f"{row['system']}@{row['version']}",
                str(row["date"]),
                row["test_set"] + f" (revision {row['revision']})" * (row["revision"] > 1),
                how(row),
                *rates(row),
                "run it again"
                if row["gate_lapsed"] and row["is_primary"]
                else row["gate"] or NOTHING,
            ]
            for row in rows
        ],
        "llllrrl",
    )


def listing(stored: Listing) -> Blocks:
    yield runs(stored.runs) if stored.runs else Paragraph("No run is stored.")
    notices = {row["test_set"]: row["notice"] for row in stored.runs if row["notice"]}
    yield Bullets([f"{test_set}: {notice}" for test_set, notice in notices.items()])
    if stored.spot_checks:
        yield Heading("Spot checks (not error rates)")
        yield Bullets(
            [
                f"{row['system']}@{row['version']}, {row['date']}: {row['intact']:,} of "
                f"{counted(row['elements'], 'element')} intact. {row['notice'] or ''}".strip()
                for row in stored.spot_checks
            ]
        )
    if stored.transcribers:
        yield Heading("Second transcriptions")
        yield Bullets([f"{r['transcriber']}, on {r['test_set']}" for r in stored.transcribers])


def normalized(text: str, result: Normalized) -> Blocks:
    steps = [[s["step"], s["text"] if s["changed"] else "(no change)"] for s in result.steps]
    yield Grid(["Step", "Text"], [["as given", text], *steps], "ll")
    yield Paragraph(
        f"{counted(len(result.tokens), 'token')} under {result.normalizer} for the language "
        f"{result.language}: {' | '.join(result.tokens)}"
    )


def _read(receipt: Receipt, what: str) -> Bullets:
    status = _STATUS[receipt.status]
    if receipt.would_be == "unchanged":
        status = "Dry run: these {} are stored already, so nothing would change."
    return Bullets([*_inputs(receipt), *receipt.notes, status.format(what)])


def _inputs(receipt: Receipt) -> list[str]:
    lines = []
    for each in receipt.inputs[:_INPUTS_SHOWN]:
        columns = ", ".join(
            role if role == header else f"{role} = {header}"
            for role, header in each["columns"].items()
        )
        lines.append(f"Read {each['name']} as {each['format']}{': ' * bool(columns)}{columns}.")
    if len(receipt.inputs) > _INPUTS_SHOWN:
        lines.append(f"Read {counted(len(receipt.inputs) - _INPUTS_SHOWN, 'more file')}.")
    if receipt.attributes:
        lines.append(f"Attributes to slice by: {', '.join(receipt.attributes)}.")
    return lines


def _cut(value: str | None) -> str:
    return NOTHING if value is None else shortened(value, _PREVIEW)
