-- Record on each revision that the utterances in `withdrawn` left it on this day ($1).
update base.test_sets as sets
set
    amended_on = $1,
    withdrawn_utterances = withdrawn_utterances
    + (select count(*) from withdrawn where test_set_id = sets.test_set_id)
where test_set_id in (select test_set_id from withdrawn)
