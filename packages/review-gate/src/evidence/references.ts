import type { NumberedDiff } from "./diff.ts";
import type { Repository } from "./repository.ts";
import { definedBy, namesIn } from "./syntax.ts";

const MAX_BYTES = 12_000;

/** Lines outside the diff that use what it defines. */
export async function findReferences(repository: Repository, diffs: NumberedDiff[]): Promise<string> {
  const lines = diffs.flatMap(({ hunks }) =>
    hunks.flatMap((hunk) => [
      ...hunk.enclosing,
      ...hunk.lines.filter(({ sign }) => sign !== " ").map(({ text }) => text),
    ]),
  );
  const names = [...new Set(lines.flatMap((line) => namesIn(definedBy(line) ?? "")))].slice(0, 50);
  if (names.length === 0) return "";
  let text = "";
  for (const { name, line } of await repository.grep(["-w", "-F", ...names.flatMap((each) => ["-e", each])])) {
    const shown = diffs.some((diff) => diff.name === name) ? undefined : (await repository.read(name))?.[line - 1];
    const longer = shown ? `${text}${name}:${line}: ${shown.trim()}\n` : text;
    if (Buffer.byteLength(longer) > MAX_BYTES) break;
    text = longer;
  }
  return text.trimEnd();
}
