-- Bring the scorings that lost utterances up to date. A warning quotes one, which may be among them.
update base.scorings as scorings set
    warnings = to_json(list_transform(
        warnings::json[],
        lambda warning: json_merge_patch(warning, '{"example": "", "example_id": ""}')
    )),
    missing = (select count(*) from base.hypotheses where run_id = scorings.run_id and hypothesis is null),
    empty = (
        select count(*) from base.hypotheses
        where run_id = scorings.run_id and trim(hypothesis) = '' and failed is not true
    )
where run_id in (select run_id from withdrawn inner join base.runs using (test_set_id));

delete from base.scoring_languages
where (scoring_id, language) not in (select (scoring_id, language) from base.counts);
