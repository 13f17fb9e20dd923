-- Reading the stored operation string, which has one letter a step.

-- The steps whose operation is one of `letters`.
create or replace macro _steps(ops, letters) as list_where(
    range(1, greatest(length(ops), 1) + 1),
    list_transform(string_split(ops, ''), lambda op: op != '' and contains(letters, op))
);

-- Of one side's tokens, those under the operation `wanted`. `absent` matches the operations
-- that take no token from this side.
create or replace macro _tokens_under(tokens, ops, absent, wanted) as list_where(
    string_split(tokens, ' '),
    list_transform(string_split(regexp_replace(ops, absent, '', 'g'), ''), lambda op: op = wanted)
);

-- One side's token at every step, and null where it has none. Ranking the steps that take a token,
-- followed by those that do not, gives each step the number of its token, or one past the last.
create or replace macro _token_at_each_step(tokens, ops, present, absent) as list_select(
    list_resize(list_filter(string_split(tokens, ' '), lambda token: token != ''), length(ops)),
    list_grade_up(_steps(ops, present) || _steps(ops, absent))
);

-- Each alignment with the columns of its scoring. A view that starts from this, and carries those
-- columns through, reads only the scorings that a filter on any of them leaves.
create or replace macro _aligned() as table
select
    scorings.* exclude (run_id, is_human, signature, slice_by),
    aligned.position,
    counts.language,
    aligned.ref_tokens,
    aligned.hyp_tokens,
    aligned.ops
from _scorings() as scorings
inner join base.aligned as aligned on scorings.scoring_id = aligned.scoring_id
inner join base.counts as counts on scorings.scoring_id = counts.scoring_id and aligned.position = counts.position
where counts.opens_utterance and not scorings.is_human;
