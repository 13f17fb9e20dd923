"""A scoring's rates by group, the gaps between the groups, and a change by group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from typer_app.report import columns
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Cell, Column, Heading, Paragraph, Record, Section, Table
from typer_app.store import Row, Store
from typer_app.store.queries import groups
from typer_app.store.queries.groups import Gap
from typer_app.verdicts import group_gaps
from typer_app.verdicts.compare import Comparison
from typer_app.wording import capitalized


@dataclass(frozen=True)
class Breakdown:
    """Read once, for the whole sample and for each language."""

    card: Scorecard
    dimensions: Sequence[str]
    values: Row  # for the queries' gaps
    rates: list[Row]
    gaps: list[Gap]

    @classmethod
    def read(
        cls,
        store: Store,
        card: Scorecard,
        dimensions: Sequence[str],
        edges: Sequence[float],
        fewest: int = 1,
    ) -> Self:
        """A group with fewer than `fewest` speakers is left out."""
        values = {"scoring": card.scoring.scoring_id, "edges": edges, "fewest": fewest}
        if not dimensions:
            return cls(card, dimensions, values, [], [])
        rates = groups.RATES.run(store, **values, dimensions=dimensions).rows
        found = groups.GAPS.run(store, **values, dimensions=dimensions)
        return cls(card, dimensions, values, rates, found.records(Gap))

    def rates_of(self, dimension: str, language: str | None = None) -> list[Row]:
        return [r for r in self.rates if (r["dimension"], r["language"]) == (dimension, language)]

    def gaps_of(self, dimension: str, language: str | None = None) -> list[Gap]:
        return [
            gap
            for gap in self.gaps
            if gap["dimension"] == dimension and language in (None, gap["language"])
        ]

    def blocks(self, language: str | None = None, *, every_gap: bool = True) -> list[Block]:
        """Without a language the rates pool them all. Without `every_gap`, only clear ones show."""
        found: list[Block] = []
        for dimension in self.dimensions:
            if self.rates_of(dimension, language):
                found += [Heading(f"By {dimension}"), *self._of(dimension, language, every_gap)]
        if any(self.gaps_of(dimension, language) for dimension in self.dimensions):
            found.append(Paragraph(group_gaps.CAVEAT, tone="aside"))
        return found

    def section(self, language: str | None = None, *notes: str) -> Section | None:
        """For a page. With several languages, each one's own page has the rest of its gaps."""
        is_pooled = language is None and len(self.card.languages) > 1
        if not (blocks := self.blocks(language, every_gap=not is_pooled)) and not notes:
            return None
        if is_pooled and blocks:
            notes = ("These rates pool all languages; each language's page has its own.", *notes)
        blocks.append(Paragraph(" ".join(notes), tone="aside"))
        shown = [name for name in self.dimensions if self.rates_of(name, language)]
        title = "Breakdowns" if language else "Other breakdowns"
        return Section("breakdowns", title, blocks, ", ".join(shown))

    def _of(self, dimension: str, language: str | None, every_gap: bool) -> Iterator[Block]:
        values = self.values | {"dimensions": [dimension], "language": language}
        names_language = language is None and len(self.card.languages) > 1
        found = self.gaps_of(dimension, language)
        units = {row["language"]: row["word_unit"] for row in self.card.languages}
        yield Paragraph(group_gaps.sentence(found, names_language=names_language, word_units=units))

        rows = self.rates_of(dimension, language)
        query = groups.RATES.where("language = {language}" if language else "language is null")
        shown = _rate_columns(dimension, rows, self._metric(language))
        yield Table(f"By {dimension}", query.with_rows(rows, **values), shown, suffix=dimension)

        query = groups.GAPS.where("low is not null" if every_gap else "verdict != 'within_noise'")
        query = query.where("language = {language}") if language else query
        kept = [
            dict(g)
            for g in found
            if (g["low"] is not None if every_gap else group_gaps.is_clear(g))
        ]
        shown = _gap_columns(self.card.language_names if names_language else None)
        result = query.with_rows(kept, **values)
        yield Table(f"Gaps by {dimension}", result, shown, suffix=dimension)

    def _metric(self, language: str | None) -> str:
        own = [row for row in self.card.languages if row["language"] == language]
        return str((own[0] if own else self.card.total)["primary_metric"])


def _rate_columns(dimension: str, rows: Sequence[Row], metric: str) -> list[Column]:
    def value(row: Record) -> Cell:
        return Cell(row["value"], value=row["place"])

    return [
        Column(capitalized(dimension), value, "name"),
        columns.rate("WER", "wer", metric != "cer"),
        columns.rate("CER", "cer", metric == "cer"),
        columns.count("Words", "words"),
        columns.minor(columns.share("Share of words", "word_share")),
        columns.minor(columns.count("Utterances", "utterances")),
        *[columns.count("Speakers", "speakers")] * any(row["speakers"] for row in rows),
    ]


def _gap_columns(language_names: dict[str, str] | None) -> list[Column]:
    def language(row: Record) -> str:
        name = (language_names or {}).get(row["language"], "Average of the languages")
        return f"{name}{', CER' * (row['metric'] == 'cer')}"

    def group(row: Record) -> Cell:
        return Cell(row["value"], f"against {row['against']}", row["place"])

    return [
        Column("Group", group, "name"),
        *[columns.text("Language", language)] * bool(language_names),
        columns.points("Gap, points", "difference"),
        columns.verdict(),
        columns.minor(columns.share("Its rate", "rate", 1)),
        columns.minor(columns.share("The other's", "against_rate", 1)),
    ]


def changes(comparison: Comparison) -> Iterator[Block]:
    """The tables of `compare --by`."""
    for dimension, result in comparison.group_tables.items():
        shown = [
            columns.name(capitalized(dimension), "value"),
            columns.points("Difference, points", "difference"),
            columns.paired_verdict(comparison),
            *columns.sides(comparison),
        ]
        yield Heading(f"By {dimension}")
        yield Table(f"Difference by {dimension}", result, shown, suffix=dimension)
    if comparison.group_tables:
        note = f"These are {comparison.overall.named_metric.name}s, with the languages "
        note += "pooled. They are judged against noise, and not against the human floor."
        yield Paragraph(note, tone="aside")
