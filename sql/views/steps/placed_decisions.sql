-- One row per decision of the gate, with the scoring that it was made on and what has changed since.
-- Format 1 did not record the scoring's id. But decisions and scorings draw their ids from one
-- rising counter, so such a decision is placed on the scoring with its signature and a lower id.
-- If there are several, it is doubtful and no longer stands.
with _recorded as (
    select
        *,
        json_extract(decision, 'scoring_id')::integer as on_id,
        json_extract(decision, 'baseline_scoring_id')::integer as against_id,
        json_extract(decision, 'withdrawn_utterances')::integer as withdrawn,
        json_extract_string(decision, 'signature') as on_signature,
        json_extract_string(decision, 'shipped') as shipped_then,
        case
            when contains(policy, '"max_regression"') and (on_id is null or against_id is not null)
                then json_extract_string(decision, 'baseline')
        end as against_run
    from base.gate_decisions
),

_placed as (
    select
        decisions.*, scorings.scoring_id, test_set_id, system as of_system, version as of_version,
        count(*) over (partition by decision_id) > 1 as is_doubtful
    from _recorded as decisions
    inner join steps.all_scorings as scorings using (run_id)
    where coalesce(on_id = scoring_id, on_signature = signature and scoring_id < decision_id)
),

_baselines as (
    select
        decision_id,
        coalesce(
            bool_or(scorings.scoring_id = against_id),
            bool_and(scorings.run_id < decision_id)
        ) as is_as_it_was
    from _placed as decisions
    inner join steps.all_scorings as scorings on against_run = system || '@' || version
    where against_id is not null or scorings.test_set_id = decisions.test_set_id
    group by decision_id
),

-- A pass says nothing of a version that has been shipped since. It stays as history for a version
-- that is older than that one, or was shipped itself.
_overtaken as (
    select decision_id
    from _placed
    inner join steps.versions_in_use as in_use on of_system = in_use.system
    anti join base.shipments as shipments on of_system = shipments.system and of_version = shipments.version
    where outcome = 'pass'
        and against_run != in_use.system || '@' || in_use.version
        and shipped_then is distinct from in_use.system || '@' || in_use.version
        and not list_contains(in_use.earlier_versions, of_version)
)

select
    decision_id,
    run_id,
    scoring_id,
    decided_on,
    outcome,
    case
        when is_outdated then 'revision'
        when is_doubtful then 'scoring'
        when coalesce(withdrawn != withdrawn_utterances, amended_on >= decided_on) then 'sample'
        when against_run is not null and not coalesce(is_as_it_was, false) then 'baseline'
        when is_regrouped then 'speakers'
        when is_reopened then 'removal'
        when decision_id in (from _overtaken) then 'shipped'
    end as changed
from _placed
inner join steps.test_set_revisions using (test_set_id)
left join _baselines using (decision_id)
