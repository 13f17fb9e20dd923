-- Erase the example from each warning of a run ($1) that quotes one of these utterances ($2).
update base.scorings
set warnings = to_json(list_transform(
    warnings::json[],
    lambda warning: case
        when list_contains($2, warning ->> 'example_id')
            then json_merge_patch(warning, '{"example": "", "example_id": ""}')
        else warning
    end
))
where run_id = $1
