"""What a scorecard's fold on the change draws: its waterfalls and a few utterances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from typer_app.messages import Text, message
from typer_app.publish import addresses
from typer_app.report import explanation
from typer_app.report.labels import row_label
from typer_app.report.section import Section, Table
from typer_app.store import Row
from typer_app.store.query import QueryResult
from typer_app.verdicts.explanation import ExplainedComparison


@dataclass(frozen=True)
class Waterfall:
    """The change by cause in one language, or in the whole sample."""

    anchor: str
    title: Text
    table: Table


@dataclass(frozen=True)
class ChangedUtterances:
    """The utterances that changed most. The page shows the first each way, and offers them all."""

    shown: QueryResult
    download: Table


def anchor(comparison: ExplainedComparison) -> str:
    """Give the id of the waterfall in which the leading cause stands out."""
    main = comparison.leading_cause
    return _anchor(main.language) if main and main.language else "why"


def waterfalls(comparison: ExplainedComparison) -> list[Waterfall]:
    """List the waterfalls of the languages that lost most, and then the whole sample's."""
    listed = []
    for main in explanation.largest_losses(comparison):
        tag = main.language or ""
        label = message("The change by cause in {language}", language=row_label(vars(main.row)))
        table = Table(label, comparison.language_cause_tables[tag], [], suffix=tag)
        listed.append(Waterfall(_anchor(tag), explanation.cause_title(main), table))
    if comparison.cause_table:
        table = Table(message("The change by cause"), comparison.cause_table, [])
        listed.append(Waterfall("why-overall", message("The whole sample"), table))
    return listed


def changed_utterances(comparison: ExplainedComparison, quoted: QueryResult) -> ChangedUtterances:
    """Choose from `quoted`, which has a row for each of the comparison's changed utterances."""
    first_each_way: dict[bool, Row] = {}
    for change, row in zip(comparison.changed, quoted.rows, strict=True):
        first_each_way.setdefault(change["candidate_errors"] > change["baseline_errors"], row)
    # No query gives just these rows, so they get no download of their own.
    shown = replace(quoted, rows=list(first_each_way.values()), sql="")
    label = message("The utterances that changed most")
    return ChangedUtterances(shown, Table(label, quoted, []))


def leading_causes(sections: Sequence[Section]) -> Section | None:
    """Find the section on causes, and keep in its table only the causes that its chart shows."""
    causes = next((section for section in sections if section.id == "causes"), None)
    if causes is None:
        return None
    charted = {*causes.tables["causes-by-language"].result.fields, "other"}
    whole = causes.tables["causes"]
    short = replace(whole, shows=lambda row: row["cause"] in charted)
    return replace(causes, blocks=[short if block is whole else block for block in causes.blocks])


def _anchor(language: str) -> str:
    return f"why-in-{addresses.slug(language)}"
