import { dirname, resolve } from "../paths/path.ts";
import type { Policy } from "../policy/policy.ts";
import type { Rule } from "../rules/rule.ts";
import { fileProblem, type Problem, quote } from "../settings/problem.ts";
import { levelsOf, PROJECT_FILE } from "../workspace/workspace.ts";
import { type ExampleResult, tryExamples } from "./examples.ts";
import { lint, type Warning } from "./lint.ts";

/** The policy's problems, and those too slow to look for at each call: examples, dead rules and misnamed files. */
export async function checkPolicy(policy: Policy): Promise<Problem[]> {
  const problems = [...policy.problems];
  const names = new Set<string>();
  for (const rule of policy.rules) {
    const { definition, source } = rule;
    if (source.scope === "built-in") continue;
    const { file, line, column } = source;
    const id = JSON.stringify([file, definition.name]);
    const warnings = [...(names.has(id) ? [sameName(rule)] : []), ...lint(definition)];
    names.add(id);
    const failed = (await tryExamples(rule, policy)).filter(({ passed }) => !passed).map(failedExample);
    for (const warning of [...warnings, ...failed]) {
      problems.push({ file, line, column, ...warning, rule: definition.name, off: "nothing", mayHideOptOut: false });
    }
  }
  return policy.draft ? problems : [...problems, ...(await misnamedFiles(policy))];
}

const sameName = ({ definition }: Rule): Warning => ({
  cause: `An earlier rule is also named ${quote(definition.name)}.`,
  remedy: "Rename one.",
});

function failedExample({ example, expected }: ExampleResult): Warning {
  return expected === "match"
    ? {
        cause: `The rule does not fire on its example ${quote(example)}.`,
        remedy: "Widen the rule, or correct the example.",
      }
    : {
        cause: `The rule fires on ${quote(example)}, which it is to skip.`,
        remedy: 'Add an exception under "unless", or correct the example.',
      };
}

const STRAY = /^\.?reflex(?:kit|rc)?\.(?:json[c5]?|ya?ml|toml)$/i;
const SETTINGS_LIKE = /\.(?:json[c5]?|ya?ml|toml|json\.txt)$/i;

async function misnamedFiles({ files, workspace }: Policy): Promise<Problem[]> {
  const { root, home, userFile, caseSensitive } = workspace;
  const config = dirname(dirname(userFile));
  // Each row: where to look, for which names, and the file that was meant.
  const searches = levelsOf(workspace).flatMap((level): [string, RegExp, string][] => {
    const folder = resolve(root, level);
    const meant = resolve(folder, PROJECT_FILE);
    const within = (names: string[], test: RegExp) =>
      names.map((name): [string, RegExp, string] => [resolve(folder, name), test, meant]);
    return [...within([".", ".claude", "reflex"], STRAY), ...within([".reflex", ".reflexkit"], SETTINGS_LIKE)];
  });
  searches.push([dirname(userFile), SETTINGS_LIKE, userFile], [resolve(config, "reflex"), STRAY, userFile]);
  if (root !== home) searches.push([resolve(home, ".reflex"), STRAY, userFile]);

  const found = await Promise.all(
    searches.map(async ([folder, test, meant]) => {
      const names = (await files.list(folder).catch(() => undefined)) ?? [];
      return names
        .filter((name) => test.test(name) && !name.includes(".schema."))
        .map((name) => resolve(folder, name))
        .filter((file) => (caseSensitive ? file !== meant : file.toLowerCase() !== meant.toLowerCase()))
        .map((file) => fileProblem(file, "This file is not read.", `Move its content to ${meant}.`));
    }),
  );
  return found.flat();
}
