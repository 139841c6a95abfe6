# See aws.yaml for the notation.

postgresql_database: {}
postgresql_default_privileges: {owner: admin, schema: "${postgresql_schema.name}", object_type: table, privileges: [SELECT]}
postgresql_extension: {name: postgres_fdw, database: "${postgresql_database.name}"}
postgresql_function: {name: add, database: "${postgresql_database.name}", returns: integer, language: sql, body: select 1}
postgresql_grant: {schema: "${postgresql_schema.name}", object_type: schema, privileges: [USAGE]}
postgresql_grant_role: {grant_role: pg_monitor}
postgresql_physical_replication_slot: {}
postgresql_publication: {name: changes, database: "${postgresql_database.name}"}
postgresql_role: {}
postgresql_schema: {name: app, database: "${postgresql_database.name}"}

.usual:
  database: ${postgresql_database.name}
  role: ${postgresql_role.name}
