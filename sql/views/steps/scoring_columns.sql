-- One row per scoring of a system: the columns that every view of a scoring starts with.
select * exclude (run_id, test_set_id, is_human, signature, slice_by) from steps.all_scorings where not is_human
