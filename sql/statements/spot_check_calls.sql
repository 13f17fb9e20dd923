-- Each call of each spot check, with its elements and what the system wrote for them.
select
    spot_check_id,
    format('{}@{} of {}', system, version, date) as spot_check,
    call as name,
    list(text) as elements,
    list(nearest) as nearest
from base.spot_check_items
inner join base.spot_checks using (spot_check_id)
group by all
