-- One row per test set and utterance against whose reference most of at least three systems make the
-- same error. That is a reason to listen, not a finding. Only a test set's latest revision is looked
-- at, and each system votes once, with its latest run. A language in which even the best system has
-- more than 15 errors in 100 words is left out, since poor systems often err alike.
--   consensus: The transcript of an agreeing system: the one with the fewest errors of its passage.
--   systems: How many systems make the error.
--   of_systems: How many systems gave a transcript of the utterance.
--   cause: The cause of the largest error that they agree on.
--   said: What the reference has there, as scored; NULL if the systems add it.
--   written: What the systems have there, as scored; NULL if they drop it.
--   steps: The steps of the alignment that it covers.
--   errors: The steps that all the shared errors cover.
--   is_form: Whether the systems differ from the reference only in fillers and in how words are written.
with latest as (
    from base.test_sets qualify revision = max(revision) over (partition by name)
),

-- A system that lacks a language has no transcript there, and no vote.
ballots as materialized (
    select scoring_id, test_set_id, position, hypothesis,
        count(*) over (partition by test_set_id, position) as of_systems
    from steps.suspect_voters
    inner join base.hypotheses using (run_id)
    where hypothesis is not null
    qualify of_systems >= 3
),

cast_spans as materialized (
    from steps.named_spans
    semi join (
        from ballots
        inner join base.counts using (scoring_id, position)
        anti join steps.poorly_recognized using (test_set_id, language)
    ) using (scoring_id, position)
),

long_spans as (from cast_spans where _runs_away(cause) or _is_cut_short(cause)),

words as (
    select
        test_set_id, position, scoring_id, of_systems, cause, ref as said, hyp as written, steps,
        count(distinct scoring_id) over (partition by test_set_id, position, ref_start, ref, hyp) as systems
    from _confusions('cast_spans') inner join ballots using (scoring_id, position)
),

-- Two systems seldom write a long passage alike to the letter, so half of its words must agree.
passages as materialized (
    select
        test_set_id, position, scoring_id, of_systems,
        _runs_away(cause) as is_added,
        arg_max(cause, (steps, step)) as main_cause,
        nullif(trim(string_agg(said, ' ' order by step)), '') as all_said,
        nullif(trim(string_agg(written, ' ' order by step)), '') as all_written,
        sum(steps) as all_steps,
        list_distinct(string_split(case when is_added then all_written else all_said end, ' ')) as tokens
    from _spans_with_text('long_spans') inner join ballots using (scoring_id, position)
    group by test_set_id, position, scoring_id, of_systems, is_added
),

shared as (
    from words where systems * 2 > of_systems
    union all
    select
        test_set_id, position, passage.scoring_id, passage.of_systems, passage.main_cause, passage.all_said, passage.all_written,
        passage.all_steps, count(*) as systems
    from passages as passage
    inner join passages as other using (test_set_id, position, is_added)
    where len(list_intersect(passage.tokens, other.tokens)) * 2 >= greatest(len(passage.tokens), len(other.tokens))
    group by all
    having systems * 2 > passage.of_systems
),

agreeing as (
    select
        test_set_id, position, scoring_id, of_systems,
        count(*) as agreements,
        sum(steps)::bigint as errors,
        max({
            'is_heard': cause not in ('number_format', 'word_boundary', 'spelling_variant', 'filler'),
            'steps': steps, 'systems': systems, 'cause': cause, 'said': said, 'written': written
        }) as largest
    from shared
    group by test_set_id, position, scoring_id, of_systems
),

chosen as (
    select agreeing.*, language
    from agreeing
    inner join (
        select scoring_id, position, language, sum(steps) as all_errors from cast_spans group by all
    ) using (scoring_id, position)
    qualify row_number() over (
        partition by test_set_id, position
        order by largest.is_heard desc, all_errors - errors * 2, scoring_id
    ) = 1
)

select
    latest.name as test_set,
    latest.revision,
    utterances.id as utterance_id,
    position,
    chosen.language,
    utterances.reference,
    ballots.hypothesis as consensus,
    largest.systems as systems,
    chosen.of_systems,
    largest.cause as cause,
    largest.said as said,
    largest.written as written,
    largest.steps::bigint as steps,
    errors,
    not largest.is_heard as is_form
from chosen
inner join ballots using (test_set_id, position, scoring_id)
inner join latest using (test_set_id)
inner join base.utterances as utterances using (test_set_id, position)
