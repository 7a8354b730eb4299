import { HARMLESS, SECRETS_FILES } from "../src/files/table.ts";

export const PACK_FILE = new URL("../../rule-engine/src/packs/secrets-files.ts", import.meta.url);

const exception = (patterns: readonly string[]) => ({ pattern: `(?i)${patterns.join("|")}` });

/** The source of a module with the conditions of each rule of the `secrets` pack that rejects a read. */
export function packSource(): string {
  const closed = SECRETS_FILES.filter(({ closedTo }) => closedTo === "agent");
  const rules = [...new Set(closed.map(({ kind }) => kind))].map((kind) => {
    const rows = closed
      .filter((row) => row.kind === kind)
      .map(({ paths, unless }) => JSON.stringify({ path: paths, unless: unless && exception(unless) }));
    return `  "${kind}": {\n    unless: harmless,\n    any: [\n      ${rows.join(",\n      ")},\n    ],\n  },`;
  });
  return `// Generated from the table in @reflexkit/secrets. Change that, and run \`pnpm --filter @reflexkit/secrets generate\`.
import type { Conditions } from "../rules/rule.ts";

// biome-ignore format: generated
const harmless = ${JSON.stringify(exception([HARMLESS]))};

// biome-ignore format: generated
export const SECRETS_FILES = {
${rules.join("\n")}
} satisfies Record<string, Conditions>;
`;
}
