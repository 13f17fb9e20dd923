-- The ids and speaker labels that are paths or have the digits of a card number, and any others
-- that are the same as the last part of such a path. The oldest come first.
with labels as (
    select label, min((source, position)) as first_seen
    from (
        select test_set_id as source, position,
            unnest([id, recording, speaker] || [turn.speaker for turn in coalesce(turns, [])]) as label
        from base.utterances
        union all
        select spot_check_id, position, call from base.spot_check_items
    )
    group by label
),

revealing as (select label from labels where regexp_matches(label, '[/\\]|(\pN\PN*){15}'))

select label
from labels
where label in (from revealing)
    or label in (select regexp_extract(label, '([^/\\?]*)[/\\]*(\?.*)?$', 1) from revealing)
order by first_seen, label
