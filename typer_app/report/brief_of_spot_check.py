"""The brief on a spot check. It counts the misses, and names neither them nor their calls."""

from dataclasses import replace

from typer_app.messages import message, plural, sentences
from typer_app.report import brief_facts, run_labels
from typer_app.report.brief import MOST_BARS, MOST_ROWS, Bar, Brief, Chart, on_rows_left_out, out_of
from typer_app.report.labels import type_label
from typer_app.report.spot_checks import SpotCheck


def of_spot_check(check: SpotCheck) -> Brief:
    table, types = check.type_table, check.type_table.result.rows
    bars = [
        Bar(
            type_label(row["element_type"]),
            row["intact_rate"] or 0,
            out_of(row["intact"], row["elements"]),
            row["intact_rate_low"],
            row["intact_rate_high"],
        )
        for row in types[:MOST_BARS]
    ]
    title = message("Decisive elements intact. Higher is better.")
    reference = message("There is none. A listener wrote down the decisive elements of each call.")
    unknown = message("No error rate was measured, and no other system was compared.")
    return Brief(
        kind="spot_check",
        title=run_labels.spot_check_title(check),
        leads_with="elements",
        verdict=None,
        notice=check.notice,
        claim=check.sentence,
        support=[check.caveat],
        cautions=[],
        chart=Chart(title, bars) if bars else None,
        table=replace(table, result=replace(table.result, rows=types[:MOST_ROWS])),
        table_note=on_rows_left_out(len(types)),
        facts=[
            (brief_facts.SAMPLE, plural("{count} call", "{count} calls", check.total["calls"])),
            (brief_facts.LANGUAGES, brief_facts.NOT_RECORDED),
            (brief_facts.REFERENCE, reference),
            (brief_facts.DATE, sentences(check.date)),
            (brief_facts.VERSIONS, sentences(run_labels.version_name(check.system, check.version))),
            (brief_facts.NOT_MEASURED, sentences(unknown, brief_facts.ELSEWHERE)),
        ],
    )
