-- A declared traffic mix, which is JSON such as {"fr": 0.6, "bm": 0.4}.

-- The weight that each language falls under. A weight covers its language's region and script
-- rows unless one of them has its own. `source` has scoring_id and mix.
create or replace macro _mix_strata(source) as table
with entries as (
    select scoring_id, unnest(map_entries(mix::json::map(varchar, double))) as entry
    from query_table(source)
),

declared as (
    select scoring_id, entry.key as stratum, entry.value / max(entry.value) over (partition by scoring_id) as weight
    from entries
)

select scoring_id, language, stratum, weight
from declared inner join base.scoring_languages using (scoring_id)
where language = stratum or (
    not contains(language, '+')
    and split_part(language, '-', 1) = split_part(stratum, '-', 1)
    and list_has_all(string_split(language, '-'), string_split(stratum, '-'))
)
qualify row_number() over (partition by scoring_id, language order by length(stratum) desc, stratum) = 1;
