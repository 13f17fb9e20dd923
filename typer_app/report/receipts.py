"""The receipts of `ingest`, `apply` and `agreement`: what was read, and what became of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from typer_app.intake.receipt import Receipt, Tally
from typer_app.messages import Text, message, number, plural, sentences
from typer_app.report import columns
from typer_app.report.labels import language_label
from typer_app.report.section import Block, Bullets, Cell, Column, Heading, Paragraph, Record, Table
from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL
from typer_app.wording import NOTHING, joined, shortened, with_commas

_INPUTS_SHOWN = 8
_PREVIEW_CHARACTERS = 60
_OUTCOMES = {
    "stored": message("stored"),
    "replaced": message("replaced"),
    "rescored": message("rescored"),
    "unchanged": message("unchanged"),
}


def of_run(receipt: Receipt) -> Bullets:
    """Say what was read for one run, and what became of it."""
    amount = plural(
        "{count} utterance (hypotheses: {missing} missing, {empty} empty, {failed} failed, "
        "{extra} extra)",
        "{count} utterances (hypotheses: {missing} missing, {empty} empty, {failed} failed, "
        "{extra} extra)",
        receipt.utterances,
        missing=receipt.missing,
        empty=receipt.empty,
        failed=receipt.failed,
        extra=receipt.extra,
    )
    return Bullets([*_on_inputs(receipt), *receipt.notes, _on_status(receipt, amount)])


def preview(receipt: Receipt) -> Iterator[Block]:
    """Show the first rows as they were read, under the names of the roles that they were given."""
    title = message("The first rows")
    yield Heading(title)
    yield Table.of_rows(title, receipt.preview, [_as_read(role) for role in receipt.preview[0]])


def of_runs(total: Tally, receipts: Sequence[Receipt]) -> Iterator[Block]:
    """List several runs without rates, since it is for `rank` to say which can be compared."""
    outcomes = [receipt.would_be or receipt.status for receipt in receipts]
    rows = [
        vars(receipt) | {"name": _run_label(receipt), "outcome": _OUTCOMES[outcome]}
        for receipt, outcome in zip(receipts, outcomes, strict=True)
    ]
    yield Bullets([*_on_inputs(total), *total.notes])
    yield Table.of_rows(
        message("Runs"),
        rows,
        [
            columns.name(message("Run"), "name"),
            columns.text(message("Test set"), "test_set"),
            columns.text(message("Date"), "date"),
            columns.text(message("Would be") if total.would_be else message("Result"), "outcome"),
            columns.count(message("Utterances"), "utterances"),
            columns.count(message("Missing"), "missing"),
            columns.count(message("Empty"), "empty"),
            columns.count(message("Failed"), "failed"),
            columns.count(message("Extra"), "extra"),
        ],
    )
    yield Paragraph(_on_outcomes(total, outcomes), tone="lead")


def of_transcription(receipt: Receipt, floors: Sequence[Record]) -> Iterator[Block]:
    """Show how far a second transcription is from the references. `floors` has agreement_scores."""
    amount = plural(
        "{transcribed} of the test set's {count} utterance",
        "{transcribed} of the test set's {count} utterances",
        receipt.utterances,
        transcribed=receipt.utterances - receipt.missing,
    )
    yield Bullets([*_on_inputs(receipt), *receipt.notes, _on_status(receipt, amount)])
    for _, of_scoring in groupby(floors, lambda row: row["scoring_id"]):
        yield from _disagreement(list(of_scoring))
    thin = {_language(row) for row in floors if row["clusters"] < FEWEST_FOR_AN_INTERVAL}
    if thin:
        too_little = message(
            "Too little was transcribed in {languages} for an interval. Comparisons use that "
            "floor all the same, so add more speakers.",
            languages=joined(sorted(thin)),
        )
        yield Paragraph(too_little, tone="notice")
    yield Paragraph(
        message(
            "The floor pools every second transcription of this test set. A smaller gap between "
            "two systems is not called better or worse."
        )
    )


def _disagreement(rows: Sequence[Record]) -> Iterator[Block]:
    title = message(
        "Disagreement with the reference under {normalizer}", normalizer=rows[0]["normalizer"]
    )
    yield Heading(title)
    yield Table.of_rows(
        title,
        rows,
        [
            columns.name(message("Language"), _language),
            columns.count(message("Utterances"), "utterances"),
            columns.count(message("Words"), "words"),
            columns.number(message("Speakers"), "speakers", lambda n: number(n) if n else NOTHING),
            columns.rate(message("WER (95%)"), "wer"),
            columns.rate(message("CER (95%)"), "cer"),
        ],
    )


def _language(row: Record) -> Text:
    return language_label(row["language"], row["language_name"])


def _on_inputs(tally: Tally) -> Iterator[Text]:
    for source in tally.inputs[:_INPUTS_SHOWN]:
        roles = [
            role if role == header else f"{role} = {header}"
            for role, header in source["columns"].items()
        ]
        read_as = {"file": source["name"], "format": source["format"]}
        if roles:
            yield message("Read {file} as {format}: {roles}.", roles=with_commas(roles), **read_as)
        else:
            yield message("Read {file} as {format}.", **read_as)
    if (rest := len(tally.inputs) - _INPUTS_SHOWN) > 0:
        yield plural("Read {count} more file.", "Read {count} more files.", rest)
    if tally.attributes:
        yield message("Attributes to slice by: {names}.", names=with_commas(tally.attributes))


def _on_status(receipt: Receipt, utterances: Text) -> Text:
    if receipt.would_be == "unchanged":
        return message(
            "Dry run: these {utterances} are stored already, so nothing would change.",
            utterances=utterances,
        )
    by_status = {
        "stored": message("Stored {utterances}.", utterances=utterances),
        "replaced": message(
            "Replaced the earlier content with {utterances}.", utterances=utterances
        ),
        "rescored": message(
            "The run was stored already. Added this scoring of its {utterances}.",
            utterances=utterances,
        ),
        "unchanged": message(
            "Nothing changed in the run: these {utterances} were stored already.",
            utterances=utterances,
        ),
        "dry_run": message(
            "Dry run: nothing was stored. It would store {utterances}.", utterances=utterances
        ),
    }
    return by_status[receipt.status]


def _on_outcomes(total: Tally, outcomes: Sequence[str]) -> Text:
    counts = joined([_runs_with(outcome, count) for outcome, count in Counter(outcomes).items()])
    if total.would_be:
        return plural(
            "Dry run: nothing was stored. It would give {count} run: {outcomes}.",
            "Dry run: nothing was stored. It would give {count} runs: {outcomes}.",
            len(outcomes),
            outcomes=counts,
        )
    summary = plural(
        "{count} run: {outcomes}.", "{count} runs: {outcomes}.", len(outcomes), outcomes=counts
    )
    if total.status == "unchanged":
        return sentences(message("Nothing changed in the runs."), summary)
    return summary


def _runs_with(outcome: str, count: int) -> Text:
    by_outcome = {
        "stored": plural("{count} stored", "{count} stored", count),
        "replaced": plural("{count} replaced", "{count} replaced", count),
        "rescored": plural("{count} rescored", "{count} rescored", count),
        "unchanged": plural("{count} unchanged", "{count} unchanged", count),
    }
    return by_outcome[outcome]


def _run_label(receipt: Receipt) -> Text:
    labels = [receipt.run]
    if receipt.is_human:
        labels.append(message("second transcriber"))
    if receipt.language_mode == "detected":
        labels.append(message("detected"))
    if receipt.custom_vocabulary:
        labels.append(message("vocabulary {name}", name=receipt.custom_vocabulary))
    return with_commas(labels)


def _as_read(role: str) -> Column:
    """Make a column of the preview, in which an empty text differs from a missing one."""

    def cell(row: Record) -> Cell:
        return Cell(NOTHING if row[role] is None else shortened(row[role], _PREVIEW_CHARACTERS))

    return Column(role, cell)
