-- One row per scoring, language and part, for the rows that switch language, such as ary+fr. A
-- reference word belongs to the script of its first letter, and an insertion to the word before it.
-- The scripts add up to the language's row; the part `switch` counts some of their words again.
--   part: An ISO 15924 script code, Zyyy for words without letters, or switch for the words on either side of a change of script.
--   words: The part's reference words.
--   errors: Their substitutions and deletions, and the insertions that follow them.
--   rate: errors / words.
with scripts (code, name) as (
    values
        ('Latn', 'Latin'), ('Arab', 'Arabic'), ('Cyrl', 'Cyrillic'), ('Grek', 'Greek'), ('Hebr', 'Hebrew'),
        ('Deva', 'Devanagari'), ('Nkoo', 'Nko'), ('Hani', 'Han'), ('Hang', 'Hangul'), ('Thai', 'Thai'),
        ('Laoo', 'Lao'), ('Khmr', 'Khmer'), ('Mymr', 'Myanmar'), ('Tibt', 'Tibetan'), ('Armn', 'Armenian'),
        ('Geor', 'Georgian'), ('Ethi', 'Ethiopic'), ('Tfng', 'Tifinagh'), ('Beng', 'Bengali'),
        ('Guru', 'Gurmukhi'), ('Gujr', 'Gujarati'), ('Orya', 'Oriya'), ('Taml', 'Tamil'), ('Telu', 'Telugu'),
        ('Knda', 'Kannada'), ('Mlym', 'Malayalam'), ('Sinh', 'Sinhala'), ('Syrc', 'Syriac'), ('Thaa', 'Thaana'),
        ('Adlm', 'Adlam'), ('Vaii', 'Vai'), ('Olck', 'Ol_Chiki'), ('Mong', 'Mongolian'), ('Jpan', 'Hiragana'),
        ('Jpan', 'Katakana')
),

words as (
    select
        scoring_id, position, language, cluster_kind, cluster,
        unnest(range(len(string_split(ref_tokens, ' ')))) as place,
        regexp_extract(unnest(string_split(ref_tokens, ' ')), '\pL') as letter,
        unnest(regexp_extract_all(replace(ops, 'F', ''), 'I*[CSDO]I*|I+')) as own_ops
    from base.counts
    inner join base.aligned using (scoring_id, position)
    where opens_utterance and contains(language, '+')
),

letters as (
    select letter, code
    from (select distinct letter from words)
    inner join scripts on regexp_matches(letter, '\p{' || name || '}')
),

written as (
    select
        words.* exclude (letter),
        case
            when code = 'Hani' and regexp_matches(language, '(^|\+)ja\b') then 'Jpan'
            when code is null and letter != '' then 'Zzzz'
            else code
        end as script
    from words left join letters using (letter)
    where own_ops is not null
),

parts as not materialized (
    select
        scoring_id as filter_id,
        {'language': language, 'part': unnest([
            coalesce(script, 'Zyyy'),
            case
                when script != lag(script ignore nulls) over in_order then 'switch'
                when script != lead(script ignore nulls) over in_order then 'switch'
            end
        ])} as slice,
        cluster_kind,
        cluster,
        length(regexp_replace(own_ops, '[CO]', '')) as errors,
        length(replace(own_ops, 'I', '')) as size
    from written
    window in_order as (partition by scoring_id, position order by place)
)

select
    scoring_columns.*,
    languages.language,
    languages.language_name,
    rates.slice.part as part,
    rates.size as words,
    rates.errors,
    rates.rate,
    rates.low as rate_low,
    rates.high as rate_high
from steps.scoring_columns
inner join _rates('parts') as rates on scoring_columns.scoring_id = rates.filter_id
inner join base.scoring_languages as languages
    on rates.filter_id = languages.scoring_id and rates.slice.language = languages.language
where rates.slice.part is not null and languages.word_unit != 'character'
