-- The items by which `merge` checks that two stores have the same spot check ($1).
select call, element_type, text, matched, overrule
from base.spot_check_items
where spot_check_id = $1
order by all
