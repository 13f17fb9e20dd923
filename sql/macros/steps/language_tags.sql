-- Reading language tags.

-- A tag's languages without script or region, under one code where recognizers report another.
create or replace macro _spoken_languages(tag) as list_transform(
    string_split(regexp_replace(tag, '-[^+]*', '', 'g'), '+'),
    lambda code: case code when 'nb' then 'no' when 'fil' then 'tl' when 'jw' then 'jv' else code end
);
