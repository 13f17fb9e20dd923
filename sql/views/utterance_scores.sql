-- One row per scoring and utterance, with its raw and its normalized text.
--   closest_reference: Of several references, the one that was scored against; otherwise NULL.
--   audio: The path of its audio, as the input wrote it.
--   channel: The recording's channel that it is on.
--   start_time: Where it starts in its recording, in seconds.
--   end_time: Where it ends in its recording, in seconds.
--   latency: The seconds that the system took to transcribe it.
with counts as (
    select
        scoring_id,
        position,
        language,
        max(case when cluster_kind = 'speaker' then cluster end) as speaker,
        sum(words)::bigint as words,
        sum(substitutions + deletions + insertions)::bigint as errors,
        sum(substitutions)::bigint as substitutions,
        sum(deletions)::bigint as deletions,
        sum(insertions)::bigint as insertions,
        sum(chars)::bigint as chars,
        sum(char_errors)::bigint as char_errors,
        sum(substitutions + deletions + insertions + forgiven_errors)::bigint as errors_as_written,
        sum(chars + forgiven_chars)::bigint as chars_as_written,
        sum(char_errors + forgiven_char_errors)::bigint as char_errors_as_written
    from base.counts
    group by scoring_id, position, language
)

select
    scorings.* exclude (run_id, test_set_id, is_human, signature, slice_by),
    utterances.id as utterance_id,
    counts.position,
    counts.language,
    hypotheses.detected_language,
    case when len(utterances.turns) > 0 then utterances.speaker else counts.speaker end as speaker,
    utterances.recording,
    utterances.duration,
    utterances.reference,
    hypotheses.hypothesis,
    counts.* exclude (scoring_id, position, language, speaker, errors_as_written, chars_as_written, char_errors_as_written),
    _ratio(errors, words) as wer,
    _ratio(char_errors, chars) as cer,
    aligned.ref_tokens,
    aligned.hyp_tokens,
    aligned.ops,
    case
        when aligned.closest = 0 then utterances.reference else utterances.other_references[aligned.closest]
    end as closest_reference,
    errors_as_written,
    _ratio(errors_as_written, words) as wer_as_written,
    chars_as_written,
    char_errors_as_written,
    _ratio(char_errors_as_written, chars_as_written) as cer_as_written,
    utterances.audio,
    utterances.channel,
    utterances.start as start_time,
    utterances."end" as end_time,
    hypotheses.latency
from steps.all_scorings as scorings
inner join counts on scorings.scoring_id = counts.scoring_id
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and counts.position = utterances.position
inner join base.hypotheses as hypotheses
    on scorings.run_id = hypotheses.run_id and counts.position = hypotheses.position
inner join base.aligned as aligned
    on counts.scoring_id = aligned.scoring_id and counts.position = aligned.position
where not scorings.is_human
