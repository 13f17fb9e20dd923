"""How many names, numbers and other decisive elements arrived intact."""

from collections.abc import Mapping

from typer_app.report import columns
from typer_app.report.section import Block, Link, Paragraph, Section, Table, Term
from typer_app.store import Store
from typer_app.store.queries import scorecard as queries
from typer_app.store.queries.score_rows import ElementCounts, Totals
from typer_app.store.query import QueryResult
from typer_app.verdicts.attention import pooled_rate
from typer_app.wording import counted, joined, percent

TITLE = "Names, numbers and other decisive elements"
INTACT = (
    columns.rate("Share intact", "intact_rate"),
    columns.count("Intact", "intact"),
    columns.count("Elements", "elements"),
)
UNSPOKEN = columns.count("Written but never said", "unspoken")


def type_table(types: QueryResult) -> Table:
    kind = columns.name("Type", "element_type", otherwise="All types")
    return Table("Elements by type", types, [kind, *INTACT, UNSPOKEN])


def section(
    store: Store, scoring_id: int, types: Table, names: Mapping[str, str]
) -> Section | None:
    """`names` are those of the languages, by tag."""
    if not types.rows:
        return None
    overall = types.rows[0]
    unspoken = (
        f" The system also wrote {counted(overall['unspoken'], 'listed term')} that nobody said."
    )
    language = columns.name(
        "Language",
        lambda row: Link(names[row["language"]], scoring_id, row["language"], "elements"),
    )
    survival = [
        columns.name("Every element is intact in", lambda row: f"{row['unit'].title()}s"),
        columns.rate("Share", "survival_rate"),
        columns.count("Number", "survived"),
        columns.count("Out of", "units"),
    ]
    blocks: list[Block] = [
        Paragraph(
            f"{overall['intact']:,} of {overall['elements']:,} ",
            Term("elements", "decisive elements"),
            " arrived intact.",
            unspoken * bool(overall["unspoken"]),
        ),
        types,
        Table(
            "Elements by language",
            queries.ELEMENT_LANGUAGES.run(store, scoring=scoring_id),
            [language, *INTACT, UNSPOKEN],
        ),
        Table(
            "Where every element survives",
            queries.SURVIVAL.run(store, scoring=scoring_id),
            survival,
        ),
    ]
    gist = f"{percent(overall['intact_rate'])} intact" * bool(overall["elements"])
    return Section("elements", TITLE, blocks, gist)


def alert(total: Totals, elements: list[ElementCounts]) -> str | None:
    """When elements are lost clearly more often than words, and often enough to matter."""
    rate = pooled_rate(total)
    if rate is None or not elements or not elements[0]["elements"]:
        return None
    overall = elements[0]
    lost = 1 - overall["intact"] / overall["elements"]
    surely_lost = 1 - (overall["intact_rate_high"] or 1)
    if rate > 0.25 or lost < max(0.1, 1.5 * rate) or surely_lost <= rate:
        return None
    kinds = [row for row in elements[1:] if row["intact"] < row["elements"]]
    kinds.sort(key=lambda row: row["intact"] - row["elements"])
    which = f", most often of type {joined([str(row['element_type']) for row in kinds[:2]])}"
    if len(elements) == 2:
        which = f", all of type {elements[1]['element_type']}"
    count = f"{overall['elements'] - overall['intact']:,} of {overall['elements']:,}"
    return (
        f"The error rate flatters this system: {percent(lost, 0)} of the decisive elements were "
        f"lost ({count}){which}."
    )
