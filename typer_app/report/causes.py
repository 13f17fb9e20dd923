"""Why the errors happen: their causes, and the utterances that run away or are cut short."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from typer_app.measures.causes.word_pairs import phrase
from typer_app.messages import Text, message, number, plural, sentences
from typer_app.report import columns
from typer_app.report.cause_labels import CAUSE_LABELS, CAUSE_MEANINGS
from typer_app.report.labels import row_label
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
from typer_app.store.queries import causes as queries
from typer_app.store.query import QueryResult
from typer_app.wording import capitalized, interval, percent

LEADING = 5  # causes that get a colour in the chart and a column in its table
_WORTH_NAMING = 0.05  # of the errors


def cause_label(row: Record) -> str:
    """Name a row's cause, with a capital."""
    return capitalized(CAUSE_LABELS[row["cause"]])


CAUSE = columns.name(message("Cause"), cause_label)


def causes_section(store: Store, card: Scorecard, *, quotes: bool) -> Section | None:
    """Split the errors by cause. Without `quotes` it holds no word of a transcript."""
    scoring_id = card.scoring.scoring_id
    in_characters = card.total["primary_metric"] == "cer"
    count_column = "char_errors" if in_characters else "errors"
    causes = queries.causes(store, scoring_id, count_column)
    if not (total := sum(row[count_column] for row in causes.rows)):
        return None
    shares = {row["cause"]: row[count_column] / total for row in causes.rows}
    special = [cause for cause in shares if cause != "other"]  # the largest first
    by_language = queries.causes_by_language(store, scoring_id, special[:LEADING])
    runaways = queries.RUNAWAYS.run(store, scoring=scoring_id)
    overall = runaways.rows[-1]
    summary = sentences(
        _on_causes(special, shares, in_characters), _on_runaways(overall), _on_cut_short(overall)
    )
    blocks: list[Block] = [
        Paragraph(summary),
        _cause_table(causes, shares, in_characters),
        *_language_table(card, by_language),
        *_runaway_table(runaways, card),
    ]
    if quotes:
        blocks += [Heading(message("Examples")), _examples(store, card)]
    gist = ""
    if special:
        share, cause = percent(shares[special[0]], 0), CAUSE_LABELS[special[0]]
        gist = message("{share} from {cause}", share=share, cause=cause)
    return Section("causes", message("Causes of the errors"), blocks, gist)


def parts(by_language: QueryResult) -> dict[str, Text]:
    """Give the columns that hold points, with their labels."""
    labels = CAUSE_LABELS | {"rest": message("the rest")}
    return {name: labels[name] for name in by_language.fields if name in labels}


def quotation(heading: str, side: str, longest: int) -> Column:
    """Make a column of one side's tokens, of which the query gave at most `longest` characters."""

    def cell(row: Record) -> Cell:
        tokens = row[side] or ""
        # Where only the spaces differ, they have to show.
        text = tokens if row["cause"] == "word_boundary" else phrase(tokens.split())
        if len(tokens) == longest:
            text += "…"
        return Cell(text or message("(nothing)"))

    return Column(heading, cell, "prose")


def _on_causes(special: list[str], shares: Mapping[str, float], in_characters: bool) -> Text:
    """Name the three largest causes, as far as they are worth naming."""
    large = [cause for cause in special[:3] if shares[cause] >= _WORTH_NAMING]
    values = {"errors": message("character errors") if in_characters else message("errors")}
    for rank, cause in enumerate(large, 1):
        values[f"share_{rank}"] = percent(shares[cause], 0)
        values[f"cause_{rank}"] = CAUSE_LABELS[cause]
    if not large:
        return message("No special cause accounts for many of the {errors}.", **values)
    if len(large) == 1:
        return message("Of the {errors}, {share_1} come from {cause_1}.", **values)
    if len(large) == 2:
        return message(
            "Of the {errors}, {share_1} come from {cause_1} and {share_2} from {cause_2}.", **values
        )
    return message(
        "Of the {errors}, {share_1} come from {cause_1}, {share_2} from {cause_2} and {share_3} "
        "from {cause_3}.",
        **values,
    )


def _on_runaways(overall: Record) -> Text:
    utterances = plural("{count} utterance", "{count} utterances", overall["utterances"])
    if not overall["runaways"]:
        return message(
            "Of {utterances}, none runs away into a loop or an added passage.",
            utterances=utterances,
        )
    return plural(
        "Of {utterances}, {count} runs away ({share}) into a loop or an added passage.",
        "Of {utterances}, {count} run away ({share}) into a loop or an added passage.",
        overall["runaways"],
        utterances=utterances,
        share=_share_with_interval(overall, "runaway_share"),
    )


def _on_cut_short(overall: Record) -> Text:
    if not overall["cut_short"]:
        return message(
            "None is cut short by an empty transcript or by dropped passages that hold a tenth of "
            "the words."
        )
    return plural(
        "{count} utterance is cut short ({share}) by an empty transcript or by dropped passages "
        "that hold a tenth of the words.",
        "{count} utterances are cut short ({share}) by an empty transcript or by dropped passages "
        "that hold a tenth of the words.",
        overall["cut_short"],
        share=_share_with_interval(overall, "cut_short_share"),
    )


def _share_with_interval(row: Record, column: str) -> Text:
    share, low, high = percent(row[column]), row[f"{column}_low"], row[f"{column}_high"]
    if low is None:
        return share
    return message("{share}, 95% interval {interval}", share=share, interval=interval(low, high))


def _cause_table(causes: QueryResult, shares: Mapping[str, float], in_characters: bool) -> Table:
    def share_cell(row: Record) -> Cell:
        share = shares[row["cause"]]
        return Cell(percent(share, 0), value=share, is_main=True)

    if in_characters:
        share = Column(message("Share of character errors"), share_cell, "number")
        count = columns.count(message("Character errors"), "char_errors")
    else:
        share = Column(message("Share of errors"), share_cell, "number")
        count = columns.count(message("Errors"), "errors")
    utterances = columns.count(message("Utterances"), "utterances")
    meaning = Column(message("Meaning"), lambda row: Cell(CAUSE_MEANINGS[row["cause"]]), "prose")
    shown = [CAUSE, share, count, utterances, columns.minor(meaning)]
    return Table(message("Causes"), causes, shown)


def _language_table(card: Scorecard, result: QueryResult) -> list[Block]:
    def language_cell(row: Record) -> Cell:
        link = Link(row_label(row), card.scoring.scoring_id, row["language"])
        return Cell(link, message("in characters") if row["primary_metric"] == "cer" else "")

    shown = [Column(message("Language"), language_cell, "name")]
    for name, label in parts(result).items():
        points = columns.number(capitalized(label), name, lambda rate: number(rate * 100, 1))
        shown.append(unless_silent(points, card.silent))
    table = Table(message("Points by cause"), result, shown, is_download=True)
    if len(result.rows) == 1:  # the table of causes says the same
        return [replace(table, shows=lambda row: False)]
    note = message("In points, which add up to each language's error rate:")
    return [Paragraph(note, tone="aside"), table]


def _runaway_table(result: QueryResult, card: Scorecard) -> Iterator[Block]:
    *languages, overall = result.rows
    if len(languages) > 1 and (overall["runaways"] or overall["cut_short"]):
        names = card.language_names
        shown = [
            columns.name(
                message("Language"), lambda row: names.get(row["language"]), message("All")
            ),
            unless_silent(columns.rate(message("Run away"), "runaway_share"), card.silent),
            unless_silent(columns.rate(message("Cut short"), "cut_short_share"), card.silent),
            columns.count(message("Utterances"), "utterances"),
        ]
        yield Heading(message("Utterances that run away or are cut short"))
        yield Table(message("Runaways"), result, shown, totals=1, is_download=True)


def _examples(store: Store, card: Scorecard) -> Table:
    names = card.language_names
    shown = [
        CAUSE,
        quotation(message("Said"), "said", queries.EXAMPLE_CHARACTERS),
        quotation(message("Written"), "written", queries.EXAMPLE_CHARACTERS),
        columns.count(message("Times"), "times"),
    ]
    if len(names) > 1:
        shown.append(columns.text(message("Language"), lambda row: names[row["language"]]))
    result = queries.EXAMPLES.run(store, scoring=card.scoring.scoring_id)
    return Table(message("Examples of each cause"), result, shown, is_download=True)
