-- One row per row of base.error_spans, with its cause's name and its utterance's language.
select spans.* replace (_cause(spans.cause) as cause), counts.language
from base.error_spans as spans
inner join base.counts as counts on spans.scoring_id = counts.scoring_id and spans.position = counts.position
where counts.opens_utterance
