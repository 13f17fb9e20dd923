"""Who said it: the error rate when words must also go to the right speaker."""

from collections.abc import Iterator

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import columns
from typer_app.report.section import Block, Heading, Paragraph, Record, Section, Table
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import transcripts
from typer_app.verdicts.compare import Comparison
from typer_app.wording import percent, points, rate_with_interval

_TITLE = message("Who said it")
_CPWER = message("With speakers (cpWER)")
_NO_ATTEMPT = message(
    "The system named no more speakers than there are recordings. If it was not asked to tell "
    "speakers apart, this figure says nothing about how well it can."
)
_METHOD = message(
    "This rate is known as cpWER. In each recording, the system's speakers are matched with the "
    "reference's in the way that gives the fewest errors. A word given to the wrong person can "
    "count twice: as dropped for one and as added for the other."
)


def attribution_section(store: Store, scoring: Scoring) -> Section | None:
    """Show a scoring's cpWER beside its plain rate, if both sides name speakers."""
    result = transcripts.attribution(store, scoring.scoring_id)
    if not result or (row := result.rows[0])["cpwer"] is None:
        return None
    cost_fields = "attribution_cost", "attribution_cost_low", "attribution_cost_high"
    shown = [
        columns.rate(_CPWER, "cpwer"),
        columns.share(message("Words alone"), "wer", 1),
        columns.points(message("Cost, points"), *cost_fields),
        columns.count(message("Recordings"), "recordings"),
        columns.minor(columns.count(message("Words"), "words")),
    ]
    is_one_voice = row["system_speakers"] <= row["recordings"] and row["attribution_cost"] > 0
    left_out = transcripts.unattributed_utterances(store, scoring.scoring_id)
    blocks: list[Block] = [
        Paragraph(_on_cost(row), tone="lead"),
        Paragraph(_NO_ATTEMPT if is_one_voice else None, tone="notice"),
        Table(_TITLE, result, shown),
        Paragraph(_on_left_out(left_out) if left_out else None, tone="notice"),
        Paragraph(sentences(_METHOD, _on_intervals(row["cpwer_low"])), tone="aside"),
    ]
    if is_one_voice:
        gist = message("speakers not told apart")
    else:
        gist = message("{rate} with speakers", rate=percent(row["cpwer"]))
    return Section("attribution", _TITLE, blocks, gist)


def attribution_change(comparison: Comparison) -> Iterator[Block]:
    """Show the difference in cpWER, if both runs name speakers."""
    if not (result := comparison.attribution_table):
        return
    shown = [
        columns.name(message("Error rate"), lambda row: _CPWER),
        columns.points(message("Difference, points"), "difference"),
        columns.verdict(),
        *columns.sides(comparison),
    ]
    meaning = message(
        "Here a word is right only if it is also given to the right speaker, so a run that does "
        "not tell speakers apart scores badly."
    )
    yield Heading(_TITLE)
    yield Table(message("Difference in cpWER"), result, shown)
    yield Paragraph(sentences(meaning, _on_intervals(result.rows[0]["low"])), tone="aside")


def _on_cost(row: Record) -> Text:
    cost = row["attribution_cost"]
    values = {
        "rate": rate_with_interval(row["cpwer"], row["cpwer_low"], row["cpwer_high"]),
        "points": points(cost),
        "plain": percent(row["wer"]),
    }
    if cost == 0:
        return message(
            "When each word must also go to the right speaker, the error rate is {rate}, the same "
            "as for the words alone.",
            **values,
        )
    rate = message(
        "When each word must also go to the right speaker, the error rate is {rate}.", **values
    )
    if cost > 0:
        gap = message("That is {points} above the {plain} for the words alone.", **values)
    else:
        gap = message(
            "That is {points} below the {plain} for the words alone, which can happen where people "
            "talk at once: the order between speakers no longer matters.",
            **values,
        )
    return sentences(rate, gap)


def _on_left_out(utterances: int) -> Text:
    return plural(
        "These figures leave out {count} utterance, in recordings whose reference does not name "
        "every speaker.",
        "These figures leave out {count} utterances, in recordings whose reference does not name "
        "every speaker.",
        utterances,
    )


def _on_intervals(low: float | None) -> Text:
    if low is None:
        return message("An interval needs at least three recordings, so there is none.")
    return message(
        "Intervals are taken over recordings, since one mix-up touches all the speakers in one."
    )
