-- One row per decision of the release gate and limit that it tested.
--   place: The finding's place in its decision, from 1. The worst comes first.
--   slice: The protected language or attribute, in words.
--   rule: The limit's name in the settings, such as max_rate.
--   outcome: pass, fail or undecided.
--   reason: The figures and what follows from them, in words.
--   reason_code: The kind of reason, such as over_limit or creep; NULL in a decision of an earlier release.
with listed as (select decision_id, json_extract(decision, '$.findings[*]') as findings from base.gate_decisions),

findings as (select decision_id, unnest(findings) as finding, unnest(range(len(findings))) + 1 as place from listed)

select
    decision_id,
    place,
    json_extract_string(finding, 'slice') as slice,
    json_extract_string(finding, 'language') as language,
    json_extract_string(finding, 'check') as rule,
    json_extract_string(finding, 'outcome') as outcome,
    json_extract_string(finding, 'reason') as reason,
    json_extract_string(finding, 'code') as reason_code
from findings
