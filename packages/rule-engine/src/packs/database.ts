import type { Pack } from "../rules/rule.ts";

const SQL_CLIENTS = [
  "{psql,pgcli,mysql,mariadb,mycli,sqlite3,litecli,duckdb,usql,sqlcmd,Invoke-Sqlcmd,sqlplus,cqlsh,clickhouse*,cockroach,snowsql,bq,influx}",
  "{prisma,supabase,turso} db {execute,query,shell}",
  "wrangler d1 execute",
  "heroku pg:psql",
  "manage.py dbshell",
];
/** Up to the start of a statement: past whole strings and comments, so that words inside those do not count. */
const CODE = String.raw`(?i)\A(?:[^']|'[^']*'|-- [^\n]*\n)*?(?<!-- [^\n]*)(?:(?<![\w.])|(?<=-[ec]))`;
const DROP = String.raw`drop\s+(?:table|database|schema|keyspace|measurement|series|column|owned)\b`;
const EMPTY = String.raw`(?:truncate\s+[^\s(]|(?:delete\s+from|(?<!do |on |for )update\s+\S+\s+set)\b(?![^;]*\b(?:where|limit)\b))`;

const harmless = [
  { flags: ["--help", "--dry-run", "--pretend"] },
  { command: "{echo,printf}" },
  // A database that tests make and drop all day.
  { env: "{RAILS,MIX}_ENV=test" },
  { args: ["RAILS_ENV=test", "{*_test,test_*,*-test}"] },
  { flags: "{-d,-D,--database}=*_test" },
  { command: "{sqlite3,duckdb}", args: [":memory:", "/tmp/**"] },
];

export const database: Pack = {
  name: "database",
  description: "Asks before a database or table is dropped, emptied or reset.",
  onByDefault: true,
  rules: [
    {
      name: "database/drop",
      on: "bash",
      any: [
        { command: SQL_CLIENTS, content: CODE + DROP },
        { command: "{mongo,mongosh}", content: String.raw`\.drop(?:Database)?\s*\(` },
        { command: "python* -c", content: String.raw`\b(?:db|metadata)\.drop_all\(` },
        { command: "curl", content: String.raw`(?i)\b(?:q|query)=${DROP}` },
        { command: "curl -X=DELETE", content: String.raw`:9200/[^/\s]+/?(?!\S)` },
        {
          command: [
            "{dropdb,pg_dropcluster}",
            "{mysqladmin,mariadb-admin} drop",
            "pg_restore --clean",
            "mongorestore --drop",
            "kafka-topics* --delete",
          ],
        },
      ],
      unless: harmless,
      action: "ask",
      message: "This drops data for good. Take a backup first, as in `pg_dump -f backup.sql app`.",
      examples: { match: ["psql -c 'DROP TABLE users'", "dropdb app"], skip: [`psql -c "SELECT 'drop table'"`] },
    },
    {
      name: "database/truncate",
      on: "bash",
      any: [
        { command: SQL_CLIENTS, content: CODE + EMPTY },
        { command: "{mongo,mongosh}", content: String.raw`\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\})?\s*\)` },
        { command: "{redis,valkey}-cli", content: String.raw`(?i)(?<!\S)flush(?:all|db)\b` },
        { command: ["etcdctl del --prefix", "consul kv delete -recurse"], unless: { args: "**[a-z]**" } },
        { command: "cypher-shell", content: String.raw`(?i)\bmatch \(\w+\) detach delete\b` },
        {
          command: ["rails {runner,r}", "artisan tinker", "manage.py shell"],
          content: String.raw`\b[A-Z]\w*(?:\.(?:delete|destroy)_all|::truncate|\.objects\.all\(\)\.delete)\b`,
        },
      ],
      unless: harmless,
      action: "ask",
      message:
        "This empties or overwrites a whole table or store. Name the rows that are meant, as in `psql -c 'DELETE FROM jobs WHERE id = 7'`.",
      examples: {
        match: ["echo 'truncate users;' | mysql app", "redis-cli FLUSHALL"],
        skip: ["mysql -e 'SELECT TRUNCATE(1.5, 0)'"],
      },
    },
    {
      name: "database/reset",
      on: "bash",
      any: [
        {
          command: [
            "* {db,database,migrate,migration} {drop,reset,wipe,fresh,refresh}",
            "{manage.py,django,django-admin} {flush,reset_db,reset_schema}",
            "{manage.py,django-admin} migrate * zero",
            "alembic downgrade base",
            "flask db downgrade base",
            "{console,symfony} d:d:d",
            "sequelize* db:migrate:undo:all",
            "{gradle,gradlew,mvn,mvnw} {*flyway*[cC]lean,*dropAll}",
            "knex migrate:rollback --all",
            "dotnet ef database drop",
            "dotnet ef database update 0",
            "mix ecto.{drop,reset}",
            "diesel migration {redo,revert} --all",
            "goose down-to 0",
            "drush {sql[:-]drop,site[:-]install}",
            "{dbmate,migrate} drop",
            "migrate down -all",
            "wp db clean",
            "atlas schema clean",
            "flyway clean",
            "liquibase {drop-all,dropAll}",
          ],
        },
        // Frameworks and projects name such tasks alike: `db:wipe`, `migration:fresh`, `doctrine:schema:drop`.
        {
          command: [
            "{artisan,sail,ace,spark,console,symfony,sequelize*,typeorm*,mikro-orm,payload,make,just,task}",
            "{npm,pnpm,yarn,bun,composer} run",
          ],
          args: "{db,migrat*,schema,doctrine:*}[:-]{drop,wipe,fresh,refresh,reset}",
          unless: { args: "help" },
        },
        { command: "prisma db push", flags: ["--force-reset", "--accept-data-loss"] },
        { command: "drizzle-kit push*", flags: "--force" },
        {
          command: "prisma migrate diff",
          flags: "--shadow-database-url",
          unless: { flags: "--shadow-database-url=**shadow**" },
        },
        { command: "goose", args: "reset" },
        { command: "{console,symfony} doctrine:fixtures:load", unless: { flags: "--append" } },
        {
          command: "{rails,rake}",
          args: "db:{drop,reset,purge,setup,truncate_all,migrate:reset,seed:replant,schema:load,structure:load}{,:*}",
        },
      ],
      unless: harmless,
      action: "ask",
      message:
        "This erases the data in the database. Applying new migrations keeps it, as `prisma migrate deploy` does.",
      examples: {
        match: ["npx prisma migrate reset", "php artisan migrate:fresh"],
        skip: ["rails db:migrate", "RAILS_ENV=test rails db:reset"],
      },
    },
    {
      name: "database/sql-tool",
      on: "tool",
      pattern: "mcp__.*__(?:.*_)?(?:sql|query|migration)(?:_.*)?",
      content: String.raw`(?i)(?:^|[;\n])\s*(?:(?:alter\s+table\s+\S+\s+)?${DROP}|${EMPTY})`,
      action: "ask",
      message: "This drops or empties a table. Take a backup first, as in `pg_dump -f backup.sql app`.",
      examples: {
        match: [{ tool: "mcp__db__execute_sql", input: { query: "DROP TABLE users" } }],
        skip: [{ tool: "mcp__db__execute_sql", input: { query: "SELECT 1" } }],
      },
    },
  ],
};
