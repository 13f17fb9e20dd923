"""Why the errors happen, and how a system does where its speakers switch language."""

from collections.abc import Iterator

from babel import Locale

from typer_app.measures.causes.kinds import CAUSE_LABELS, CAUSE_MEANINGS
from typer_app.measures.causes.word_pairs import phrase
from typer_app.report import columns
from typer_app.report.languages import unless_silent
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import (
    Block,
    Cell,
    Column,
    Heading,
    Link,
    Paragraph,
    Record,
    Section,
    Table,
)
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import causes as queries
from typer_app.store.query import QueryResult
from typer_app.wording import capitalized, counted, interval, joined, percent

LEADING = 5  # causes that get a colour in the chart and a column in its table
_WORTH_NAMING = 0.05  # of the errors
CAUSE = columns.name("Cause", lambda row: capitalized(CAUSE_LABELS[row["cause"]]))
_PARTS = {"switch": "At a change of script", "Zyyy": "Without letters", "Zzzz": "Other scripts"}


def causes_section(store: Store, card: Scorecard, *, quotes: bool) -> Section | None:
    """Without `quotes` it holds no word of a transcript."""
    scoring_id = card.scoring.scoring_id
    counted_in = "char_errors" if card.total["primary_metric"] == "cer" else "errors"
    causes = queries.causes(store, scoring_id, counted_in)
    if not (total := sum(row[counted_in] for row in causes.rows)):
        return None
    shares = {row["cause"]: row[counted_in] / total for row in causes.rows}
    named = [cause for cause in shares if cause != "other"]
    by_language = queries.causes_by_language(store, scoring_id, named[:LEADING])
    runaways = queries.RUNAWAYS.run(store, scoring=scoring_id)
    kind = "character errors" if counted_in == "char_errors" else "errors"
    shown = [
        CAUSE,
        Column(f"Share of {kind}", lambda row: _share(shares[row["cause"]]), "number"),
        columns.count(capitalized(kind), counted_in),
        columns.count("Utterances", "utterances"),
        columns.minor(Column("Meaning", lambda row: Cell(CAUSE_MEANINGS[row["cause"]]), "prose")),
    ]
    blocks: list[Block] = [
        Paragraph(_on_causes(named, shares, kind), " ", _on_runaways(runaways.rows[-1])),
        Table("Causes", causes, shown),
        Paragraph("In points, which add up to each language's error rate:", tone="aside"),
        _language_table(card, by_language),
        *_runaway_table(runaways, card),
    ]
    if quotes:
        blocks += [Heading("Examples"), _examples(store, card)]
    gist = f"{percent(shares[named[0]], 0)} from {CAUSE_LABELS[named[0]]}" if named else ""
    return Section("causes", "Causes of the errors", blocks, gist)


def switch_section(store: Store, scoring: Scoring) -> Section | None:
    if not (result := queries.switches(store, scoring.scoring_id)):
        return None
    shown = [
        columns.name("Language", "language_name"),
        columns.text("Words", lambda row: _part_name(row["part"])),
        columns.rate("Error rate", "rate"),
        columns.count("How many", "words"),
    ]
    languages: dict[str, list[Record]] = {}
    for row in result.rows:
        languages.setdefault(row["language_name"], []).append(row)
    blocks: list[Block] = [
        Paragraph(" ".join(_on_switches(name, rows) for name, rows in languages.items())),
        Table("Code-switching", result, shown),
        Paragraph(
            "A word of the reference counts for its script, and an added word for the word before "
            "it. A word that the system writes in another script is an error. Two languages that "
            "share a script cannot be told apart.",
            tone="aside",
        ),
    ]
    return Section("switching", "Where speakers switch language", blocks, "errors by script")


def parts(by_language: QueryResult) -> dict[str, str]:
    """The columns that hold points, with their labels."""
    labels = CAUSE_LABELS | {"rest": "the rest"}
    return {name: labels[name] for name in by_language.fields if name in labels}


def quotation(heading: str, side: str, longest: int) -> Column:
    """One side's tokens, of which the query gave at most `longest` characters."""

    def cell(row: Record) -> Cell:
        tokens = row[side] or ""
        # Where only the spaces differ, they have to show.
        text = tokens if row["cause"] == "word_boundary" else phrase(tokens.split())
        return Cell(text + "…" * (len(tokens) == longest) or "(nothing)")

    return Column(heading, cell, "prose")


def _share(value: float) -> Cell:
    return Cell(percent(value, 0), value=value, is_main=True)


def _on_causes(named: list[str], shares: dict[str, float], kind: str) -> str:
    large = [cause for cause in named[:3] if shares[cause] >= _WORTH_NAMING]
    if not large:
        return f"No special cause accounts for many of the {kind}."
    each = [f"{percent(shares[cause], 0)} from {CAUSE_LABELS[cause]}" for cause in large]
    return f"Of the {kind}, {joined(each).replace(' from ', ' come from ', 1)}."


def _on_runaways(total: Record) -> str:
    def share(count: str, name: str, one: str, several: str) -> str:
        low, high = total[f"{name}_low"], total[f"{name}_high"]
        if not total[count]:
            return f"none {one}"
        bounds = f", 95% interval {interval(low, high)}" * (low is not None)
        return f"{counted(total[count], one, several)} ({percent(total[name])}{bounds})"

    return (
        f"Of {counted(total['utterances'], 'utterance')}, "
        f"{share('runaways', 'runaway_share', 'runs away', 'run away')} into a loop or an added "
        f"passage, and {share('cut_short', 'cut_short_share', 'is cut short', 'are cut short')} "
        "by an empty transcript or by dropped passages that hold a tenth of the words."
    )


def _language_table(card: Scorecard, result: QueryResult) -> Table:
    def language(row: Record) -> Cell:
        link = Link(row["language_name"], card.scoring.scoring_id, row["language"])
        return Cell(link, "in characters" * (row["primary_metric"] == "cer"))

    shown = [Column("Language", language, "name")]
    shown += [
        unless_silent(columns.number(capitalized(label), name, _points), card.silent)
        for name, label in parts(result).items()
    ]
    return Table("Points by cause", result, shown)


def _points(rate: float) -> str:
    return f"{rate * 100:.1f}"


def _runaway_table(result: QueryResult, card: Scorecard) -> Iterator[Block]:
    *languages, total = result.rows
    if len(languages) > 1 and (total["runaways"] or total["cut_short"]):
        names = card.language_names
        shown = [
            columns.name("Language", lambda row: names.get(row["language"]), "All"),
            unless_silent(columns.rate("Run away", "runaway_share"), card.silent),
            unless_silent(columns.rate("Cut short", "cut_short_share"), card.silent),
            columns.count("Utterances", "utterances"),
        ]
        yield Heading("Utterances that run away or are cut short")
        yield Table("Runaways", result, shown, totals=1)


def _examples(store: Store, card: Scorecard) -> Table:
    names = card.language_names
    shown = [
        CAUSE,
        quotation("Said", "said", queries.EXAMPLE_CHARACTERS),
        quotation("Written", "written", queries.EXAMPLE_CHARACTERS),
        columns.count("Times", "times"),
        *[columns.text("Language", lambda row: names[row["language"]])] * (len(names) > 1),
    ]
    result = queries.EXAMPLES.run(store, scoring=card.scoring.scoring_id)
    return Table("Examples of each cause", result, shown)


def _part_name(part: str) -> str:
    return _PARTS.get(part) or f"In {Locale('en').scripts.get(part, part)} script"


def _on_switches(language: str, rows: list[Record]) -> str:
    scripts = [row for row in rows if row["part"] not in _PARTS and row["words"]]
    if len(scripts) < 2:
        return f"{language} is written in one script here, so its languages cannot be told apart."
    rates = [
        f"{percent(row['rate'])} {_part_name(row['part'])[0].lower()}{_part_name(row['part'])[1:]}"
        for row in rows
        if row in scripts or row["part"] == "switch"
    ]
    return f"{language} has an error rate of {joined(rates)}."
