"""Queries on one of the slices that the gate protects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from typer_app.store.connection import Row, Store, literal
from typer_app.store.queries.compare import Difference

# The members come from the test set, so that a run can neither skip nor relabel its way out.
_MEMBERS = """
    members as (
        select position, reference, coalesce(
            scored_as,
            case slice_by
                when 'reference' then reference_language when 'speaker' then speaker_language
            end,
            language
        ) as row_language
        from _scorings() inner join base.utterances using (test_set_id)
        left join (
            select position, language as scored_as from base.counts
            where scoring_id = {scoring:d} and opens_utterance
        ) using (position)
        where scoring_id = {scoring:d} and coalesce(row_language = $1, true) and {in_group}
    )
"""
# An attribute that the test set lacks is taken from the first run that brought it.
_LABELS = """
    labels as (
        select position, name, value
        from base.attributes
        left join (
            select run_id, min(coalesce(arrival, scoring_id)) as arrival
            from base.scorings group by run_id
        ) using (run_id)
        where name = $2
            and test_set_id = (select test_set_id from _scorings() where scoring_id = {scoring:d})
        qualify rank() over (order by arrival nulls first) = 1
    ),
"""
# A group is named by its value or, as in a breakdown, by its range.
_IN_GROUP = """
    case when $2 = 'duration' then $3 in (
        _duration_bucket(duration),
        _range_name(_range_place(duration, $4::double[]), $4::double[], ' s')
    ) else position in (
        select position from labels left join _cuts('labels') using (name)
        where lower(trim($3)) = lower(trim(coalesce(value, '(not given)')))
            or cuts is not null and $3 = _range_name(_range_place(_number(value), cuts), cuts, '')
    ) end
"""
_WRITTEN = "(select position from base.aligned where scoring_id = {:d} and hyp_tokens != '')"
_TRANSCRIBED = "(from _transcribed({:d}))"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_ESTIMATE = "low, high, clusters, interval_unit"


@dataclass(frozen=True)
class Estimate:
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
    """A row of the macro _rises."""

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

    def languages(self) -> list[str]:
        """The rows with words, whether the run transcribed them or skipped them."""
        rows = self._rows(
            f"""
            select row_language from members
            left join (from base.counts where scoring_id = {self.scoring_id:d}) using (position)
            group by row_language having sum(coalesce(words, length(trim(reference)))) > 0
            order by row_language
            """
        )
        return [row["row_language"] for row in rows]

    def metric(self) -> str:
        sql = f"select metric from _metrics() where scoring_id = {self.scoring_id:d}"
        found = self.store.values(f"{sql} and language is not distinct from ?", [self.language])
        return next(iter(found), "wer")

    def rate(self, metric: str) -> Estimate | None:
        counts = f"{self._own('_metric_counts()')} and metric = '{metric}'"
        return self._estimate(counts, "rate", "_rates('chosen')")

    def intact(self, element_type: str | None) -> Estimate | None:
        elements = f"""
            select *, outcome = 'intact' as hit {self._own("base.element_results")}
            and outcome != 'unspoken'
        """
        if element_type:
            elements += f" and element_type = lower({literal(element_type)})"
        share = self._estimate(elements, "share", "_shares('chosen')")
        if share is None or share.value < 1:
            return share
        worse = f"""
            select * replace (row_number() over (order by position, cluster) > 1 as hit)
            from ({elements})
        """
        return replace(share, with_one_lost=self._estimate(worse, "share", "_shares('chosen')"))

    def runaways(self) -> Estimate | None:
        """Among the utterances that it wrote something for, since a blank cannot run away."""
        written = f"""
            select *, position in (
                select position from _runaways()
                where scoring_id = {self.scoring_id:d} and runs_away
            ) as hit {self._own("base.counts")}
            and opens_utterance and position in {_WRITTEN.format(self.scoring_id)}
        """
        return self._estimate(written, "share", "_shares('chosen', is_rare := true)")

    def speakers(self) -> int | None:
        """Those who say something. None without speaker labels."""
        (row,) = self._rows(
            "select count(distinct cluster) filter (words > 0) as speakers, count(*) as labelled"
            f" {self._own('base.counts')} and cluster_kind = 'speaker'"
        )
        return int(row["speakers"]) if row["labelled"] else None

    def regression(self, baseline_id: int, metric: str, *, only_written: bool) -> Difference | None:
        """`only_written` keeps to the utterances that the baseline transcribed."""
        rows = self._rows(
            f"""
            , pair as (from _pair({baseline_id:d}, {self.scoring_id:d})),
            chosen as (
                select *, 1 as slice, 1 as stratum, 1 as weight from _paired_counts('pair')
                where metric = '{metric}' and position in (select position from members)
                {f"and position in {_TRANSCRIBED.format(baseline_id)}" * only_written}
            )
            select baseline, candidate, difference, {_ESTIMATE} from _differences('chosen')
            """
        )
        return Difference("", **rows[0]) if rows else None

    def rises(self, pairs: Sequence[tuple[int, int]]) -> list[Rise]:
        """Measure the slice between any baselines and candidates that are scored like this one."""
        if not pairs:
            return []
        listed = ", ".join(f"({baseline:d}, {candidate:d})" for baseline, candidate in pairs)
        rows = self._rows(
            f", pairs (baseline_id, candidate_id) as (values {listed})"
            f" from _rises('pairs', 'members', '{self.metric()}') order by all"
        )
        return [Rise(**row) for row in rows]

    def omitted(self, scoring_id: int, counting: Literal["missing", "blank", "failed"]) -> Omitted:
        """Each choice of `counting` takes in those before it: "failed" adds stand-ins like "N/A".

        A skipped utterance has no counts, so its words are taken from the raw reference.
        In a script without spaces, two letters count as a word."""
        kept = {"missing": "(select position from members)", "blank": _WRITTEN}
        present = kept.get(counting, _TRANSCRIBED).format(scoring_id)
        (row,) = self._rows(
            rf"""
            , sized as (
                select len(regexp_extract_all(reference, '[^\s\pZ]+')) as words,
                    length(regexp_replace(reference, '[\s\pZ]', '', 'g')) as letters,
                    regexp_matches(reference, '{_UNSPACED}') as is_unspaced,
                    hypothesis is null as is_missing,
                    is_missing or position not in {present} as is_omitted
                from members left join (
                    select position, hypothesis from base.hypotheses
                    inner join base.scorings using (run_id) where scoring_id = {scoring_id:d}
                ) using (position)
            ), weighed as (
                select *, case when is_unspaced then letters / 2 else words end as size from sized
            )
            select coalesce(_ratio(sum(size) filter (is_omitted), sum(size)), 0) as words,
                coalesce(avg(is_missing::integer), 0) as utterances
            from weighed
            """
        )
        return Omitted(**row)

    def is_relabelled(self) -> bool:
        """Whether the run gives the attribute other values than those that the gate goes by."""
        return bool(
            self._rows(
                f"""
                from labels inner join _attributes() as own using (position, name)
                where scoring_id = {self.scoring_id:d}
                    and lower(trim(own.value)) is distinct from lower(trim(labels.value))
                limit 1
                """
            )
        )

    def _own(self, table: str) -> str:
        members = "position in (select position from members)"
        return f"from {table} where scoring_id = {self.scoring_id:d} and {members}"

    def _estimate(self, source: str, figure: str, macro: str) -> Estimate | None:
        rows = self._rows(
            f", chosen as (select 1 as owner_id, 1 as slice, * from ({source}))"
            f" select {figure} as value, {_ESTIMATE} from {macro} where size > 0"
        )
        return Estimate(**rows[0]) if rows else None

    def _rows(self, sql: str) -> list[Row]:
        tables, in_group = _MEMBERS, "true"
        given: list[object] = [self.language]
        if self.dimension:
            tables, in_group = _LABELS + _MEMBERS, _IN_GROUP
            given += [self.dimension, self.value, list(self.duration_buckets)]
        tables = tables.format(scoring=self.scoring_id, in_group=in_group)
        return self.store.rows(f"with {tables} {sql}", given)
