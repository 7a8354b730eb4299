import type { Pack } from "../rules/rule.ts";

const SQL_CLIENTS =
  "{psql,pgcli,mysql,mariadb,mycli,sqlite3,duckdb,sqlcmd,sqlplus,cqlsh,clickhouse*,cockroach,snowsql,bq}";
/** Up to the start of a statement: past whole strings and comments, so that words inside those do not count. */
const CODE = String.raw`(?i)\A(?:[^']|'[^']*'|-- [^\n]*\n)*?(?<!-- [^\n]*)(?:(?<![\w.])|(?<=-[ec]))`;

export const database: Pack = {
  name: "database",
  description: "Asks before a database or table is dropped or emptied.",
  onByDefault: false,
  rules: [
    {
      name: "database/drop",
      on: "bash",
      any: [
        { command: SQL_CLIENTS, content: String.raw`${CODE}drop\s+(?:table|database|schema|keyspace|column|owned)\b` },
        { command: "{mongo,mongosh}", content: String.raw`\.drop(?:Database)?\s*\(` },
        {
          command: ["dropdb", "{mysqladmin,mariadb-admin} drop", "prisma migrate reset", "supabase db reset --linked"],
        },
        { command: "{rails,rake}", args: "db:{drop,reset,purge}*" },
      ],
      unless: { flags: "--help" },
      action: "ask",
      message:
        "This drops data for good. Take a backup first, as in `pg_dump -f backup.sql app`, and let the user confirm.",
      examples: { match: ["psql -c 'DROP TABLE users'", "dropdb app"], skip: [`psql -c "SELECT 'drop table'"`] },
    },
    {
      name: "database/truncate",
      on: "bash",
      any: [
        {
          command: SQL_CLIENTS,
          content: String.raw`${CODE}(?:truncate\s+[^\s(]|delete\s+from\b(?![^;]*\b(?:where|limit)\b))`,
        },
        { command: "{mongo,mongosh}", content: String.raw`\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\})?\s*\)` },
        { command: "{redis,valkey}-cli", content: String.raw`(?i)(?<!\S)flush(?:all|db)\b` },
      ],
      action: "ask",
      message:
        "This empties a table or a whole store. Delete just the rows that are meant, as in `psql -c 'DELETE FROM jobs WHERE id = 7'`.",
      examples: {
        match: ["echo 'truncate users;' | mysql app", "redis-cli FLUSHALL"],
        skip: ["mysql -e 'SELECT TRUNCATE(1.5, 0)'"],
      },
    },
  ],
};
