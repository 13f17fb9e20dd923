"""Systems that write one language in different scripts: four figures, and what was held equal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from typer_app.messages import Text, message, sentences
from typer_app.report import columns, comparison_sentences
from typer_app.report.labels import script_label
from typer_app.report.phoneme_maps import on_maps
from typer_app.report.section import (
    Block,
    Bullets,
    Cell,
    Column,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
)
from typer_app.store.catalog import Scoring
from typer_app.store.query import QueryResult
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.held_equal import held_equal
from typer_app.wording import NOTHING, Metric, joined

_TITLE = message("The scripts side by side")
_OPENING = message(
    "The systems write different scripts, whose words and characters count different things. "
    "Only the phonemes can be compared, so they decide."
)
_WHAT_EACH_COUNTS = {
    "wer": message("WER counts wrong words, so one wrong sound costs a whole word."),
    "cer": message("CER counts wrong letters and marks, which in N'Ko include the tones."),
    "per": message("Phonemes are the sounds that each script spells, without tones or spaces."),
    "tones": message(
        "Tones right is the share of correct letters with the right tone, where a tone is marked."
    ),
}


def section(
    rates: QueryResult | None, scorings: Sequence[Scoring], names: Mapping[int, str]
) -> Section | None:
    """Show each system in its own script, beside the phonemes that all of them share."""
    if not rates:
        return None
    in_own_script = sorted({(row["script"], row["primary_metric"]) for row in rates.rows})
    shown = [
        columns.name(message("System"), lambda row: names[row["scoring_id"]]),
        columns.rate(message("Phonemes"), "per"),  # first, so that a phone shows what decides
        columns.text(message("Writes"), _written_script),
        *(_own_rate(script, metric) for script, metric in in_own_script),
    ]
    counted = [*dict.fromkeys(metric for _, metric in in_own_script), "per"]
    if any(row["tone_accuracy"] is not None for row in rates.rows):
        shown.append(columns.rate(message("Tones right"), "tone_accuracy", is_main=False))
        counted.append("tones")
    if len({row["language"] for row in rates.rows}) > 1:
        shown.insert(1, columns.text(message("Language"), "language_name"))
    blocks: list[Block] = [
        Paragraph(_OPENING),
        Table(_TITLE, rates, shown),
        Bullets([_WHAT_EACH_COUNTS[figure] for figure in counted]),
        Paragraph(sentences(*_on_conditions(scorings))),
        Paragraph(on_maps(scorings[0], rates.rows), tone="aside"),
    ]
    return Section("scripts", _TITLE, blocks)


def of_comparison(comparison: Comparison) -> list[Block]:
    """Give the section's blocks under a heading, to stand among those of a comparison."""
    pair = comparison.baseline, comparison.candidate
    ids = [scoring.scoring_id for scoring in pair]
    names = dict(zip(ids, comparison_sentences.names(comparison), strict=True))
    shown = section(comparison.script_table, pair, names)
    return [Heading(shown.title), *shown.blocks] if shown else []


def _written_script(row: Record) -> str | None:
    return script_label(row["output_script"]) if row["output_script"] else None


def _own_rate(script: str, metric: str) -> Column:
    """Make a column that has a rate only for the systems that were scored in this script."""
    label = Metric.of(metric).label
    heading = message("{script} {metric}", script=script_label(script), metric=label)
    column = columns.rate(heading, "rate", is_main=False)

    def cell(row: Record) -> Cell:
        is_its_own = (row["script"], row["primary_metric"]) == (script, metric)
        return column.cell(row) if is_its_own else Cell(NOTHING)

    return replace(column, cell=cell)


def _on_conditions(scorings: Sequence[Scoring]) -> Iterator[Text]:
    conditions = held_equal(scorings)
    equal = [
        message("the test set"),
        message("the normalizer"),
        message("the language mode"),
        *(
            message("{name} ({value})", name=name, value=value)
            for name, value in conditions.equal.items()
        ),
    ]
    yield message("These were held equal: {conditions}.", conditions=joined(equal))
    if conditions.unequal:
        yield message("These were not: {conditions}.", conditions=joined(conditions.unequal))
    if conditions.undeclared:
        yield message(
            "No run declares these, so they may differ: {conditions}.",
            conditions=joined(conditions.undeclared),
        )
    yield message("The verdict is on these systems, and does not show that one script is better.")
