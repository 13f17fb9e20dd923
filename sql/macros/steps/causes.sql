-- Reading base.error_spans, which holds numbers only: the text is cut from the alignment.

-- In the order of measures/causes/kinds.py.
create or replace macro _cause(number) as [
    'no_output', 'loop', 'added_passage', 'dropped_passage', 'wrong_script', 'number_format',
    'word_boundary', 'spelling_variant', 'filler', 'near_miss', 'other', 'repeated_word', 'contraction',
    'short_word', 'short_word_swap'
][number];

create or replace macro _runs_away(cause) as cause in ('loop', 'added_passage');

create or replace macro _is_cut_short(cause) as cause in ('no_output', 'dropped_passage');

-- The words of one span.
create or replace macro _phrase(tokens, start, count) as case count
    when 0 then ''
    when 1 then string_split(tokens, ' ')[start + 1]
    else array_to_string(string_split(tokens, ' ')[start + 1:start + count], ' ')
end;

-- A phrase for each list of token numbers. They are cut in one pass, with a line break in front of
-- each as token 1: cutting span by span would copy a long call's tokens for every span.
create or replace macro _phrases(tokens, numbers) as string_split(
    array_to_string(list_select(string_split(chr(10) || ' ' || tokens, ' '), flatten(numbers)), ' '), chr(10)
)[2:];

create or replace macro _token_numbers(start, count) as list_prepend(1, range(start + 2, start + count + 2));

create or replace macro _is_long(ops) as strlen(ops) > 100;

-- Spans with the words of the reference (said) and of the hypothesis (written).
-- `source` has rows of steps.named_spans or steps.scoring_spans, and all its columns are kept.
-- It is read in a subquery because DuckDB 1.1 ignores an alias on query_table.
create or replace macro _spans_with_text(source) as table
with _gathered as (
    select
        spans.* exclude (step, steps, cause, errors, char_errors, ref_start, ref_count, hyp_start, hyp_count),
        any_value(ref_tokens) as ref_tokens,
        any_value(hyp_tokens) as hyp_tokens,
        list({
            'step': step, 'steps': steps, 'cause': cause, 'errors': errors, 'char_errors': char_errors,
            'ref_start': ref_start, 'ref_count': ref_count, 'hyp_start': hyp_start, 'hyp_count': hyp_count
        }) as listed
    from (from query_table(source)) as spans inner join base.aligned using (scoring_id, position)
    where _is_long(ops)
    group by all
)

select
    spans.*,
    _phrase(ref_tokens, ref_start, ref_count) as said,
    _phrase(hyp_tokens, hyp_start, hyp_count) as written
from (from query_table(source)) as spans inner join base.aligned using (scoring_id, position)
where not _is_long(ops)
union all by name
select
    * exclude (ref_tokens, hyp_tokens, listed),
    unnest(listed, recursive := true),
    trim(unnest(_phrases(ref_tokens, [_token_numbers(s.ref_start, s.ref_count) for s in listed])), ' ') as said,
    trim(unnest(_phrases(hyp_tokens, [_token_numbers(s.hyp_start, s.hyp_count) for s in listed])), ' ') as written
from _gathered;

-- What was mistaken for what. A span is taken word for word where its words pair up, and as one
-- phrase where they do not, or are single characters. A long passage is no confusion.
-- `source` is as above, and its scoring's columns are kept.
create or replace macro _confusions(source) as table
with _mishearings as (
    select
        spans.*,
        languages.word_unit = 'word' and cause not in ('word_boundary', 'number_format')
        and (ref_count = hyp_count or ref_count = 0 or hyp_count = 0) as is_word_for_word
    from _spans_with_text(source) as spans
    inner join base.scoring_languages as languages
        on spans.scoring_id = languages.scoring_id and spans.language = languages.language
    where not _runs_away(cause) and not _is_cut_short(cause)
),

_pairs as (
    select
        * exclude (steps, errors, char_errors, hyp_start, hyp_count, said, written, is_word_for_word),
        unnest(range(case when is_word_for_word then greatest(ref_count, hyp_count) else 1 end)) as nth,
        case when is_word_for_word then 1 else steps end as steps,
        nullif(unnest(case when is_word_for_word then string_split(said, ' ') else [said] end), '') as ref,
        nullif(unnest(case when is_word_for_word then string_split(written, ' ') else [written] end), '') as hyp
    from _mishearings
)

select
    * exclude (nth, step, ref_start, ref_count),
    step + nth as step,
    ref_start + least(nth, ref_count) as ref_start,
    case when ref is null then 'I' when hyp is null then 'D' else 'S' end as op
from _pairs;
