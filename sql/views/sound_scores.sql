-- One row per scoring and language whose normalizer scores tones separately or has a phoneme map.
with tones as (
    select scoring_id as filter_id, language as slice, cluster, cluster_kind,
        unnest(range(tone_letters)) >= tone_errors as hit
    from base.counts
    where tone_letters > 0
),

phonemes as (
    select scoring_id as filter_id, language as slice, cluster, cluster_kind,
        phoneme_errors as errors, phonemes as size
    from base.counts
    where phonemes is not null
    -- A map for another script reads none of the text, and would only give CER a new name.
    qualify sum(mapped_chars) over (partition by scoring_id, language) > 0
),

languages as (
    select
        scoring_id,
        language,
        sum(tone_letters)::bigint as tone_letters,
        sum(tone_errors)::bigint as tone_errors,
        _ratio(sum(mapped_chars), sum(mappable_chars)) as phoneme_coverage
    from base.counts
    where tone_letters is not null or phonemes is not null
    group by scoring_id, language
    having count(tone_letters) > 0 or sum(mapped_chars) > 0
)

select
    scoring_columns.*,
    languages.language,
    languages.tone_letters,
    languages.tone_errors,
    tone.share as tone_accuracy,
    tone.low as tone_accuracy_low,
    tone.high as tone_accuracy_high,
    sound.size as phonemes,
    sound.errors as phoneme_errors,
    sound.rate as per,
    sound.low as per_low,
    sound.high as per_high,
    languages.phoneme_coverage
from steps.scoring_columns
inner join languages on scoring_columns.scoring_id = languages.scoring_id
left join _shares('tones') as tone on languages.scoring_id = tone.filter_id and languages.language = tone.slice
left join _rates('phonemes') as sound on languages.scoring_id = sound.filter_id and languages.language = sound.slice
