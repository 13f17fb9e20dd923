-- One row per element listed in a spot check.
--   position: The element's place in the sheet, from 0.
--   outcome: intact or lost, after any overruling.
select
    checks.system,
    checks.version,
    checks.date,
    checks.spot_check_id,
    items.position,
    items.call,
    items.element_type,
    items.text,
    case when coalesce(items.overrule, items.matched) then 'intact' else 'lost' end as outcome,
    coalesce(items.overrule != items.matched, false) as overruled,
    items.nearest
from base.spot_checks as checks
inner join base.spot_check_items as items on checks.spot_check_id = items.spot_check_id
