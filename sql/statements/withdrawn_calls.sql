-- All that was said and written in each call that has a withdrawn utterance and a spot check.
with calls as (select distinct test_set_id, unnest([id, recording]) as call from withdrawn)

select call, string_agg(concat_ws(' ', reference, hypothesis), ' ') as text
from (select *, unnest([id, recording]) as call from base.utterances)
inner join calls using (test_set_id, call)
left join base.runs using (test_set_id)
left join base.hypotheses using (run_id, position)
where call in (select call from base.spot_check_items)
group by call
