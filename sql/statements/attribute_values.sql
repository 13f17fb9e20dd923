-- Each distinct value of each attribute, and whether some run that has it wrote nothing there.
with blanks as (
    select test_set_id, run_id, position from base.hypotheses inner join base.runs using (run_id)
    where not is_human and not regexp_matches(coalesce(hypothesis, ''), '\S')
)

select name, value, count(blanks.position) > 0 as is_blank
from base.attributes as attributes
left join blanks
    on attributes.test_set_id = blanks.test_set_id and attributes.position = blanks.position
    and coalesce(attributes.run_id, blanks.run_id) = blanks.run_id
group by name, value
