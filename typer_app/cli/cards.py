"""A scorecard as blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from typer_app import wording
from typer_app.cli.document import Blocks, Grid
from typer_app.report.section import Bullets, Heading, Paragraph
from typer_app.wording import NOTHING, counted, percent

if TYPE_CHECKING:
    from typer_app.report.card import Scorecard
    from typer_app.report.full import Report
    from typer_app.store import Row

_SHOWN = 10
MEASURES = ["Words", "Speakers", "WER (95%)", "CER (95%)"]


def rate(row: Row, name: str) -> str:
    return wording.rate_with_interval(row[name], row[f"{name}_low"], row[f"{name}_high"])


def measures(row: Row, prefix: str = "") -> list[str]:
    speakers = f"{row['speakers']:,}" if row["speakers"] else NOTHING
    return [f"{row['words']:,}", speakers, rate(row, f"{prefix}wer"), rate(row, f"{prefix}cer")]


def first_of(items: Sequence[str], where: str) -> Bullets:
    rest = [f"… and {len(items) - _SHOWN:,} more: {where}"] * (len(items) > _SHOWN)
    return Bullets([*items[:_SHOWN], *rest])


def brief(card: Scorecard) -> Blocks:
    scoring = card.scoring
    yield Paragraph(scoring.notice or "", tone="notice")
    yield Paragraph(card.headline, tone="lead")
    yield Paragraph(card.element_alert or "", tone="alert")
    yield Paragraph(card.attention or "")
    yield Paragraph(card.convention)
    yield _languages(card)
    if len(card.languages) > 1:
        yield Paragraph(card.averages)
    yield Bullets([*_row_notes(card.languages), *card.cautions])
    if card.elements:
        overall, *kinds = card.elements
        yield Heading("Decisive elements")
        yield Grid(
            ["Type", "Elements", "Intact (95%)", "Produced unspoken"],
            [
                [
                    row["element_type"] or "All",
                    f"{row['elements']:,}",
                    rate(row, "intact_rate"),
                    f"{row['unspoken']:,}",
                ]
                for row in (kinds if len(kinds) == 1 else [*kinds, overall])
            ],
            "l",
        )


def footer(card: Scorecard) -> Blocks:
    scoring = card.scoring
    if card.not_measured:
        yield Paragraph(f"Not measured: {'; '.join(card.not_measured)}.")
    conditions = "".join(f" · {key} = {value}" for key, value in scoring.conditions.items())
    yield Paragraph(
        f"{scoring.test_set} revision {scoring.revision} · language {scoring.language_mode} · "
        f"normalizer {scoring.normalizer} · signature {scoring.signature}{conditions}",
        tone="aside",
    )


def full(report: Report) -> Blocks:
    yield from brief(report)
    yield from _lost(report)
    yield from report.sections
    for dimension, rows in groupby(report.slices, lambda row: row["dimension"]):
        yield Heading(f"By {dimension}")
        yield Grid([dimension, *MEASURES], [[row["value"], *measures(row)] for row in rows], "l")
    yield from _normalizers(report)
    yield from _language_id(report)
    if report.drift:
        yield Heading("Drift")
        yield Paragraph(report.drift.sentence)
    if report.gate:
        yield Heading(f"Release gate, decided on {report.gate.decided_on}")
        yield Paragraph(report.gate.sentence)
        if report.gate.signature != report.scoring.signature:
            yield Paragraph(f"That was under another normalizer: {report.gate.signature}.")
    yield from footer(report)


def _names(card: Scorecard) -> dict[str, str]:
    return {row["language"]: row["language_name"] for row in card.languages}


def _languages(card: Scorecard) -> Grid:
    def mix(row: Row) -> str:
        shares = [row[f"{kind}_share"] for kind in ("substitution", "deletion", "insertion")]
        return NOTHING if None in shares else "/".join(f"{100 * share:.0f}" for share in shares)

    def line(name: str, row: Row, share: str, prefix: str = "") -> list[str]:
        words, *rest = measures(row, prefix)
        return [name, words, share, *rest, mix(row)]

    rows = [
        line(
            row["language_name"] + " *" * (row["primary_metric"] == "cer"),
            row,
            percent(row["word_share"], 0),
        )
        for row in card.languages
    ]
    if len(rows) > 1:
        macro = [rate(card.total, "macro_wer"), rate(card.total, "macro_cer")]
        rows.append(["Average (macro)", "", "", "", *macro, ""])
        rows.append(line("All words (micro)", card.total, "100%", "micro_"))
    return Grid(["Language", "Words", "Share", *MEASURES[1:], "S/D/I %"], rows, "l", len(rows) > 1)


def _row_notes(languages: list[Row]) -> list[str]:
    """Languages with the same note share a line."""
    by_note: dict[str, list[str]] = {}
    for row in languages:
        for note in row["notes"]:
            named = row["top_utterance"] is not None and note.startswith("One utterance causes")
            key = f"{note} Its id is {row['top_utterance']}." if named else note
            by_note.setdefault(key, []).append(row["language_name"])
    notes = [f"{wording.joined(names)}: {note}" for note, names in by_note.items()]
    if any(row["primary_metric"] == "cer" for row in languages):
        notes.insert(0, "* Judged by its character error rate (CER).")
    return notes


def _lost(report: Report) -> Blocks:
    yield Bullets(
        [
            f"Every element survives in {row['survived']:,} of "
            f"{counted(row['units'], row['unit'])} with elements: {rate(row, 'survival_rate')}."
            for row in report.survival
        ]
    )
    lost = [
        f"{row['utterance_id']}, {row['element_type']}: "
        + (
            f"nobody said {row['text']}"
            if row["outcome"] == "unspoken"
            else f"{row['text']} came out as {row['heard'] or '(nothing)'}"
        )
        for row in report.lost_elements
    ]
    yield first_of(lost, "see --json, or the elements view")


def _normalizers(report: Report) -> Blocks:
    if not (scorings := report.normalizers):
        return
    names = [each["normalizer"] for each in scorings]
    headers = [
        each["normalizer"]
        + f" {each['signature']}" * (names.count(each["normalizer"]) > 1)
        + " (primary)" * each["is_primary"]
        for each in scorings
    ]
    rows = [
        [name, *(percent(each["rates"].get(tag)) for each in scorings)]
        for tag, name in _names(report).items()
    ]
    rows.append(["All words (WER)", *(percent(each["micro_wer"]) for each in scorings)])
    yield Heading("How much is spelling convention?")
    yield Grid(["Language", *headers], rows, "l", has_total=True)


def _language_id(report: Report) -> Blocks:
    from typer_app.languages import language_name

    found, names = report.language_id, _names(report)
    yield Heading("Forced against detected language")
    yield Paragraph(found.release_note or found.hidden or "")
    yield Paragraph(found.diagnosis or "")
    yield Grid(
        ["Language", "Duration", "Forced", "Detected", "Cost, points", "95% interval"],
        [
            [
                names.get(row["language"], row["language"]) or "All",
                row["duration_bucket"] or "all",
                percent(row["forced_rate"]),
                percent(row["detected_rate"]),
                wording.signed(row["cost"]),
                wording.signed_interval(row["cost_low"], row["cost_high"]),
            ]
            for row in found.costs
        ],
        "ll",
    )
    mistakes = [
        f"{language_name(row['language'])} was taken for {language_name(row['detected_language'])}"
        f" in {counted(row['utterances'], 'utterance')} ({percent(row['utterance_share'], 0)})."
        for row in found.mistakes
    ]
    yield first_of(mistakes, "see --json, or the language_confusions view")
