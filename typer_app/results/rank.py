"""What `rank` gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from typer_app.display.charts import Plotted, intervals
from typer_app.display.flat import Grid
from typer_app.display.latex import as_latex
from typer_app.errors import ScorecardError
from typer_app.messages import message
from typer_app.report import paper, ranking_labels, short_forms
from typer_app.report.ranking import Ranking, Unranked, ranking
from typer_app.report.ranking_across import Across, across
from typer_app.report.ranking_blocks import rank_blocks
from typer_app.report.section import Block, Section
from typer_app.report.weights import Weights
from typer_app.results.shown import Shown, up_to_first_table
from typer_app.store import Row, Store
from typer_app.store.queries.compare import Verdict
from typer_app.store.queries.rank import Standing
from typer_app.verdicts.entrants import Entrants
from typer_app.verdicts.rank import Contest, ReasonCode
from typer_app.verdicts.records import record_from

if TYPE_CHECKING:
    import altair as alt


@dataclass(frozen=True)
class SystemStanding:
    """How one system stands, overall or in one language."""

    system: str
    """The system's name."""
    version: str
    """Its version."""
    rate: float | None
    """Its error rate on the utterances that all the systems were given."""
    low: float | None
    """The lower end of the rate's 95% interval."""
    high: float | None
    """The upper end of the rate's 95% interval."""
    standing: Standing
    """`best`, `tied`, `behind`, `unsettled` or `not_covered`."""
    reason: str | None
    """Why it is not the best, in words that may change."""
    reason_code: ReasonCode | None
    """The kind of reason, such as `clear`, `noise` or `under_floor`."""
    verdict: Verdict | None
    """The verdict on it against the system with the lowest rate."""
    difference: float | None
    """Its rate minus the lowest rate."""
    p_value: float | None
    """The p value of that difference, adjusted for the number of systems and languages."""
    rate_where_transcribed: float | None
    """Where it or the leader has failed requests: its rate on what both transcribed."""
    leader_where_transcribed: float | None
    """The leader's rate on those same utterances."""
    rate_as_written: float | None
    """Its rate before anything is forgiven."""
    script_difference: float | None
    """The part of its gap that is words in another script, where that is most of the gap."""


@dataclass(frozen=True)
class Standings:
    """The systems in order, overall or in one language."""

    language: str | None
    """The language's tag. The overall ranking has none."""
    metric: str
    """`wer`, `cer` or `per`."""
    systems: list[SystemStanding]
    """The systems, with the lowest rate first."""
    language_name: str | None
    """The language's name."""
    word_unit: str | None
    """What counts as a word. It is `mixed` where Chinese characters do."""
    is_weighted: bool
    """Whether the rates follow the declared traffic mix."""
    utterances: int
    """How many utterances every covering system was given."""
    left_out: int
    """How many are left out, because some system skipped them."""
    interval_unit: str | None
    """What the intervals go by, such as `speaker`."""
    floor: float | None
    """The rate at which human transcribers disagree, if it was measured."""


@dataclass(frozen=True)
class RankingOnTestSet:
    """The ranking on one test set."""

    test_set: str
    """The name of the test set."""
    sentence: str
    """Who leads, and whatever speaks against choosing it."""
    unranked: list[Unranked]
    """The systems that were not measured like the others."""
    alerts: list[str]
    """What should stop a reader from simply taking the first system, such as a failed gate."""
    overall: Standings
    """The ranking over all languages."""
    languages: list[Standings]
    """The ranking in each language, the largest first."""
    notes: list[str]
    """Notes on weights, coverage and whatever else may have decided the order."""
    method: str | None
    """The sample and the conditions that the ranking holds for, in words."""
    notice: str | None
    """The test set's notice."""
    concerns: list[Row]
    """For each system: its `gate` outcome, decisive elements, runaways and missing transcripts."""
    speed_and_price: list[Row]
    """Rows of the macro `trade_offs`, if any system has a speed or a price."""


@dataclass(frozen=True)
class SystemAcross:
    """One version on every test set where it is ranked."""

    system: str
    """The system's name."""
    version: str
    """Its version."""
    average: float | None
    """The plain mean of its overall rates, if it has one on every test set."""
    rates: dict[str, float | None]
    """Its overall rate, by test set."""
    standings: dict[str, Standing]
    """Its overall standing, by test set."""


@dataclass(frozen=True)
class RankingAcross:
    """The systems on several test sets side by side."""

    sentence: str
    """Who has the lowest average, and whether the single test sets bear that out."""
    test_sets: list[str]
    """The names of the test sets that have a ranking."""
    metrics: dict[str, str]
    """`wer`, `cer` or `per`, by test set."""
    systems: list[SystemAcross]
    """The versions, with the lowest average first."""
    notes: list[str]
    """Notes on what the average holds and leaves out."""


@dataclass(frozen=True, repr=False)
class RankResult(Shown):
    """Which system is best on each test set, and across them."""

    test_sets: list[RankingOnTestSet]
    """One ranking for each test set."""
    across: RankingAcross | None
    """The systems side by side, if two test sets or more have a ranking."""
    blocks: list[Block | Section] = field(repr=False, compare=False)
    answer_blocks: Sequence[Block | Section] = field(repr=False, compare=False)
    reports: list[Ranking] = field(repr=False, compare=False)

    @property
    def overall(self) -> Standings:
        """Give the ranking over all languages, where there is one test set."""
        if len(self.test_sets) > 1:
            remedy = "Take one of `test_sets`, or pass test_set=NAME."
            raise ScorecardError("There is a ranking for each of several test sets.", remedy)
        return self.test_sets[0].overall

    def chart(self) -> alt.LayerChart | alt.VConcatChart:
        """Draw each system's overall rate with its interval, as an Altair chart."""
        import altair as alt

        charts = [_chart(report) for report in self.reports]
        return charts[0] if len(charts) == 1 else alt.VConcatChart(vconcat=charts)

    def to_latex(self) -> str:
        """Write a booktabs table for each test set, with the best in bold and ties marked."""
        return as_latex(map(paper.of_ranking, self.reports))

    def _short_form(self) -> Sequence[Block | Section | Grid]:
        if self.across:
            return super()._short_form()
        return [
            block
            for report in self.reports
            for block in (
                *up_to_first_table(rank_blocks([report], None)),
                # The table of systems that are set apart comes first, and is not the answer.
                *up_to_first_table([report.overall_table] if report.unranked else []),
            )
        ]


def rank(store: Store, by_test_set: Sequence[Entrants], mix: Weights) -> RankResult:
    """Rank each test set's entrants, on a traffic mix if one is declared."""
    if not by_test_set:
        raise ScorecardError(
            "No stored run fits, so there is nothing to rank.",
            "`scorecard list` shows the runs, and `scorecard ingest` adds one.",
        )
    rankings = [ranking(store, entrants, mix) for entrants in by_test_set]
    side_by_side = across(store, by_test_set, mix)
    return RankResult(
        test_sets=list(map(_on_test_set, rankings)),
        across=_across(side_by_side) if side_by_side else None,
        blocks=rank_blocks(rankings, side_by_side),
        answer_blocks=list(short_forms.of_rankings(rankings, side_by_side)),
        reports=rankings,
    )


def _chart(report: Ranking) -> alt.LayerChart:
    plotted = [
        Plotted(
            system.name,
            system.rate,
            system.low,
            system.high,
            ranking_labels.standing_label(system.kind),
        )
        for system in report.overall.systems
    ]
    title = message(
        "{metric} on {test_set} in percent, with its 95% interval",
        metric=ranking_labels.rate_label(report.overall),
        test_set=report.test_set,
    )
    return intervals(title, plotted)


def _on_test_set(report: Ranking) -> RankingOnTestSet:
    return record_from(
        RankingOnTestSet,
        vars(report),
        overall=_standings(report.overall),
        languages=[_standings(contest) for contest in report.languages],
    )


def _standings(contest: Contest) -> Standings:
    systems = [
        record_from(SystemStanding, vars(system), reason=ranking_labels.reason(contest, system))
        for system in contest.systems
    ]
    return record_from(Standings, vars(contest), systems=systems)


def _across(report: Across) -> RankingAcross:
    systems = [
        record_from(SystemAcross, vars(system), rates=system.rates, standings=system.standings)
        for system in report.systems
    ]
    return record_from(RankingAcross, vars(report), systems=systems)
