create or replace macro _in_use() as table from steps.versions_in_use;
create or replace macro _decisions() as table from steps.placed_decisions;
