-- One row per scoring and language. An utterance that switches language has a row such as ary+fr.
--   char_share: The fraction of the sample's characters that are in this language.
--   macro_cer_share: The fraction of macro_cer that this language makes up.
with measures as (
    select
        * replace (
            case when not is_all_dropped then wer_low end as wer_low,
            case when not is_all_dropped then wer_high end as wer_high,
            case when not is_all_dropped then cer_low end as cer_low,
            case when not is_all_dropped then cer_high end as cer_high
        ),
        _ratio(words, sum(words) over whole) as word_share,
        _ratio(wer, list_sum(list_sort(list(wer) over whole))) as macro_share,
        _ratio(chars, sum(chars) over whole) as char_share,
        _ratio(cer, list_sum(list_sort(list(cer) over whole))) as macro_cer_share
    -- Where nothing was written, the rate is no sample of the system's errors and has no interval.
    from (select *, errors = deletions and char_errors = chars as is_all_dropped from steps.language_totals)
    window whole as (partition by scoring_id)
)

select
    scoring_columns.*,
    languages.* exclude (scoring_id),
    case when primary_metric = 'cer' then cer else wer end as rate,
    case when primary_metric = 'cer' then cer_low else wer_low end as rate_low,
    case when primary_metric = 'cer' then cer_high else wer_high end as rate_high,
    measures.* exclude (scoring_id, language, is_all_dropped),
    errors_as_written,
    _ratio(errors_as_written, written.words) as wer_as_written,
    chars_as_written,
    char_errors_as_written,
    _ratio(char_errors_as_written, chars_as_written) as cer_as_written,
    case primary_metric when 'wer' then wer_as_written when 'cer' then cer_as_written end as rate_as_written,
    _ratio(other_script_words, written.words) as other_script_share
from steps.scoring_columns
inner join measures on scoring_columns.scoring_id = measures.scoring_id
inner join steps.written_totals as written
    on measures.scoring_id = written.scoring_id and measures.language = written.language
inner join base.scoring_languages as languages
    on measures.scoring_id = languages.scoring_id and measures.language = languages.language
