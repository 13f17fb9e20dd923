-- The tables and views that an analyst has added, each kind in the order in which they were made.
select 'table' as kind, schema_name as schema, table_name as name, '' as sql, table_oid as made
from duckdb_tables()
where database_name = current_database() and not internal and schema_name != 'base'

union all

select 'view', schema_name, view_name, sql, view_oid
from duckdb_views()
where
    database_name = current_database() and not internal
    and concat_ws('.', nullif(schema_name, 'main'), view_name)
    not in (select unnest(views) from base.installed)

order by kind, made
