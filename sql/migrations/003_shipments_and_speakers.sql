-- Set on a pass when a run of the same version that did not pass is removed or replaced.
alter table base.gate_decisions add column is_reopened boolean;
