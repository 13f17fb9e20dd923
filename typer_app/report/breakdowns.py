"""A scoring's rates by group, the gaps between the groups, and a change by group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from typer_app.messages import Text, message, sentences
from typer_app.report import columns, group_gaps
from typer_app.report.labels import dimension_label, group_label, language_label
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Cell, Column, Heading, Paragraph, Record, Section, Table
from typer_app.store import Row, Store
from typer_app.store.queries import groups
from typer_app.store.queries.groups import Gap
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.group_gaps import is_clear, is_tested
from typer_app.wording import Metric, capitalized, joined, with_commas

_FEW_GROUPS = 6


@dataclass(frozen=True)
class Breakdown:
    """A scoring's rates and gaps by some dimensions, for the whole sample and each language.

    Two queries read them all, since each query repeats the jackknife of the whole scoring. A table
    then takes its part of the rows, and prints the query that gives just that part.
    `test_the_sql_under_each_table_gives_its_download` holds the two equal.
    """

    card: Scorecard
    dimensions: Sequence[str]
    query_values: Row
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
        """Read the groups that have at least `fewest` speakers. `edges` cut the durations."""
        values = {"scoring": card.scoring.scoring_id, "edges": edges, "fewest": fewest}
        if not dimensions:
            return cls(card, dimensions, values, [], [])
        rates = groups.RATES.run(store, **values, dimensions=dimensions).rows
        gaps = groups.GAPS.run(store, **values, dimensions=dimensions).records(Gap)
        return cls(card, dimensions, values, rates, gaps)

    def rates_of(self, dimension: str, language: str | None = None) -> list[Row]:
        """Give a dimension's rates in one language, or else with the languages pooled."""
        return [
            row
            for row in self.rates
            if row["dimension"] == dimension and row["language"] == language
        ]

    def gaps_of(self, dimension: str, language: str | None = None) -> list[Gap]:
        """Give a dimension's gaps in one language, or else in every language."""
        return [
            gap
            for gap in self.gaps
            if gap["dimension"] == dimension and language in (None, gap["language"])
        ]

    def blocks(self, language: str | None = None, *, every_gap: bool = True) -> list[Block]:
        """Show each dimension's rates and gaps. Without `every_gap`, show only the clear gaps."""
        word_units = {row["language"]: row["word_unit"] for row in self.card.languages}
        blocks: list[Block] = []
        for dimension in self._with_rates(language):
            on_gaps = group_gaps.on_gaps(
                self.gaps_of(dimension, language),
                pools_languages=self._pools_languages(language),
                word_units=word_units,
            )
            blocks += [
                Heading(_title(dimension)),
                Paragraph(on_gaps),
                self._rate_table(dimension, language),
                self._gap_table(dimension, language, every_gap),
            ]
        if any(self.gaps_of(dimension, language) for dimension in self.dimensions):
            blocks.append(Paragraph(group_gaps.METHOD, tone="aside"))
        return blocks

    def section(self, language: str | None = None, *notes: str) -> Section | None:
        """Give a page's section. With several languages, each one's page has all of its gaps."""
        is_pooled = self._pools_languages(language)
        quiet = [] if language else list(filter(self._says_little, self._with_rates(None)))
        drawn = replace(self, dimensions=[name for name in self.dimensions if name not in quiet])
        blocks = self._as_downloads(quiet) + drawn.blocks(language, every_gap=not is_pooled)
        if not blocks and not notes:
            return None
        if is_pooled and blocks:
            pooled = message("These rates pool all languages; each language's page has its own.")
            notes = (pooled, *notes)
        blocks.append(Paragraph(sentences(*notes), tone="aside"))
        title = message("Breakdowns") if language else message("Other breakdowns")
        gist = with_commas([dimension_label(name) for name in self._with_rates(language)])
        return Section("breakdowns", title, blocks, gist)

    def _says_little(self, dimension: str) -> bool:
        """Tell whether a dimension has no clear gap, and rates that are many or mix languages."""
        if any(map(is_clear, self.gaps_of(dimension))):
            return False
        return self._pools_languages(None) or len(self.rates_of(dimension)) > _FEW_GROUPS

    def _as_downloads(self, dimensions: Sequence[str]) -> list[Block]:
        if not dimensions:
            return []
        finding = message(
            "This sample shows no clear gap by {dimensions}, though there may be one.",
            dimensions=joined([dimension_label(name) for name in dimensions]),
        )
        every_gap = not self._pools_languages(None)
        tables = [
            table
            for name in dimensions
            for table in (self._rate_table(name, None), self._gap_table(name, None, every_gap))
        ]
        return [Paragraph(finding), *(replace(table, is_download=True) for table in tables)]

    def _with_rates(self, language: str | None) -> list[str]:
        return [name for name in self.dimensions if self.rates_of(name, language)]

    def _pools_languages(self, language: str | None) -> bool:
        return language is None and len(self.card.languages) > 1

    def _rate_table(self, dimension: str, language: str | None) -> Table:
        rows = self.rates_of(dimension, language)
        query = groups.RATES.where("language = {language}" if language else "language is null")
        result = query.with_rows(
            rows, **self.query_values, dimensions=[dimension], language=language
        )
        shown = _rate_columns(dimension, rows, self._primary_metric(language))
        return Table(_title(dimension), result, shown, suffix=dimension)

    def _gap_table(self, dimension: str, language: str | None, every_gap: bool) -> Table:
        if every_gap:
            query, is_kept = groups.GAPS.where("low is not null"), is_tested
        else:
            query, is_kept = groups.GAPS.where("verdict != 'within_noise'"), is_clear
        if language:
            query = query.where("language = {language}")
        rows = [dict(gap) for gap in self.gaps_of(dimension, language) if is_kept(gap)]
        result = query.with_rows(
            rows, **self.query_values, dimensions=[dimension], language=language
        )
        shown = _gap_columns(self.card.language_names if self._pools_languages(language) else None)
        label = message("Gaps by {dimension}", dimension=dimension_label(dimension))
        is_all_noise = not any(map(is_clear, self.gaps_of(dimension, language)))
        return Table(label, result, shown, suffix=dimension, is_download=is_all_noise)

    def _primary_metric(self, language: str | None) -> str:
        metrics = {row["language"]: row["primary_metric"] for row in self.card.languages}
        return str(metrics.get(language or "", self.card.total["primary_metric"]))


def _title(dimension: str) -> Text:
    return message("By {dimension}", dimension=dimension_label(dimension))


def _heading(dimension: str) -> str:
    """Head the column of a dimension's groups, with a capital even on a user's attribute."""
    if dimension.split(groups.CROSS)[0] == groups.DURATION:
        return capitalized(dimension_label(dimension))
    return dimension_label(capitalized(dimension))


def _rate_columns(dimension: str, rows: Sequence[Row], metric: str) -> list[Column]:
    def group(row: Record) -> Cell:
        return Cell(group_label(row["value"]), value=row["place"])

    shown = [
        Column(_heading(dimension), group, "name"),
        columns.rate(message("WER"), "wer", metric != "cer"),
        columns.rate(message("CER"), "cer", metric == "cer"),
        columns.count(message("Words"), "words"),
        columns.minor(columns.share(message("Share of words"), "word_share")),
        columns.minor(columns.count(message("Utterances"), "utterances")),
    ]
    if any(row["speakers"] for row in rows):
        shown.append(columns.count(message("Speakers"), "speakers"))
    return shown


def _gap_columns(language_names: dict[str, str] | None) -> list[Column]:
    """Give the columns of a table of gaps. With the languages' names, it has one for them."""

    def group(row: Record) -> Cell:
        against = message("against {group}", group=group_label(row["against"]))
        return Cell(group_label(row["value"]), against, row["place"])

    def language(row: Record) -> str:
        if tag := row["language"]:
            name = language_label(tag, (language_names or {}).get(tag))
        else:
            name = message("Average of the languages")
        return Metric.of(row["metric"]).mark(name)

    shown = [Column(message("Group"), group, "name")]
    if language_names:
        shown.append(columns.text(message("Language"), language))
    return [
        *shown,
        columns.points(message("Gap, points"), "difference"),
        columns.verdict(),
        columns.minor(columns.share(message("Its rate"), "rate", 1)),
        columns.minor(columns.share(message("The other's"), "against_rate", 1)),
    ]


def changes(comparison: Comparison) -> Iterator[Block]:
    """Show the tables of `compare --by`."""
    for dimension, result in comparison.group_tables.items():
        shown = [
            columns.name(_heading(dimension), lambda row: group_label(row["value"])),
            columns.points(message("Difference, points"), "difference"),
            columns.paired_verdict(comparison),
            *columns.sides(comparison),
        ]
        label = message("Difference by {dimension}", dimension=dimension_label(dimension))
        yield Heading(_title(dimension))
        yield Table(label, result, shown, suffix=dimension)
    if comparison.group_tables:
        note = message(
            "Each rate is a {metric}, with the languages pooled. The differences are judged "
            "against noise, and not against the human floor.",
            metric=comparison.overall.named_metric.name,
        )
        yield Paragraph(note, tone="aside")
