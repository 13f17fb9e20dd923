-- One row per scoring: how many speakers the system named, adding up the recordings that cpWER covers.
select scoring_id, count(distinct (cluster, turn.speaker)) as system_speakers
from (
    select counts.scoring_id, counts.cluster, unnest(hypotheses.hypothesis_turns) as turn
    from base.attribution_counts as counts
    inner join base.scorings as scorings on counts.scoring_id = scorings.scoring_id
    inner join base.hypotheses as hypotheses
        on scorings.run_id = hypotheses.run_id and counts.position = hypotheses.position
)
where turn.speaker is not null
group by scoring_id
