"""Who is best, tied, behind or absent in each row of a ranking, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring, run_name
from typer_app.store.queries import compare
from typer_app.store.queries.compare import Difference, Verdict, WithoutRunaways
from typer_app.store.queries.rank import Standing
from typer_app.verdicts.records import record_from
from typer_app.verdicts.runaways import TiedByRunaways
from typer_app.wording import Metric

# Why a system is not the best. `report.ranking_labels` has the words.
ReasonCode = Literal[
    "no_shared_utterance", "no_output", "lacks_languages", "order_reversed", "lead_unsettled",
    "other_script", "lead_by_script", "better_on_more", "lead_by_sample", "clear_on_more",
    "clear", "clear_but_uneven", "under_floor", "too_few", "clear_only_alone", "adjusted",
    "runaways", "noise",
]  # fmt: skip
Kind = Standing | Literal["within_floor"]


def kind_of(standing: Standing, verdict: Verdict | None, *, runs_away: bool) -> Kind:
    """Give a standing as readers see it, to whom a tie says that either system would do.

    So a real gap under the floor is not shown as one, nor is a wide gap that runaways make.
    """
    if runs_away:
        return "unsettled"
    return "within_floor" if (standing, verdict) == ("tied", "within_floor") else standing


@dataclass(frozen=True)
class RankedSystem:
    """One system in one contest. The difference and the verdict are against the lowest rate."""

    scoring_id: int
    system: str
    version: str
    name: str  # what this ranking calls it
    is_covered: bool
    rate: float | None
    low: float | None
    high: float | None
    standing: Standing
    reason_code: ReasonCode | None
    verdict: Verdict | None
    difference: float | None
    p_value: float | None
    floor: float | None
    interval_unit: str | None
    # Where it or the leader has failed requests: their rates on what both transcribed.
    rate_where_transcribed: float | None
    leader_where_transcribed: float | None
    rate_as_written: float | None = None
    script_difference: float | None = None  # where words in another script are most of its gap
    without_runaways: WithoutRunaways | None = None  # against the leader, as the baseline

    @property
    def kind(self) -> Kind:
        return kind_of(self.standing, self.verdict, runs_away=bool(self.without_runaways))


@dataclass(frozen=True)
class Contest:
    """The ranking in one language or, without a language, over all of them."""

    language: str | None = None
    metric: str = "wer"
    systems: list[RankedSystem] = field(default_factory=list)  # the lowest rate first
    language_name: str | None = None
    word_unit: str | None = None
    is_weighted: bool = False
    utterances: int = 0  # those that every covering system was given
    left_out: int = 0  # those that some of them skipped
    interval_unit: str | None = None
    floor: float | None = None

    def standing(self, *standings: Standing) -> list[RankedSystem]:
        """List the systems that have one of these standings."""
        return [system for system in self.systems if system.standing in standings]

    def of(self, scoring_id: int) -> RankedSystem:
        """Find the system that competes with this scoring."""
        return next(system for system in self.systems if system.scoring_id == scoring_id)

    @property
    def rated(self) -> list[RankedSystem]:
        """List the systems that have a rate here, the lowest first."""
        return self.standing("best", "tied", "behind", "unsettled")

    @property
    def is_unsettled(self) -> bool:
        """Tell whether failed requests, script or skipped utterances decide who comes first."""
        return bool(self.standing("unsettled"))

    @property
    def reversing(self) -> list[RankedSystem]:
        """List the rivals that beat the lowest rate once failed requests are left out."""
        return [system for system in self.rated if system.reason_code == "order_reversed"]

    @property
    def in_other_script(self) -> list[RankedSystem]:
        """List the rivals that trail mostly because they write another script."""
        return [system for system in self.rated if system.script_difference]

    @property
    def better_on_more(self) -> list[RankedSystem]:
        """List the rivals that beat the lowest rate on all that the two of them were given."""
        return [system for system in self.rated if system.reason_code == "better_on_more"]

    @property
    def running_away(self) -> list[RankedSystem]:
        """List the rivals whose wide gap is within noise, because runaways make most of it."""
        return [system for system in self.rated if system.without_runaways]

    @property
    def other_leader_as_written(self) -> RankedSystem | None:
        """Find the system with the lowest rate as written, if it is not among the best."""
        rates = [system.rate_as_written for system in self.rated]
        if not rates or None in rates or self.is_unsettled:
            return None
        # Of equal rates the first stays, and the best come first.
        lowest = min(self.rated, key=lambda system: system.rate_as_written or 0)
        return None if lowest.standing == "best" else lowest

    @property
    def named_metric(self) -> Metric:
        return Metric.of(self.metric, self.word_unit)


def names_of(scorings: Sequence[Scoring]) -> dict[int, str]:
    """Name each system by its scoring's id.

    A version that three systems or more all share, such as the month of the trial, is left out.
    """
    versions = {scoring.version for scoring in scorings}
    systems = {scoring.system for scoring in scorings}
    if len(versions) == 1 and len(systems) > 2:
        return {scoring.scoring_id: scoring.system for scoring in scorings}
    return {scoring.scoring_id: run_name(scoring.system, scoring.version) for scoring in scorings}


def contests(rows: Iterable[Row], names: dict[int, str], runaways: TiedByRunaways) -> list[Contest]:
    """Gather the rows of `ranking` or `language_ranking` by language, and keep their order."""
    by_language = groupby(rows, lambda row: row["language"])
    return [_contest(list(language_rows), names, runaways) for _, language_rows in by_language]


def _contest(rows: list[Row], names: dict[int, str], runaways: TiedByRunaways) -> Contest:
    calm = runaways.among(rows)
    rows = [row | {"without_runaways": calm.get(row["scoring_id"])} for row in rows]
    first = rows[0]
    lead_code = _why_lead_is_unsettled(rows)
    return record_from(
        Contest,
        first,
        metric=first["primary_metric"],
        systems=[_ranked_system(row, names[row["scoring_id"]], lead_code) for row in rows],
        utterances=first["utterances"] or 0,
        left_out=first["left_out"] or 0,
        floor=next((row["floor"] for row in rows if row["floor"] is not None), None),
    )


def _why_lead_is_unsettled(rows: list[Row]) -> ReasonCode:
    if any(row["script_difference"] for row in rows):
        return "lead_by_script"
    return "lead_by_sample" if any(map(_is_better_on_more, rows)) else "lead_unsettled"


def _is_better_on_more(row: Row) -> bool:
    return bool(row["left_out"]) and row["pair_verdict"] == "better"


def _ranked_system(row: Row, name: str, lead_code: ReasonCode) -> RankedSystem:
    # A row's own `low` and `high` bound its difference, and not its rate.
    interval = {"low": row["rate_low"], "high": row["rate_high"]}
    code = _reason_code(row, lead_code)
    return record_from(RankedSystem, row | interval, name=name, reason_code=code)


def _reason_code(row: Row, lead_code: ReasonCode) -> ReasonCode | None:
    """Say why a system is not the best, above all where its interval seems to say otherwise.

    `lead_code` is the reason to give the lowest rate, if its contest is unsettled.
    """
    holds_zero = (row["low"] or 0) <= 0 <= (row["high"] or 0)
    match row["standing"]:
        case "best":
            return None
        case "not_covered" if row["is_covered"]:
            return "no_shared_utterance"
        case "not_covered":
            return "no_output" if row["language"] else "lacks_languages"
        case "unsettled" if row["verdict"] == "unsettled":
            if row["script_difference"]:
                return "other_script"
            return "better_on_more" if _is_better_on_more(row) else "order_reversed"
        case "unsettled":
            return lead_code
        case "behind":
            return "clear_but_uneven" if holds_zero else "clear"
    if row["verdict"] == "within_floor":
        return "under_floor"
    if row["without_runaways"]:
        return "runaways"
    # This is the verdict of `compare`, which takes the two systems alone.
    if row["pair_verdict"] in ("better", "worse", "within_floor"):
        return "clear_on_more" if row["left_out"] else "clear_only_alone"
    if row["low"] is None:
        return "too_few"
    return "noise" if holds_zero else "adjusted"


def loses_fewer_elements(
    store: Store, overall: Contest, intact_rates: dict[int, float | None]
) -> tuple[int, Difference] | None:
    """Find the rival that keeps most decisive elements, if it clearly keeps more than the leader.

    `intact_rates` are by scoring id. The answer is the rival's, with its difference in losses.
    """
    measured = {scoring_id: rate for scoring_id, rate in intact_rates.items() if rate is not None}
    if len(measured) < 2:
        return None
    leader = overall.rated[0].scoring_id
    rival = max(measured, key=lambda scoring_id: measured[scoring_id])
    if rival == leader:
        return None
    rows = compare.as_differences(compare.element_differences(store, leader, rival))
    in_all = rows[-1] if rows else None
    if not in_all or in_all.verdict != "better" or in_all.p_value is None:
        return None
    # It was picked from among all the rivals, so the test is adjusted for their number.
    adjusted = replace(in_all, p_value=min(1, in_all.p_value * (len(measured) - 1)))
    ((_, verdict),) = compare.judged(store, [adjusted])
    return (rival, adjusted) if verdict == "better" else None
