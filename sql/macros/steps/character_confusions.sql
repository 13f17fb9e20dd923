-- Aligning the characters of a confusion, from the stored words.

-- DuckDB's levenshtein counts bytes, so each character is first given an ASCII one of its own.
create or replace macro _ascii_codes() as array_to_string([chr(code::integer) for code in range(33, 127)], '');

create or replace macro _in_ascii(text, alphabet) as translate(text, alphabet, _ascii_codes());

-- The first step of an alignment with the fewest edits, or nothing at the end of both texts.
create or replace macro _first_op(ref, hyp) as case
    when ref = '' and hyp = '' then ''
    when ref[1] = hyp[1] then 'C'
    when hyp = '' then 'D'
    when ref = '' then 'I'
    when levenshtein(ref[2:], hyp[2:]) < levenshtein(ref, hyp) then 'S'
    when levenshtein(ref[2:], hyp) < levenshtein(ref, hyp) then 'D'
    else 'I'
end;

-- What is left of a text after these steps, of which `absent` takes nothing from it.
create or replace macro _rest(text, ops, absent) as text[length(replace(ops, absent, '')) + 1:];

-- One letter a step for two ASCII texts. No alignment has more steps than both have characters.
create or replace macro _character_ops(ref, hyp) as list_reduce(
    ['' for _ in range(length(ref) + length(hyp) + 1)],
    lambda ops, _: ops || _first_op(_rest(ref, ops, 'I'), _rest(hyp, ops, 'D'))
);

create or replace macro _character_at_each_step(text, ops, present, absent) as _token_at_each_step(
    array_to_string(string_split(text, ''), ' '), ops, present, absent
);
