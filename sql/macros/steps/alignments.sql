-- Reading the stored operation string, which has one letter a step.

-- The steps whose operation is one of `letters`.
create or replace macro _steps(ops, letters) as list_where(
    range(1, greatest(length(ops), 1) + 1),
    list_transform(string_split(ops, ''), lambda op: op != '' and contains(letters, op))
);

-- One side's token at every step, and null where it has none. Ranking the steps that take a token,
-- followed by those that do not, gives each step the number of its token, or one past the last.
create or replace macro _token_at_each_step(tokens, ops, present, absent) as list_select(
    list_resize(list_filter(string_split(tokens, ' '), lambda token: token != ''), length(ops)),
    list_grade_up(_steps(ops, present) || _steps(ops, absent))
);
