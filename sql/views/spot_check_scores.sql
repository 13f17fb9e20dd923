-- One row per spot check and element type; a NULL type pools all. It is not an error rate.
--   element_type: The kind of element; NULL pools all kinds.
with items as (
    select
        spot_check_id as filter_id,
        unnest([element_type, null]) as slice,
        call as cluster,
        'recording' as cluster_kind,
        coalesce(overrule, matched) as hit
    from base.spot_check_items
)

select
    checks.system,
    checks.version,
    checks.date,
    checks.spot_check_id,
    checks.notice,
    shares.slice as element_type,
    shares.clusters as calls,
    shares.size as elements,
    shares.hits as intact,
    shares.share as intact_rate,
    shares.low as intact_rate_low,
    shares.high as intact_rate_high
from base.spot_checks as checks
inner join _shares('items') as shares on checks.spot_check_id = shares.filter_id
