"""From a language's rate to its cause: speakers, breakdowns, confusions and aligned utterances."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from typer_app.publish import addresses, queries
from typer_app.publish.page import Page
from typer_app.publish.passages import MOST_SHOWN, direction_of, passages
from typer_app.publish.privacy import Breakdowns
from typer_app.publish.source import Part, Source
from typer_app.publish.tables import Query, Table
from typer_app.report.card import Scorecard
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.verdicts import sentences
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.language_id import BUCKETS
from typer_app.wording import shortened

EXAMPLES = 20  # a language
_UTTERANCES_A_PAGE = 200
_STEPS_A_PAGE = 3000
_RAW_CHARACTERS = 1000


def examples(source: Source, scoring: Scoring) -> dict[str, list[Row]]:
    """The utterances that may be quoted, by language, those with most errors first."""
    if source.is_private:
        return {}
    chosen = "true"
    if source.settings.site.transcripts == "examples":
        # Choosing on the counts alone keeps a large run's text out of the sort.
        worst = source.store.values(
            "select position from utterance_scores where scoring_id = ? and errors > 0 qualify"
            " row_number() over (partition by language order by errors desc, position) <= ?",
            [scoring.scoring_id, EXAMPLES],
        )
        chosen = _among(worst)
    found = defaultdict(list)
    for row in _utterances(source.store, scoring, chosen):
        found[row["language"]].append(row)
    return found


def utterances_at(store: Store, scoring: Scoring, positions: Sequence[int]) -> dict[int, Row]:
    rows = _utterances(store, scoring, _among(positions)) if positions else []
    return {row["position"]: row for row in rows}


def _among(positions: Sequence[int]) -> str:
    return f"position in ({', '.join(map(str, positions)) or 'null'})"


def _utterances(store: Store, scoring: Scoring, condition: str) -> list[Row]:
    return store.rows(
        f"select {queries.UTTERANCES.columns}, language, ref_tokens, hyp_tokens, ops"
        f" from utterance_scores where scoring_id = ? and {condition}"
        " order by errors desc, position",
        [scoring.scoring_id],
    )


def aligned(card: Scorecard, rows: Sequence[Row], before: dict[int, Row]) -> Table:
    """Each utterance with its passages, and the baseline's where there is one."""
    shown, scripts = [], {row["language"]: row["script"] for row in card.languages}
    for row in rows:
        now = passages(row, direction_of(row, scripts[row["language"]]))
        earlier = before.get(row["position"])
        texts = {name: _opening(row[name]) for name in ("reference", "hypothesis")}
        then = earlier and {
            "errors": earlier["errors"],
            "passages": passages(earlier, now.direction),
        }
        shown.append(row | texts | {"passages": now, "before": then})
    positions = sorted(row["position"] for row in rows)
    return queries.UTTERANCES.holding(shown, scoring=card.scoring.scoring_id, positions=positions)


def _opening(text: str | None) -> str | None:
    return text and shortened(text, _RAW_CHARACTERS)


def by_dimension(rows: Sequence[Row], query: Query, **values: object) -> dict[str, Table]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["dimension"]].append(row)
    if all(row["value"] in BUCKETS for row in groups.get("duration", ())):
        groups.get("duration", []).sort(key=lambda row: BUCKETS.index(row["value"]))
    return {
        name: query.holding(group, **values | {"dimensions": [name]})
        for name, group in groups.items()
    }


def language_pages(
    source: Source,
    card: Scorecard,
    comparison: Comparison | None,
    quoted: dict[str, list[Row]],
    slices: Sequence[Row],
    breakdowns: Breakdowns,
) -> Part:
    scoring, part = card.scoring, Part()
    wanted = {"speakers": _anonymous(queries.SPEAKERS) if source.is_private else queries.SPEAKERS}
    wanted |= {"elements": queries.ELEMENTS} if card.elements else {}
    if not source.is_private:
        wanted |= {"confusions": queries.CONFUSIONS}
        wanted |= {"lost": queries.LOST_ELEMENTS} if card.elements else {}
    found = {name: _by_language(source.store, query, scoring) for name, query in wanted.items()}
    positions = [row["position"] for rows in quoted.values() for row in rows]
    part.quoted += [(scoring.run_id, position) for position in positions]
    before = {}
    if comparison and comparison.comparable:
        before = utterances_at(source.store, comparison.baseline, positions)
        part.quoted += [(comparison.baseline.run_id, position) for position in before]
    for row in card.languages:
        tag = row["language"]
        gaps = {"scoring": scoring.scoring_id, "language": tag, "fewest": breakdowns.fewest}
        tables = {
            name: _narrowed(query).holding(found[name].get(tag, ()), **gaps)
            for name, query in wanted.items()
        }
        own = [each for each in slices if each["language"] == tag]
        changes = comparison.languages if comparison else []
        first = addresses.of_language(source.places[scoring.scoring_id], tag)
        sheets = list(_sheets(quoted.get(tag, [])))
        places = [first, *(f"{first}/{number}" for number in range(2, len(sheets) + 1))]
        title = f"{row['language_name']}: {scoring.system} {scoring.version}, {scoring.date}"
        for place, sheet in zip(places, sheets, strict=True):
            part.files |= Page(place, title, scoring.notice).render(
                source.templates,
                "language.html",
                site=source,
                card=card,
                row=row,
                comparison=comparison,
                change=next((each for each in changes if each.language == tag), None),
                tables=tables,
                slices=by_dimension(own, _narrowed(queries.SLICES), **gaps),
                utterances=aligned(card, sheet, before),
                sheets=places,
                names=comparison and sentences.names(comparison),
                most_lost=queries.LOST_ELEMENTS.limit,
            )
    return part


def _anonymous(query: Query) -> Query:
    # Rows that tie on every figure shown are the same row, whoever spoke.
    order = "errors desc, words desc, utterances, substitutions, deletions, cer"
    return replace(query, columns=query.columns.removeprefix("speaker, "), order=order)


def _narrowed(query: Query) -> Query:
    return query.where("language = {language}")


def _by_language(store: Store, query: Query, scoring: Scoring) -> dict[str, list[Row]]:
    """One query gives every language's table."""
    source = query.source
    if query.limit:
        source += f" qualify row_number() over (partition by language order by {query.order})"
        source += f" <= {query.limit}"
    whole = replace(query, columns=f"language, {query.columns}", source=source, limit=None)
    found = defaultdict(list)
    for row in store.rows(whole.sql(scoring=scoring.scoring_id)):
        found[row["language"]].append(row)
    return found


def _sheets(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Pages stay small, whether utterances are many or long. There is always a first."""
    sheet: list[Row] = []
    steps = 0
    for row in rows:
        if len(sheet) == _UTTERANCES_A_PAGE or steps >= _STEPS_A_PAGE:
            yield sheet
            sheet, steps = [], 0
        sheet.append(row)
        steps += min(len(row["ops"]), MOST_SHOWN)
    yield sheet
