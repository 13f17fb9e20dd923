"""How many names, numbers and other decisive elements arrived intact."""

from collections.abc import Collection, Mapping, Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns
from typer_app.report.labels import type_of
from typer_app.report.languages import unless_silent
from typer_app.report.section import (
    Block,
    Bullets,
    Column,
    Link,
    Paragraph,
    Record,
    Section,
    Table,
    Term,
)
from typer_app.store import Store
from typer_app.store.queries import scorecard as queries
from typer_app.store.query import QueryResult
from typer_app.wording import percent

TITLE = message("Names, numbers and other decisive elements")
INTACT = (
    columns.rate(message("Share intact"), "intact_rate"),
    columns.count(message("Intact"), "intact"),
    columns.count(message("Elements"), "elements"),
)
UNSPOKEN = columns.count(message("Written but never said"), "unspoken")
_BY_TYPE = message("Elements by type")
_SURVIVAL_UNITS = {"utterance": message("Utterances"), "call": message("Calls")}
_MOST_LOSSES_LISTED = 10
_ON_SILENT = message("Those in a language with no output count as lost.")


def type_table(types: QueryResult) -> Table:
    """Make the table of elements by type. Its first row pools all types."""
    element_type = columns.name(message("Type"), type_of, otherwise=message("All types"))
    shown = [element_type, *_figures(types)]
    if len(types.rows) == 2:  # one type, whose row the pooled one would repeat
        return Table(_BY_TYPE, types, shown, shows=lambda row: row["element_type"] is not None)
    return Table(_BY_TYPE, types, shown)


def _figures(result: QueryResult) -> list[Column]:
    return [*INTACT, UNSPOKEN] if any(row["unspoken"] for row in result.rows) else [*INTACT]


def section(
    store: Store,
    scoring_id: int,
    types: Table,
    language_names: Mapping[str, str],
    silent: Collection[str],
) -> Section | None:
    """Show the elements by type and by language, and how often all of them survive together.

    `silent` are the languages in which the system wrote nothing.
    """
    if not types.rows:
        return None
    overall = types.result.rows[0]
    by_language = queries.ELEMENT_LANGUAGES.run(store, scoring=scoring_id)
    language = columns.name(
        message("Language"),
        lambda row: Link(language_names[row["language"]], scoring_id, row["language"], "elements"),
    )
    survival = [
        columns.name(
            message("Every element is intact in"), lambda row: _SURVIVAL_UNITS[row["unit"]]
        ),
        columns.rate(message("Share"), "survival_rate"),
        columns.count(message("Number"), "survived"),
        columns.count(message("Out of"), "units"),
    ]
    blocks: list[Block] = [
        Paragraph(sentences(summary(overall), _ON_SILENT if silent else None)),
        types,
        Table(
            message("Elements by language"),
            by_language,
            [language, *(unless_silent(column, silent) for column in _figures(by_language))],
            shows=lambda row: len(language_names) > 1,
        ),
        Table(
            message("Where every element survives"),
            queries.SURVIVAL.run(store, scoring=scoring_id),
            survival,
            is_download=True,
        ),
    ]
    gist = message("{share} intact", share=percent(overall["intact_rate"]))
    return Section("elements", TITLE, blocks, gist if overall["elements"] and not silent else "")


def summary(overall: Record) -> Text:
    """Say how many elements arrived intact, and how many were made up."""
    intact = plural(
        "{intact} of {count} {elements:decisive element} arrived intact.",
        "{intact} of {count} {elements:decisive elements} arrived intact.",
        overall["elements"],
        intact=overall["intact"],
        elements=Term("elements"),
    )
    if not overall["unspoken"]:
        return intact
    unspoken = plural(
        "The system also wrote {count} listed term that nobody said.",
        "The system also wrote {count} listed terms that nobody said.",
        overall["unspoken"],
    )
    return sentences(intact, unspoken)


def losses(lost_elements: Sequence[Record]) -> Bullets:
    """List the first elements that were lost, or written though nobody said them."""
    items = [_loss(row) for row in lost_elements[:_MOST_LOSSES_LISTED]]
    if (more := len(lost_elements) - len(items)) > 0:
        items.append(
            plural(
                "… and {count} more: see --json, or the elements view",
                "… and {count} more: see --json, or the elements view",
                more,
            )
        )
    return Bullets(items)


def _loss(row: Record) -> Text:
    values = {"utterance": row["utterance_id"], "type": type_of(row), "text": row["text"]}
    if row["outcome"] == "unspoken":
        return message("{utterance}, {type}: nobody said {text}", **values)
    hypothesis = row["heard"] or message("(nothing)")
    return message(
        "{utterance}, {type}: {text} came out as {hypothesis}", hypothesis=hypothesis, **values
    )
