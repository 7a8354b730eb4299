import type { PathEffect } from "../effects/effect.ts";
import { changesIn, pathFilter } from "./paths.ts";
import { type ChangedFile, listOf, type OneOrMore } from "./rule.ts";
import { pathSubjects } from "./subjects.ts";
import type { Context, Result, Test, Within } from "./test.ts";

/** A file that matches was changed in this session, or is by an earlier part of this call. */
export function changedTest(written: OneOrMore<string | ChangedFile>, { compile }: Within): Test {
  const sets = listOf(written).map((one) => {
    const { path = "*", ...rest } = typeof one === "string" ? { path: one } : one;
    return { isAt: pathFilter(path), test: Object.keys(rest).length > 0 ? compile(rest) : undefined };
  });
  return ({ effect }, context) => {
    const { effects, facts, workspace } = context;
    const earlier = changesIn(effects.slice(0, effect ? effects.indexOf(effect) : 0));
    const matches = (path: string, change?: PathEffect) =>
      sets.map(({ isAt, test }) => isAt(path, context) && (!test || testChange(test, path, change, context)));
    if (earlier.some((change) => matches(change.real, change).some(Boolean))) return true;
    const results = facts.peek("changed", workspace.root)?.flatMap((path) => matches(path)) ?? [undefined];
    return results.find(Boolean) ?? (results.includes(undefined) ? undefined : false);
  };
}

/** All that the session did to a file is judged as one write or delete. */
function testChange(test: Test, path: string, inCall: PathEffect | undefined, context: Context): Result {
  const { facts, workspace, base } = context;
  const versions = inCall ? undefined : facts.peek("versions", path, workspace.root);
  const file: PathEffect | undefined = versions
    ? {
        kind: "write",
        path,
        real: path,
        certainty: "exact",
        recursive: false,
        change: versions.change,
        content: versions.after,
        replaced: versions.before,
      }
    : inCall;
  const [subject] = file ? pathSubjects(file, workspace, base) : [];
  return subject && test({ ...subject, versions }, context);
}
