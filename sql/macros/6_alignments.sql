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
