"""Who said it: the error rate when words must also go to the right speaker."""

from collections.abc import Iterator

from typer_app.report import columns
from typer_app.report.section import Block, Heading, Paragraph, Record, Section, Table
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import transcripts
from typer_app.verdicts.compare import Comparison
from typer_app.wording import counted, percent, points, rate_with_interval

_TITLE = "Who said it"
_NO_ATTEMPT = (
    "The system named no more speakers than there are recordings. If it was not asked to tell "
    "speakers apart, this figure says nothing about how well it can."
)
_METHOD = (
    "This rate is known as cpWER. In each recording, the system's speakers are matched with the "
    "reference's in the way that gives the fewest errors. A word given to the wrong person can "
    "count twice: as dropped for one and as added for the other."
)


def attribution_section(store: Store, scoring: Scoring) -> Section | None:
    result = transcripts.attribution(store, scoring.scoring_id)
    if not result or (row := result.rows[0])["cpwer"] is None:
        return None
    shown = [
        columns.rate("With speakers (cpWER)", "cpwer"),
        columns.share("Words alone", "wer", 1),
        columns.points(
            "Cost, points", "attribution_cost", "attribution_cost_low", "attribution_cost_high"
        ),
        columns.count("Recordings", "recordings"),
        columns.minor(columns.count("Words", "words")),
    ]
    is_one_voice = row["system_speakers"] <= row["recordings"] and row["attribution_cost"] > 0
    left_out = transcripts.unattributed_utterances(store, scoring.scoring_id)
    blocks: list[Block] = [
        Paragraph(_sentence(row), tone="lead"),
        Paragraph(_NO_ATTEMPT if is_one_voice else None, tone="notice"),
        Table(_TITLE, result, shown),
        Paragraph(
            f"These figures leave out {counted(left_out, 'utterance')}, in recordings whose "
            "reference does not name every speaker."
            if left_out
            else None,
            tone="notice",
        ),
        Paragraph(f"{_METHOD} {_on_intervals(row['cpwer_low'])}", tone="aside"),
    ]
    gist = "speakers not told apart" if is_one_voice else f"{percent(row['cpwer'])} with speakers"
    return Section("attribution", _TITLE, blocks, gist)


def attribution_change(comparison: Comparison) -> Iterator[Block]:
    if result := comparison.attribution_table:
        shown = [
            columns.name("Error rate", "label"),
            columns.points("Difference, points", "difference"),
            columns.verdict(),
            *columns.sides(comparison),
        ]
        yield Heading(_TITLE)
        yield Table("Difference in cpWER", result, shown)
        yield Paragraph(
            "Here a word is right only if it is also given to the right speaker, so a run that "
            "does not tell speakers apart scores badly. ",
            _on_intervals(result.rows[0]["low"]),
            tone="aside",
        )


def _sentence(row: Record) -> str:
    rate = rate_with_interval(row["cpwer"], row["cpwer_low"], row["cpwer_high"])
    opening = f"When each word must also go to the right speaker, the error rate is {rate}"
    cost, plain = row["attribution_cost"], percent(row["wer"])
    if cost > 0:
        return f"{opening}. That is {points(cost)} above the {plain} for the words alone."
    if cost < 0:
        return (
            f"{opening}. That is {points(cost)} below the {plain} for the words alone, which can "
            "happen where people talk at once: the order between speakers no longer matters."
        )
    return f"{opening}, the same as for the words alone."


def _on_intervals(low: float | None) -> str:
    if low is None:
        return "An interval needs at least three recordings, so there is none."
    return "Intervals are taken over recordings, since one mix-up touches all the speakers in one."
