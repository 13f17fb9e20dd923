"""Queries on one of the slices that the gate protects. The SQL is in sql/macros/steps/gate.sql."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from typer_app.store.connection import Row, Store
from typer_app.store.queries.compare import Difference
from typer_app.store.query import filled, run_statement
from typer_app.store.schema import statement
from typer_app.unspaced import UNSPACED

# The members that a scoring has a transcript for, by what counts as having none.
_PRESENT = {
    "missing": "from members",
    "blank": "from base.aligned where scoring_id = $other and hyp_tokens != ''",
    "failed": "from base.aligned anti join _failed_transcripts([$other]) using (position)"
    " where scoring_id = $other",
}


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float | None
    high: float | None
    clusters: int
    interval_unit: str
    # Where every element is intact: the share as it would be with one lost.
    with_one_lost: "Estimate | None" = None


@dataclass(frozen=True)
class Omitted:
    """What a run has no transcript for, as shares of a slice."""

    words: float
    utterances: float


@dataclass(frozen=True)
class Rise:
    """A row of the macro _gate_rises."""

    baseline_id: int
    candidate_id: int
    only_transcribed: bool
    baseline: float
    candidate: float
    difference: float


@dataclass(frozen=True)
class Slice:
    """A language, an attribute's value, both, or with neither the whole sample of one scoring."""

    store: Store
    scoring_id: int
    language: str | None = None
    dimension: str | None = None
    value: str | None = None
    duration_buckets: Sequence[float] = ()
    as_written: bool = False  # whether error rates are those before anything is forgiven

    def languages(self) -> list[str]:
        """List the languages with words, whether the run transcribed them or skipped them."""
        return sorted(row["row_language"] for row in self._rows(statement("gate_languages")))

    def metric(self, baseline_ids: Sequence[int] = ()) -> str:
        """Give the metric that judges this slice, alone or against baselines: wer, cer or per."""
        sql = "from _gate_metric($scoring, $language, baseline_ids := $baselines)"
        (metric,) = self.store.values(self._filled(sql, baselines=baseline_ids))
        return str(metric)

    def rate(self, metric: str) -> Estimate | None:
        """Estimate the error rate. There is none without reference words."""
        sql = "from _gate_rate('members', $scoring, $metric, as_written := $as_written)"
        return self._estimate(sql, metric=metric)

    def intact(self, element_type: str | None) -> Estimate | None:
        """Estimate the share of decisive elements that are intact, of one type or of all."""
        sql = (
            "select * exclude (element_type)"
            " from _gate_intact_rates('members', $scoring, $with_one_lost)"
            " where element_type is not distinct from lower($element_type)"
        )
        share = self._estimate(sql, element_type=element_type or None, with_one_lost=False)
        if share is None or share.value < 1:
            return share
        worse = self._estimate(sql, element_type=element_type or None, with_one_lost=True)
        return replace(share, with_one_lost=worse)

    def runaways(self) -> Estimate | None:
        """Estimate the share of utterances that run away, among those with a transcript."""
        return self._estimate("from _gate_runaway_share('members', $scoring)")

    def speakers(self) -> int | None:
        """Count the speakers who say something. There is no count without speaker labels."""
        rows = self._rows("from _gate_speakers('members', $scoring)")
        return int(rows[0]["speakers"]) if rows else None

    def regression(self, baseline_id: int, metric: str, *, only_written: bool) -> Difference | None:
        """Subtract the baseline's rate; with `only_written`, on what the baseline transcribed."""
        kept = "_transcribed_members('members', $baseline)" if only_written else "members"
        rows = self._rows(
            f"with kept as (from {kept})"
            " from _gate_regression('kept', $baseline, $scoring, $metric,"
            " as_written := $as_written)",
            baseline=baseline_id,
            metric=metric,
        )
        return Difference("", **rows[0]) if rows else None

    def rises(self, pairs: Sequence[tuple[int, int]]) -> list[Rise]:
        """Measure the slice between any baselines and candidates that are scored like this one."""
        if not pairs:
            return []
        listed = ", ".join(f"({baseline:d}, {candidate:d})" for baseline, candidate in pairs)
        rows = self._rows(
            f"with pairs (baseline_id, candidate_id) as (values {listed})"
            " from _gate_rises('members', 'pairs', $metric, as_written := $as_written)",
            metric=self.metric([scoring_id for pair in pairs for scoring_id in pair]),
        )
        rises = [Rise(**row) for row in rows]
        return sorted(rises, key=lambda rise: (rise.baseline_id, rise.candidate_id))

    def omitted(self, scoring_id: int, counting: Literal["missing", "blank", "failed"]) -> Omitted:
        """Measure how much of the slice a scoring has no transcript for.

        Each choice of `counting` takes in those before it: "failed" adds stand-ins like "N/A"."""
        sql = f"with present as ({_PRESENT[counting]}) from ({statement('gate_omissions')})"
        (row,) = self._rows(sql, other=scoring_id, unspaced=f"[{UNSPACED}]")
        return Omitted(**row)

    def is_relabelled(self) -> bool:
        """Tell whether the run gives the attribute other values than the gate goes by."""
        values = {"scoring": self.scoring_id, "dimension": self.dimension}
        return bool(run_statement(self.store, "gate_relabelled", **values))

    def _estimate(self, sql: str, **values: object) -> Estimate | None:
        rows = self._rows(sql, **values)
        return Estimate(**rows[0]) if rows else None

    def _rows(self, sql: str, **values: object) -> list[Row]:
        """Run SQL that reads the slice's utterances as `members`."""
        if self.dimension:
            members = "_group_members($scoring, $language, $dimension, $value, $edges)"
        else:
            members = "_language_members($scoring, $language)"  # which is quicker to plan
        whole = f"with members as (from {members}) from ({sql})"
        return self.store.rows(self._filled(whole, **values))

    def _filled(self, sql: str, **values: object) -> str:
        return filled(
            sql,
            scoring=self.scoring_id,
            language=self.language,
            dimension=self.dimension,
            value=self.value,
            edges=self.duration_buckets,
            as_written=self.as_written,
            **values,
        )
